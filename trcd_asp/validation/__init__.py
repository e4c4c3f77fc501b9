"""Checks of tables, of a model against tables, and of a result against the truth."""
