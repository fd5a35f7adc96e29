"""The list of runs, and A/B between the last two that were shown."""

import statistics

from PyQt6.QtCore import QModelIndex, QRect, QSize, Qt
from PyQt6.QtGui import QKeySequence, QPainter
from PyQt6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from engine.separation.result import Separation
from guiapp.document.document import Document
from guiapp.document.run import Run
from guiapp.theme import colours, faded
from guiapp.widgets import STRETCH, action, button, column, heading, row, scaled_font
from guiapp.wording import counted, duration, label, plain

_NUMBER, _LETTER = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1


class RunsPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.list = QListWidget()
        self.list.setAccessibleName("Runs")
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.setItemDelegate(_Entry(self.list))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setMinimumHeight(76)
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.currentItemChanged.connect(self._show)
        self.list.itemActivated.connect(self._use_settings)
        self.swap = action(self, "A/B", self._swap, "A", "Switch to the run that was shown before, also while it plays")
        self.use = action(self, "Go back to this run's settings", self._use_settings)
        self.remove = action(self, "Remove this run", self._remove, QKeySequence.StandardKey.Delete)
        self.remove.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.list.addActions([self.use, self.remove])
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._none = label("Each fit is listed here, to be compared with the others.", muted=True)
        self.list.setLayout(column(self._none, STRETCH, margins=(10, 6, 10, 0)))
        top = row(heading("Runs"), STRETCH, button(self.swap), margins=(10, 2, 4, 2))
        self.setLayout(column(top, self.list, spacing=0))
        document.runs_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        document = self._document
        self.list.blockSignals(True)
        while self.list.count() > len(document.runs):
            self.list.takeItem(0)
        for place, run in enumerate(reversed(document.runs.values())):
            item = self.list.item(place) or QListWidgetItem(self.list)
            item.setText(f"{run.number}. {summary(run)}\n{figures(run)}")
            item.setToolTip(plain(f"{_all_settings(run)}\n\n{figures(run)}"))
            item.setData(_NUMBER, run.number)
            item.setData(_LETTER, document.letter(run))
            if run is document.run:
                self.list.setCurrentItem(item)
        self.list.blockSignals(False)
        self._none.setHidden(bool(document.runs))
        self.swap.setEnabled(document.rival is not None)
        self.use.setEnabled(document.run is not None)
        self.remove.setEnabled(document.run is not None and not document.run.live)

    def _show(self, item: QListWidgetItem | None) -> None:
        if item:
            self._document.show_run(item.data(_NUMBER))

    def _swap(self) -> None:
        if rival := self._document.rival:
            self._document.show_run(rival.number)

    def _use_settings(self) -> None:
        if run := self._document.run:
            inputs = ("separation", "guidance", "marked") if run.task == "separate" else ("decomposition", "subject")
            changes = {name: getattr(run.choices, name) for name in ("task", "span", *inputs)}
            self._document.edit(f"Go back to run {run.number}", **changes)

    def _remove(self) -> None:
        if run := self._document.run:
            self._document.remove_run(run.number)


def summary(run: Run) -> str:
    """A run in a few words: its method, and whatever else sets it apart."""
    choices, settings = run.choices, run.choices.settings
    words, told = [run.result.settings.method], {"method", "talkers"}
    if isinstance(run.result, Separation):
        guidance = choices.guidance
        words += [] if run.live else [counted(run.result.talkers, "talker")]
        given = {"hint": guidance.hints, "marker": guidance.markers, "voice": guidance.voices}
        words += [counted(len(items), noun) for noun, items in given.items() if items]
        words += ["noise"] if guidance.noise else []
    else:
        words += [choices.subject.name] if choices.subject else []
        words += [f"I {settings.excitations}", f"J {settings.filters}"]
        told |= {"excitations", "filters"}
    for name, spec in settings.specs():
        value = getattr(settings, name)
        if name not in told and value != getattr(type(settings)(), name):
            words.append(f"{spec.flag[1:] or name.removesuffix('_ms')} {_shown(value)} {spec.unit}".strip())
    return ", ".join(words + ["a part"] * bool(choices.span))


def figures(run: Run) -> str:
    """How long a run took, and how good it is where that is known."""
    if run.live:
        return "under way"
    parts = [duration(run.seconds) + (", stopped" if run.state == "stopped" else "")]
    if run.scores:
        parts.append(f"SDR {statistics.mean(score.sdr for score in run.scores):.1f} dB")
    if run.snr_db is not None:
        parts += [f"SNR {run.snr_db:.1f} dB", f"sparseness {run.sparseness:.2f}"]
    else:
        parts.append(counted(len(run.result.objective), "iteration"))
    return " · ".join(parts)


def _all_settings(run: Run) -> str:
    settings = run.result.settings
    read = [(name, spec) for name, spec in settings.specs() if not spec.methods or settings.method in spec.methods]
    return "\n".join(f"{spec.label}: {_shown(getattr(settings, name))}" for name, spec in read)


def _shown(value: object) -> str:
    if value is None or isinstance(value, bool):
        return {None: "auto", True: "on", False: "off"}[value]
    return f"{value:g}" if isinstance(value, float) else str(value)


class _Entry(QStyledItemDelegate):
    """Two lines, the second one muted, and the letter for A/B."""

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex) -> QSize:
        return QSize(100, 2 * option.fontMetrics.height() + 8)

    def paint(self, painter: QPainter | None, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        view = self.parent()
        assert painter and isinstance(view, QListWidget)
        if index == view.currentIndex():
            painter.fillRect(option.rect, faded(colours().accent, 0.3 if view.hasFocus() else 0.16))
        inner, height = option.rect.adjusted(10, 4, -8, -4), option.fontMetrics.height()
        painter.setFont(scaled_font(view, 1, bold=True))
        painter.setPen(colours().accent)
        painter.drawText(inner, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop, index.data(_LETTER))
        title, _, detail = index.data().rpartition("\n")
        for line, (text, scale, colour) in enumerate([(title, 1, colours().text), (detail, 0.88, colours().muted)]):
            place = QRect(inner.left(), inner.top() + line * height, inner.width() - (0 if line else 14), height)
            painter.setFont(scaled_font(view, scale))
            painter.setPen(colour)
            text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, place.width())
            painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, text)
