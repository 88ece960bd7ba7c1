"""How a tokenizer comes about: training one, judging it, and the algorithms step by step."""
