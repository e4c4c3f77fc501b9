"""What the tables hold beside their columns, and which of it each attribute needs held fixed."""
