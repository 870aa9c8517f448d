from django.urls import path

from terminology.bilingual import pages, scoring_page

_HOME = "p/<str:project>/terminology/bilingual/"
_LIST = f"{_HOME}<int:bilingual_id>/"

urlpatterns = [
    path(_HOME, pages.lists, name="bilingual-lists"),
    path(f"{_HOME}evaluation/", scoring_page.evaluation, name="bilingual-evaluation"),
    path(_LIST, pages.pairs, name="bilingual-pairs"),
    path(f"{_LIST}align/", pages.align, name="bilingual-align"),
    path(f"{_LIST}harmonise/", pages.harmonise, name="bilingual-harmonise"),
    path(f"{_LIST}settings/", pages.settings, name="bilingual-settings"),
    path(f"{_LIST}pairs.<str:extension>", pages.file, name="bilingual-file"),
    path(f"{_LIST}proposals.tsv", pages.proposals, name="bilingual-proposals"),
]
