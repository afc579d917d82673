from django.urls import path

from runs.api import artifacts, history, providers, runs, tool_servers, tools

urlpatterns = [
    path("graphs/<uuid:graph_id>/runs/", runs.start),
    path("runs/", history.HistoryView.as_view()),
    path("runs/<uuid:run_id>/", runs.detail),
    path("runs/<uuid:run_id>/document/", runs.document),
    path("runs/<uuid:run_id>/task/", runs.task),
    path("runs/<uuid:run_id>/steps/<int:step_id>/", runs.step),
    path("runs/<uuid:run_id>/steps/<int:step_id>/answer/", runs.answer),
    path("runs/<uuid:run_id>/pause/", runs.pause),
    path("runs/<uuid:run_id>/resume/", runs.resume),
    path("runs/<uuid:run_id>/cancel/", runs.cancel),
    path("runs/<uuid:run_id>/files/", artifacts.listing),
    path("runs/<uuid:run_id>/files/preview/", artifacts.preview),
    path("runs/<uuid:run_id>/files/download/", artifacts.download),
    path("runs/<uuid:run_id>/files/diff/", artifacts.changes),
    path("graphs/<uuid:graph_id>/grants/", tools.graph_grants),
    path("tools/", tools.offered),
    path("tools/used/", tools.used),
    path("uploads/<uuid:upload_id>/", tools.uploaded),
    path("samples/", tools.sample_files),
    path("uploads/", tools.upload),
    path("providers/", providers.ProvidersView.as_view()),
    path("providers/presets/", providers.presets),
    path("providers/models/", providers.models),
    path("providers/test/", providers.test),
    path("providers/<str:name>/", providers.ProviderView.as_view()),
    path("tool-servers/", tool_servers.ToolServersView.as_view()),
    path("tool-servers/test/", tool_servers.test),
    path("tool-servers/<int:server_id>/", tool_servers.ToolServerView.as_view()),
]
