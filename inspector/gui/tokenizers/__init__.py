"""Choosing tokenizers: the chips, the picker and downloads."""
