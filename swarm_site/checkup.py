"""What `swarm doctor` looks at. Each check tries the real thing, and one that fails does not stop the others."""

import asyncio
import io
import shutil
import uuid
from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal, NamedTuple

from cryptography.fernet import InvalidToken
from django.conf import settings
from django.core import checks
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import connection

from runs.llm.endpoint import Endpoint
from runs.models import Presence, Provider
from runs.models.provider import cipher
from runs.tools.sandbox import why_no_sandbox
from swarm_site.backup.restoring import is_damaged
from swarm_site.bootstrap import prepare_data_folder
from swarm_site.joining import require_shared_services
from swarm_site.stored_secrets import stored_secrets

LITTLE_ROOM_BYTES = 500 * 2**20
CALL_SECONDS = 30

Verdict = Literal["ok", "warning", "problem"]
Said = tuple[Verdict, str]


class Finding(NamedTuple):
    subject: str
    verdict: Verdict
    text: str


def examine(*, call_providers: bool) -> Iterator[Finding]:
    yield attempt("Data folder", data_folder)
    yield (reached := attempt("Database", database))
    yield attempt("Files", files)
    yield attempt("Pages", pages)
    yield attempt("Address", address)
    yield attempt("Sandbox", sandbox)
    if reached.verdict == "problem":
        yield Finding(
            "The rest", "warning", "Workers, secrets and providers cannot be checked without the database."
        )
        return
    yield attempt("Workers", workers)
    yield attempt("Secrets", secrets)
    for each in (providers := Provider.available()):
        yield attempt("Provider", partial(provider, each, call=call_providers))
    if not providers:
        yield Finding(
            "Provider", "warning", "There is none, so only rehearsals run. Add one on the Providers page."
        )
    days = settings.SWARM_KEEP_RUNS_DAYS
    yield Finding(
        "Retention", "ok", f"Runs are deleted {days:,} days after they end." if days else "Runs are kept."
    )


def attempt(subject: str, check: Callable[[], Said]) -> Finding:
    try:
        return Finding(subject, *check())
    except Exception as error:  # Whatever it is, it is what the user came to hear.
        return Finding(subject, "problem", " ".join(str(error).split()) or type(error).__name__)


def data_folder() -> Said:
    home, free = settings.SWARM_HOME, shutil.disk_usage(settings.SWARM_HOME).free
    if free < LITTLE_ROOM_BYTES:
        return "warning", f"{home} has only {free / 2**20:,.0f} MB free."
    if home.stat().st_mode & 0o005:
        return (
            "warning",
            f"Other users of this machine can look into {home}. Mend that with: chmod 700 {home}",
        )
    return "ok", f"{home}, with {free / 2**30:,.1f} GB free."


def database() -> Said:
    if is_damaged():
        return "problem", "The SQLite file is damaged. Restore a backup with: swarm restore --replace FILE"
    prepare_data_folder()
    return (
        "ok",
        f"{connection.display_name} {'.'.join(map(str, connection.get_database_version()))}, up to date.",
    )


def files() -> Said:
    name = default_storage.save(f"doctor-{uuid.uuid4().hex}", File(io.BytesIO(b"probe")))
    try:
        with default_storage.open(name) as file:
            read = file.read()
    finally:
        default_storage.delete(name)
    if read != b"probe":
        return "problem", "A file that was stored came back changed."
    return "ok", "A file was stored, read back and deleted."


def pages() -> Said:
    if not (settings.FRONT_END / "manifest.json").exists():
        return "problem", "The front end has not been built. Build it with: make install"
    return "ok", "The front end is built."


def address() -> Said:
    url = settings.SWARM_PUBLIC_URL
    if not url:
        return "ok", "SWARM_PUBLIC_URL is not set, which suits one machine."
    if not url.startswith("https:"):
        return (
            "warning",
            f"At {url}, passwords and tokens cross the network in the clear. Put a TLS proxy in front.",
        )
    if faults := checks.run_checks(include_deployment_checks=True, tags=[checks.Tags.security]):
        return "problem", " ".join(fault.msg for fault in faults)
    return "ok", f"{url}, and Django's security checks pass."


def sandbox() -> Said:
    if why := why_no_sandbox():
        return "warning", f"There is none ({why}), so staff must approve each shell command."
    return "ok", "Shell commands run inside bubblewrap."


def workers() -> Said:
    if not settings.SWARM_REDIS_URL:
        return "ok", "There is no Redis, so `swarm serve` has the only worker."
    require_shared_services(worker_alone=False)
    if not (count := Presence.objects.alive().count()):
        return "warning", "Redis answers, but no worker is running. Start one with: swarm worker"
    return "ok", f"{count:,} running, with the same key and files as this process. Redis answers."


def secrets() -> Said:
    stored, unreadable = list(stored_secrets()), []
    for row, _, text in stored:
        try:
            cipher().decrypt(text)
        except InvalidToken:
            unreadable.append(f"{row.model._meta.verbose_name} {row.get()}")
    if unreadable:
        advice = "Put the earlier secret key back, or enter them again."
        return "problem", f"The secret key cannot decrypt those of: {', '.join(unreadable)}. {advice}"
    return "ok", f"Every stored one ({len(stored):,}) can be decrypted."


def provider(saved: Provider, *, call: bool) -> Said:
    endpoint, model = saved.endpoint(), saved.default_model
    if not model:
        return "warning", f"{saved.name} has no default model, so each agent must name one."
    if not call:
        return "ok", f"{saved.name} is set up with {model}. It was not contacted: --call-providers does that."
    try:
        asyncio.run(asyncio.wait_for(greet(endpoint, model), CALL_SECONDS))
    except TimeoutError:
        return "problem", f"{saved.name} did not answer within {CALL_SECONDS} s."
    return "ok", f"{saved.name} answered as {model}."


async def greet(endpoint: Endpoint, model: str) -> None:
    from runs.llm.client import Client

    client = Client(endpoint)
    try:
        await client.try_model(model)
    finally:
        await client.close()
