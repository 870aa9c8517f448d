"""Applying a batch of changes to a sheet: whole or not at all, and only once."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotate.models import Change, LateBatch, Round, RoundDocument, Sheet
from annotate.operations import Sent, WorkingSheet
from annotate.rounds import raise_versions_of
from annotate.terms import store_terms
from corpus.faults import Refused
from corpus.models import Document
from corpus.prepared import insert, prepared, update
from corpus.text import BadRange

_STATE = ["status", "skip_reason", "note", "unsure"]
_WRITTEN = [*_STATE, "imported", "changed", "changed_under"]


class RefusedChange(Refused):
    def __init__(self, change: UUID, message: str) -> None:
        super().__init__(message)
        self.change = change


class _TooLate(RefusedChange):
    pass


def apply_changes(sheet: Sheet, revision: int, changes: Sequence[Sent]) -> dict[str, Any]:
    """Apply changes whose offsets refer to the text of `revision`. A resent one is passed over."""
    try:
        return _apply(sheet, revision, changes)
    except _TooLate as refusal:
        late = LateBatch(sheet=sheet, uid=refusal.change, revision=revision, changes=changes)
        LateBatch.objects.bulk_create([late], ignore_conflicts=True)
        raise


@prepared
def _locked_document(document_id: int) -> QuerySet[Document]:
    """The document's row is the one lock for its text, sheets and decisions."""
    documents = Document.objects.select_for_update(no_key=True)
    return documents.filter(pk=document_id).only("string", "blocks", "revision")


@prepared
def _locked_state(sheet_id: int) -> QuerySet[Sheet, tuple[Any, ...]]:
    return Sheet.objects.select_for_update().filter(pk=sheet_id).values_list(*_STATE)


@prepared
def _known_changes(sheet_id: int, *ids: UUID) -> QuerySet[Change, tuple[UUID, Any]]:
    return Change.objects.filter(sheet_id=sheet_id, uid__in=ids).values_list("uid", "sent")


@prepared
def _entry(entry_id: int) -> QuerySet[RoundDocument]:
    entry = RoundDocument.with_excluded.filter(pk=entry_id).select_related(
        "round__guideline", "round__project"
    )
    of_round = (
        "name",
        "closed",
        "purpose",
        "guideline__number",
        "guideline__rules",
        "project__slug",
        "project__archived",
    )
    return entry.only("document", "excluded", *(f"round__{name}" for name in of_round))


@transaction.atomic
def _apply(sheet: Sheet, revision: int, changes: Sequence[Sent]) -> dict[str, Any]:
    document = _lock(sheet)
    ids = [change["id"] for change in changes]
    known = dict(_known_changes(sheet.pk, *ids)) if ids else {}
    if new := [uid for uid in ids if uid not in known]:
        _require_changeable(sheet, new[0])
    working = WorkingSheet(sheet, document, revision)
    was_done, stored = sheet.status == Sheet.Status.DONE, dict(working.terms)
    history: list[Change] = []
    for change in changes:
        sent = _as_json(change)
        try:
            if change["id"] not in known:
                if change["op"] == "restore" and history:
                    raise Refused("A restore must come first in its batch.")
                history.append(working.apply(change, sent))
            elif known[change["id"]] != sent:
                raise Refused("Another change has this id already.")
        except (Refused, BadRange) as refusal:
            raise RefusedChange(change["id"], str(refusal)) from None
        known[change["id"]] = sent
    if history:
        store_terms(sheet.pk, stored, working.terms)
        insert(history)
        sheet.imported, sheet.changed = "", timezone.now()
        sheet.changed_under = sheet.entry.round.guideline.number
        update(Sheet, {"id": sheet.pk}, **{name: getattr(sheet, name) for name in _WRITTEN})
        if was_done or sheet.status == Sheet.Status.DONE:
            raise_versions_of([sheet.entry_id])
    return {"revision": document.revision, "status": sheet.status}


def _lock(sheet: Sheet) -> Document:
    """Lock a sheet and its document, and read them and the round anew."""
    documents, states = _locked_document(sheet.entry.document_id), _locked_state(sheet.pk)
    if not states:
        raise Refused("This sheet was taken back by an admin.")
    for name, value in zip(_STATE, states[0], strict=True):
        setattr(sheet, name, value)
    # Read after the locks, and not with them: the round may have closed while we waited.
    [sheet.entry] = _entry(sheet.entry_id)
    return documents[0]


def _require_changeable(sheet: Sheet, change: UUID) -> None:
    if reason := why_frozen(sheet):
        if sheet.entry.round.closed or sheet.entry.round.project.archived:
            raise _TooLate(change, f"{reason} The change is kept for the project's admin.")
        raise RefusedChange(change, reason)


def why_frozen(sheet: Sheet) -> str:
    """Why a sheet can be neither changed nor reopened, if so."""
    round = sheet.entry.round
    if round.project.archived:
        return f"The project {round.project.slug} is archived."
    if round.closed:
        return f"Round {round.name} is closed."
    if sheet.entry.excluded:
        return "This document is excluded from the round."
    if round.purpose == Round.Purpose.TRAINING and sheet.status == Sheet.Status.DONE:
        return "A training sheet is scored as it was finished."
    return ""


def _as_json(change: Sent) -> dict[str, Any]:
    """What a change does. Its condition, `was`, is no part of that."""
    fields = {key: value for key, value in change.items() if key not in ("id", "was")}
    return {key: str(value) if isinstance(value, UUID) else value for key, value in fields.items()}
