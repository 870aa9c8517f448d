"""Conditional random fields that find stretches of words, by python-crfsuite."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import pycrfsuite

Features = Sequence[Sequence[str]]
Stretch = tuple[int, int]

_ITERATIONS = 60


class Field:
    """Learns from sequences with a label for each item. With one item each, it is a plain classifier."""

    def __init__(self, examples: Iterable[tuple[Features, Sequence[str]]], smoothing: float) -> None:
        settings = {"c2": smoothing, "max_iterations": _ITERATIONS, "feature.possible_transitions": True}
        trainer = pycrfsuite.Trainer("lbfgs", settings, verbose=False)
        for features, labels in examples:
            trainer.append(features, labels)
        with TemporaryDirectory(prefix="termsmith-") as folder:
            trainer.train(str(path := Path(folder, "model")))
            # The library reads these bytes in place, so they must live as long as it does.
            self._model = path.read_bytes()
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(self._model)

    def label(self, features: Features) -> list[str]:
        return list(self._tagger.tag(features))

    def stretches(self, features: Features) -> list[Stretch]:
        """For a field that has learnt from `edge_labels`."""
        found, first = [], 0
        for index, label in enumerate(self.label(features)):
            first = index + (label == "O") if label in "OBS" else first
            if label in "ES":
                found.append((first, index + 1))
                first = index + 1
        return found


def edge_labels(length: int, stretches: Iterable[Stretch]) -> list[str]:
    """Outside, or the beginning, inside or end of a stretch, or a single word. Of nested ones, the outer."""
    labels = ["O"] * length
    for first, end in sorted(stretches, key=lambda stretch: stretch[0] - stretch[1]):
        if set(labels[first:end]) == {"O"}:
            labels[first:end] = "S" if end - first == 1 else f"B{'I' * (end - first - 2)}E"
    return labels
