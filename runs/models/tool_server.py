import json
from pathlib import PurePath

from cryptography.fernet import InvalidToken
from django.conf import settings
from django.db import models

from editor.graph.problems import quoted
from runs.llm.endpoint import SHORTEST_SECRET
from runs.models.provider import cipher
from runs.tools.registry import ToolError


class ServerKind(models.TextChoices):
    STDIO = "stdio"
    HTTP = "http"
    SEARXNG = "searxng"


class ToolServer(models.Model):
    """An MCP server, or the SearXNG server behind `web_search`."""

    name = models.CharField(max_length=50, unique=True)
    kind = models.CharField(max_length=10, choices=ServerKind)
    address = models.TextField(help_text="A command line for stdio, and otherwise a URL.")
    secret_names = models.JSONField(default=list, editable=False)
    encrypted_secrets = models.TextField(blank=True, editable=False)
    tools = models.JSONField(default=list, editable=False)  # As last listed, so that editing needs no server.
    limits = models.JSONField(default=dict, blank=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def set_secrets(self, secrets: dict[str, str]) -> None:
        self.secret_names = list(secrets)
        self.encrypted_secrets = cipher().encrypt(json.dumps(secrets).encode()).decode() if secrets else ""

    def secrets(self) -> dict[str, str]:
        """Environment variables for stdio, and otherwise headers."""
        try:
            return json.loads(cipher().decrypt(self.encrypted_secrets)) if self.encrypted_secrets else {}
        except InvalidToken:
            raise ToolError(
                f"The secrets of tool server {quoted(self.name)} cannot be read, because secret.key in "
                f"{settings.SWARM_HOME} has changed. Enter them again on the Tool servers page."
            ) from None

    def secret_texts(self) -> list[str]:
        """Short values and paths are settings, which results may need."""
        return [
            secret
            for value in sorted(self.secrets().values(), key=len, reverse=True)
            for secret in (value, value.rpartition(" ")[2])  # Also the token without its "Bearer".
            if len(secret) >= SHORTEST_SECRET and not PurePath(secret).is_absolute()
        ]

    def without_secrets(self, text: str) -> str:
        """Servers echo what they were sent."""
        for secret in self.secret_texts():
            text = text.replace(secret, "[secret]")
        return text
