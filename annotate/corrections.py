"""Storing corrections, with everybody's terms following their words. Nothing else alters a stored text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from accounts.models import User
from annotate.models import Remark, RoundDocument, Sheet, Term
from annotate.rounds import raise_versions
from annotate.terms import TermState, without_clashes
from corpus.audit import Kind, record_each
from corpus.correction import Correction, map_point
from corpus.database import batches
from corpus.models import AppliedCorrection, Document
from corpus.text import BadRange, Text

_PLACE = ["start", "end", "displaced"]
# The same words can be a little longer, with other white space between them.
_SLACK = 8


@dataclass(frozen=True, slots=True)
class Revision:
    """Corrections to one locked document, each with its description, and the text that results."""

    document: Document
    steps: Sequence[tuple[Correction, str]]
    text: Text
    source: str = ""
    # How the audit log begins its lines about these steps.
    occasion: str = "An import corrected"

    @property
    def moves(self) -> list[Correction]:
        return [correction for correction, _ in self.steps if not correction.moves_nothing]


def store_revisions(revisions: Sequence[Revision], author: User | None) -> None:
    """To be called in the transaction that locked the documents, which are of one project."""
    for batch in batches(revisions):
        by_document = {revision.document.pk: revision for revision in batch}
        _carry_terms(by_document)
        _carry_remarks(by_document)
        rows = []
        for revision in batch:
            document = revision.document
            for correction, description in revision.steps:
                rows.append(
                    AppliedCorrection(
                        document=document,
                        revision=document.revision,
                        value=AppliedCorrection.value_of(correction),
                        description=description,
                        author=author,
                        source=revision.source,
                    )
                )
                document.revision += 1
            document.set_text(revision.text)
        AppliedCorrection.objects.bulk_create(rows)
        record_each(batch[0].document.project, author, Kind.TEXTS, _logged(batch))
        Document.objects.bulk_update([revision.document for revision in batch], Document.TEXT_FIELDS, 200)
        raise_versions(RoundDocument.objects.filter(document_id__in=by_document))


def _logged(revisions: Iterable[Revision]) -> Iterator[tuple[str, str]]:
    for revision in revisions:
        name, source = revision.document.name, f", from {revision.source}" if revision.source else ""
        for _, description in revision.steps:
            yield name, f"{revision.occasion} {name}{source}: {description}"


def revive_terms(document: Document, start: int, end: int) -> None:
    """Put back the displaced terms whose words stand, once, in a stretch that a revert has just restored."""
    text = document.text
    for sheet, terms in _terms_by_sheet([document.pk]).items():
        for term in terms:
            reach = len(term.displaced) + _SLACK
            if not (term.displaced and start - reach <= term.start <= end):
                continue
            words = re.compile(r"\s+".join(map(re.escape, term.displaced.split())))
            matches = words.finditer(text.string, max(start - reach, 0), end + reach)
            places = [match.span() for match in matches if match.start() <= end and start <= match.end()]
            with suppress(BadRange):
                first, last = text.term_range(*places[0] if len(places) == 1 else (0, 0))
                back = TermState(first, last, term.term_class_id)
                overlap = sheet.entry.round.scheme.overlap
                if not any(back.clashes_with(TermState.of(other), overlap) for other in terms):
                    term.start, term.end, term.displaced = first, last, ""
                    term.save(update_fields=_PLACE)


def _terms_by_sheet(document_ids: Iterable[int]) -> dict[Sheet, list[Term]]:
    sheets = Sheet.objects.filter(entry__document_id__in=document_ids)
    terms = defaultdict(list)
    for term in Term.objects.filter(sheet__in=sheets).order_by("pk"):
        terms[term.sheet_id].append(term)
    rows = sheets.select_related("entry").prefetch_related("entry__round__guideline") if terms else []
    return {sheet: terms[sheet.pk] for sheet in rows}


def _carry_terms(revisions: dict[int, Revision]) -> None:
    changed = []
    for sheet, terms in _terms_by_sheet(revisions).items():
        revision = revisions[sheet.entry.document_id]
        moves, before, text = revision.moves, revision.document.string, revision.text
        carried = {term: TermState.of(term).carried(moves, before, text) for term in terms}
        # Two terms can lose the words that told them apart.
        for term, new in without_clashes(carried, text.string, sheet.entry.round.scheme.overlap).items():
            if new != TermState.of(term):
                term.start, term.end, term.displaced = new.start, new.end, new.displaced
                changed.append(term)
    Term.objects.bulk_update(changed, _PLACE, 500)


def _carry_remarks(revisions: dict[int, Revision]) -> None:
    remarks = list(
        Remark.objects.filter(sheet__entry__document_id__in=revisions).select_related("sheet__entry")
    )
    for remark in remarks:
        remark.position = map_point(remark.position, revisions[remark.sheet.entry.document_id].moves)
    Remark.objects.bulk_update(remarks, ["position"], 500)
