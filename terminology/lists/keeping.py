"""Making term lists, and changing their entries."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import uuid4

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from corpus.database import among
from corpus.faults import Refused
from corpus.projects import lock_to_change
from corpus.wording import counted, quoted, some
from language.words import folded
from terminology.entries import LEMMA_CHARACTERS, Entry
from terminology.filling import corrections
from terminology.models import Extraction, ListEntry, TermList, Verdict
from terminology.runs.stored import Corpus

NAME_LENGTH = 60
MOST_ENTRIES = 50_000


@transaction.atomic
def create_list(extraction: Extraction, name: str) -> TermList:
    project = extraction.project
    lock_to_change(project)
    if not extraction.is_ready:
        raise Refused("This extraction has not finished.")
    require_free_name(TermList(project=project), name)
    return project.term_lists.create(name=name, extraction=extraction)


def require_free_name(term_list: TermList, name: str) -> None:
    if not (0 < len(name) <= NAME_LENGTH and name.isprintable()):
        raise Refused(f"A list's name is one line of 1 to {NAME_LENGTH} characters.")
    if term_list.project.term_lists.filter(name=name).exclude(pk=term_list.pk or 0).exists():
        raise Refused(f"There is a term list named {quoted(name)} already.")


def lock_list(term_list: TermList) -> None:
    """Writers of a list take turns, and see its panel as it is now."""
    lock_to_change(term_list.project)
    if not (row := TermList.objects.filter(pk=term_list.pk).values_list("depth", "revealed").first()):
        raise Refused("This term list has been deleted.")
    term_list.depth, term_list.revealed = row


@transaction.atomic
def delete_list(term_list: TermList, typed: str) -> None:
    lock_list(term_list)
    if typed.strip() != term_list.name:
        raise Refused(f"Nothing was deleted. To delete the list, type its name: {term_list.name}")
    if names := [each.name for each in (*term_list.as_source.all(), *term_list.as_target.all())]:
        raise Refused(f"Bilingual lists rest on this list: {some(names)}. Delete those first.")
    term_list.delete()


def listed(term_list: TermList) -> QuerySet[ListEntry]:
    return term_list.entries.filter(is_listed=True)


def entries_of(term_list: TermList) -> list[Entry]:
    """By their lemmas, in an order that does not depend on the database's locale."""
    return sorted(
        (row.entry for row in listed(term_list)), key=lambda entry: (folded(entry.lemma), entry.lemma)
    )


@dataclass(slots=True)
class Added:
    new: list[ListEntry] = field(default_factory=list)
    known: list[str] = field(default_factory=list)

    def lines(self, term_list: TermList) -> list[str]:
        broken = sum(bool(row.breaches(term_list.limits)) for row in self.new)
        return [
            f"Added {counted(len(self.new), 'term')}"
            + (f", of which {broken:,} break a rule." if broken else "."),
            *([f"In the list already: {some(self.known)}."] if self.known else []),
        ]


def add_terms(term_list: TermList, given: Sequence[Entry], source: str, by: User | None) -> Added:
    """Each is filled from the corpus. A term that is in the list already stays as it is."""
    if too_long := [entry.lemma for entry in given if len(folded(entry.lemma)) > LEMMA_CHARACTERS]:
        raise Refused(f"{quoted(too_long[0])} is longer than a term may be: {LEMMA_CHARACTERS} characters.")
    corpus, added = Corpus(term_list.extraction), Added()
    found = corpus.filled(given)
    ranks = {key: row.rank for key, row in corpus.rows_with({folded(each.lemma) for each in found}).items()}
    with transaction.atomic():
        lock_list(term_list)
        rows = {row.key: row for row in term_list.entries.all()}
        for said, entry in zip(given, found, strict=True):
            key = folded(entry.lemma)
            row = rows.get(key) or ListEntry(
                term_list=term_list, key=key, found=entry.to_json(), is_listed=False
            )
            if row.is_listed:
                added.known.append(said.lemma)
                continue
            # The gold has inflected forms, which nobody meant as main entries.
            row.corrections |= {} if source == ListEntry.Source.GOLD else corrections(said, entry)
            row.is_listed, row.source, row.rank = True, source, ranks.get(key)
            rows[key] = row
            added.new.append(row)
        if sum(row.is_listed for row in rows.values()) > MOST_ENTRIES:
            raise Refused(f"Nothing was added: a list holds at most {MOST_ENTRIES:,} terms.")
        ListEntry.objects.bulk_update(
            [row for row in added.new if row.pk], ["is_listed", "source", "corrections"], 500
        )
        ListEntry.objects.bulk_create([row for row in added.new if not row.pk], 500)
        record_verdicts(term_list, [row.rank for row in added.new if row.rank], Verdict.Value.ACCEPT, by)
    return added


def record_verdicts(term_list: TermList, ranks: Sequence[int], value: str, by: User | None) -> None:
    """The list's own, so that the review shows what was done to the list by other ways."""
    term_list.verdicts.filter(judge=None, rank__in=among(ranks), is_latest=True).update(is_latest=False)
    new = [Verdict(term_list=term_list, uid=uuid4(), rank=rank, author=by, value=value) for rank in ranks]
    Verdict.objects.bulk_create(new, 500)


@transaction.atomic
def set_listed(row: ListEntry, is_listed: bool, by: User) -> None:
    lock_list(row.term_list)
    row.term_list.entries.filter(pk=row.pk).update(is_listed=is_listed)
    if row.rank:
        record_verdicts(
            row.term_list, [row.rank], Verdict.Value.ACCEPT if is_listed else Verdict.Value.NONE, by
        )


def correct(row: ListEntry, version: int, wanted: Entry, by: User) -> None:
    """Keeps what differs from the corpus. With another lemma, the corpus is asked anew."""
    term_list, before = row.term_list, row.entry.to_json()
    corpus = Corpus(term_list.extraction)
    uncounted = Entry(wanted.lemma, variants=[each for each in wanted.variants if not each.forms])
    [found] = corpus.filled([uncounted])
    counted_now = {each.lemma: each for each in uncounted.variants}
    wanted.variants = [counted_now.get(each.lemma, each) for each in wanted.variants]
    key, said = folded(found.lemma), wanted.to_json()
    with transaction.atomic():
        lock_list(term_list)
        row.refresh_from_db()
        if row.version != version:
            raise Refused(
                "Somebody changed this entry meanwhile. Your version is below: save it again to keep it."
            )
        if key != row.key:
            _become(row, found, corpus, by)
        changed = {name: value for name, value in said.items() if value != before[name]}
        corpus_says = Entry.from_json(row.found).to_json()
        kept = Entry.from_json(row.found | row.corrections | changed).to_json()
        row.corrections = {name: value for name, value in kept.items() if value != corpus_says[name]}
        row.version += 1
        row.save()


def _become(row: ListEntry, found: Entry, corpus: Corpus, by: User) -> None:
    term_list, key = row.term_list, folded(found.lemma)
    if listed(term_list).filter(key=key).exists():
        raise Refused(f"{quoted(found.lemma)} is in the list already.")
    term_list.entries.filter(key=key).delete()
    candidate = corpus.rows_with([key]).get(key)
    record_verdicts(term_list, [row.rank] if row.rank else [], Verdict.Value.NONE, by)
    row.key, row.found, row.rank = key, found.to_json(), candidate.rank if candidate else None
    record_verdicts(term_list, [row.rank] if row.rank else [], Verdict.Value.ACCEPT, by)


@transaction.atomic
def use_lemma_forms(term_list: TermList) -> int:
    """Make the corpus's lemma the main entry wherever it is not. Returns how many changed."""
    lock_list(term_list)
    rows = [
        row
        for row in listed(term_list).filter(corrections__has_key="lemma")
        if folded(row.entry.lemma) != row.key
    ]
    for row in rows:
        del row.corrections["lemma"]
        row.version += 1
    ListEntry.objects.bulk_update(rows, ["corrections", "version"], 500)
    return len(rows)
