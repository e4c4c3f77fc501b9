"""The rows of docs/benchmarks.md."""
