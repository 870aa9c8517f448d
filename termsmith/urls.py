from django.urls import include, path, re_path

from termsmith import api_errors, modules, views

urlpatterns = [
    path("api/v1/", include("termsmith.api.urls")),
    re_path("^api/", api_errors.no_route, name="api-nothing"),
    path("", views.projects, name="projects"),
    path("healthz", views.health, name="health"),
    path("scripts/<str:version>/<path:name>", modules.script, name="script"),
    path("setup/<str:secret>/", views.setup, name="setup"),
    path("p/<str:project>/", views.overview, name="overview"),
    *(
        path("", include(f"{app}.urls"))
        for app in (
            "accounts",
            "corpus",
            "annotate",
            "adjudicate",
            "terminology",
            "exchange",
            "exchange.backups",
            "termsmith.administration",
            "termsmith.status",
        )
    ),
]
