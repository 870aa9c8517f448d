import uuid

from django.db import models

from accounts.models import User
from annotate.models import Round, RoundDocument
from corpus.models import Project


class Batch(models.Model):
    """Decisions that were made in one step, and are undone in one."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="batches")
    uid = models.UUIDField(default=uuid.uuid4, unique=True)
    description = models.TextField()
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    undone = models.DateTimeField(null=True)


class Decision(models.Model):
    """An adjudicator's answer for a region. Its offsets refer to `revision`, and are mapped when read."""

    entry = models.ForeignKey(RoundDocument, models.CASCADE, related_name="decisions", db_index=False)
    uid = models.UUIDField(default=uuid.uuid4)
    # One of `settlement.Outcome`.
    outcome = models.CharField(max_length=10, default="decided")
    revision = models.PositiveIntegerField()
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    # For the id of each sheet that was finished, its terms within reach as [start, end, class id].
    readings = models.JSONField()
    # The terms that result, in the same form. None at all is a rejection.
    terms = models.JSONField()
    # The gold terms that an amendment takes out.
    removes = models.JSONField(default=list)
    reason = models.TextField(blank=True)
    # The name of the guideline's rule that it cites, if any.
    rule = models.CharField(max_length=60, blank=True)
    # "decision" if it was made singly; else "group", "check", "import", or "policy:" and the policy's name.
    how = models.CharField(max_length=100, default="decision")
    batch = models.ForeignKey(Batch, models.CASCADE, null=True, related_name="decisions")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    undone = models.DateTimeField(null=True)
    undone_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["entry", "uid"], name="one_decision_per_id")]
        indexes = [
            models.Index(
                fields=["rule", "id"], condition=models.Q(rule__gt="", undone=None), name="decisions_by_rule"
            )
        ]


class Comment(models.Model):
    """Part of the discussion about some words. Its offsets refer to `revision`, and are mapped when read."""

    entry = models.ForeignKey(RoundDocument, models.CASCADE, related_name="comments", db_index=False)
    uid = models.UUIDField(default=uuid.uuid4)
    revision = models.PositiveIntegerField()
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    words = models.TextField()
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["entry", "uid"], name="one_comment_per_id")]


class Report(models.Model):
    """A round's latest agreement figures and statistics, as of the round's `version`."""

    round = models.OneToOneField(Round, models.CASCADE, related_name="report")
    version = models.PositiveIntegerField()
    figures = models.JSONField()
    created = models.DateTimeField(auto_now=True)


class Comparison(models.Model):
    """The latest figures of two sides, or of several rounds. A cache, true while the stamp in them is."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    key = models.CharField(max_length=40, unique=True)
    figures = models.JSONField()
    # For two sides: the counts of each document, and where the cases are. Too large to read for every page.
    index = models.JSONField(default=dict)
    created = models.DateTimeField(auto_now=True)


# The index, for lists and searches. It follows from the rows above and the sheets: see `index/building.py`.


class Tally(models.Model):
    """A document's conflicts in numbers. Its rows in the index are true while `version` is the entry's."""

    entry = models.OneToOneField(RoundDocument, models.CASCADE, primary_key=True, related_name="tally")
    round = models.ForeignKey(Round, models.CASCADE, related_name="+", db_index=False)
    version = models.PositiveIntegerField()
    sides = models.PositiveIntegerField()
    total = models.PositiveIntegerField()
    open = models.PositiveIntegerField()
    open_identification = models.PositiveIntegerField()
    open_class = models.PositiveIntegerField()
    open_boundary = models.PositiveIntegerField()
    deferred = models.PositiveIntegerField()
    undecided = models.PositiveIntegerField()
    is_reviewed = models.BooleanField()

    class Meta:
        indexes = [models.Index(fields=["round", "entry"], name="tallies_in_order")]


class Indexed(models.Model):
    """Written together with its entry's tally, whose constraints stand for those of millions of rows."""

    entry = models.ForeignKey(RoundDocument, models.CASCADE, related_name="+", db_constraint=False)
    round = models.ForeignKey(Round, models.CASCADE, related_name="+", db_index=False, db_constraint=False)

    class Meta:
        abstract = True


class Listed(Indexed):
    """A conflict or an amendment. Its columns of names are made by `index.rows.packed`."""

    start = models.PositiveIntegerField()
    kind = models.CharField(max_length=14)
    state = models.CharField(max_length=10)
    year = models.PositiveSmallIntegerField(null=True)
    classes = models.TextField()
    sides = models.TextField()
    # The sides that marked nothing here.
    silent = models.TextField()
    # See `answers.shape_of`.
    shape = models.CharField(max_length=30)
    # The sides whose reading the gold does not follow.
    overruled = models.TextField()
    rule = models.CharField(max_length=60)
    comments = models.PositiveIntegerField()
    form = models.TextField()
    signature = models.CharField(max_length=16)
    # All that a line of a list shows: the words in context, the readings and the decision.
    line = models.JSONField()

    class Meta:
        # With the columns that lists filter by, so that counting reads no line.
        indexes = [
            models.Index(
                fields=["round", "entry", "start", "id", "state", "kind", "year", "shape", "classes", "form"],
                name="conflicts_in_order",
            ),
            models.Index(
                fields=["round", "shape", "entry", "id"],
                condition=models.Q(state__in=("open", "returned", "deferred")),
                name="open_conflicts_by_shape",
            ),
            models.Index(
                fields=["round", "rule", "state", "entry"],
                condition=models.Q(rule__gt=""),
                name="conflicts_by_rule",
            ),
            models.Index(
                fields=["round", "entry", "start"],
                condition=models.Q(comments__gt=0),
                name="conflicts_discussed",
            ),
        ]


class Likeness(Indexed):
    """A pattern that a conflict shows. Only a person's decision has a `gist`, which makes it a precedent."""

    # Deleted with its entry's other rows.
    listed = models.ForeignKey(Listed, models.DO_NOTHING, related_name="likenesses", db_constraint=False)
    key = models.TextField()
    # Whether the conflict is open and the pattern holds.
    is_open = models.BooleanField()
    gist = models.CharField(max_length=70)
    # If set, the pattern holds only while all annotators of some document agree on such a term.
    form = models.TextField()
    label = models.CharField(max_length=60)

    class Meta:
        indexes = [
            models.Index(fields=["round", "is_open", "key", "gist", "listed", "entry"], name="patterns"),
            models.Index(
                fields=["round", "form", "label", "is_open"],
                condition=models.Q(form__gt=""),
                name="patterns_by_form",
            ),
        ]


class Mention(Indexed):
    """A span with a class, that `sides` marked or the gold has. Only gold terms have `settled`."""

    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    form = models.TextField()
    label = models.CharField(max_length=60)
    sides = models.TextField()
    # Whether there are several sides, and all have it.
    is_agreed = models.BooleanField()
    settled = models.CharField(max_length=100)
    year = models.PositiveSmallIntegerField(null=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["round", "form", "label", "is_agreed", "sides", "entry"], name="mentions_by_form"
            )
        ]


# Consistency: see `consistency/`.


class Dismissal(models.Model):
    """Words that a check is not to report again: in `owner`'s sheets, or without one in the gold."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    owner = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    # The name of the check.
    kind = models.CharField(max_length=20)
    subject = models.TextField()
    title = models.TextField()
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "owner", "kind", "subject"], name="dismissed_once"),
            models.UniqueConstraint(
                fields=["project", "kind", "subject"],
                condition=models.Q(owner=None),
                name="dismissed_once_in_gold",
            ),
        ]


class SheetFix(models.Model):
    """Changes that an annotator made to many of their sheets in one step, and can undo in one."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="+")
    uid = models.UUIDField(unique=True)
    description = models.TextField()
    # For each place that it changed: the entry's id, the text's revision, and the changes that lead back.
    ways_back = models.JSONField(default=list)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    undone = models.DateTimeField(null=True)


class Digest(models.Model):
    """A large side's vocabulary and findings, as of `created`. A cache: see `consistency/digests.py`."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="+")
    side = models.TextField()
    # Set if it is for one person alone: of their own sheets, or without what they have still to annotate.
    reader = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    stamp = models.JSONField()
    # The ids of the documents that it rests on, by `bit_sets.as_bits`.
    documents = models.TextField()
    # The number of findings of each check, stored or not.
    counts = models.JSONField(default=dict)
    is_ready = models.BooleanField(default=False)
    created = models.DateTimeField()


class StoredHeadword(models.Model):
    digest = models.ForeignKey(Digest, models.CASCADE, related_name="+", db_index=False)
    # 0 for all years together.
    year = models.PositiveSmallIntegerField()
    # Its position by frequency, and by the alphabet.
    rank = models.PositiveIntegerField()
    place = models.PositiveIntegerField()
    form = models.TextField()
    labels = models.TextField()
    # A `vocabulary.Headword` in JSON.
    headword = models.TextField()

    class Meta:
        indexes = [
            models.Index(fields=["digest", "year", "rank"], name="headwords_by_frequency"),
            models.Index(fields=["digest", "year", "place"], name="headwords_by_alphabet"),
        ]


class StoredFinding(models.Model):
    """The most useful of a check have the lowest ids."""

    digest = models.ForeignKey(Digest, models.CASCADE, related_name="findings")
    # The name of the check.
    kind = models.CharField(max_length=20)
    subject = models.TextField()
    card = models.JSONField()
    # How many steps had been undone when it was found fixed. One more, and it is looked at again.
    fixed_at = models.PositiveIntegerField(null=True)
