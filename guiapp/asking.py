"""Questions to the user. None runs an event loop of its own: the answer goes to a function."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PyQt6.QtCore import QSettings, Qt
from PyQt6.QtWidgets import QFileDialog, QMessageBox, QWidget

from engine.errors import TalkapartError

_FOLDER = "files/folder"


def ask(parent: QWidget, question: str, detail: str, answers: Mapping[str, Callable[[], object] | None]) -> None:
    """Offer a button for each answer. The first is the default, and the last is also what Esc gives."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Talkapart", "", parent=parent.window())
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{question}\n\n{detail}".strip())
    role = QMessageBox.ButtonRole
    roles = [role.AcceptRole, *[role.DestructiveRole] * (len(answers) - 2), role.RejectRole]
    buttons = [box.addButton(text, each) for text, each in zip(answers, roles, strict=False)]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(buttons[-1])
    outcomes = dict(zip(buttons, answers.values(), strict=True))
    box.finished.connect(lambda: (outcomes.get(box.clickedButton()) or (lambda: None))())  # type: ignore[arg-type]
    box.open()


def ask_for_files(parent: QWidget, title: str, kinds: str, then: Callable[[list[Path]], object]) -> None:
    """Let the user pick existing files. `kinds` is a Qt name filter."""
    dialog = _file_dialog(parent, title, kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.accepted.connect(lambda: then(_chosen(dialog)))
    dialog.open()


def ask_where_to_save(
    parent: QWidget, title: str, stem: str, kinds: Mapping[str, str], then: Callable[[Path], object]
) -> None:
    """Let the user name a file. `kinds` gives the suffix for each name filter. A `TalkapartError` is shown."""
    dialog = _file_dialog(parent, title, ";;".join(kinds))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(kinds.values())))
    dialog.selectFile(f"{stem}.{dialog.defaultSuffix()}")
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kinds[kind]))

    def save(path: Path) -> None:
        try:
            then(path)
        except TalkapartError as error:
            ask(parent, str(error), "", {"OK": None})

    def check() -> None:
        """The dialog has asked about replacing the name as it was typed, but not about one that gets a suffix here."""
        typed = _chosen(dialog)[0]
        path = typed if typed.suffix.lower() in kinds.values() else Path(f"{typed}.{dialog.defaultSuffix()}")
        if path != typed and path.exists():
            ask(parent, f"{path.name} already exists. Replace it?", "", {"Replace": lambda: save(path), "Cancel": None})
        else:
            save(path)

    dialog.accepted.connect(check)
    dialog.open()


def _file_dialog(parent: QWidget, title: str, kinds: str) -> QFileDialog:
    dialog = QFileDialog(parent.window(), title, QSettings().value(_FOLDER, str(Path.home()), str), kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return dialog


def _chosen(dialog: QFileDialog) -> list[Path]:
    paths = [Path(name) for name in dialog.selectedFiles()]
    QSettings().setValue(_FOLDER, str(paths[0].parent))
    return paths
