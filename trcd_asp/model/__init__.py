"""Immutable schemas, paths, dependencies and models, with their notation and their file."""
