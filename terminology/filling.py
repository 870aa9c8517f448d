"""Filling in what a corpus says of terms that people gave."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import fields, replace

from language.profiles import profile_of
from language.words import folded
from terminology.entries import KINDS, Candidate, Entry, Json
from terminology.occurrences import Reader, look_up

# Gives the candidates whose lemmas, folded, are among these.
Candidates = Callable[[Collection[str]], Mapping[str, Candidate]]

# Counts are the corpus's to give, whatever an imported file says.
_FROM_PEOPLE = (
    "lemma",
    "kind",
    "pattern",
    "morphology",
    "origin",
    "parts",
    "variants",
    "collocations",
    "note",
)


def filled(given: Sequence[Entry], read: Reader, candidates: Candidates, language: str) -> list[Entry]:
    """What the corpus has for each, under the corpus's lemma. The given variants get their forms counted."""
    terms = {entry.lemma for entry in given} | {each.lemma for entry in given for each in entry.variants}
    known = dict(candidates({folded(term) for term in terms}))
    found = look_up({term for term in terms if folded(term) not in known}, read, profile_of(language))
    known |= candidates({folded(each.lemma) for each in found.values()})

    def entry_for(term: str) -> Entry:
        if candidate := known.get(folded(found[term].lemma if term in found else term)):
            return as_entry(candidate)
        return found[term].entry() if term in found else Entry(term, KINDS[2 if " " in term else 0])

    for entry in given:
        entry.variants = [replace(each, forms=entry_for(each.lemma).forms) for each in entry.variants]
    return [entry_for(entry.lemma) for entry in given]


def as_entry(candidate: Candidate) -> Entry:
    return Entry(**{each.name: getattr(candidate, each.name) for each in fields(Entry)})


def corrections(given: Entry, found: Entry) -> Json:
    """Where people said something, and it is not what the corpus says."""
    said, corpus = given.to_json(), found.to_json()
    return {key: said[key] for key in _FROM_PEOPLE if said[key] and said[key] != corpus[key]}


def overlaid(given: Entry, found: Entry) -> Entry:
    return Entry.from_json(found.to_json() | corrections(given, found))
