from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from inspector import __version__


def test_about_shows_the_version_and_each_licence(launch):
    app = launch("bytes")
    app.menu("Help", "About")
    parts, text = app.find("Parts and their licences"), app.find("Licence text")
    assert text.toPlainText().startswith("MIT License")

    app.qtbot.keyClick(parts, Qt.Key.Key_Down)
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in text.toPlainText()
    parts.setCurrentItem(*parts.findItems("Qwen 2", Qt.MatchFlag.MatchExactly))
    assert "Alibaba" in text.toPlainText()
    assert "Apache License" in text.toPlainText()

    app.click("Copy version")
    assert QApplication.clipboard().text().startswith(f"Tokenizer Inspector {__version__} (")
    app.click("Close")
    assert QApplication.activeModalWidget() is None
