"""The counted files: as a tree with each folder's totals, and as one list."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPalette
from PySide6.QtWidgets import (
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from inspector.analysis.files import Counted
from inspector.core.visible import printable
from inspector.gui import theme
from inspector.gui.pages.files import table
from inspector.gui.pages.files.survey import Survey
from inspector.gui.pages.files.table import RIGHT, Cell, Column, Index, Role, Table
from inspector.gui.widgets.basics import tooltip

_FIRST_COUNT = 2


class Sheet:
    """The columns of both views: name, size, and for each tokenizer its count and the change."""

    def __init__(self, survey: Survey, window: Callable[[], int]) -> None:
        self.survey, self._window = survey, window
        self.sorted_by, self.falling = _FIRST_COUNT, True

    @property
    def columns(self) -> list[Column]:
        crowded = len(self.survey.lanes) > 4
        scrolls = crowded and bool(self.survey.change)
        columns = [Column("Name", 240 * scrolls, is_text=True), Column("Size", 80)]
        for lane in self.survey.lanes:
            columns.append(Column(lane.label, 100 if crowded else 124))
            columns += [Column("Change", 70 if crowded else 78)] * bool(self.survey.change)
        arrow = "↓ " if self.falling else "↑ "
        return [
            replace(heading, title=arrow * (section == self.sorted_by) + heading.title)
            for section, heading in enumerate(columns)
        ]

    def sort_by(self, section: int) -> None:
        """Numbers start with the largest, and names with A. A second time turns the order."""
        self.falling = not self.falling if section == self.sorted_by else section > 0
        self.sorted_by = section

    def start_over(self) -> None:
        self.sorted_by, self.falling = _FIRST_COUNT if self.survey.lanes else 0, True

    def numbers(self, file: Counted) -> list[int]:
        """For every column after the name."""
        if not self.survey.change:
            return [file.size, *file.counts]
        return [file.size, *(n for pair in zip(file.counts, file.saved, strict=True) for n in pair)]

    def cell(self, section: int, number: int) -> Cell:
        survey, colors = self.survey, theme.colors()
        if section < _FIRST_COUNT:
            return Cell(table.size_text(number), colors.muted)
        index, is_change = divmod(section - _FIRST_COUNT, 2 if survey.change else 1)
        if is_change:
            return table.change_cell(number)
        over = survey.as_sent(index, number) > self._window()
        bar = number / max(survey.totals[index], 1), survey.lanes[index].color
        return Cell(f"{number:,}", colors.danger if over else None, bar=bar)

    def name(self, path: Path) -> str:
        """From the folder that was chosen, or from its parent if there are several."""
        top = next(top for top in (path, *path.parents) if top in self.survey.tops)
        alone = len(self.survey.paths) == 1 and top != path
        return str(path.relative_to(top if alone else top.parent))


class _Numbers(QStyledItemDelegate):
    """The items hold plain numbers, which Qt sorts without calling Python."""

    def __init__(self, sheet: Sheet, parent: QTreeWidget) -> None:
        super().__init__(parent)
        self._sheet = sheet

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if index.column():
            cell = self._sheet.cell(index.column(), int(index.data() or 0))
            option.text, option.displayAlignment = cell.text, RIGHT
            if cell.color:
                option.palette.setColor(QPalette.ColorRole.Text, cell.color)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if index.column() and (bar := self._sheet.cell(index.column(), int(index.data() or 0)).bar):
            table.paint_bar(painter, QRectF(option.rect), *bar)


class FileTree(QTreeWidget):
    opened = Signal(object)  # a file's Path

    def __init__(self, sheet: Sheet) -> None:
        super().__init__()
        self.setUniformRowHeights(True)
        self.setIndentation(16)
        self.setAllColumnsShowFocus(True)
        self.setAccessibleName("Folders and files")
        self.setStyleSheet(f"QTreeView::item {{ height: {table.ROW_HEIGHT}px; }}")
        self._sheet = sheet
        self._folders: dict[Path, tuple[QTreeWidgetItem, list[int]]] = {}
        self.setItemDelegate(_Numbers(sheet, self))
        self.header().setStretchLastSection(False)
        self.header().setSectionsMovable(False)
        self.header().setMinimumSectionSize(70)
        self.itemDoubleClicked.connect(self._open)

    @property
    def current_item(self) -> Path | None:
        item = self.currentItem()
        return item.data(0, Role.UserRole) if item else None

    def start_over(self) -> None:
        self._folders.clear()
        self.clear()
        self.setColumnCount(len(self._sheet.columns))
        self.show_sorted()

    def show_sorted(self) -> None:
        self.sortItems(self._sheet.sorted_by, Qt.SortOrder(int(self._sheet.falling)))
        headings = self.headerItem()
        for section, heading in enumerate(self._sheet.columns):
            headings.setText(section, printable(heading.title))
            if section:
                headings.setTextAlignment(section, RIGHT)
        table.size_columns(self.header(), self._sheet.columns)

    def add(self, files: list[Counted]) -> None:
        tops, touched = self._sheet.survey.tops, set()
        children: dict[Path | None, list[QTreeWidgetItem]] = {}
        for file in files:
            numbers, item = self._sheet.numbers(file), _item(file.path, file.path.name)
            _set_numbers(item, numbers)
            parent = None if file.path in tops else file.path.parent
            children.setdefault(parent, []).append(item)
            while parent is not None:
                totals = self._folder(parent, tops, len(numbers))[1]
                totals[:] = map(int.__add__, totals, numbers)
                touched.add(parent)
                parent = None if parent in tops else parent.parent
        for parent, items in children.items():
            (self._folders[parent][0] if parent else self.invisibleRootItem()).addChildren(items)
        for folder in touched:
            _set_numbers(*self._folders[folder])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open()
        else:
            super().keyPressEvent(event)

    def _folder(self, path: Path, tops: set[Path], width: int) -> tuple[QTreeWidgetItem, list[int]]:
        if path not in self._folders:
            item = _item(path, path.name + os.sep)
            item.setFont(0, theme.ui_font(bold=True))
            if path in tops:
                self.addTopLevelItem(item)
                item.setExpanded(True)
            else:
                self._folder(path.parent, tops, width)[0].addChild(item)
            self._folders[path] = item, [0] * width
        return self._folders[path]

    def _open(self) -> None:
        if self.current_item and self.current_item not in self._folders:
            self.opened.emit(self.current_item)


class FileList(Table):
    def __init__(self, sheet: Sheet) -> None:
        super().__init__("All files")
        self._sheet = sheet
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)

    def show_sorted(self) -> None:
        sheet, section = self._sheet, self._sheet.sorted_by
        files = sorted(
            sheet.survey.files,
            key=lambda file: sheet.numbers(file)[section - 1] if section else str(file.path),
            reverse=sheet.falling,
        )

        def cell(file: Counted, section: int) -> Cell:
            if section:
                return sheet.cell(section, sheet.numbers(file)[section - 1])
            return Cell(sheet.name(file.path), tip=printable(str(file.path)))

        self.fill(sheet.columns, files, cell)


def _item(path: Path, name: str) -> QTreeWidgetItem:
    item = QTreeWidgetItem([printable(name)])
    item.setData(0, Role.UserRole, path)
    item.setToolTip(0, tooltip(printable(str(path))))
    return item


def _set_numbers(item: QTreeWidgetItem, numbers: list[int]) -> None:
    for section, number in enumerate(numbers, 1):
        item.setData(section, Role.DisplayRole, float(number))  # one type, also past 32 bits
