"""Keeps keys out of exports. No step stores one, but a person can paste one, and a tool can print one."""

from contextlib import suppress
from typing import Any

from cryptography.fernet import InvalidToken

from runs.llm.endpoint import SHORTEST_SECRET
from runs.models import Provider, ToolServer
from runs.models.provider import cipher
from runs.tools.registry import ToolError

MASK = "[secret]"


class Secrets:
    def __init__(self) -> None:
        known = set()
        for provider in Provider.available():
            with suppress(InvalidToken):  # It has no key, or one that nothing here can read.
                known.add(cipher().decrypt(provider.encrypted_key).decode())
        for server in ToolServer.objects.all():
            with suppress(ToolError):
                known.update(server.secret_texts())
        self._known = sorted((each for each in known if len(each) >= SHORTEST_SECRET), key=len, reverse=True)

    def masked(self, value: Any) -> Any:
        if not self._known:
            return value
        if isinstance(value, dict):
            return {self.masked(name): self.masked(item) for name, item in value.items()}
        if isinstance(value, list):
            return [self.masked(item) for item in value]
        for secret in self._known if isinstance(value, str | bytes) else ():
            value = (
                value.replace(secret, MASK)
                if isinstance(value, str)
                else value.replace(secret.encode(), MASK.encode())
            )
        return value
