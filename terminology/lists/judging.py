"""Verdicts on candidates: a judge's own, and those of the list, which change its entries."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from accounts.models import User
from corpus.faults import Refused
from corpus.wording import quoted
from language.words import folded
from terminology.entries import Entry, Json, Variant
from terminology.files.records import candidate_json
from terminology.filling import as_entry
from terminology.lists.keeping import listed, lock_list, record_verdicts
from terminology.models import ListEntry, StoredCandidate, TermList, Verdict
from terminology.runs.stored import Corpus

Value = Verdict.Value

SHOWN = {
    "all": "All candidates",
    "todo": "Without a verdict",
    "unsure": "Unsure",
    "differences": "Where the panel differs",
}


@dataclass(frozen=True, slots=True)
class Said:
    rank: int
    verdict: str
    base: str = ""
    type: str = ""
    id: UUID = field(default_factory=uuid4)


def standing(term_list: TermList) -> QuerySet[Verdict]:
    return term_list.verdicts.filter(is_latest=True).exclude(value=Value.NONE)


def is_judge(term_list: TermList, user: User) -> bool:
    return term_list.judges.filter(user=user).exists()


@transaction.atomic
def give_verdicts(term_list: TermList, said: Sequence[Said], author: User | None, *, as_judge: bool) -> None:
    """All or none. One that was sent before is passed over."""
    lock_list(term_list)
    known = set(term_list.verdicts.filter(uid__in=[each.id for each in said]).values_list("uid", flat=True))
    for each in said:
        if each.id not in known:
            _give(term_list, each, author, author if as_judge else None)
        known.add(each.id)


def _give(term_list: TermList, said: Said, author: User | None, judge: User | None) -> None:
    candidate = term_list.extraction.candidates.filter(rank=said.rank).first()
    if candidate is None:
        raise Refused(f"There is no candidate at rank {said.rank}.")
    if judge and not term_list.revealed < said.rank <= term_list.depth:
        raise Refused(
            f"No open panel is judging {quoted(candidate.candidate.lemma)}. It may have been closed."
        )
    base = _base(term_list, said.base, candidate) if said.verdict == Value.VARIANT else None
    earlier = term_list.verdicts.filter(rank=said.rank, judge=judge, is_latest=True)
    last = earlier.first()
    earlier.update(is_latest=False)
    kind = (said.type or candidate.candidate.variant_type or "paradigmatic") if base else ""
    verdict = Verdict(
        term_list=term_list, uid=said.id, rank=said.rank, judge=judge, author=author, value=said.verdict
    )
    verdict.base, verdict.variant_type = base.entry.lemma if base else "", kind
    verdict.save()
    if judge is None:
        _apply(verdict, last, candidate, base)


def _row_for(term_list: TermList, candidate: StoredCandidate) -> ListEntry:
    """Not yet saved, if it is new."""
    row = term_list.entries.filter(key=candidate.key).first()
    found, source = as_entry(candidate.candidate).to_json(), ListEntry.Source.CANDIDATE
    return row or ListEntry(
        term_list=term_list,
        key=candidate.key,
        found=found,
        rank=candidate.rank,
        source=source,
        is_listed=False,
    )


def _entry_named(term_list: TermList, lemma: str) -> ListEntry | None:
    return listed(term_list).filter(Q(key=folded(lemma)) | Q(corrections__lemma=lemma)).first()


def _base(term_list: TermList, lemma: str, candidate: StoredCandidate) -> ListEntry:
    row, key = _entry_named(term_list, lemma), folded(lemma)
    if row is None and (found := Corpus(term_list.extraction).rows_with([key]).get(key)):
        row = _row_for(term_list, found)
    if row is None:
        raise Refused(f"{quoted(lemma)} is neither in the list nor a candidate. Give the base term's lemma.")
    if row.key == candidate.key:
        raise Refused(f"{quoted(lemma)} cannot be a variant of itself.")
    return row


def _apply(
    verdict: Verdict, last: Verdict | None, candidate: StoredCandidate, base: ListEntry | None
) -> None:
    term_list, own = verdict.term_list, candidate.candidate
    if last and last.base and (former := _entry_named(term_list, last.base)):
        # One that the extraction itself found stays, as it was before the verdict.
        original = next(
            (each for each in Entry.from_json(former.found).variants if each.lemma == own.lemma), None
        )
        _set_variant(former, own.lemma, original)
        base = former if base and base.pk == former.pk else base
    row = _row_for(term_list, candidate)
    if row.is_listed != (verdict.value == Value.ACCEPT):
        row.is_listed = not row.is_listed
        row.save()
    if base:
        if not base.is_listed and base.rank:
            record_verdicts(term_list, [base.rank], Value.ACCEPT, verdict.author)
        base.is_listed = True
        is_synonym = next((each.is_synonym for each in base.entry.variants if each.lemma == own.lemma), True)
        _set_variant(base, own.lemma, Variant(own.lemma, verdict.variant_type, is_synonym, own.forms))


def _set_variant(row: ListEntry, lemma: str, variant: Variant | None) -> None:
    entry = row.entry
    places = [at for at, each in enumerate(entry.variants) if each.lemma == lemma] or [len(entry.variants)]
    entry.variants[places[0] : places[0] + 1] = [variant] if variant else []
    row.corrections["variants"] = entry.to_json()["variants"]
    if entry.variants == Entry.from_json(row.found).variants:
        del row.corrections["variants"]
    row.version += 1
    row.save()


def queue(term_list: TermList, judge: User | None, shown: str) -> QuerySet[StoredCandidate]:
    """A judge gets the open panel's candidates, and nothing that depends on anybody else's verdicts."""
    candidates, verdicts = (
        term_list.extraction.candidates.all(),
        standing(term_list).filter(rank=OuterRef("rank")),
    )
    own = verdicts.filter(judge=judge)
    if judge:
        candidates = candidates.filter(rank__gt=term_list.revealed, rank__lte=term_list.depth)
    if shown == "differences" and not judge:
        judged = verdicts.filter(judge__isnull=False)
        return candidates.filter(
            Exists(judged), ~Exists(own.exclude(value=Value.UNSURE)), rank__lte=term_list.revealed
        )
    if shown == "unsure":
        return candidates.filter(
            rank__in=standing(term_list).filter(judge=judge, value=Value.UNSURE).values("rank")
        )
    return candidates.filter(~Exists(own)) if shown == "todo" else candidates


def presented(term_list: TermList, judge: User | None, rows: Sequence[StoredCandidate]) -> list[Json]:
    """With their verdicts and their concordance."""
    ranks, candidates = [row.rank for row in rows], [row.candidate for row in rows]
    is_revealed = Q(rank__lte=0 if judge else term_list.revealed)
    verdicts = (
        standing(term_list).filter(Q(judge=judge) | is_revealed, rank__in=ranks).select_related("judge")
    )
    own = {each.rank: each for each in verdicts if each.judge == judge}
    others = sorted((each for each in verdicts if each.judge and not judge), key=lambda each: str(each.judge))
    return [
        {
            "rank": rank,
            **candidate_json(each),
            **_verdict_json(own.get(rank)),
            "panel": [{"judge": str(v.judge), **_verdict_json(v)} for v in others if v.rank == rank],
            "lines": lines,
        }
        for rank, each, lines in zip(
            ranks, candidates, Corpus(term_list.extraction).lines_of(candidates), strict=True
        )
    ]


def outcome(term_list: TermList, judge: User | None, said: Sequence[Said]) -> list[Json]:
    """The verdicts that stand now on these candidates, and on their base terms."""
    bases = Corpus(term_list.extraction).rows_with({folded(each.base) for each in said if each.base})
    ranks = {*(each.rank for each in said), *(row.rank for row in bases.values())}
    now = {each.rank: each for each in standing(term_list).filter(judge=judge, rank__in=ranks)}
    return [{"rank": rank, **_verdict_json(now.get(rank))} for rank in sorted(ranks)]


def counts(term_list: TermList, judge: User | None) -> dict[str, int]:
    """By verdict. A judge's are those of the open panel."""
    own = standing(term_list).filter(judge=judge)
    own = own.filter(rank__gt=term_list.revealed, rank__lte=term_list.depth) if judge else own
    return dict(own.values_list("value").annotate(Count("pk")))


def _verdict_json(verdict: Verdict | None) -> Json:
    if verdict is None:
        return {"verdict": Value.NONE.value, "base": "", "type": ""}
    return {"verdict": verdict.value, "base": verdict.base, "type": verdict.variant_type}
