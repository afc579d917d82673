from django.db import models

EVERY_MODEL = "*"


class Price(models.Model):
    """What staff say that a model costs, in US dollars for a million tokens. It overrides the list price."""

    provider = models.CharField(max_length=50)  # By name, since the environment's provider has no row.
    model = models.CharField(max_length=200, help_text=f"{EVERY_MODEL} stands for all of the provider's.")
    input = models.FloatField()
    cached_input = models.FloatField(null=True, blank=True, help_text="Left empty, the same as other input.")
    output = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["provider", "model"], name="one_price_for_a_model")]

    def __str__(self) -> str:
        return f"{self.provider}:{self.model}"
