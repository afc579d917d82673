import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone

from editor.models import Graph
from runs.models.run import Run


class EmbeddingModel(models.Model):
    """The model that search reads meaning with. There is at most one, and each choice gets a new id."""

    provider = models.CharField(max_length=50, blank=True, help_text="Empty for a local model.")
    model = models.CharField(max_length=500)
    baseline = models.FloatField(default=0, help_text="How alike it finds texts that have nothing in common.")
    dimensions = models.IntegerField(default=0)
    pending = models.BooleanField(default=True, help_text="Some memories may lack its vectors.")
    error = models.TextField(blank=True)
    lease_until = models.DateTimeField(default=timezone.now, help_text="Until then, no other worker indexes.")

    def __str__(self) -> str:
        return f"{self.provider or 'local'}:{self.model}"


class Shelf(models.Model):
    """What one user's runs of one graph have taught. A search never leaves its shelf."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    graph = models.ForeignKey(Graph, models.CASCADE, related_name="+")
    revision = models.BigIntegerField(default=0, help_text="Tells each process that its index is behind.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "graph"], name="one_shelf_for_a_graph")]

    def __str__(self) -> str:
        return f"Memory of {self.graph}"


class Memory(models.Model):
    """What one task found. Near-duplicates share a group, and only its newest is current.

    The others stay, each with its own run, so that deleting a run takes away exactly what it taught.
    """

    shelf = models.ForeignKey(Shelf, models.CASCADE, related_name="memories", db_index=False)
    run = models.ForeignKey(Run, models.CASCADE, related_name="memories", db_index=False)
    task_id = models.CharField("task", max_length=200)
    key = models.CharField(max_length=20, blank=True, help_text="The item of a map that it came from.")
    topic = models.CharField(max_length=32, blank=True, help_text="Only those that share it can merge.")
    group = models.UUIDField(default=uuid.uuid4, db_index=True)
    current = models.BooleanField(default=True)
    revision = models.BigIntegerField(default=0)
    edited = models.BooleanField(default=False)
    compacted = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    embedded_by = models.BigIntegerField(default=0, db_index=True, help_text="An embedding model's id.")
    signs = models.BinaryField(default=b"")
    terms = models.BinaryField(default=b"")
    title = models.TextField()
    about = models.TextField(blank=True)
    text = models.TextField()
    figures = models.JSONField(default=list, blank=True)
    vector = models.BinaryField(default=b"")

    class Meta:
        verbose_name_plural = "memories"
        indexes = [
            models.Index(fields=["shelf", "revision"]),
            models.Index(
                fields=["topic", "shelf", "id"], condition=models.Q(current=True), name="memory_topics"
            ),
            models.Index(fields=["shelf", "id"], condition=models.Q(current=True), name="current_memories"),
            models.Index(
                fields=["shelf", "created_at"],
                condition=models.Q(compacted=False, edited=False),
                name="whole_memories",
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["run", "task_id", "key"], name="one_memory_for_a_result")
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def content(self) -> str:
        """The text, with whichever key figures it does not hold already."""
        missing = [figure for figure in self.figures if figure not in self.text]
        return f"{self.text}\nKey figures: {'; '.join(missing)}" if missing else self.text

    @property
    def searched_text(self) -> str:
        return f"{self.title}\n{self.about}\n{self.content}"
