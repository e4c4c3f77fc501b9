"""One module for each subcommand: its docstring is the help, then `add_arguments` and `run`."""
