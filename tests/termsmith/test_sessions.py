"""Whatever ends a session ends it by the very next request."""

import pytest
from django.conf import settings
from django.contrib.sessions.models import Session
from django.utils import timezone

from accounts.models import User

ENDINGS = {
    "it expires": lambda: Session.objects.update(expire_date=timezone.now()),
    "it is deleted": lambda: Session.objects.all().delete(),
    "the account is switched off": lambda: User.objects.update(is_active=False),
    "the password changes": lambda: User.objects.update(password="another"),
}
SHEETS = "/api/v1/projects/study/sheets/"


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_session_stops_working_when(team, client, ending):
    client.force_login(team.member("ann"))
    assert client.get(SHEETS).status_code == 200
    ENDINGS[ending]()
    assert client.get(SHEETS).status_code == 401


@pytest.mark.parametrize("key", ["a" * 32, "short", '"abcdefgh\\000"'])
def test_a_cookie_that_names_no_session_signs_nobody_in(team, client, key):
    client.force_login(team.member("ann"))
    assert client.get(SHEETS, HTTP_COOKIE=f"{settings.SESSION_COOKIE_NAME}={key}").status_code == 401
