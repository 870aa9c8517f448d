"""What a reader should know about the rounds behind some figures."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from django.db.models import Count

from adjudicate.method import method
from annotate.blindness import changed_after_seeing
from annotate.models import Round
from annotate.work import under_newest
from corpus.wording import counted


class Circumstances:
    def __init__(self, rounds: Sequence[Round]) -> None:
        # By round and annotator: the sheets that were changed after a look at others' terms.
        self.influenced: dict[Round, dict[str, int]] = {
            round: dict(changed_after_seeing(round).values_list("annotator__username").annotate(Count("pk")))
            for round in dict.fromkeys(rounds)
        }

    def method(self, sides: Sequence[str]) -> dict[str, Any]:
        rounds = list(self.influenced)
        newest = under_newest(rounds)[0].guideline
        names = {side.partition("@")[0] for side in sides}
        return method(
            sides,
            newest.scheme.counted,
            [(round.name, round.guideline.number) for round in rounds],
            newest.number,
            [caution for round in rounds for caution in self._cautions(round, names)],
        )

    def _cautions(self, round: Round, names: Collection[str]) -> Iterator[str]:
        if round.reopened:
            yield f"Round {round.name} was reopened, and by then its annotators had seen each other’s work."
        if round.has_suggested:
            yield f"In round {round.name}, suggestions were on, which can raise agreement."
        if round.started_from:
            yield (
                f"In round {round.name}, annotators started from their terms of round "
                f"{round.started_from.name}, not from scratch."
            )
        for name, number in sorted(self.influenced[round].items()):
            if name in names:
                yield (
                    f"Round {round.name} was not fully blind: {name} changed {counted(number, 'sheet')} "
                    "after seeing others’ terms."
                )
