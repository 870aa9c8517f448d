"""A correction as a value: it changes a text, and carries any position forward.

Replacing words, splitting a sentence, joining two and adding or removing a block are all one thing:
a stretch of the string gives way to another, and so do the block starts ("breaks") inside it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple, Self

from corpus.text import KIND_NAMES, Block, Kind, Opens, Range, Text, trimmed
from corpus.wording import ending, opening, quoted
from language.tokens import token_ranges

_CONTEXT = 30
_EXCERPT = 140


class Break(NamedTuple):
    """The start of a block, counted from the start of its correction."""

    offset: int
    kind: Kind
    opens: Opens = ""


@dataclass(frozen=True, slots=True)
class Correction:
    start: int
    old: str
    new: str
    old_breaks: tuple[Break, ...] = ()
    new_breaks: tuple[Break, ...] = ()

    @property
    def end(self) -> int:
        return self.start + len(self.old)

    @property
    def changes_words(self) -> bool:
        return self.old.strip() != self.new.strip()

    @property
    def moves_nothing(self) -> bool:
        return len(self.old) == len(self.new) and not self.changes_words

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        old_breaks, new_breaks = (tuple(Break(*b) for b in data[key]) for key in ("old_breaks", "new_breaks"))
        return cls(data["start"], data["old"], data["new"], old_breaks, new_breaks)

    def map(self, position: int, *, is_end: bool) -> int | None:
        """Where a term's edge lands, or None if it lay among words that have no counterpart."""
        if position < self.start or (position == self.start and is_end):
            return position
        if position > self.end or (position == self.end and not is_end):
            return position + len(self.new) - len(self.old)
        old_start, old_end = trimmed(self.old, 0, len(self.old))
        new_start, new_end = trimmed(self.new, 0, len(self.new))
        offset = min(max(position - self.start, old_start), old_end) - old_start
        inside = _counterpart(self.old[old_start:old_end], self.new[new_start:new_end], offset, is_end)
        return None if inside is None else self.start + new_start + inside

    def describe(self, text: Text) -> str:
        """The change in words, given the text before it. A bar stands for a break between blocks."""
        lead, tail = _context(text, self.start, self.end)
        if not self.changes_words and len(self.old_breaks) != len(self.new_breaks):
            return f"{'split' if self.new_breaks else 'joined'} between {quoted(lead)} and {quoted(tail)}"
        if not self.changes_words and self.old_breaks:
            old, new = (KIND_NAMES[breaks[-1].kind] for breaks in (self.old_breaks, self.new_breaks))
            return f"{quoted(tail)}: {old} → {new}"
        olds, news = _parts(self.old, self.old_breaks, tail), _parts(self.new, self.new_breaks, tail)
        # A neighbouring block is no context for the change, unless the change reaches into it.
        before = lead if olds[0].strip() or news[0].strip() or 1 in (len(olds), len(news)) else ""
        after = tail if olds[-1].strip() or news[-1].strip() or 1 in (len(olds), len(news)) else ""
        old, new = (_with_bars(before, parts, after) for parts in (olds, news))
        if old and new:
            return f"{quoted(old, _EXCERPT)} → {quoted(new, _EXCERPT)}"
        where = f" after {quoted(lead)}" if lead else f" before {quoted(tail)}" if tail else ""
        return f"{'added' if new else 'removed'} {quoted(old or new, _EXCERPT)}{where}"


def _context(text: Text, start: int, end: int) -> tuple[str, str]:
    """A few whole words on either side of a stretch, each side from one block."""
    if not text.blocks:
        return "", ""
    lead = text.string[text.block_at(start - 1).start : start]
    return ending(lead, _CONTEXT), opening(text.string[end : text.block_at(end).end], _CONTEXT)


def _parts(words: str, breaks: Sequence[Break], tail: str) -> list[str]:
    """The words, divided at their breaks. Without a `tail`, the end of the text is one more."""
    edges = [0, *(each.offset for each in breaks), len(words)]
    return [words[start:end] for start, end in pairwise(edges)] + ([] if tail else [""])


def _with_bars(before: str, parts: list[str], after: str) -> str:
    parts = [before + parts[0], *parts[1:]]
    parts[-1] += after
    return " | ".join(filter(str.strip, parts))


def _counterpart(old: str, new: str, offset: int, is_end: bool) -> int | None:
    if offset == 0:
        return 0
    if offset == len(old):
        return len(new)
    old_edges, new_edges = ([token[is_end] for token in token_ranges(words)] for words in (old, new))
    if len(old_edges) == len(new_edges) and offset in old_edges:
        return new_edges[old_edges.index(offset)]
    if new.startswith(old[:offset]):
        return offset
    if new.endswith(old[offset:]):
        return len(new) - (len(old) - offset)
    return None


def map_range(start: int, end: int, corrections: Iterable[Correction]) -> Range | None:
    """A range after the corrections, in the order they were made; None once it has lost its words."""
    for correction in corrections:
        new_start, new_end = correction.map(start, is_end=False), correction.map(end, is_end=True)
        if new_start is None or new_end is None or new_start >= new_end:
            return None
        start, end = new_start, new_end
    return start, end


def map_point(position: int, corrections: Iterable[Correction], *, is_end: bool = False) -> int:
    """Where a position lands, or the start of the correction that took its place."""
    for correction in corrections:
        mapped = correction.map(position, is_end=is_end)
        position = correction.start if mapped is None else mapped
    return position


def split(
    text: Text, position: int, new_line: bool, kind: Kind | None = None, opens: Opens = ""
) -> Correction:
    """Start a new block at `position`, which is not white space, on a new line or as the text runs."""
    start = position
    while text.string[start - 1].isspace():
        start -= 1
    old = text.string[start:position]
    new = "\n" if new_line else old
    return Correction(start, old, new, (), (Break(len(new), kind or text.block_at(position).kind, opens),))


def join(text: Text, index: int) -> Correction:
    """Join the block at `index` to the one before it."""
    before, block = text.blocks[index - 1], text.blocks[index]
    old = text.string[before.end : block.start]
    return Correction(before.end, old, old and " ", (Break(len(old), block.kind, block.opens),), ())


def apply(text: Text, corrections: Sequence[Correction]) -> Text:
    """The text after corrections that lie apart and are listed from the last in the text to the first.

    In that order none moves the next, so they can be applied in one pass and still be replayed singly.
    """
    removed = {c.start + old.offset for c in corrections for old in c.old_breaks}
    kept = [block for block in reversed(text.blocks) if block.start not in removed]
    pieces: list[str] = []
    breaks: list[Break] = []
    position = shift = 0
    for correction in reversed(corrections):
        while kept and kept[-1].start <= correction.start:
            block = kept.pop()
            breaks.append(Break(block.start + shift, block.kind, block.opens))
        breaks += [b._replace(offset=correction.start + shift + b.offset) for b in correction.new_breaks]
        pieces += [text.string[position : correction.start], correction.new]
        position = correction.end
        shift += len(correction.new) - len(correction.old)
    breaks += [Break(block.start + shift, block.kind, block.opens) for block in reversed(kept)]
    string = "".join(pieces) + text.string[position:]
    ends = [*(following.offset for following in breaks[1:]), len(string)]
    blocks = (
        Block(b.kind, *trimmed(string, b.offset, end), b.opens) for b, end in zip(breaks, ends, strict=False)
    )
    return Text(string, tuple(block for block in blocks if block.start < block.end))
