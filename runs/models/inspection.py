from django.db import models

from runs.models.run import Run


class Replay(models.Model):
    """What a replay is answered from. It is stored, so that any worker can take the run up."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="played")
    recording = models.TextField(help_text="JSON, without the files' contents. As text, it keeps its order.")
    blobs = models.JSONField(help_text="The digest, size and stored name of each of those contents.")

    def __str__(self) -> str:
        return f"Recording for {self.run_id}"


class RunWords(models.Model):
    """The distinct words of a run. A migration gives each database its own full-text index of them."""

    run = models.OneToOneField(Run, models.CASCADE, related_name="words")
    words = models.TextField()
    last_event = models.BigIntegerField()

    def __str__(self) -> str:
        return f"Words of {self.run_id}"
