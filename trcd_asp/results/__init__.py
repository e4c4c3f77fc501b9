"""What `learn` returns: its parts, its text, its explanations and its saved form."""
