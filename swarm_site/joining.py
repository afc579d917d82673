"""What a server or a worker checks before it joins the others."""

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection

from runs.models import Presence
from swarm_site.reaching import require_redis_to_answer

NO_REDIS = (
    "A separate worker needs Redis, which carries live text to the pages and keeps providers' limits across "
    "workers. Set SWARM_REDIS_URL here and for the server, or use `swarm serve` alone, which has a worker inside."
)


def require_shared_services(*, worker_alone: bool) -> None:
    if not settings.SWARM_REDIS_URL:
        if worker_alone:
            raise ImproperlyConfigured(NO_REDIS)
        return
    require_redis_to_answer()
    peer = Presence.objects.alive().first()
    if peer and peer.key_fingerprint != settings.SWARM_KEY_FINGERPRINT:
        raise ImproperlyConfigured(
            f"A running worker ({peer}) has another secret key, so it and this process could not read each other's "
            "provider keys. Give every process the same SWARM_SECRET_KEY."
        )
    if connection.vendor != "sqlite":
        require_shared_files(peer)


def require_shared_files(peer: Presence | None) -> None:
    mark = f"shared-by-{settings.SWARM_KEY_FINGERPRINT}"
    try:
        found = default_storage.exists(mark)
        if not (found or peer):
            default_storage.save(mark, ContentFile(b"Shows each process that it sees the same files.\n"))
    except Exception as error:  # Each kind of storage has errors of its own.
        raise ImproperlyConfigured(f"Cannot use the file storage: {error}") from None
    if peer and not found:
        raise ImproperlyConfigured(
            f"A running worker ({peer}) keeps its files somewhere else, so runs could not move between you. "
            "Point SWARM_FILES at a folder that every machine mounts, or set SWARM_STORAGE."
        )
