"""Thin drivers of the encodings."""
