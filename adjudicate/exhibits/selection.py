"""Which of a pair's spans a list of cases shows."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

from adjudicate.matching import Labels, form_of

NOT_MARKED = "not marked"
KINDS = {
    "": "All differences",
    "class": "Same span, another class",
    "span": "Span marked by one side only",
    "shared": "Span marked by both",
    "agreed": "Same span and class",
    "all": "Everything marked",
}


@dataclass(frozen=True, slots=True)
class Selection:
    """`label` and `against` are classes, on either side. A confusion matrix's `cell` overrides `kind`."""

    kind: str = ""
    label: str = ""
    against: str = ""
    term: str = ""
    document: str = ""
    cell: Labels | None = None

    @classmethod
    def from_query(cls, query: Mapping[str, str]) -> Self:
        has_cell = "row" in query and "column" in query
        return cls(
            query["kind"] if query.get("kind") in KINDS else "",
            query.get("label", ""),
            query.get("against", ""),
            form_of(query.get("term", "")),
            query.get("document", "").strip(),
            (query["row"] or None, query["column"] or None) if has_cell else None,
        )

    def to_query(self) -> dict[str, str]:
        query = {field.name: value for field in fields(self)[:-1] if (value := getattr(self, field.name))}
        return query | ({"row": self.cell[0] or "", "column": self.cell[1] or ""} if self.cell else {})

    def admits(self, labels: Labels) -> bool:
        if any(name and name not in labels for name in (self.label, self.against)):
            return False
        if self.cell:
            return labels == self.cell
        is_shared, is_agreed = None not in labels, labels[0] == labels[1]
        return {
            "": not is_agreed,
            "class": is_shared and not is_agreed,
            "span": not is_shared,
            "shared": is_shared,
            "agreed": is_agreed,
            "all": True,
        }[self.kind]


class PairCounts:
    """How many spans of a selection each of many pairs has, as far as their figures tell."""

    def __init__(self, pairs: Sequence[Mapping[str, Any]]) -> None:
        self._pairs = pairs
        self._cells: dict[Labels, list[int]] = defaultdict(lambda: [0] * len(pairs))
        self._terms: dict[str, list[tuple[int, Mapping[str, Any]]]] = defaultdict(list)
        for place, pair in enumerate(pairs):
            for one, other, number in pair["confusion"]:
                self._cells[one, other][place] = number
            for row in pair["disputed"]:
                self._terms[row["term"]].append((place, row))

    def of(self, selection: Selection) -> dict[int, int]:
        """By the pairs' positions."""
        if selection.term:
            key = "agreed" if selection.kind == "agreed" else "differing"
            return {place: row[key] for place, row in self._terms[selection.term]}
        columns = [numbers for labels, numbers in self._cells.items() if selection.admits(labels)]
        return dict(enumerate(map(sum, zip(*columns, strict=True))))

    def most(self, selection: Selection) -> Any:
        """The first pair with the most such spans, or None if none has any."""
        counts = self.of(selection)
        return self._pairs[max(counts, key=counts.__getitem__)] if any(counts.values()) else None
