"""How does a tokenizer come about, and what would mine look like?"""

from inspector.gui.pages.train.page import TrainPage

__all__ = ["TrainPage"]
