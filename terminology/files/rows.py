"""A table's rows as text, from a workbook or from a file with any of the usual separators, or none."""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from corpus.faults import BadFile, Place
from corpus.formats.fields import words_of
from corpus.formats.known.document_table import Row as RawRow
from corpus.formats.known.document_table import recognises_workbook, rows_in, sheets_in
from corpus.formats.source import Source
from corpus.wording import quoted
from terminology.files.cells import one_line

MOST_ROWS = 1_000_000

_ABOVE_THE_HEADER = 10
# A comment, Excel's hint, and the fence around a list that was copied from a chat or a wiki.
NO_ROW = ("#", "sep=", "```")
# What keeps a spreadsheet from running a cell.
_GUARD = re.compile(r"(^|;)'(?='*\s*[=+\-@＝＋－＠])")

# Separators and line breaks inside one say nothing about the table.
_QUOTED_CELL = re.compile(r'(?<![^\n\t;,])"(?:[^"]|"")*+"(?![^\n\t;,])')


class Row(NamedTuple):
    place: Place
    cells: list[str]

    def cell(self, index: int | None) -> str:
        return self.cells[index] if index is not None and index < len(self.cells) else ""


def read_rows(source: Source) -> list[Row]:
    """Without empty rows and comments."""
    is_workbook = recognises_workbook(source)
    if is_workbook:
        sheets = sheets_in(source)
        name = max(sheets, key=lambda name: len(sheets[name]), default="")
        if len(sheets) > 1:
            source.warn(f"Of its sheets, only the longest was read: {quoted(name)}.")
        found = sheets.get(name, [])
    else:
        if source.content.count("\n") > MOST_ROWS:
            source.refuse(f"It has more than the limit of {MOST_ROWS:,} rows.")
        found = _text_rows(source)
    rows = (
        Row(place, [_words(cell, is_guarded=not is_workbook) for cell in cells]) for place, cells in found
    )
    kept = [row for row in rows if any(row.cells) and not row.cells[0].startswith(NO_ROW)]
    if kept and len(kept[-1].cells) > 1 and kept[-1].cells[0].rstrip(":") in ("Total", "TOTAL"):
        source.warn("The last row was read like any other. If it holds sums, delete it.", kept[-1].place)
    return kept


def _text_rows(source: Source) -> list[RawRow]:
    delimiter = _delimiter(source)
    try:
        found = list(rows_in(source, delimiter, quotes=True))
    except BadFile:
        return list(rows_in(source, delimiter, quotes=False))
    broken = next((place for place, cells in found if any("\n" in str(cell) for cell in cells[:2])), None)
    if broken is None or delimiter != "\t" or source.suffix == ".csv":
        return found
    # Most programs that write tabs quote nothing, so that a quotation mark there is part of a term.
    source.warn(
        "A quotation mark opens here and closes on a later line. Each line was read as a row of its own. "
        "If they are one cell, remove the line break.",
        broken,
    )
    return list(rows_in(source, delimiter, quotes=False))


def _words(cell: object, *, is_guarded: bool) -> str:
    words = one_line(words_of(cell))
    return _GUARD.sub(r"\1", words) if is_guarded and "'" in words else words


def _delimiter(source: Source) -> str:
    sample = source.content[:100_000]
    if source.suffix == ".csv":
        sample = _QUOTED_CELL.sub('""', sample)
    lines = [line.strip(" ") for line in sample.split("\n")[:200]]
    lines = [line for line in lines if line.strip() and not line.startswith(NO_ROW)]
    for each in "\t;,":
        # A few terms have a comma or a tab in them. A tab in a line without this separator is one itself.
        if 2 * sum(each in line for line in lines) > len(lines) and not any(
            "\t" in line.strip() and each not in line for line in lines
        ):
            return each
    return "\t"


def header_of(
    rows: list[Row], names: Mapping[str, Collection[str]], needed: Collection[str]
) -> tuple[dict[str, int], list[Row]]:
    """The place of each column of `names`, and the rows below. Nothing, unless one of `needed` is named."""

    def columns(row: Row) -> dict[str, int]:
        keys = [re.sub(r"[\W_]+", "_", cell.lower()).strip("_") for cell in row.cells]
        found = {
            column: [keys.index(name) for name in known if name in keys] for column, known in names.items()
        }
        places = {column: places[0] for column, places in found.items() if places}
        return places if places.keys() & set(needed) else {}

    headers = [columns(row) for row in rows[:_ABOVE_THE_HEADER]]
    # In a bare list, a later line may well be the term "term".
    headers[1:] = [
        each if len(each) > 1 or len(rows[0].cells) < len(row.cells) else {}
        for each, row in zip(headers[1:], rows[1:], strict=False)
    ]
    if not any(headers):
        return {}, rows
    at = headers.index(max(headers, key=len))
    return headers[at], [row for row in rows[at + 1 :] if row.cells != rows[at].cells]
