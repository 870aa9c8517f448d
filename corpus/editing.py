"""From what a person typed over a sentence to the smallest corrections, so that terms stay on their words."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise

from corpus.correction import Break, Correction, apply, split
from corpus.faults import Refused
from corpus.formats import limits
from corpus.formats.building import collapsed
from corpus.formats.source import FORBIDDEN, stand_in
from corpus.likeness import insertions_and_deletions, likeness
from corpus.text import Kind, Text
from language.graphemes import is_edge
from language.tokens import token_ranges


@dataclass(slots=True)
class Edit:
    """A text, and the corrections that led to it, each with its description."""

    text: Text
    steps: list[tuple[Correction, str]] = field(default_factory=list)

    def make(self, *corrections: Correction) -> None:
        """Apply corrections that lie apart, listed from the last in the text to the first."""
        self.steps += [(correction, correction.describe(self.text)) for correction in corrections]
        self.text = apply(self.text, corrections)


def rewritten(text: Text, index: int, typed: str, kind: Kind | None = None) -> Edit:
    """The block at `index` replaced by `typed`, in which each line is a block. No lines remove it."""
    edit, block, lines = Edit(text), text.blocks[index], _clean_lines(typed)
    if not lines:
        edit.make(_removal(text, index))
        return edit
    changes = _replacements(text.words(block), "\n".join(lines))
    edit.make(*reversed([_in_block(text, index, *change) for change in changes]))
    if len(edit.text.string) > limits.DOCUMENT_CHARACTERS:
        raise Refused(limits.TOO_LONG)
    kind = kind or block.kind
    if kind == "title" and index and block.kind != "title":
        raise Refused("Only the first block of a document can be its title.")
    edit.make(*reversed(list(_splits(edit.text, index, lines, "sentence" if kind == "title" else kind))))
    if kind != block.kind:
        old, new = Break(0, block.kind, block.opens), Break(0, kind, block.opens)
        edit.make(Correction(block.start, "", "", (old,), (new,)))
    return edit


def inverse(correction: Correction) -> Correction:
    return Correction(
        correction.start, correction.new, correction.old, correction.new_breaks, correction.old_breaks
    )


def fits(text: Text, correction: Correction) -> bool:
    """Whether the words and the breaks that a correction replaces are still there."""
    named = {correction.start + old.offset for old in correction.old_breaks}
    starts = {block.start for block in text.blocks}
    inside = {start for start in starts if correction.start < start < correction.end}
    return text.string[correction.start : correction.end] == correction.old and inside <= named <= starts


def _clean_lines(typed: str) -> list[str]:
    typed = FORBIDDEN.sub(lambda match: stand_in(match[0]), typed.replace("\ufeff", ""))
    lines = (collapsed(line).strip() for line in re.split("[\r\n]", unicodedata.normalize("NFC", typed)))
    return [line for line in lines if line]


def _replacements(old: str, new: str) -> Iterator[tuple[int, str, str]]:
    """Each stretch that differs between the tokens that both have, as (offset, old words, new words)."""
    old_tokens, new_tokens = list(token_ranges(old)), list(token_ranges(new))
    numbers: dict[str, int] = {}
    first = [numbers.setdefault(old[start:end], len(numbers)) for start, end in old_tokens]
    second = [numbers.setdefault(new[start:end], len(numbers)) for start, end in new_tokens]
    shared = [
        (old_tokens[run.a + step], new_tokens[run.b + step])
        for run in insertions_and_deletions(first, second).as_matching_blocks()
        for step in range(run.size)
    ]
    ends = ((len(old), len(old)), (len(new), len(new)))
    for (old_before, new_before), (old_after, new_after) in pairwise([((0, 0), (0, 0)), *shared, ends]):
        was, now = old[old_before[1] : old_after[0]], new[new_before[1] : new_after[0]]
        is_only_a_break = now == "\n" and not was.strip()
        if not is_only_a_break and collapsed(was) != collapsed(now):
            yield from _spaces_apart(old_before[1], was, collapsed(now))


def _spaces_apart(offset: int, old: str, new: str) -> Iterator[tuple[int, str, str]]:
    """Keep the white space that both have at an edge out of the words' correction."""
    old_lead = new_lead = old_tail = new_tail = ""
    if old[:1].isspace() and new[:1].isspace():
        old_lead, new_lead = (words.removesuffix(words.lstrip()) for words in (old, new))
        old, new = old.lstrip(), new.lstrip()
    if old[-1:].isspace() and new[-1:].isspace():
        old_tail, new_tail = (words.removeprefix(words.rstrip()) for words in (old, new))
        old, new = old.rstrip(), new.rstrip()
    if collapsed(old_lead) != new_lead:
        yield offset, old_lead, new_lead
    yield from _word_by_word(offset + len(old_lead), old, new)
    if collapsed(old_tail) != new_tail:
        yield offset + len(old_lead + old), old_tail, new_tail


def _word_by_word(offset: int, old: str, new: str) -> Iterator[tuple[int, str, str]]:
    """Tell a mended word from a neighbour that was added or removed, which a term must not take in."""
    old_words, new_words = old.split(), new.split()
    if (
        old_words
        and new_words
        and len(old_words) != len(new_words)
        and (old, new) == (old.strip(), new.strip())
    ):
        whole, first, last = (
            likeness(*pair)
            for pair in ((old, new), (old_words[0], new_words[0]), (old_words[-1], new_words[-1]))
        )
        if max(first, last) > max(whole, 0.5):
            old_cut = len(old_words[0]) if first > last else len(old) - len(old_words[-1])
            new_cut = len(new_words[0]) if first > last else len(new) - len(new_words[-1])
            yield offset, old[:old_cut], new[:new_cut]
            yield offset + old_cut, old[old_cut:], new[new_cut:]
            return
    if old != new:
        yield offset, old, new


def _in_block(text: Text, index: int, offset: int, old: str, new: str) -> Correction:
    correction = Correction(text.blocks[index].start + offset, old, new)
    for following in text.blocks[index + 1 : index + 2]:
        if following.start == correction.end:
            # With no space between two sentences, only its break says which of them gets the new words.
            before, after = (Break(len(words), following.kind, following.opens) for words in (old, new))
            return replace(correction, old_breaks=(before,), new_breaks=(after,))
    return correction


def _splits(text: Text, index: int, lines: Sequence[str], kind: Kind) -> Iterator[Correction]:
    block = text.blocks[index]
    letters = [block.start + match.start() for match in re.finditer(r"\S", text.words(block))]
    for before in accumulate(len("".join(line.split())) for line in lines[:-1]):
        if not is_edge(text.string, letters[before]):
            raise Refused("A sentence cannot start inside a character.")
        yield split(text, letters[before], text.one_block_a_line, kind)


def _removal(text: Text, index: int) -> Correction:
    block = text.blocks[index]
    if len(text.blocks) == 1:
        raise Refused("A document needs some text.")
    if index == len(text.blocks) - 1:
        start = text.blocks[index - 1].end
        return Correction(
            start, text.string[start:], "", (Break(block.start - start, block.kind, block.opens),)
        )
    following = text.blocks[index + 1]
    old = text.string[block.start : following.start]
    breaks = Break(0, block.kind, block.opens), Break(len(old), following.kind, following.opens)
    # A section outranks a paragraph, as it does in the alphabet.
    return Correction(
        block.start, old, "", breaks, (Break(0, following.kind, max(block.opens, following.opens)),)
    )
