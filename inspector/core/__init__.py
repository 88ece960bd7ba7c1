"""The document, tokens and the Tokenizer protocol. Knows no tokenizer library and no Qt."""
