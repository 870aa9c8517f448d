"""Pages about a project's team, settings and jobs."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django_htmx.http import HttpResponseClientRefresh

from accounts.forms import NewAccountForm
from accounts.views import page_methods, posted, signed_in
from corpus import team as teams
from corpus.access import Access, project_page, show
from corpus.forms import ProjectForm, RolesForm, posted_id, refusal_shown
from corpus.models import Project, Role
from jobs.models import Job


@project_page(Role.ADMIN)
def team(request: HttpRequest, access: Access) -> HttpResponse:
    project, form = access.project, RolesForm(posted(request))
    # A site admin has no line here until now, in a project that a command made.
    if not (project.archived or project.members.filter(user=access.user).exists()):
        teams.add_roles(project, access.user, [Role.ADMIN], access.user)
    members = project.members.select_related("user").order_by("user__username")
    if form.is_valid():
        roles = form.cleaned_data["roles"]
        with refusal_shown(request):
            if "member" in request.POST:
                member = get_object_or_404(members, pk=posted_id(request, "member"))
                teams.set_roles(member, roles, access.user)
                messages.success(request, f"{member.user} now has: {', '.join(member.roles) or 'no role'}.")
                return redirect("projects") if member.user == access.user else redirect("team", project.slug)
            if "withdraw" in request.POST:
                project.invitations.filter(pk=posted_id(request, "withdraw")).delete()
                return redirect("team", project.slug)
            account = None
            if "account" in request.POST:
                member = get_object_or_404(members, pk=posted_id(request, "account"))
                account, roles = member.user, member.roles
            secret = teams.invite(project, access.user, roles, account)
            request.session["invitation"] = request.build_absolute_uri(reverse("join", args=[secret]))
            return redirect("team", project.slug)
    link = request.session.pop("invitation", None)
    invitations = (
        project.invitations.filter(expires__gt=timezone.now()).select_related("account").order_by("pk")
    )
    context = {"members": members, "invitations": invitations, "link": link, "days": teams.INVITATION_DAYS}
    return show(request, access, "corpus/team.html", form=RolesForm(), roles=Role.values, **context)


@login_not_required
@page_methods
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = teams.open_invitation(secret)
    if invitation is None:
        return render(request, "corpus/join_used.html", status=404)
    as_oneself = request.user.is_authenticated and invitation.account is None
    form = None if as_oneself else NewAccountForm(posted(request), instance=invitation.account)
    if request.method == "POST" and (form is None or form.is_valid()):
        with refusal_shown(request):
            user = form.save(commit=False) if form else signed_in(request)
            teams.accept(invitation, user, save_user=form is not None)
            login(request, user)
            return redirect("overview", invitation.project.slug)
    return render(request, "corpus/join.html", {"invitation": invitation, "form": form})


@project_page(Role.ADMIN)
def settings(request: HttpRequest, access: Access) -> HttpResponse:
    form = ProjectForm(posted(request), instance=Project.objects.get(pk=access.project.pk))
    if form.is_valid():
        form.save()
        messages.success(request, "The settings are saved.")
        return redirect("settings", access.project.slug)
    return show(request, access, "corpus/settings.html", form=form)


@project_page()
def job_progress(request: HttpRequest, access: Access, job_id: int) -> HttpResponse:
    """The bar that a waiting page polls for. The page reloads once the job has ended."""
    job = get_object_or_404(Job, pk=job_id, scope=access.project.scope)
    return HttpResponseClientRefresh() if job.has_ended else show(request, access, "corpus/job.html", job=job)
