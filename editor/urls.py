from django.urls import path

from editor.api import documents, graphs

urlpatterns = [
    path("graphs/", graphs.GraphsView.as_view()),
    path("graphs/<uuid:graph_id>/", graphs.GraphView.as_view()),
    path("graphs/<uuid:graph_id>/restore/", graphs.GraphRestoreView.as_view()),
    path("graphs/<uuid:graph_id>/versions/", graphs.VersionsView.as_view()),
    path("graphs/<uuid:graph_id>/versions/<int:number>/", graphs.VersionView.as_view()),
    path("graphs/<uuid:graph_id>/versions/<int:number>/restore/", graphs.VersionRestoreView.as_view()),
    path("documents/check/", documents.check),
]
