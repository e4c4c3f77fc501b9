"""A module for each job. A subcommand is a function that adds its arguments and returns its `Run`."""
