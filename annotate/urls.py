from django.urls import path

from annotate import document_views, guideline_views, round_views, views

urlpatterns = [
    path("p/<str:project>/annotate/", views.queue, name="queue"),
    path("p/<str:project>/annotate/resume/", views.resume, name="resume"),
    path("sheets/<int:sheet_id>/", views.workbench, name="workbench"),
    path("p/<str:project>/documents/", document_views.documents, name="documents"),
    path("p/<str:project>/documents/<int:document_id>/", document_views.document, name="document"),
    path("p/<str:project>/corrections/", document_views.corrections, name="corrections"),
    path("p/<str:project>/guideline/", guideline_views.guideline, name="guideline"),
    path("p/<str:project>/guideline/edit/", guideline_views.edit, name="guideline-edit"),
    path("p/<str:project>/guideline/compare/", guideline_views.compare, name="guideline-compare"),
    path("p/<str:project>/guideline/download/", guideline_views.download, name="guideline-download"),
    path("p/<str:project>/rounds/new/", round_views.new_round, name="new-round"),
    path("p/<str:project>/rounds/repeat/", round_views.self_agreement, name="repeat"),
    path("p/<str:project>/rounds/find/", round_views.find_documents, name="round-find"),
    path("p/<str:project>/rounds/<int:round_id>/", round_views.round_page, name="round"),
    path("p/<str:project>/rounds/<int:round_id>/entries/", round_views.round_documents, name="round-entries"),
    path("p/<str:project>/assign/", round_views.assign_page, name="assign"),
]
