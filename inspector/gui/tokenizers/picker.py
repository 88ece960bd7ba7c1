"""The searchable list of tokenizers."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from inspector.core.spec import TokenizerSpec
from inspector.gui.session import Session
from inspector.gui.widgets.basics import STRETCH, button, card, column, row
from inspector.sources import catalogue, resolve

if TYPE_CHECKING:
    from inspector.gui.tokenizers.adding import TokenizerAdder


class Picker(QDialog):
    def __init__(self, session: Session, adder: "TokenizerAdder", parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Add a tokenizer")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(860, 500)
        self._adder = adder
        self._search = QLineEdit(placeholderText="Search by name or model")
        self._search.setAccessibleName("Search tokenizers")
        self._list = QTreeWidget(rootIsDecorated=False)
        self._list.setAccessibleName("Tokenizers")
        self._list.setHeaderLabels(["Name", "Used by", "Algorithm", "Vocabulary", "Offline"])
        self._list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        for entry in catalogue.entries():
            ready = "ready" if resolve.is_ready(entry) else "download"
            cells = [entry.name, entry.models, entry.algorithm, f"{entry.size:,}", ready]
            self._list.addTopLevelItem(QTreeWidgetItem(cells))
        add = button("Add", self._add, "primary")
        add.setDefault(True)
        files = button("File…", adder.choose_file), button("Folder…", adder.choose_folder)
        buttons = row(*files, STRETCH, button("Cancel", self.reject), add)
        self.setLayout(column(self._search, (card(self._list, margin=4), 1), buttons, margin=12))
        self._search.textChanged.connect(self._filter)
        self._list.itemDoubleClicked.connect(self._add)

    def _filter(self, words: str) -> None:
        items = self._list.findItems("", Qt.MatchFlag.MatchContains)
        for item in reversed(items):
            item.setHidden(words.lower() not in f"{item.text(0)} {item.text(1)}".lower())
            if not item.isHidden():
                self._list.setCurrentItem(item)

    def _add(self) -> None:
        item = self._list.currentItem()
        name = item.text(0) if item and not item.isHidden() else self._search.text().strip()
        if name:
            self._adder.add(TokenizerSpec(name))
            self.accept()
