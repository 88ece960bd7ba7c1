"""What does the model really receive for this conversation?"""

from inspector.gui.pages.chat.page import ChatPage

__all__ = ["ChatPage"]
