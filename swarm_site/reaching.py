"""Checks that PostgreSQL and Redis answer, with an error that says what is wrong."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connection

from swarm_site.config.home import setup_lock
from swarm_site.config.services import REDIS_OPTIONS

SETUP_LOCK = 0x5357_4152


@contextmanager
def setting_up_alone() -> Iterator[None]:
    """Processes that start together take turns to migrate. On PostgreSQL they may share no disk."""
    if connection.vendor == "sqlite":
        with setup_lock(settings.SWARM_HOME):
            yield
        return
    import psycopg

    try:  # Not through the pool, which reports only that it timed out.
        direct = psycopg.connect(**connection.get_connection_params(), autocommit=True)
    except psycopg.Error as error:
        cause = " ".join(str(error).split())
        raise ImproperlyConfigured(
            f"Cannot use the database that SWARM_DATABASE_URL names: {cause}"
        ) from None
    with direct:
        if (encoding := direct.info.parameter_status("server_encoding")) != "UTF8":
            raise ImproperlyConfigured(
                f"The database's encoding is {encoding}. Make it with: createdb --encoding UTF8 --template template0"
            )
        direct.execute("SELECT pg_advisory_lock(%s)", [SETUP_LOCK])
        yield


def require_redis_to_answer() -> None:
    import redis

    try:
        with redis.Redis.from_url(settings.SWARM_REDIS_URL, **REDIS_OPTIONS) as client:
            client.ping()
    except (redis.RedisError, ValueError) as error:
        cause = error if isinstance(error, redis.RedisError) else "it is not a valid address."
        raise ImproperlyConfigured(f"Cannot use the Redis that SWARM_REDIS_URL names: {cause}") from None
