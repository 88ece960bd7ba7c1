"""A small window from which a file can be dragged, like a file manager's."""

import sys

from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtGui import QDrag
from PySide6.QtWidgets import QApplication, QWidget


class Source(QWidget):
    def mouseMoveEvent(self, event):
        mime = QMimeData()
        mime.setUrls([QUrl.fromLocalFile(sys.argv[1])])
        drag = QDrag(self)
        drag.setMimeData(mime)
        drag.exec()


if __name__ == "__main__":
    app = QApplication([])
    source = Source(windowTitle="Drag source")
    source.setGeometry(1500, 100, 90, 90)
    source.show()
    app.exec()
