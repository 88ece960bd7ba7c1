"""The subcommands: one module each, with `add_arguments` and `run`. None imports Qt."""
