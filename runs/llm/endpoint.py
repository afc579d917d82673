"""Where a provider is, and how to be let in."""

import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from editor.graph.problems import quoted

ENVIRONMENT = "environment"  # The name of the provider that environment variables describe.
SHORTEST_SECRET = 8  # Shorter keys are placeholders such as "none", which also occur in ordinary words.


class ProviderSetupError(Exception):
    """A provider is missing or misconfigured. The message says what to set."""


@dataclass(frozen=True)
class Endpoint:
    name: str
    base_url: str
    key: str = field(repr=False)

    def __post_init__(self) -> None:
        if fault := address_fault(self.base_url):
            raise ProviderSetupError(f"The address of provider {quoted(self.name)} {fault}.")
        if not re.fullmatch(r"[ -~]*", self.key):
            raise ProviderSetupError(
                f"The key of provider {quoted(self.name)} holds a line break or a character outside ASCII. Copy it again."
            )

    @property
    def from_environment(self) -> bool:
        return self.name == ENVIRONMENT

    def redact(self, text: str) -> str:
        """Some providers quote the key back in their errors."""
        return text.replace(self.key, "[key]") if len(self.key) >= SHORTEST_SECRET else text


def is_on_this_machine(address: str) -> bool:
    """Calls to it must not go to a proxy that the environment names, which would see them and could not deliver them."""
    return urlsplit(address).hostname in ("localhost", "127.0.0.1", "::1")


def address_fault(base_url: str) -> str | None:
    try:
        parts = urlsplit(base_url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or re.search(r"[\s<>]", base_url):
        return "must be a whole URL, such as https://api.example.com/v1"
    # The address is shown on pages and kept with runs, so it may not carry a secret.
    if parts.username or parts.password or parts.query:
        return "may not hold a password or a query. Put the secret in the key instead"
    if parts.path.rstrip("/").endswith("/chat/completions"):
        return "must stop before /chat/completions"
    return None
