"""From the lines on printed pages to paragraphs, without running heads and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from corpus.formats.paragraphs import Paragraph
from corpus.text import Kind

_ROMAN = r"(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})"
_PAGE_WORD = r"(?:page|seite|p[aá]gina|lappuse|страница|стр\.|lpp\.|[ps]\.|第)"
_PAGE_NUMBER = re.compile(
    rf"[-–—\[( ]*{_PAGE_WORD}? ?(?:\d{{1,4}}|{_ROMAN})(?: ?(?:/|of|von|de|sur|из|no) ?\d{{1,4}})?[-–—\]) 页]*",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?<!\d)\d{1,4}(?!\d)")
_CONTENTS_LINE = re.compile(r"(?:[.·…] ?){5} ?\w{1,4}$")
_ITEM = re.compile(r"[•◦▪■●‣\uf0a7\uf0b7]\s*")
_FINISHED = re.compile(r"[.!?:。！？][\"'”’»)\]\d]{0,3}$")
# So many rows at the top and at the bottom of a page may be its head and foot.
_EDGE_ROWS = 3
_LONGEST_HEADING = 200


class Line(NamedTuple):
    """In points, with `y` rising towards the top of the page."""

    words: str
    x: float
    y: float
    size: float
    is_bold: bool = False


Page = Sequence[Line]


def paragraphs_on(pages: Sequence[Page]) -> list[Paragraph]:
    sizes = Counter[float]()
    for page in pages:
        for line in page:
            sizes[line.size] += len(line.words)
    usual = max(sizes, key=sizes.__getitem__)
    lines = [line for page in _without_furniture(pages, usual) for line in page]
    lines = [line for line in lines if not _CONTENTS_LINE.search(line.words)]
    blocks = _resumed(list(_blocks(lines, usual)), usual)
    kinds = [_kind(block, usual) for block in blocks]
    if kinds[:1] == ["heading"] and all(block[0].size <= blocks[0][0].size for block in blocks):
        kinds[0] = "title"
    texts = ("\n".join(line.words for line in block) for block in blocks)
    return [Paragraph(kind, _ITEM.sub("", text)) for kind, text in zip(kinds, texts, strict=True)]


def _without_furniture(pages: Sequence[Page], usual: float) -> Iterator[Page]:
    """A running head stands at the edge of several pages, at one height, and only its page number changes."""
    edges = [_edge_rows(page) for page in pages]
    seen = defaultdict(set)
    for number, rows in enumerate(edges):
        for line in (line for side in rows for row in side for line in row):
            for sign in _signs(line, number):
                seen[sign].add(number)
    least = 2 if len(pages) < 6 else 3

    def recurs(line: Line, number: int) -> bool:
        is_chapter = line.size > 1.15 * usual
        signs = list(_signs(line, number))[: 1 if is_chapter else None]
        return any(len(seen[sign]) >= least for sign in signs)

    found = []
    for number, rows in enumerate(edges):
        own = set()
        for side in rows:
            for depth, row in enumerate(side):
                marked = [
                    each for each in row if recurs(each, number) or (not depth and _PAGE_NUMBER.fullmatch(each.words))
                ]
                own.update(marked)
                if len(marked) < len(row):
                    break
        found.append(own)
    # A head that names its section changes too often to recur, but stands where the others do.
    heights = Counter(y for own in found for y in {round(line.y) for line in own})
    for page, own, rows in zip(pages, found, edges, strict=True):
        for outer, inner in (side[:2] for side in rows if len(side) > 1):
            is_apart = abs(outer[0].y - inner[0].y) > 1.8 * usual and outer[0].size <= 1.15 * usual
            if is_apart and heights[round(outer[0].y)] >= max(3, len(pages) / 4):
                own.update(outer)
        is_all_there_is = not any(found_line not in own for found_line in page) and len(pages) < 3
        yield page if is_all_there_is else [line for line in page if line not in own]


def _edge_rows(page: Page) -> tuple[list[list[Line]], list[list[Line]]]:
    """The rows at the top and those at the bottom, from the outside in."""
    by_height = defaultdict(list)
    for line in page:
        by_height[round(line.y)].append(line)
    rows = [by_height[y] for y in sorted(by_height)]
    return rows[::-1][:_EDGE_ROWS], rows[:_EDGE_ROWS]


def _signs(line: Line, page: int) -> Iterator[tuple[object, ...]]:
    """What the same head on another page would share: its words, or those around a number that keeps step."""
    words, height = line.words, round(line.y / 4)
    yield height, words
    for match in _NUMBER.finditer(words[:_LONGEST_HEADING]):
        yield height, words[: match.start()], int(match[0]) - page, words[match.end() :]


def _blocks(lines: Sequence[Line], usual: float) -> Iterator[list[Line]]:
    steps = Counter(round((a.y - b.y) / a.size, 1) for a, b in pairwise(lines) if a.size == b.size == usual)
    spacing = max((step for step in steps if 0.8 < step < 3), key=steps.__getitem__, default=1.2)
    block: list[Line] = []
    for index, line in enumerate(lines):
        width = max(len(each.words) for each in lines[max(index - 4, 0) : index + 3])
        if block and _starts_anew(block[-1], line, spacing, width):
            yield block
            block = []
        block.append(line)
    if block:
        yield block


def _starts_anew(last: Line, line: Line, spacing: float, width: int) -> bool:
    step = (last.y - line.y) / line.size
    if abs(last.size - line.size) > 0.06 * line.size or _ITEM.match(line.words):
        return True
    is_finished = bool(_FINISHED.search(last.words))
    if line.words[0].islower() and not is_finished and step < 2.2 * spacing:
        return False
    has_room = len(last.words) + len(line.words.split()[0][:20]) < 0.75 * width
    if step < -0.5:  # The next column or page.
        return has_room or is_finished or line.is_bold != last.is_bold
    is_indented = line.x - last.x > 0.7 * line.size
    if step > 1.25 * spacing or (is_finished and (is_indented or line.is_bold > last.is_bold)):
        return True
    return has_room and not last.words.endswith((",", "-"))


def _resumed(blocks: list[list[Line]], usual: float) -> list[list[Line]]:
    """With a paragraph whole again that footnotes or a figure's labels had cut in two."""
    kept: list[list[Line]] = []
    unfinished: list[Line] | None = None
    for block in blocks:
        if block[0].size < 0.94 * usual:
            kept.append(block)
            continue
        if unfinished and kept[-1] is not unfinished and block[0].words[0].islower():
            unfinished += block
        else:
            kept.append(unfinished := block)
        if _FINISHED.search(block[-1].words) or _kind(block, usual) != "sentence":
            unfinished = None
    return kept


def _kind(block: Sequence[Line], usual: float) -> Kind:
    if sum(len(line.words) for line in block) > _LONGEST_HEADING:
        return "sentence"
    is_bold = all(line.is_bold for line in block) and not block[-1].words.endswith(".")
    return "heading" if block[0].size > 1.15 * usual or is_bold else "sentence"
