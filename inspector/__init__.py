"""Tokenizer Inspector shows how language models cut text into tokens."""

__version__ = "0.1.0"
APP_NAME = "Tokenizer Inspector"
COMMAND = "tokenizer-inspector"
