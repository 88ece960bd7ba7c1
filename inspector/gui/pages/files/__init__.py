"""How many tokens are my files, do they fit, and what do they cost?"""

from inspector.gui.pages.files.page import FilesPage

__all__ = ["FilesPage"]
