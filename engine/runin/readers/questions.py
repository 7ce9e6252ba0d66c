"""Errors for ambiguities that only the user can settle, each with the setting that does so."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from runin.errors import InputError, Remedy, Setting
from runin.readers.read_options import Proposal


class Question(InputError):
    """An ambiguity in a source. `question` is the message without its supporting `detail`."""

    def __init__(self, question: str, remedy: Remedy, detail: str = "") -> None:
        super().__init__(f"{question} {detail}".rstrip(), remedy)
        self.question = question


class ChoiceQuestion(Question):
    """One field of `ReadOptions` is needed. `choices` maps each value to what it means."""

    def __init__(self, question: str, field: Setting, choices: Mapping[str, str]) -> None:
        super().__init__(question, Remedy(field, tuple(choices), tuple(choices.values())))
        self.field = field
        self.choices = choices


class Preview(NamedTuple):
    """The first rows of a table, shown so that the user can give each column its role."""

    source: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    row_numbers: Sequence[int]
    roles: Mapping[str, int]


class ColumnsQuestion(Question):
    """The roles of a table's columns could not be worked out."""

    def __init__(self, cause: str, preview: Preview) -> None:
        shown = preview.headings if any(preview.headings) else max(preview.rows, key=len)
        listed = ", ".join(f'{n} "{cell[:30]}"' for n, cell in enumerate(shown[:16], 1))
        detail = f"Its columns are {listed}{' …' * (len(shown) > 16)}."
        super().__init__(f"{preview.source}: {cause}", Remedy("columns"), detail)
        self.preview = preview


class ClubsQuestion(Question):
    """Two names may be one club, and the season's table depends on the answer."""

    def __init__(self, proposals: Sequence[Proposal]) -> None:
        asked = (f'Are "{p.names[0]}" and "{p.names[1]}" one club? {p.reason}' for p in proposals)
        super().__init__(" ".join(asked), Remedy("same_clubs", tuple(p.names for p in proposals)))
