"""The processes that keep tokenizer libraries away from the window."""
