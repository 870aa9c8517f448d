"""Pages for reading and cleaning the texts."""

from django.contrib import messages
from django.db.models import F, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotate import correcting
from annotate.documents import document_json
from annotate.searching import search
from corpus.access import REVIEWERS, Access, project_page, show
from corpus.database import LongList, among
from corpus.forms import posted_id, refusal_shown
from corpus.models import AppliedCorrection, ProposedCorrection
from corpus.proposals import applicable

_FILTERS = {"unchecked": Q(is_checked=False), "empty": Q(has_body=False)}


@project_page()
def documents(request: HttpRequest, access: Access) -> HttpResponse:
    words, only = request.GET.get("q", "").strip()[:200], request.GET.get("show", "")
    found = (
        access.project.documents.defer("string", "blocks").filter(_FILTERS.get(only, Q())).order_by("name")
    )
    is_complete = True
    if words:
        found, is_complete = search(found, words, ("name", "string"), thoroughly="all" in request.GET)
    context = {
        "page": LongList(found, 100).get_page(request.GET.get("page")),
        "is_complete": is_complete,
        "proposed": _open_proposals(access).count() if access.reviews else 0,
    }
    return show(request, access, "annotate/documents.html", words=words, only=only, **context)


@project_page()
def document(request: HttpRequest, access: Access, document_id: int) -> HttpResponse:
    everything = access.project.documents
    found = get_object_or_404(everything, pk=document_id)
    if request.method == "POST":
        access.require(*REVIEWERS)
        if "checked" not in request.POST:
            _settle_proposal(request, access)
            return redirect("document", access.project.slug, found.pk)
        everything.filter(pk=found.pk).update(is_checked=True)
        unchecked = everything.filter(is_checked=False).order_by("name").values_list("pk", flat=True)
        if following := unchecked.filter(name__gt=found.name).first() or unchecked.first():
            return redirect("document", access.project.slug, following)
        messages.success(request, "Every document is checked.")
        return redirect("documents", access.project.slug)
    ids = everything.values_list("pk", flat=True)
    context = {
        "data": document_json(access, found),
        "metadata": sorted(found.metadata.items()) if access.reviews else [],
        "proposals": [row for row, _ in applicable(found.proposals.order_by("pk"))] if access.reviews else [],
        "previous": ids.filter(name__lt=found.name).order_by("-name").first(),
        "next": ids.filter(name__gt=found.name).order_by("name").first(),
    }
    return show(request, access, "annotate/document.html", document=found, **context)


@project_page(*REVIEWERS)
def corrections(request: HttpRequest, access: Access) -> HttpResponse:
    applied = AppliedCorrection.objects.filter(document__project=access.project)
    if request.method == "POST":
        if "revert" in request.POST:
            with refusal_shown(request):
                correcting.revert(access, get_object_or_404(applied, pk=posted_id(request, "revert")))
        else:
            _settle_proposal(request, access)
        return redirect(request.get_full_path())
    light = ("document__string", "document__blocks")
    proposed = _open_proposals(access).select_related("document").defer(*light).order_by("pk")
    proposals = LongList(proposed, 100).get_page(request.GET.get("proposed"))
    rows = applied.select_related("document", "author").defer(*light).order_by("-pk")
    page = LongList(rows, 100).get_page(request.GET.get("page"))
    return show(request, access, "annotate/corrections.html", proposals=proposals, page=page)


def _open_proposals(access: Access) -> QuerySet[ProposedCorrection]:
    """Only a proposal for a text that was corrected since can have lost its words."""
    proposals = ProposedCorrection.objects.filter(document__project=access.project)
    older = list(proposals.filter(revision__lt=F("document__revision")))
    lost = {row.pk for row in older} - {row.pk for row, _ in applicable(older)}
    return proposals.exclude(pk__in=among(lost))


def _settle_proposal(request: HttpRequest, access: Access) -> None:
    proposals = ProposedCorrection.objects.filter(document__project=access.project)
    proposals.filter(pk=posted_id(request, "dismiss")).delete()
    for proposal in proposals.filter(pk=posted_id(request, "accept")):
        with refusal_shown(request):
            correcting.accept(access, proposal)
