"""Functions from tokenizers and text to plain data, shared by the window and the commands."""
