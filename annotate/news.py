"""What has changed in the guideline since an annotator last worked."""

from typing import Any

from annotate.models import Round
from corpus.access import Access


def guideline_news(access: Access, round: Round) -> dict[str, Any] | None:
    present = round.guideline.number
    if present == 1 or round.closed:
        return None
    sheets = access.user.sheets.filter(entry__round__project=access.project, changed__isnull=False)
    last = sheets.order_by("-changed").values_list("changed_under", "entry__round__guideline__number").first()
    known = last and (last[0] or last[1])
    if not known or known >= present:
        return None
    since = access.project.guidelines.filter(number__gt=known, number__lte=present).order_by("number")
    return {
        "known": known,
        "present": present,
        "notes": [note for note in since.values_list("note", flat=True) if note],
    }
