"""Corrections that people make, revert and accept. None depends on anybody's terms, or tells of them."""

from django.core.exceptions import PermissionDenied
from django.db import transaction

from annotate.corrections import Revision, revive_terms, store_revisions
from corpus.access import Access
from corpus.correction import Correction, join, map_range
from corpus.editing import Edit, fits, inverse, rewritten
from corpus.faults import Refused
from corpus.models import AppliedCorrection, Document, ProposedCorrection
from corpus.proposals import applicable
from corpus.revisions import carried_forward, histories
from corpus.text import Kind


def may_correct_own(access: Access) -> bool:
    """The text of a document on which this person has a sheet."""
    return access.reviews or (access.annotates and not access.project.restricts_corrections)


def may_correct(access: Access, document_id: int) -> bool:
    has_sheet = access.user.sheets.filter(entry__document_id=document_id)
    return access.reviews or (may_correct_own(access) and has_sheet.exists())


def may_revert(access: Access, row: AppliedCorrection) -> bool:
    is_own = row.author_id == access.user.pk and not access.project.restricts_corrections
    return not row.is_reverted and (access.reviews or is_own)


@transaction.atomic
def rewrite_block(
    access: Access, document_id: int, revision: int, start: int, old: str, text: str, kind: Kind | None = None
) -> None:
    """Replace the block that had the words `old` at `start`. Each line of `text` becomes a block."""
    document = _locked(access, document_id)
    _store(
        access, document, rewritten(document.text, _block_seen(document, revision, start, old), text, kind)
    )


@transaction.atomic
def join_block(access: Access, document_id: int, revision: int, start: int, old: str) -> None:
    """Join the block that had the words `old` at `start` to the one before it."""
    document = _locked(access, document_id)
    index = _block_seen(document, revision, start, old)
    if not index:
        raise Refused("There is nothing before the first sentence to join it to.")
    _make(access, document, join(document.text, index))


@transaction.atomic
def revert(access: Access, row: AppliedCorrection) -> None:
    """Undo a correction by a further one, and put back the terms that it displaced."""
    document = _locked(access, row.document_id)
    row.refresh_from_db()
    if row.is_reverted:
        return
    if not may_revert(access, row):
        raise PermissionDenied("Only its author, an adjudicator or an admin can revert a correction.")
    later: list[Correction] = []
    for correction in histories([document.pk])[document.pk][row.revision + 1 :]:
        if later and inverse(later[-1]) == correction:
            later.pop()
        else:
            later.append(correction)
    undoing = carried_forward(inverse(row.correction), later)
    if undoing is None or not fits(document.text, undoing):
        raise Refused("These words were corrected again since. Revert that first, or correct them by hand.")
    _make(access, document, undoing, occasion="Reverted a correction to")
    revive_terms(document, undoing.start, undoing.start + len(undoing.new))
    row.is_reverted = True
    row.save(update_fields=["is_reverted"])


@transaction.atomic
def accept(access: Access, proposal: ProposedCorrection) -> None:
    document = _locked(access, proposal.document_id)
    for _, correction in applicable(document.proposals.filter(pk=proposal.pk)):
        if fits(document.text, correction):
            proposal.delete()
            _make(access, document, correction, proposal.source, "Accepted a correction to")
            return
    raise Refused("These words have changed since the correction was proposed.")


def _locked(access: Access, document_id: int) -> Document:
    if not may_correct(access, document_id):
        raise PermissionDenied("Only adjudicators and admins may correct this text.")
    return access.project.documents.select_for_update(no_key=True).get(pk=document_id)


def _block_seen(document: Document, revision: int, start: int, old: str) -> int:
    text = document.text
    # The whole range is followed, so that a removed sentence is not mistaken for its twin in the next line.
    where = map_range(start, start + len(old), histories([document.pk])[document.pk][revision:])
    index = text.index_at(where[0]) if where and text.blocks else None
    if index is None or text.words(text.blocks[index]) != old:
        raise Refused("Somebody corrected this sentence meanwhile. Look at it again.")
    return index


def _make(
    access: Access, document: Document, correction: Correction, source: str = "", occasion: str = "Corrected"
) -> None:
    edit = Edit(document.text)
    edit.make(correction)
    _store(access, document, edit, source, occasion)


def _store(
    access: Access, document: Document, edit: Edit, source: str = "", occasion: str = "Corrected"
) -> None:
    if not edit.text.blocks:
        raise Refused("A document needs some text.")
    if len(edit.text.blocks) != len(document.blocks):
        Document.objects.filter(pk=document.pk).update(breaks_are_final=True)
    if edit.steps:
        store_revisions([Revision(document, edit.steps, edit.text, source, occasion)], access.user)
