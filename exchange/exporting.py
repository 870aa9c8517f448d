"""Choosing what an export holds: the gold, or one annotator's work."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from django.db.models import Q

from accounts.models import GOLD
from adjudicate.access import visible_entries
from adjudicate.gold import Case, each_case
from adjudicate.reporting.sides import annotator_in
from adjudicate.settlement import DROP, Policy
from annotate import models
from annotate.blindness import record_sightings
from annotate.models import Round, Sheet, Term
from annotate.scheme import Scheme
from annotate.work import Work, each_work, in_order, under_newest, with_finished_sheet
from corpus.access import Access
from corpus.database import batches, snapshot
from corpus.faults import Refused
from corpus.formats.record import UNNAMED, Annotation, Details, Record, Remark, details_in
from corpus.formats.writing import Written, write_records
from corpus.progress import Progress, silently
from corpus.spooling import LazySequence, Spool
from corpus.wording import counted, some

_MOST_LISTED = 20


@dataclass(slots=True)
class Selection:
    records: Sequence[Record]
    terms: int
    notes: list[str] = field(default_factory=list)
    # The class that each key stands for, in the newest of the rounds' guidelines.
    keys: Mapping[str, str] = field(default_factory=dict)

    @property
    def summary(self) -> str:
        return f"{counted(len(self.records), 'document')} with {counted(self.terms, 'term')}"

    def written(self, format_name: str) -> Written:
        """The files, and all that the user should know about them."""
        files, lost = write_records(format_name, self.records, self.keys)
        return Written(files, [*self.notes, *lost])


def _by_name(records: Mapping[str, Record]) -> Sequence[Record]:
    return LazySequence(sorted(records), records.__getitem__)


def keys_of(scheme: Scheme) -> dict[str, str]:
    return {entry.key: entry.name for entry in scheme.classes if entry.key}


def select_everybody(
    rounds: Sequence[Round], viewer: Access | None = None, *, progress: Progress = silently
) -> Selection:
    """Every annotator's finished work, under their names."""
    finished = Sheet.objects.filter(entry__round__in=rounds, status=Sheet.Status.DONE)
    records, terms, notes = Spool[Record](), 0, []
    for name in sorted(finished.values_list("annotator__username", flat=True).distinct()):
        try:
            own = select_records(rounds, name, DROP, viewer, progress=progress)
        except Refused:
            notes.append(f"Left out {name}, who has finished only documents that you may not see yet.")
            continue
        notes += own.notes
        terms += own.terms
        for record in own.records:
            known = records.get(record.name) or replace(record, annotations={})
            if known.text != record.text:
                raise Refused(f"{record.name} was corrected during the export. Try again.")
            annotations = {**known.annotations, name: record.annotations[UNNAMED]}
            records[record.name] = replace(known, annotations=annotations)
    if not records:
        raise Refused("There is nothing to export yet: nobody has a finished sheet that you may see.")
    return Selection(_by_name(records), terms, notes, keys_of(under_newest(rounds)[0].scheme))


def select_records(
    rounds: Sequence[Round],
    annotator: str | None,
    policy: Policy,
    viewer: Access | None = None,
    *,
    provenance: bool = False,
    progress: Progress = silently,
) -> Selection:
    """Per document, the last round named that has something wins. A `viewer` gets only what they may see."""
    is_gold = annotator is None or annotator.casefold() == GOLD
    name = "" if is_gold else annotator_in(rounds, annotator or "")
    if is_gold and policy.side:
        policy = Policy(policy.name, annotator_in(rounds, policy.side))
    export = _Export(policy, provenance, progress)
    seen = []
    for round in reversed(under_newest(rounds)):
        entries = visible_entries(viewer, round) if viewer else round.entries.all()
        if not is_gold:
            entries = entries.filter(sheets__annotator__username=name, sheets__status=Sheet.Status.DONE)
        entry_ids = in_order(with_finished_sheet(entries))
        seen.append(
            (round, export.add_gold(round, entry_ids) if is_gold else export.add_work(round, entry_ids, name))
        )
    selection = export.finish()
    selection.keys = keys_of(seen[0][0].scheme)
    if provenance and not is_gold:
        selection.notes.append("Only the gold has provenance, so none was written.")
    if is_gold:
        in_rounds = models.RoundDocument.objects.filter(round__in=rounds)
        why = "a document has gold once a sheet is done and none is pending"
        pending = Sheet.objects.filter(entry__in=with_finished_sheet(in_rounds), status__in=Sheet.PENDING)
        if awaited := sorted(pending.values_list("annotator__username", flat=True).distinct()):
            why += f" (waiting for {some(awaited)})"
    else:
        in_rounds = models.RoundDocument.objects.filter(round__in=rounds, sheets__annotator__username=name)
        why = f"{name} has not finished them" + (", or you have still to annotate them" if viewer else "")
    if not selection.records:
        raise Refused(f"There is nothing to export yet: {why}.")
    if missing := in_rounds.values("document_id").distinct().count() - len(selection.records):
        selection.notes.append(f"Left out {counted(missing, 'document')}: {why}.")
    if viewer and name != viewer.user.username:
        for round, document_ids in seen:
            for batch in batches(document_ids):
                record_sightings(viewer.user, round, batch)
    return selection


class _Export:
    def __init__(self, policy: Policy, provenance: bool, progress: Progress) -> None:
        self.policy, self.provenance, self.progress = policy, provenance, progress
        self.records = Spool[Record]()
        self.open: dict[str, int] = {}
        self.terms = self.without_preferred = self.uncounted = self.undecided = 0

    def add_gold(self, round: Round, entry_ids: list[int]) -> list[int]:
        added = []
        for done, case in enumerate(each_case(round, entry_ids)):
            self.progress("Reading the gold", done, len(entry_ids))
            work = case.work
            if case.has_gold and work.document.name not in self.records:
                if number := len(case.settlement.open_conflicts()):
                    self.open[work.document.name] = number
                    self.without_preferred += number if self.policy.side not in ("", *work.sides) else 0
                self.uncounted += sum(len(side.marks) - len(side.counted) for side in work.sides.values())
                self.undecided += len(case.settlement.undecided_conflicts())
                added.append(self._add(work, self._gold(case)))
        return added

    def _gold(self, case: Case) -> Annotation:
        if not self.provenance:
            return Annotation.of(case.settlement.gold(self.policy))
        details = {mark: found._asdict() for mark, found in case.provenance(self.policy).items()}
        return Annotation.of(details, details=details, about={"reviewed": case.is_reviewed})

    def add_work(self, round: Round, entry_ids: list[int], name: str) -> list[int]:
        sheets = Sheet.objects.filter(entry__round=round, annotator__username=name)
        is_noted = ~Q(note="") | Q(unsure=True)
        remarks, added = defaultdict(list), []
        on_terms: dict[int, dict[tuple[int, int], Details]] = defaultdict(dict)
        with snapshot():
            rows = models.Remark.objects.filter(sheet__in=sheets).order_by("pk")
            for sheet_id, position, words in rows.values_list("sheet_id", "position", "words"):
                remarks[sheet_id].append(Remark(position, words))
            for term in Term.objects.filter(is_noted, sheet__in=sheets, displaced=""):
                on_terms[term.sheet_id][term.start, term.end] = _notes(term)
            on_sheets = {sheet.pk: _notes(sheet) for sheet in sheets.filter(is_noted)}
            for done, work in enumerate(each_work(round, entry_ids)):
                self.progress(f"Reading the work of {name}", done, len(entry_ids))
                if name in work.sides and work.document.name not in self.records:
                    marks, pk = work.sides[name].marks, work.sides[name].sheet_id
                    details = {mark: on_terms[pk][mark[:2]] for mark in marks if mark[:2] in on_terms[pk]}
                    added.append(
                        self._add(work, Annotation.of(marks, remarks[pk], details, on_sheets.get(pk)))
                    )
        return added

    def _add(self, work: Work, annotation: Annotation) -> int:
        document, annotations = work.document, {UNNAMED: annotation}
        record = Record(
            document.name, work.text, document.language, document.year, document.metadata, annotations
        )
        self.records[document.name] = record
        self.terms += len(annotation.marks)
        return document.pk

    def finish(self) -> Selection:
        selection = Selection(_by_name(self.records), self.terms)
        where = (
            f"{counted(sum(self.open.values()), 'open conflict')} in {counted(len(self.open), 'document')}"
        )
        if self.open and self.policy.name == "fail":
            places = [
                f"{name}: {counted(number, 'open conflict')}" for name, number in sorted(self.open.items())
            ]
            rest = (
                [f"and {len(places) - _MOST_LISTED:,} more documents"] if len(places) > _MOST_LISTED else []
            )
            advice = "Decide them, or choose a policy (--unresolved drop, majority or prefer:NAME)."
            raise Refused(
                f"Nothing was exported: the gold has {where}. {advice}", places[:_MOST_LISTED] + rest
            )
        if self.open:
            policy = ":".join(filter(None, [self.policy.name, self.policy.side]))
            selection.notes.append(f"Applied the policy {policy} to {where}.")
        if self.without_preferred:
            dropped = counted(self.without_preferred, "conflict")
            selection.notes.append(
                f"Dropped {dropped} in documents that {self.policy.side} did not annotate."
            )
        if self.undecided:
            conflicts = counted(self.undecided, "conflict that was", "conflicts that were")
            selection.notes.append(f"Left out {conflicts} left undecided on purpose.")
        if self.uncounted:
            terms = counted(self.uncounted, "term")
            selection.notes.append(
                f"Left out {terms} in blocks that the guideline does not count, such as titles."
            )
        return selection


def _notes(row: Term | Sheet) -> Details:
    return details_in({"note": row.note, "unsure": row.unsure})
