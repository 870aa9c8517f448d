"""Signing in, mail, and archived projects."""

from termsmith.settings.base import MIDDLEWARE

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "projects"

MIDDLEWARE.append("corpus.read_only.ArchiveMiddleware")
# The routes that take a POST in an archived project: they only read it, bring it back or delete it.
OPEN_WHEN_ARCHIVED = {
    "export",
    "agreement",
    *(
        f"agreement-{kind}"
        for kind in ("rounds", "gold", "statistics", "pair", "abstracts", "cases", "panel")
    ),
    "release-agreement-system",
    "archive",
    "delete-project",
}
