"""Colours, the style sheet and icons, light or dark as the system is."""

from functools import cache
from importlib import resources

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

Role = QPalette.ColorRole

SERIES = ("#3b8fd9", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#c9bb1e", "#8a8f98")
"""After Okabe and Ito: told apart by colour-blind eyes, on light and on dark."""
RELEVANT, IRRELEVANT, LIT = "#0b8f6c", "#d55e00", "#ffe81f"
SCHEMES = ("system", "light", "dark")

_COLOURS = {  # light, dark
    (Role.Window,): ("#f1f3f6", "#1b1d22"),
    (Role.Base, Role.ToolTipBase): ("#ffffff", "#25282f"),
    (Role.AlternateBase,): ("#f6f7f9", "#2b2f37"),
    (Role.Button,): ("#fbfcfd", "#323640"),
    (Role.Text, Role.WindowText, Role.ButtonText, Role.ToolTipText): ("#1c2128", "#e4e7ec"),
    (Role.PlaceholderText,): ("#636c78", "#9aa3b0"),
    (Role.Mid, Role.Dark): ("#d5d9e0", "#3d424d"),
    (Role.Midlight, Role.Light): ("#e5e8ed", "#343842"),
    (Role.Highlight, Role.Accent): ("#1f6fc5", "#3579c9"),
    (Role.Link,): ("#1f6fc5", "#74b2f5"),
    (Role.HighlightedText,): ("#ffffff", "#ffffff"),
}

_STYLE = """
QMainWindow::separator, QSplitter::handle { background: transparent; width: 6px; height: 6px; }
QToolBar { border: none; spacing: 4px; padding: 0; background: transparent; }
QMenuBar { background: transparent; border: none; padding: 4px 2px; }
QHeaderView::section { background: palette(base); color: palette(placeholder-text); border: none;
    border-bottom: 1px solid palette(mid); padding: 2px 4px; font-weight: 400; }
QStatusBar::item { border: none; }
QToolTip { border: 1px solid palette(mid); padding: 4px; }
QDockWidget { font-weight: 600; }
QDockWidget::title { background: transparent; padding: 5px 8px; }
QFrame[card="true"], QListView[card="true"], QTableView {
    background: palette(base); border: 1px solid palette(mid); border-radius: 6px; }
QScrollArea, QScrollArea > QWidget > QWidget[clear="true"] {
    background: transparent; border: none; }
QLabel[role="heading"] { font-weight: 600; }
QLabel[role="title"] { font-size: 24pt; font-weight: 300; }
QLabel[role="quiet"] { color: palette(placeholder-text); }
QPushButton { padding: 4px 12px; border: 1px solid palette(mid); border-radius: 5px;
    background: palette(button); }
QToolButton { padding: 3px 6px; border: 1px solid transparent; border-radius: 5px; }
QToolButton::menu-indicator { image: none; }
QPushButton:hover, QToolButton:hover { background: palette(midlight); }
QPushButton:focus, QToolButton:focus { border-color: palette(highlight); }
QPushButton:checked, QToolButton:checked { background: palette(mid); }
QPushButton[primary="true"]:enabled { background: palette(highlight); font-weight: 600;
    color: palette(highlighted-text); border-color: palette(highlight); }
QPushButton[primary="true"]:focus { border-color: palette(text); }
QPushButton[link="true"] { border: none; background: none; color: palette(link); padding: 2px 0;
    text-align: left; }
QPushButton[link="true"]:hover, QPushButton[link="true"]:focus { text-decoration: underline; }
QPushButton[link="true"]:disabled { color: palette(mid); }
QCheckBox::indicator:unchecked { width: 12px; height: 12px; border-radius: 2px;
    border: 1px solid palette(placeholder-text); }
QSlider { min-height: 18px; }
QSlider::groove { height: 4px; border-radius: 2px; background: palette(mid); }
QSlider::sub-page { border-radius: 2px; background: palette(highlight); }
QSlider::handle { width: 10px; margin: -5px 0; border-radius: 7px; background: palette(base);
    border: 2px solid palette(highlight); }
QSlider::handle:hover, QSlider::handle:focus { background: palette(highlight); }
QTabBar::tab { padding: 5px 14px; border: none; border-bottom: 2px solid transparent;
    color: palette(placeholder-text); }
QTabBar::tab:hover { color: palette(text); }
QTabBar::tab:selected { color: palette(text); border-bottom-color: palette(highlight); }
QTabBar[main="true"] { font-weight: 600; }
QTabBar[main="true"]::tab { padding: 6px 22px; }
QFrame#notice { border: 1px solid palette(highlight); border-radius: 6px;
    background: palette(base); }
QFrame#notice[problem="true"] { border-color: #d55e00; }
QScrollBar { background: transparent; border: none; }
QScrollBar:vertical { width: 10px; }
QScrollBar:horizontal { height: 10px; }
QScrollBar::handle { background: palette(mid); border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 28px; }
QScrollBar::handle:horizontal { min-width: 28px; }
QScrollBar::handle:hover { background: palette(placeholder-text); }
QScrollBar::handle:disabled { background: transparent; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
"""

_ICONS = {
    "rectangle": '<rect x="3" y="5" width="14" height="10" rx="1"/>',
    "ellipse": '<ellipse cx="10" cy="10" rx="7.5" ry="5.5"/>',
    "polygon": '<path d="M3 8l7-5 7 5-3 9H6z"/>',
    "fit": '<path d="M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4"/>',
    "overlay": '<path d="M10 3l7 4-7 4-7-4zM3 12l7 4 7-4"/>',
    "search": '<circle cx="8.5" cy="8.5" r="5"/><path d="M12.5 12.5L17 17"/>',
    "more": '<path d="M4 6h12M4 10h12M4 14h12"/>',
    "previous": '<path d="M12 5l-5 5 5 5"/>',
    "next": '<path d="M8 5l5 5-5 5"/>',
    "close": '<path d="M6 6l8 8M14 6l-8 8"/>',
}


def apply_theme(scheme: str) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = scheme == "dark" or (scheme == "system" and system_is_dark)
    palette = QPalette(QColor(_COLOURS[Role.Button,][dark]))
    for roles, colours in _COLOURS.items():
        for role in roles:
            palette.setColor(role, QColor(colours[dark]))
    for role in (Role.Text, Role.WindowText, Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(("#9aa1ab", "#6b7280")[dark]))
    if not application.styleSheet():
        application.setStyle("Fusion")
    elif application.palette() == palette:
        return
    application.setPalette(palette)
    application.setStyleSheet(_STYLE)


def colour(role: Role) -> QColor:
    return QApplication.palette().color(role)


def small_font(widget: QWidget, share: float = 0.88) -> QFont:
    font = QFont(widget.font())
    font.setPointSizeF(font.pointSizeF() * share)
    return font


@cache
def icon(name: str) -> QIcon:
    """A line drawing, in a grey that reads on both themes."""
    pen = 'fill="none" stroke="#7c8694" stroke-width="1.7" stroke-linejoin="round"'
    return _drawn(f'<svg viewBox="0 0 20 20"><g {pen}>{_ICONS[name]}</g></svg>'.encode(), 64)


@cache
def application_icon() -> QIcon:
    return _drawn(resources.files(__package__).joinpath("icon.svg").read_bytes(), 256)


def _drawn(svg: bytes, side: int) -> QIcon:
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(svg)).render(painter)
    return QIcon(pixmap)
