"""The Vocabulary page: what is in a tokenizer, and what is wrong with it."""

from inspector.gui.pages.vocabulary.page import VocabularyPage

__all__ = ["VocabularyPage"]
