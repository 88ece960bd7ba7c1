"""What a model receives for a conversation, and what is wrong with it."""
