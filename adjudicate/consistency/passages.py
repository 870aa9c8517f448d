"""A document as one side has marked it, and changes to that."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from corpus.text import Mark, Range, Text

Marks = tuple[Mark, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Passage:
    """`marks` are in order. `unsettled` are the conflicts on which the gold has no answer.

    `state` changes whenever anything else here may have.
    """

    entry_id: int
    document_id: int
    name: str
    text: Text
    marks: Marks
    revision: int = 0
    language: str = "en"
    year: int | None = None
    unsettled: tuple[Range, ...] = ()
    state: str = ""

    def is_settled(self, start: int, end: int) -> bool:
        return not [first for first, last in self.unsettled if first < end and start < last]


class Edit(NamedTuple):
    """All the terms that touch a stretch of the text of `revision`, and what is to be there instead."""

    entry_id: int
    revision: int
    start: int
    end: int
    before: Marks
    after: Marks

    @property
    def removes(self) -> list[Mark]:
        return [mark for mark in self.before if mark not in self.after]

    @property
    def adds(self) -> list[Mark]:
        return [mark for mark in self.after if mark not in self.before]


def touching(marks: Iterable[Mark], start: int, end: int) -> Marks:
    return tuple([mark for mark in marks if mark.start < end and start < mark.end])


def still_as_seen(edits: Iterable[Edit], marks: Collection[Mark], revision: int) -> Iterator[Edit]:
    """Those of one document's edits whose stretch has not changed, also not by an edit before them."""
    present = set(marks)
    for edit in edits:
        if edit.revision == revision and set(touching(present, edit.start, edit.end)) == set(edit.before):
            present = present.difference(edit.before).union(edit.after)
            yield edit
