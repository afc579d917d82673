from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from editor.access import Access
from editor.graph.formats.reading import read
from editor.graph.formats.writing import to_yaml
from editor.graph.loading import parse_document
from editor.graph.problems import GraphError
from editor.graph.schema import Document
from editor.graph.validation import require_storable
from editor.models import Graph, GraphVersion


class GraphForm(forms.ModelForm[Graph]):
    document = forms.CharField(
        strip=False,
        help_text="YAML or JSON, as in a graph file.",
        widget=forms.Textarea({"rows": 30, "class": "vXMLLargeTextField"}),
    )
    base_revision = forms.IntegerField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.document:
            self.initial["document"] = to_yaml(Document.model_validate(self.instance.document))
            self.initial["base_revision"] = self.instance.revision

    def clean_document(self) -> dict[str, Any]:
        try:
            document = parse_document(read(self.cleaned_data["document"].encode()))
            require_storable(document)
        except GraphError as error:
            raise forms.ValidationError([problem.message for problem in error.problems]) from None
        return document.as_json()

    def clean(self) -> None:
        if self.cleaned_data.get("base_revision") not in (None, self.instance.revision):
            raise forms.ValidationError(
                "This graph was changed elsewhere after you opened it. Open it again."
            )


@admin.register(Graph)
class GraphAdmin(admin.ModelAdmin[Graph]):
    form = GraphForm
    fields = ["owner", "document", "deleted_at", "history", "base_revision"]
    readonly_fields = ["history"]
    list_display = ["__str__", "name", "owner", "task_count", "updated_at", "deleted_at", "canvas"]
    list_filter = [("deleted_at", admin.EmptyFieldListFilter), "updated_at"]
    list_select_related = ["owner"]
    search_fields = ["name", "title", "description", "owner__username"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Graph]:
        return Graph.objects.visible_to(request.user, Access.OWN).defer("document")

    def save_model(self, request: HttpRequest, obj: Graph, form: Any, change: bool) -> None:
        if change:
            Graph.objects.get(pk=obj.pk).snapshot()
        obj.set_document(Document.model_validate(obj.document))
        obj.save()
        obj.shares.filter(user=obj.owner).delete()  # It may have just changed hands.

    @admin.display
    def canvas(self, graph: Graph) -> str:
        return format_html('<a href="{}">Open</a>', graph.get_absolute_url())

    @admin.display
    def history(self, graph: Graph) -> str:
        return format_html('<a href="/admin/editor/graphversion/?graph={}">Versions</a>', graph.pk)


@admin.register(GraphVersion)
class GraphVersionAdmin(admin.ModelAdmin[GraphVersion]):
    """Runs point at versions, so only a version's name can be changed."""

    fields = ["graph", "number", "name", "created_at", "contents"]
    readonly_fields = ["graph", "number", "created_at", "contents"]
    list_display = ["__str__", "graph", "name", "task_count", "created_at"]
    list_filter = ["created_at"]
    ordering = ["-created_at"]
    search_fields = ["name", "graph__name", "graph__title"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[GraphVersion]:
        versions = GraphVersion.objects.filter(graph__in=Graph.objects.visible_to(request.user, Access.OWN))
        return versions.select_related("graph").defer("document", "graph__document")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    @admin.display
    def contents(self, version: GraphVersion) -> str:
        return format_html("<pre>{}</pre>", to_yaml(Document.model_validate(version.document)))
