import uuid
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.models import AbstractBaseUser, AnonymousUser
from django.db import models, transaction
from django.urls import reverse
from django.utils import timezone

from editor.access import SHAREABLE, Access
from editor.graph.schema import Document
from editor.graph.validation import require_storable

SNAPSHOT_INTERVAL = timedelta(minutes=10)


class StaleRevision(Exception):
    """Someone else saved the graph after the revision that an edit was based on."""


class GraphQuerySet(models.QuerySet["Graph"]):
    def visible_to(self, user: Any, access: Access = Access.VIEW) -> "GraphQuerySet":
        """Those that the user has at least this access to. Includes deleted graphs, whose runs can still be read."""
        if not user.is_authenticated:
            return self.none()
        if user.is_superuser:
            return self.all()
        shares = Share.objects.filter(user_id=user.pk, access__in=access.and_above())
        return self.filter(models.Q(owner_id=user.pk) | models.Q(id__in=shares.values("graph")))

    def named(self, owner: AbstractBaseUser | AnonymousUser, name: str) -> "Graph | None":
        return self.filter(owner_id=owner.pk, name=name, deleted_at=None).order_by("created_at").first()

    def add(self, owner: AbstractBaseUser | AnonymousUser, document: Document) -> "Graph":
        graph = Graph(owner_id=owner.pk)
        graph.set_document(document)
        graph.save()
        return graph


class Graph(models.Model):
    """The editor's draft. Runs point at its versions, so editing never disturbs them."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="graphs")
    document = models.JSONField()
    # Copied from the document, so that lists need not load it.
    name = models.CharField(max_length=200, editable=False)
    title = models.TextField(editable=False)
    description = models.TextField(editable=False)
    task_count = models.PositiveIntegerField(default=0, editable=False)
    revision = models.PositiveIntegerField(default=0, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(default=timezone.now, editable=False)
    deleted_at = models.DateTimeField(null=True, blank=True)

    objects = GraphQuerySet.as_manager()

    class Meta:
        ordering = ["-updated_at"]
        indexes = [models.Index(fields=["owner", "name"])]

    def __str__(self) -> str:
        return self.title or self.name

    def get_absolute_url(self) -> str:
        return reverse("graph-page", args=[self.pk])

    def access_of(self, user: Any) -> Access | None:
        if user.is_superuser or user.pk == self.owner_id:
            return Access.OWN
        share = self.shares.filter(user_id=user.pk).first()
        return Access(share.access) if share else None

    def set_document(self, document: Document) -> None:
        require_storable(document)
        self.document = document.as_json()
        self.name, self.title, self.description = document.name, document.title, document.description
        self.task_count = len(document.tasks)
        self.revision += 1
        self.updated_at = timezone.now()

    @transaction.atomic
    def revise(self, document: Document, base_revision: int, *, keep_draft: bool = False) -> None:
        """Replace the draft, first keeping it as a version if none was made for a while."""
        self._lock()
        if document.as_json() == self.document:
            return  # Also how a save that is sent again, because its reply was lost, succeeds.
        if base_revision != self.revision:
            raise StaleRevision
        since = timezone.now() - SNAPSHOT_INTERVAL
        if keep_draft or (self.task_count and not self.versions.filter(created_at__gt=since).exists()):
            self._version_of(self.document)
        self.set_document(document)
        self.save()

    @transaction.atomic
    def snapshot(self, document: Document | None = None, name: str = "") -> "GraphVersion":
        """A version holding the draft as this object has it, or else the given document."""
        Graph.objects.select_for_update().values("pk").get(pk=self.pk)
        return self._version_of(document.as_json() if document else self.document, name)

    def _lock(self) -> None:
        every_field = [field.attname for field in self._meta.concrete_fields]  # Deferred ones too.
        self.refresh_from_db(fields=every_field, from_queryset=Graph.objects.select_for_update())

    def _version_of(self, document: dict[str, Any], name: str = "") -> "GraphVersion":
        latest = self.versions.first()
        if latest and latest.document == document:
            if name in ("", latest.name):
                return latest
            if not latest.name:  # One that has another name keeps it.
                latest.name = name
                latest.save(update_fields=["name"])
                return latest
        number = latest.number + 1 if latest else 1
        return self.versions.create(
            number=number, name=name, document=document, task_count=len(document["tasks"])
        )


class Share(models.Model):
    graph = models.ForeignKey(Graph, models.CASCADE, related_name="shares", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    access = models.CharField(max_length=4, choices=[(each.value, each.capitalize()) for each in SHAREABLE])

    class Meta:
        constraints = [models.UniqueConstraint(fields=["graph", "user"], name="one_share_for_a_person")]

    def __str__(self) -> str:
        return f"{self.user} may {self.access}"


class VersionQuerySet(models.QuerySet["GraphVersion"]):
    @transaction.atomic
    def file(self, owner: AbstractBaseUser, document: Document) -> "GraphVersion":
        """Keep a file's document under the owner's graph of that name, leaving that graph's draft alone."""
        require_storable(document)
        graph = Graph.objects.named(owner, document.name) or Graph.objects.add(owner, document)
        return graph.snapshot(document)


class GraphVersion(models.Model):
    """A document as it once was. Only its name ever changes."""

    graph = models.ForeignKey(Graph, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    name = models.CharField(max_length=200, blank=True)
    document = models.JSONField()
    task_count = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = VersionQuerySet.as_manager()

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["graph", "number"], name="one_version_per_number")]

    def __str__(self) -> str:
        return f"Version {self.number}"


class AgentCard(models.Model):
    """An agent that a user keeps, to drag into any graph."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="agent_cards")
    card = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return str(self.card["agent"]["id"])
