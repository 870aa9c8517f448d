from django.urls import include, path

from terminology.pages import entry, evaluating, extractions, lists, reviewing

_HOME = "p/<str:project>/terminology/"
_LIST, _EXTRACTION = f"{_HOME}lists/<int:list_id>/", f"{_HOME}extractions/<int:extraction_id>/"

urlpatterns = [
    path(f"{_HOME}crawls/", include("terminology.crawling.urls")),
    path(_HOME, lists.lists, name="terminology"),
    path(_LIST, lists.entries, name="terminology-list"),
    path(f"{_LIST}settings/", lists.settings, name="terminology-settings"),
    path(f"{_LIST}terms.<str:extension>", lists.file, name="terminology-file"),
    path(f"{_LIST}terms/<int:term_id>/", entry.entry, name="terminology-entry"),
    path(f"{_LIST}review/", reviewing.review, name="terminology-review"),
    path(f"{_LIST}panel/", reviewing.panel, name="terminology-panel"),
    path(f"{_HOME}extractions/", extractions.extractions, name="terminology-extractions"),
    path(_EXTRACTION, extractions.extraction, name="terminology-extraction"),
    path(f"{_EXTRACTION}candidates.<str:extension>", extractions.candidates, name="terminology-candidates"),
    path(f"{_HOME}evaluation/", evaluating.evaluations, name="terminology-evaluations"),
    path(f"{_HOME}evaluation/<int:job_id>/", evaluating.evaluation, name="terminology-evaluation"),
    path("", include("terminology.bilingual.urls")),
]
