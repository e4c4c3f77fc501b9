"""The rows of docs/evaluation.md."""
