from django.db import models
from django.utils import timezone
from knox.models import AuthToken


class TokenName(models.Model):
    token = models.OneToOneField(
        AuthToken, models.CASCADE, primary_key=True, related_name="label", swappable=False
    )
    text = models.CharField(max_length=100)

    def __str__(self) -> str:
        return self.text


class Guess(models.Model):
    """A try at a password that is being checked, or was wrong."""

    name = models.CharField(max_length=64, help_text="Hashed, since people type passwords into that field.")
    address = models.CharField(max_length=64)
    at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"Guess from {self.address}"
