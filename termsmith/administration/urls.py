from django.urls import path

from termsmith.administration import deleting_views, log_views, member_views, reset_views, site_views

urlpatterns = [
    path("reset/", reset_views.forgotten, name="forgotten"),
    path("reset/<str:secret>/", reset_views.reset, name="reset"),
    path("site/accounts/", site_views.accounts, name="site-accounts"),
    path("site/log/", log_views.site_log, name="site-log"),
    path("p/<str:project>/log/", log_views.project_log, name="project-log"),
    path("p/<str:project>/team/<int:member_id>/", member_views.member_page, name="member"),
    path("p/<str:project>/delete/", deleting_views.delete_project, name="delete-project"),
    path("p/<str:project>/rounds/<int:round_id>/delete/", deleting_views.delete_round, name="delete-round"),
]
