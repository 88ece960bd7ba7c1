"""The editor, its tabs and its find bar."""
