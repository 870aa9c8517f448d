"""A long list, a stretch at a time: counting or grouping all of a large round would take seconds."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import QuerySet

from adjudicate.index.rows import entry_of

STRETCH = 5000


class Stretch(NamedTuple):
    """The ids of conflicts, and the entry at which the next stretch starts, if there is one."""

    ids: Sequence[int]
    following: int | None = None


def stretch_of(ids: QuerySet[Any, int], first_entry: int = 0) -> Stretch:
    """`ids` go by entry. A stretch never ends inside a document."""
    found = list(ids.filter(entry_id__gte=first_entry)[: STRETCH + 1])
    if len(found) <= STRETCH:
        return Stretch(found)
    last = entry_of(found[-1])
    if entry_of(found[0]) < last:
        return Stretch([pk for pk in found if entry_of(pk) < last], last)
    following = ids.filter(entry_id__gt=last).first()
    return Stretch(list(ids.filter(entry_id=last)), following and entry_of(following))
