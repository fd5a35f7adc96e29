"""The task, its presets and its settings."""

from dataclasses import replace

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QComboBox, QTabBar, QWidget

from engine.separation.settings import SeparationSettings
from engine.settings import Settings
from engine.sourcefilter.settings import PRESETS as DECOMPOSITION_PRESETS
from guiapp.document.choices import Task
from guiapp.document.document import Document
from guiapp.panels.form import Form
from guiapp.widgets import Fold, action, button, column, row
from guiapp.wording import label

SEPARATION_PRESETS = {
    "Default": SeparationSettings(),
    "Araki and Nakatani": SeparationSettings(method="svf"),
    "Phase-only baseline": SeparationSettings(method="phase"),
}

_TASKS: dict[Task, tuple[str, str]] = {
    "separate": ("Separate talkers", "Pull the voices in the recording apart"),
    "decompose": ("Source-filter", "See and hear how one voice is built from pitches and vowel shapes"),
}


class SettingsPanel(QWidget):
    """`voices` is shown, folded, while the task is to separate."""

    def __init__(self, document: Document, voices: QWidget) -> None:
        super().__init__()
        self._document = document
        self.tasks = QTabBar()
        self.tasks.setDrawBase(False)
        self.tasks.setUsesScrollButtons(False)
        for text, tip in _TASKS.values():
            self.tasks.setTabToolTip(self.tasks.addTab(text), tip)
        self.tasks.currentChanged.connect(lambda index: document.edit("Change the task", task=list(_TASKS)[index]))

        self.presets = QComboBox()
        self.presets.setPlaceholderText("Your own")
        self.presets.setAccessibleName("Preset")
        self.presets.setToolTip("Presets: the default settings, or those of a paper")
        self.presets.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.presets.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.presets.textActivated.connect(lambda name: self._adopt(f"Preset {name}", self._presets()[name]))

        self.forms = {"separate": Form(document.choices.separation), "decompose": Form(document.choices.decomposition)}
        for form in self.forms.values():
            form.edited.connect(self._edit)
        self.voices = Fold("Voices and noise", voices)

        self._subject, self._subject_name = QWidget(), label()
        tip = "Study the whole recording instead"
        self.leave_subject = action(self, tip, lambda: document.edit(tip, subject=None), tip=tip, picture="close")
        self._subject.setLayout(row(self._subject_name, button(self.leave_subject)))

        presets = row(label("Preset"), self.presets, spacing=8)
        presets.setStretch(1, 1)
        body = column(self._subject, presets, *self.forms.values(), self.voices, margins=(10, 4, 10, 6), spacing=6)
        body.addStretch(1)
        self.setLayout(column(self.tasks, body))
        document.choices_changed.connect(self._follow)
        self._follow()

    def _presets(self) -> dict[str, Settings]:
        """A preset says how to separate, and leaves the number of talkers as it is."""
        choices = self._document.choices
        if choices.task == "decompose":
            return dict(DECOMPOSITION_PRESETS)
        return {name: replace(each, talkers=choices.separation.talkers) for name, each in SEPARATION_PRESETS.items()}

    def _edit(self, name: str, settings: Settings) -> None:
        changed = replace(self._document.choices.settings, **{name: getattr(settings, name)})
        self._adopt(f"Change {dict(settings.specs())[name].label}", changed, dial=True)

    def _adopt(self, text: str, settings: Settings, dial: bool = False) -> None:
        document = self._document
        if not isinstance(settings, SeparationSettings):
            document.edit(text, dial, decomposition=settings)
        elif settings.talkers == document.choices.separation.talkers:
            document.edit(text, dial, separation=settings)
        else:  # markers would overrule the new number
            unmarked = replace(document.choices.guidance, markers=())
            document.edit(text, dial, separation=settings, guidance=unmarked, marked=())

    def _follow(self) -> None:
        choices, presets = self._document.choices, self._presets()
        self.tasks.setCurrentIndex(list(_TASKS).index(choices.task))
        for task, form in self.forms.items():
            form.setHidden(task != choices.task)
        recording = self._document.recording
        only_mono = choices.task == "separate" and recording is not None and recording.sound.channels == 1
        shown = replace(choices.separation, method="mono") if only_mono else choices.settings
        self.forms[choices.task].show_settings(shown)
        for choice in (self.presets, self.forms["separate"].fields["method"]):
            choice.setEnabled(not only_mono)
        self.voices.setHidden(choices.task != "separate")
        self._subject.setHidden(choices.task != "decompose" or choices.subject is None)
        self._subject_name.setText(f"Studying {choices.subject.name}" if choices.subject else "")
        self.presets.clear()
        self.presets.addItems(presets)
        matches = [index for index, preset in enumerate(presets.values()) if preset == choices.settings]
        self.presets.setCurrentIndex(matches[0] if matches else -1)
