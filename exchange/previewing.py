"""What an import would do, found out without storing or locking anything."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from itertools import islice

from annotate.scheme import Scheme
from corpus.faults import Refused
from corpus.formats.reading import Reading
from corpus.formats.record import GOLD, UNNAMED, Record
from corpus.models import Project
from corpus.progress import Progress
from corpus.wording import opening
from exchange.import_plan import Options
from exchange.importing import plan_import, round_to_be
from exchange.renaming import Renamer

_MOST_DOCUMENTS = 5
_MOST_EXAMPLES = 3
# The form has a field for each annotator and class.
_MOST_NAMES = 300
_MOST_LINES = 500


@dataclass(frozen=True, slots=True)
class FoundDocument:
    name: str
    year: int | None
    opening: str
    sentences: int
    terms: int


@dataclass(frozen=True, slots=True)
class FoundAnnotator:
    """`name` is who this would be in the project."""

    found: str
    name: str
    finished: int
    unfinished: int
    terms: int


@dataclass(frozen=True, slots=True)
class FoundClass:
    """`name` is the guideline's class of that name, if it has one."""

    found: str
    name: str
    terms: int
    examples: list[str]


@dataclass(slots=True)
class Preview:
    formats: dict[str, int]
    documents: int
    first_documents: list[FoundDocument]
    classes: list[FoundClass]
    annotators: list[FoundAnnotator] = field(default_factory=list)
    # Of the documents that could be imported: all, those that are new, and those with a differing text.
    good: int = 0
    new: int = 0
    differing: int = 0
    faults: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def preview(project: Project, reading: Reading, options: Options, progress: Progress) -> Preview:
    """A class that the guideline lacks, or terms without an annotator, are questions here and no faults."""
    records, round = reading.records.values(), round_to_be(project, options.round)
    shown = [_document(record) for record in islice(records, _MOST_DOCUMENTS)]
    found = Preview(dict(reading.formats), len(records), shown, _classes(records, round.scheme))
    names: dict[str, str] = {}
    try:
        names = Renamer(records, options).names
        if options.annotator is None and any(UNNAMED in r.annotations and r.has_terms for r in records):
            options = replace(options, annotators={**options.annotators, UNNAMED: "unnamed annotator"})
        plan = plan_import(round, reading, replace(options, add_classes=True), progress, locks=False)
    except Refused as refusal:
        found.faults, found.warnings = [refusal.message, *map(str, reading.faults)], reading.warnings
        found.good = len(records)
    else:
        found.good, found.new = len(plan.steps), sum(step.stored is None for step in plan.steps)
        found.differing = sum(bool(step.result.applied or step.result.proposed) for step in plan.steps)
        found.faults, found.warnings = [str(fault) for fault in plan.faults], plan.warnings
    found.annotators = _annotators(records, names)
    found.faults, found.warnings = _shortened(found.faults), _shortened(found.warnings)
    return found


def _document(record: Record) -> FoundDocument:
    terms = sum(len(work.marks) for work in record.annotations.values())
    words = opening(" ".join((record.text.title or record.text.string[:200]).split()), 90)
    return FoundDocument(record.name, record.year, words, len(record.text.sentences()), terms)


def _annotators(records: Collection[Record], names: dict[str, str]) -> list[FoundAnnotator]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for record in records:
        for name, work in record.annotations.items():
            counts[name].update({"done" if work.status == "done" else "open": 1, "terms": len(work.marks)})
    in_order = sorted(counts.items(), key=lambda item: (item[0] == GOLD, item[0].casefold()))
    return [
        FoundAnnotator(name, names.get(name, name), count["done"], count["open"], count["terms"])
        for name, count in in_order[:_MOST_NAMES]
        if name != UNNAMED or count["terms"] or names.get(name)
    ]


def _classes(records: Collection[Record], scheme: Scheme) -> list[FoundClass]:
    spellings: dict[str, str] = {}
    words: dict[str, Counter[str]] = defaultdict(Counter)
    for record in records:
        for mark in (mark for work in record.annotations.values() for mark in work.marks):
            words[spellings.setdefault(mark.label.casefold(), mark.label)][record.text.words(mark)] += 1
    return [
        FoundClass(
            label,
            known.name if (known := scheme.named(label)) else "",
            found.total(),
            [opening(example, 40) for example, _ in found.most_common(_MOST_EXAMPLES)],
        )
        for label, found in sorted(words.items(), key=lambda item: -item[1].total())[:_MOST_NAMES]
    ]


def _shortened(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_LINES
    return [*lines[:_MOST_LINES], f"And {more:,} more."] if more > 0 else lines
