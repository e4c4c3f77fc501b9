"""The statistical engine: one dictionary of terms, one criterion and one variance.

docs/methods.md states it in formulas. Throughout, an array of columns has one row for each column.
"""
