import base64
import os
from typing import Self

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.db import models
from django.utils.crypto import salted_hmac

from editor.graph.problems import quoted
from runs.llm.endpoint import ENVIRONMENT, Endpoint, ProviderSetupError


def cipher(secret_key: str | None = None) -> Fernet:
    """A column that holds its output is named encrypted_…, which is how a restore finds it."""
    digest = salted_hmac("provider keys", "", secret_key, algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(digest))


class Provider(models.Model):
    """An OpenAI-compatible server."""

    name = models.CharField(max_length=50, unique=True)
    preset = models.CharField(max_length=30, blank=True)
    base_url = models.CharField(max_length=500)
    encrypted_key = models.TextField(blank=True, editable=False)
    default_model = models.CharField(max_length=200, blank=True)
    model_names = models.JSONField(default=list, blank=True)
    is_default = models.BooleanField(default=False)
    limits = models.JSONField(default=dict, blank=True)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def available(cls) -> list[Self]:
        """Every provider, the default first. The environment's is one of them, and is never saved."""
        providers = list(cls.objects.order_by("-is_default", "id"))
        url, key, model = (
            os.getenv(n, "").strip() for n in ("OPENAI_BASE_URL", "OPENAI_API_KEY", "SWARM_MODEL")
        )
        if url or key:
            provider = cls(name=ENVIRONMENT, base_url=url or "https://api.openai.com/v1", default_model=model)
            provider.set_key(key)
            provider.limits = settings.SWARM_PROVIDER_LIMITS
            # Many people export a key for other programs. Only naming a model makes it the default here.
            providers.insert(0 if model else len(providers), provider)
        for provider in providers:
            provider.is_default = provider is providers[0]
        return providers

    @property
    def from_environment(self) -> bool:
        return self.name == ENVIRONMENT

    @property
    def has_key(self) -> bool:
        return bool(self.encrypted_key)

    def set_key(self, key: str) -> None:
        self.encrypted_key = cipher().encrypt(key.encode()).decode() if key else ""

    def endpoint(self) -> Endpoint:
        try:
            key = cipher().decrypt(self.encrypted_key).decode() if self.has_key else ""
        except InvalidToken:
            raise ProviderSetupError(
                f"The key of provider {quoted(self.name)} cannot be read, because secret.key in {settings.SWARM_HOME} "
                "has changed. Enter the key again on the Providers page."
            ) from None
        return Endpoint(self.name, self.base_url, key)
