"""The tools that graphs may name. They live in a layer above this one, so a setting says where to ask."""

from collections.abc import Collection

from django.conf import settings
from django.utils.module_loading import import_string


def known_tools() -> Collection[str]:
    names: Collection[str] = import_string(settings.SWARM_KNOWN_TOOLS)()
    return names
