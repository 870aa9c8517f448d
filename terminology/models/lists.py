"""Reference term lists, and the verdicts that they are built from."""

from django.db import models
from django.utils import timezone

from accounts.models import User
from corpus.models import Project
from terminology.entries import LEMMA_CHARACTERS, Entry
from terminology.models.extractions import Extraction
from terminology.rules import Breach, Limits, breaches


class TermList(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="term_lists")
    name = models.CharField(max_length=60)
    # Its corpus and its candidates.
    extraction = models.ForeignKey(Extraction, models.RESTRICT, related_name="lists")
    # How often a single word, and a term of several, must occur.
    least_single = models.PositiveIntegerField(default=10)
    least_multi = models.PositiveIntegerField(default=5)
    in_releases = models.BooleanField(default=True)
    # A panel judges the candidates up to `depth`. Up to `revealed`, it has been closed.
    depth = models.PositiveIntegerField(default=0)
    revealed = models.PositiveIntegerField(default=0)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_list_per_name")]

    @property
    def has_open_panel(self) -> bool:
        return self.depth > self.revealed

    @property
    def limits(self) -> Limits:
        return Limits(self.least_single, self.least_multi)


class Judge(models.Model):
    term_list = models.ForeignKey(TermList, models.CASCADE, related_name="judges", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["term_list", "user"], name="one_seat_each")]


class Verdict(models.Model):
    """The latest on a candidate stands, and the others are kept. Without a `judge`, it is the list's own."""

    class Value(models.TextChoices):
        ACCEPT = "accept"
        REJECT = "reject"
        UNSURE = "unsure"
        VARIANT = "variant"
        NONE = "none"

    term_list = models.ForeignKey(TermList, models.CASCADE, related_name="verdicts", db_index=False)
    # Made in the browser, so that sending it twice is harmless.
    uid = models.UUIDField()
    rank = models.PositiveIntegerField()
    judge = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    # Nobody, if a panel agreed on it.
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    value = models.CharField(max_length=7, choices=Value)
    # For a variant: the lemma of its base term, and its type.
    base = models.CharField(max_length=LEMMA_CHARACTERS, blank=True)
    variant_type = models.CharField(max_length=13, blank=True)
    is_latest = models.BooleanField(default=True)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["term_list", "uid"], name="one_verdict_per_id")]
        indexes = [models.Index(fields=["term_list", "rank"], name="verdicts_by_rank")]


class ListEntry(models.Model):
    """What the corpus says of a term, with people's corrections laid over it."""

    class Source(models.TextChoices):
        CANDIDATE = "candidate"
        TYPED = "typed"
        GOLD = "gold"
        FILE = "file"

    term_list = models.ForeignKey(TermList, models.CASCADE, related_name="entries", db_index=False)
    # The lemma that the corpus has for it, folded.
    key = models.CharField(max_length=2 * LEMMA_CHARACTERS)
    # As `Entry.to_json`. Its lemma is the corpus's, which the main entry should be.
    found = models.JSONField()
    corrections = models.JSONField(default=dict)
    # The candidate that it is, if any.
    rank = models.PositiveIntegerField(null=True)
    source = models.CharField(max_length=9, choices=Source)
    # One that is taken out keeps its corrections, for when it comes back.
    is_listed = models.BooleanField(default=True)
    # Rises with each correction, so that a form opened earlier cannot overwrite one unseen.
    version = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["term_list", "key"], name="one_entry_per_lemma")]

    @property
    def entry(self) -> Entry:
        return Entry.from_json(self.found | self.corrections)

    def breaches(self, limits: Limits) -> list[Breach]:
        return list(breaches(self.entry, Entry.from_json(self.found), limits))
