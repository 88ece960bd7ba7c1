import random
import re

from inspector.core import text_index, utf8
from inspector.core.document import Document, Edit
from inspector.core.history import History
from tests.support import FRAGMENTS


def units(text):
    return len(text.replace("\r\n", "\n").encode("utf-16-le")) // 2


def test_counts_and_positions_follow_edits_and_undo(monkeypatch):
    monkeypatch.setattr(text_index, "_CHUNK_BYTES", 16)
    chance, document = random.Random(2), Document(b"one\r\ntwo")
    history = History(document)
    for _ in range(600):
        start = utf8.character_start(document.data, chance.randrange(len(document.data) + 1))
        end = utf8.character_end(document.data, start + chance.choice([0, 0, 1, 20]))
        typed = "".join(chance.choices([*FRAGMENTS, *"\r\n" * 9], k=chance.choice([0, 1, 1, 6])))
        history.apply(Edit(start, end, typed.encode()))
        text, stats = document.data.decode(), document.index.stats
        assert (stats.size, stats.characters) == (len(document.data), len(text))
        assert stats.words == len(re.findall(r"[\S\x1c-\x1f]+", text))
        assert (stats.crlf, stats.lines) == (text.count("\r\n"), text.count("\n") + 1)
        before = text[: chance.randrange(len(text) + 1)]
        if not before.endswith("\r"):
            assert document.index.unit_at(len(before.encode())) == units(before)
            assert document.index.byte_at(units(before)) == len(before.encode())
            assert document.index.line_at(len(before.encode())) == before.count("\n") + 1
    final = bytes(document.data)
    while history.next_undo():
        history.undo()
    assert (document.data, history.state) == (b"one\r\ntwo", 0)
    while history.next_redo():
        history.redo()
    assert document.data == final


def test_undo_takes_back_a_word_at_a_time():
    document = Document()
    history = History(document)
    for position, letter in enumerate(b"one two"):
        history.apply(Edit(position, position, bytes([letter])))
    history.undo()
    assert document.data == b"one"
