"""Where tokenizers, or a tokenizer and pasted IDs, disagree."""
