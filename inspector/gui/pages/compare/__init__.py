"""The Compare page: the editor, one pane per tokenizer and the aligned strip."""
