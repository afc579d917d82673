"""Settings for what several processes share: the database, Redis, the secret key and the files."""

import hashlib
import json
import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

from swarm_site.config.environment import whole_number
from swarm_site.config.home import secret_key

SHORTEST_SECRET_KEY = 50
# The timeout also ends a connection whose other end vanished without closing it.
REDIS_OPTIONS: dict[str, Any] = {
    "socket_timeout": 2,
    "socket_connect_timeout": 2,
    "health_check_interval": 15,
}


def service_url(name: str, schemes: tuple[str, ...], example: str, module: str) -> str:
    """The message never repeats the value, which may hold a password."""
    url = os.environ.get(name, "").strip()
    if url and not url.startswith(tuple(f"{scheme}://" for scheme in schemes)):
        raise ImproperlyConfigured(f"{name} must be an address such as {example}.")
    if url and not find_spec(module):
        raise ImproperlyConfigured(
            f"{name} needs an extra. Install it with: pip install 'swarm-canvas[scale]'"
        )
    return url


def database(home: Path) -> dict[str, Any]:
    example = "postgresql://swarm:PASSWORD@127.0.0.1:5432/swarm"
    url = service_url("SWARM_DATABASE_URL", ("postgresql", "postgres"), example, "psycopg_pool")
    if not url:
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": home / "swarm.sqlite3",
            "OPTIONS": {
                # `swarm run` shares this file with `swarm serve`, and SQLite has one writer.
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            },
        }
    try:
        given: dict[str, Any] = environ.Env.db_url_config(url)
    except ValueError:
        given = {}
    if not given.get("NAME"):
        raise ImproperlyConfigured(
            f"SWARM_DATABASE_URL must name a database, as {example} does. "
            "In a password, write / as %2F, # as %23 and ? as %3F."
        )
    # Under ASGI each request has a thread of its own, and would open a connection of its own.
    pool = {"min_size": 0, "max_size": whole_number("SWARM_DATABASE_CONNECTIONS", 16), "timeout": 10}
    options = {
        "application_name": "swarm",
        "connect_timeout": 5,
        "keepalives_idle": 10,
        "tcp_user_timeout": 20_000,
        "pool": pool | {"reconnect_timeout": 4},  # Or its waits would double for as long as an outage lasts.
    }
    return given | {"ENGINE": "swarm_site.postgresql", "OPTIONS": options | given.get("OPTIONS", {})}


def redis_url() -> str:
    return service_url("SWARM_REDIS_URL", ("redis", "rediss"), "redis://127.0.0.1:6379", "channels_redis")


def shared_secret_key(home: Path) -> str:
    key = os.environ.get("SWARM_SECRET_KEY", "").strip()
    if key and len(key) < SHORTEST_SECRET_KEY:
        raise ImproperlyConfigured(
            f"SWARM_SECRET_KEY needs at least {SHORTEST_SECRET_KEY} characters. Make one with: openssl rand -hex 32"
        )
    return key or secret_key(home)


def key_fingerprint(key: str) -> str:
    """Tells installations apart, and gives nothing of the key away."""
    return hashlib.blake2b(key.encode(), digest_size=8, person=b"installation").hexdigest()


def channel_layer(url: str, fingerprint: str) -> dict[str, Any]:
    if not url:
        return {"BACKEND": "channels.layers.InMemoryChannelLayer", "CONFIG": {"capacity": 1000}}
    config = {"hosts": [{"address": url, **REDIS_OPTIONS}], "prefix": f"swarm-{fingerprint}"}
    return {"BACKEND": "swarm_site.redis_layer.HintLayer", "CONFIG": config}


def files_folder(home: Path) -> Path:
    return Path(os.environ.get("SWARM_FILES", "").strip() or home / "files").expanduser().resolve()


def storages() -> dict[str, Any]:
    try:
        options = json.loads(os.environ.get("SWARM_STORAGE_OPTIONS", "").strip() or "{}")
    except ValueError:
        options = None
    if not isinstance(options, dict):
        raise ImproperlyConfigured(
            'SWARM_STORAGE_OPTIONS must be a JSON object, such as {"bucket_name": "swarm"}.'
        )
    backend = os.environ.get("SWARM_STORAGE", "").strip() or "django.core.files.storage.FileSystemStorage"
    return {
        "default": {"BACKEND": backend, "OPTIONS": options},
        "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
    }
