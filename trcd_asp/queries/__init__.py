"""Questions about a model: separation, separating sets, implications, witnesses and your own ASP."""
