"""The text under inspection: its exact bytes, changed by numbered edits."""

from dataclasses import dataclass
from functools import cached_property

from inspector.core.text_index import TextIndex


@dataclass(frozen=True, slots=True)
class Edit:
    """Put `data` in place of the bytes from `start` to `end`."""

    start: int
    end: int
    data: bytes

    @property
    def new_end(self) -> int:
        return self.start + len(self.data)

    @property
    def shift(self) -> int:
        return self.new_end - self.end

    def follow(self, position: int) -> int:
        """Where a position in the old text lies in the new one."""
        if position <= self.start:
            return position
        return position + self.shift if position >= self.end else self.start


class Document:
    def __init__(self, data: bytes | bytearray = b"") -> None:
        self.data = data if isinstance(data, bytearray) else bytearray(data)
        self.version = 0

    @cached_property
    def index(self) -> TextIndex:
        """Built on first use, which takes a second for 100 MB."""
        return TextIndex(self.data)

    def apply(self, edit: Edit) -> Edit:
        """Make the edit, and return the one that takes it back."""
        index = self.index
        reverse = Edit(edit.start, edit.new_end, bytes(self.data[edit.start : edit.end]))
        self.data[edit.start : edit.end] = edit.data
        index.update(edit.start, edit.end, edit.shift)
        self.version += 1
        return reverse
