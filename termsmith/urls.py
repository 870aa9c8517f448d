from django.urls import include, path

from termsmith import modules, views

urlpatterns = [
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
            "exchange",
            "exchange.backups",
            "termsmith.administration",
            "termsmith.status",
        )
    ),
]
