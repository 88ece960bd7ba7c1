"""One module per tokenizer library. Import each late: a worker needs only its own."""
