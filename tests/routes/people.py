"""The pages about accounts, teams and projects."""

from tests.routes.visitors import ADMIN, ANYBODY, SIGNED_IN, Route

ROUTES = {
    **dict.fromkeys(["sign-in", "join"], Route(ANYBODY)),
    "setup": Route(set()),
    **dict.fromkeys(["account", "sign-out"], Route(SIGNED_IN)),
    "projects": Route(SIGNED_IN, set()),
    **dict.fromkeys(["team", "settings"], Route(ADMIN)),
}


def values(team):
    """What these addresses need beyond the common values."""
    return {}
