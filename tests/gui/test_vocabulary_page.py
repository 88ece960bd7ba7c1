"""The Vocabulary page, with real tokenizers."""

import csv
from base64 import b64decode

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from tests.analysis.test_audit import F5_TO_FF, save
from tests.support import bundled_file


def cells(table, column=0, limit=5):
    model = table.model()
    return [model.index(row, column).data() for row in range(min(model.rowCount(), limit))]


def search(app, mode, text):
    app.click(mode)
    app.find("Search the vocabulary").setText(text)
    app.settle()


def sort_by(app, table, column):
    header = table.horizontalHeader()
    point = QPoint(header.sectionViewportPosition(column) + 20, 5)
    app.qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=point)
    app.settle()


def test_searching_and_picking(launch, tmp_path):
    app = launch("gpt2", "bert-uncased", "words")
    app.show_text(" the a the")
    table = app.page("Vocabulary").tokens.table
    assert app.find("Tokens found").text() == "50,257 tokens"
    search(app, "Regex", "(")
    assert not table.isVisible()
    search(app, "Hex", "20 f0 9f")
    lines = map(bytes.split, bundled_file("gpt2").splitlines())
    assert cells(table) == [i.decode() for data, i in lines if b" \xf0\x9f" in b64decode(data)]
    table.selectRow(0)  # no whole character
    app.settle()
    app.wait(lambda: app.find("Why, in short").text() == "2 merges")

    search(app, "Text", "strawberr")
    table.selectRow(1)
    app.settle()
    assert app.find("Token ID").text() == "41236"
    assert [t.id for t in app.find("Variants in the vocabulary").tokens] == [41236, 42611]
    assert app.find("BERT uncased has it").text() == "yes"

    sort_by(app, table, 4)
    assert cells(table) == ["41236", "42611", "36973"]
    app.answer_file_dialogs(tmp_path / "out.csv")
    app.click("Export")
    app.settle()
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["Text"] for row in csv.DictReader(file)][:2] == [" strawberry", " Strawberry"]

    search(app, "Text", "")
    app.click("Used in the text")
    sort_by(app, table, 8)
    assert list(zip(cells(table), cells(table, 8), strict=True)) == [("257", "1"), ("262", "2")]
    app.page("Compare")
    app.show_text(" of")
    app.page("Vocabulary")
    assert cells(table) == ["286"]
    for number, ids in ((1, ["1997"]), (2, [])):
        app.find("Tokenizer").setCurrentIndex(number)
        app.settle()
        assert cells(table) == ids


def test_summary(launch):
    app = launch("bytes", "gpt2")
    app.show_text(" the")
    app.page("Vocabulary")
    app.click("Summary")
    app.find("Tokenizer").setCurrentIndex(1)
    app.settle()
    assert app.find("Summary: Special tokens").text() == "<|endoftext|>"
    assert app.find("Summary: Current text").text() == "1 token, 1 different"
    app.find("Embedding width").setValue(768)
    assert app.find("Embedding table").describe((1, 0)).endswith("38.6 million")
    assert app.find("Attention cost").describe((1, 0)).endswith("0.06×")
    assert app.find("Overlap").describe((0, 1)).endswith("share 256 tokens")
    app.window.grab()
    app.click("Show them")
    app.settle()
    assert cells(app.find("Vocabulary tokens")) == ["262"]


def test_audit_and_weights(launch, tmp_path):
    app = launch("gpt2")
    page = app.page("Vocabulary")
    app.click("Audit")
    app.settle()
    assert app.find("Partial UTF-8").text() == "216\nPartial UTF-8"
    assert page.audit.table.model().rowCount() == 216

    (tmp_path / "bad.safetensors").write_bytes(b"nothing")
    app.drop(tmp_path / "bad.safetensors")
    assert "bad.safetensors: this is not a safetensors file" in app.find("Message").text
    values = np.random.default_rng(0).normal(size=(50257, 8))
    values[F5_TO_FF] = values[31337] = 1
    app.answer_file_dialogs(save(tmp_path / "model.safetensors", {"wte.weight": values}))
    app.click("Choose weights…")
    app.settle()
    assert cells(page.audit.table, limit=1) == ["31337"]
    assert "confirming one takes running the model" in app.find("About this finding").text()


def test_the_search_is_back_after_a_restart(launch):
    app = launch("bytes")
    app.page("Vocabulary")
    search(app, "ID", "65-66")
    app.quit()
    assert cells(launch("bytes").find("Vocabulary tokens"), 1) == ["A", "B"]


def test_sorting_by_keyboard(launch):
    app = launch("gpt2")
    table = app.page("Vocabulary").tokens.table
    table.customContextMenuRequested.emit(QPoint())
    menu = table.findChild(QMenu)
    app.menu("Sort by ID", start=menu)  # it is the order already, so this turns it round
    menu.close()
    app.settle()
    assert cells(table, limit=2) == ["50256", "50255"]
