"""Where the panes disagree: fading, stepping, the summary, pasted IDs and the probe."""

from typing import TYPE_CHECKING

from inspector.gui.pages.compare.differences.tool import DifferencesTool

if TYPE_CHECKING:
    from inspector.gui.pages.compare.page import ComparePage


def install(page: "ComparePage") -> None:
    DifferencesTool(page)
