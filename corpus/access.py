"""Who may enter a project, and in which role."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render

from accounts.models import User
from accounts.views import page_methods, signed_in
from corpus.models import Member, Project, Role
from corpus.prepared import prepared
from corpus.projects import Archived, project_named
from corpus.read_only import is_open_when_archived, is_writing

View = Callable[..., HttpResponseBase]

# Those who see finished work side by side, and figures about it.
REVIEWERS = (Role.ADJUDICATOR, Role.ADMIN)


@dataclass(frozen=True, slots=True)
class Access:
    project: Project
    user: User
    roles: frozenset[str]

    @property
    def annotates(self) -> bool:
        return Role.ANNOTATOR in self.roles

    @property
    def adjudicates(self) -> bool:
        return Role.ADJUDICATOR in self.roles

    @property
    def decides(self) -> bool:
        """Whether pages offer this person to decide conflicts."""
        return self.adjudicates and not self.project.archived

    @property
    def administers(self) -> bool:
        return Role.ADMIN in self.roles

    @property
    def reviews(self) -> bool:
        return not self.roles.isdisjoint(REVIEWERS)

    @property
    def compares(self) -> bool:
        """Whether there is a round whose sheets this person may see side by side."""
        return self.reviews or self.project.rounds.filter(closed__isnull=False).exists()

    def require(self, *roles: Role) -> None:
        if roles and self.roles.isdisjoint(roles):
            raise PermissionDenied(
                f"This needs the role {' or '.join(roles)}. An admin of the project can give it."
            )


@prepared
def _roles(user_id: int, project_id: int) -> QuerySet[Member, tuple[Any]]:
    return Member.objects.filter(project=project_id, user=user_id).values_list("roles")


def roles_of(user: User, project: Project) -> frozenset[str]:
    roles = [role for (held,) in _roles(user.pk, project.pk) for role in held]
    return frozenset([*roles, Role.ADMIN.value] if user.is_superuser else roles)


def enter(user: User, project: Project | None, *roles: Role, even_archived: bool = False) -> Access:
    """Access with one of `roles`, or any role. To an outsider, the project does not exist.

    An archived project lets in no request that writes. `even_archived` is for one that only looks as if it
    did, such as an export by POST, and for bringing the project back or deleting it.
    """
    if project is None or not (held := roles_of(user, project)):
        raise Http404("Not found.")
    access = Access(project, user, held)
    access.require(*roles)
    if project.archived and not even_archived and is_writing():
        raise Archived(project)
    return access


def site_admin(request: HttpRequest) -> User:
    if not signed_in(request).is_superuser:
        raise PermissionDenied("This page is for site admins.")
    return signed_in(request)


def projects_of(user: User) -> QuerySet[Project]:
    if user.is_superuser:
        return Project.objects.all()
    return Project.objects.filter(
        pk__in=[member.project_id for member in user.memberships.all() if member.roles]
    )


def project_page(*roles: Role) -> Callable[[View], View]:
    """A page under a project's address. The view gets an `Access` in place of the project's name."""

    def decorate(view: View) -> View:
        @page_methods
        @wraps(view)
        def wrapper(request: HttpRequest, project: str, **kwargs: Any) -> HttpResponseBase:
            return view(request, enter(signed_in(request), project_named(project), *roles), **kwargs)

        return wrapper

    return decorate


def show(request: HttpRequest, access: Access, template: str, **context: Any) -> HttpResponse:
    is_read_only = bool(access.project.archived) and not is_open_when_archived(request)
    frame = {"access": access, "project": access.project, "is_read_only": is_read_only}
    return render(request, template, frame | context)
