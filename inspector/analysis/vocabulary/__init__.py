"""What is in a vocabulary, and what is wrong with it."""
