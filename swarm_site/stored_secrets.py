from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.db.models import QuerySet


def stored_secrets() -> Iterator[tuple[QuerySet[Any], str, str]]:
    """The row, column and text of everything that the secret key encrypts."""
    for model in apps.get_models():
        for column in (field.name for field in model._meta.fields if field.name.startswith("encrypted_")):
            for pk, text in list(model._base_manager.exclude(**{column: ""}).values_list("pk", column)):
                yield model._base_manager.filter(pk=pk), column, text
