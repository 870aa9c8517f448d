"""The API."""

from tests.routes.visitors import ADJUDICATOR, MEMBERS, OWNER, REVIEWERS, Route

ROUTES = {
    **dict.fromkeys(["api-sheets", "api-document", "api-correct"], Route(MEMBERS)),
    **dict.fromkeys(["api-sheet", "api-changes", "api-history"], Route(OWNER)),
    **dict.fromkeys(["api-concordance", "api-usage"], Route(OWNER, query="?words=soup")),
    **dict.fromkeys(["api-revert", "api-drafts", "api-comparison"], Route(REVIEWERS)),
    **dict.fromkeys(["api-evidence", "api-comment"], Route(REVIEWERS)),
    **dict.fromkeys(["api-decide", "api-undo", "api-rule", "api-group"], Route(ADJUDICATOR)),
}


def values(team):
    """What these addresses need beyond the common values."""
    return {}
