from django.apps import apps
from django.contrib import admin
from django.contrib.auth.views import LogoutView
from django.urls import include, path
from django.views.generic import RedirectView, TemplateView
from drf_spectacular.views import SpectacularAPIView

from runs.api import chat, mcp
from swarm_site import errors, openapi, pages
from swarm_site.accounts.signin import SignInView
from swarm_site.metrics import metrics

admin.site.site_header = admin.site.site_title = "Swarm Canvas"
admin.site.enable_nav_sidebar = False  # On a laptop it pushes the last columns of the run list out of sight.
apps.get_app_config("knox").verbose_name = "API"

handler400, handler404, handler500 = errors.bad_request, errors.not_found, errors.server_error

urlpatterns = [
    path("", pages.shell),
    path("graphs/<uuid:graph_id>/", pages.shell, name="graph-page"),
    path(
        "graphs/offline.js", TemplateView.as_view(template_name="offline.js", content_type="text/javascript")
    ),
    path("runs/", pages.shell),
    path("runs/<uuid:run_id>/", pages.shell, name="run-page"),
    path("runs/<uuid:run_id>/compare/<uuid:other_id>/", pages.shell),
    path("graphs/<uuid:graph_id>/dashboard/", pages.shell),
    path("batches/", pages.shell),
    path("batches/<uuid:batch_id>/", pages.shell),
    path("account/", pages.shell),
    path("people/", pages.shell),
    path("inbox/", pages.shell),
    path("alerts/", pages.shell),
    path("memory/", pages.shell),
    path("providers/", pages.shell),
    path("tool-servers/", pages.shell),
    path("login/", SignInView.as_view()),
    path("logout/", LogoutView.as_view()),
    path("favicon.ico", RedirectView.as_view(url="/static/favicon.svg")),
    path("healthz", pages.health),
    path("metrics", metrics),
    path("admin/login/", SignInView.as_view()),
    path("admin/password_change/", RedirectView.as_view(url="/account/")),  # Where guesses are limited.
    path("admin/", admin.site.urls),
    path("v1/chat/completions", chat.CompletionsView.as_view()),
    path("v1/models", chat.ModelsView.as_view()),
    path("v1/models/<str:name>", chat.ModelView.as_view()),
    path("mcp", mcp.McpView.as_view()),
    path("api/docs/", pages.shell),
    path("api/schema/", SpectacularAPIView.as_view(generator_class=openapi.Generator)),
    path("api/", include("swarm_site.accounts.urls")),
    path("api/", include("editor.urls")),
    path("api/", include("runs.urls")),
]
