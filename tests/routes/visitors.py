"""The kinds of visitor, and how a route says whom it lets in."""

from typing import NamedTuple

# `owner` has the sheet that the addresses name, `annotator` is a colleague, `outsider` runs another project.
MEMBERS = {"owner", "annotator", "adjudicator", "admin"}
SIGNED_IN = MEMBERS | {"outsider"}
ANYBODY = SIGNED_IN | {"anonymous"}
OWNER, ADJUDICATOR, ADMIN = {"owner"}, {"adjudicator"}, {"admin"}
ANNOTATORS, REVIEWERS = {"owner", "annotator"}, ADJUDICATOR | ADMIN


class Route(NamedTuple):
    """Who gets past the door with GET, and with the methods that write; by default the same people."""

    readers: set
    writers: set | None = None
    query: str = ""
