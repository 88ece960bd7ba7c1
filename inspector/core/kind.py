"""What sort of token it is. Apart from tokens.py, so that the theme needs no numpy."""

from enum import IntEnum


class Kind(IntEnum):
    ORDINARY = 0
    PARTIAL = 1  # its bytes are not whole characters
    SPECIAL = 2
    UNKNOWN = 3

    @property
    def key(self) -> str:
        """The word for this kind in JSON and CSV."""
        return self.name.lower()
