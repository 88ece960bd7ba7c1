"""Cuts a text into lines, and very long lines into segments, looking only at nearby bytes."""

from inspector.core import utf8

GRID = 2048
_SNAP = 128


def _forced_break(text: utf8.Text, grid_point: int) -> int | None:
    """Where a line that has run on for a whole grid step is broken, if it is."""
    if not 0 < grid_point < len(text) - _SNAP:
        return None
    if text.find(b"\n", grid_point - GRID, grid_point + 1) >= 0:
        return None
    space = text.rfind(b" ", grid_point - _SNAP, grid_point)
    return utf8.character_start(text, grid_point if space < 0 else space)


def _breaks_near(text: utf8.Text, byte: int) -> list[int]:
    cell = byte // GRID
    found = (_forced_break(text, step * GRID) for step in range(cell - 2, cell + 4))
    return [position for position in found if position]


def segment_at(text: utf8.Text, byte: int) -> tuple[int, int]:
    """The segment that holds this byte. After a last line feed comes an empty one."""
    start = text.rfind(b"\n", max(0, byte - 3 * GRID), byte) + 1
    end = text.find(b"\n", byte, byte + 4 * GRID) + 1 or len(text)
    if end - start > GRID - _SNAP:
        breaks = _breaks_near(text, byte)
        start = max([start, *(position for position in breaks if position <= byte)])
        end = min([end, *(position for position in breaks if position > byte)])
    return start, end
