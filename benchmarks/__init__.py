"""Measurements of speed (`python -m benchmarks`) and, one script each, of correctness."""
