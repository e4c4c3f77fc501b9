"""Every feature, through the library and through the command, on a small and a large input."""

COLUMNS = ("Row",)
ROWS = {}
