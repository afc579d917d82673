from django.urls import path

from editor.api import cards, documents, graphs, shares

urlpatterns = [
    path("graphs/", graphs.GraphsView.as_view()),
    path("graphs/<uuid:graph_id>/", graphs.GraphView.as_view()),
    path("graphs/<uuid:graph_id>/restore/", graphs.GraphRestoreView.as_view()),
    path("graphs/<uuid:graph_id>/shares/", shares.shares),
    path("graphs/<uuid:graph_id>/pin/", graphs.PinView.as_view()),
    path("graphs/<uuid:graph_id>/versions/", graphs.VersionsView.as_view()),
    path("graphs/<uuid:graph_id>/versions/<int:number>/", graphs.VersionView.as_view()),
    path("graphs/<uuid:graph_id>/versions/<int:number>/restore/", graphs.VersionRestoreView.as_view()),
    path("documents/check/", documents.check),
    path("documents/preview/", documents.preview_task),
    path("documents/rename/", documents.rename_part),
    path("documents/rename-tasks/", documents.rename_several),
    path("documents/export/", documents.export),
    path("documents/import/", documents.import_file),
    path("documents/schema/", documents.schema),
    path("examples/", documents.list_examples),
    path("agent-cards/", cards.CardsView.as_view()),
    path("agent-cards/<int:card_id>/", cards.CardView.as_view()),
]
