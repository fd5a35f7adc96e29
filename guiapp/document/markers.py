"""Where the user says that the talkers are."""

from dataclasses import replace

from engine.separation.method import Direction
from guiapp.document.document import Document

Places = dict[int, Direction]  # by identity


def current_places(document: Document) -> Places:
    """The user's markers until a fit has followed them, and else where the shown run found the talkers."""
    choices = document.choices
    fitted = [run for run in document.history if run.places]
    followed = any(run.choices.guidance.markers == choices.guidance.markers for run in fitted)
    if choices.marked and not followed:
        return dict(zip(choices.marked, choices.guidance.markers, strict=True))
    return fitted[-1].places if fitted else {}


def place_markers(document: Document, text: str, places: Places, dial: bool = False) -> None:
    """Have one talker at each place, or with no places let the fit find them again."""
    choices = document.choices
    document.edit(
        text,
        dial,
        task="separate",
        separation=replace(choices.separation, talkers=len(places) or None),
        guidance=replace(choices.guidance, markers=tuple(places.values())),
        marked=tuple(places),
    )
