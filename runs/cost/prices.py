"""What a model charges. A price set by staff comes first, then the list that genai-prices ships with."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from runs.llm.answer import Tokens
from runs.models.price import EVERY_MODEL, Price

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo

# Nobody can host these themselves, so an address that the list does not know is a proxy to their maker.
CLOSED_MODELS = re.compile(r"gpt-\d|o\d(-|$)|claude-|gemini-|grok-[3-9]", re.IGNORECASE)


class Rates(NamedTuple):
    """In US dollars for a million tokens, and for one call."""

    input: float
    cached_input: float
    output: float
    call: float = 0

    def cost(self, tokens: Tokens) -> float:
        fresh = tokens.input - tokens.cached
        millionths = fresh * self.input + tokens.cached * self.cached_input + tokens.output * self.output
        return millionths / 1e6 + self.call


@dataclass(frozen=True)
class OwnTariff:
    fixed: Rates
    source: Literal["own"] = "own"

    def rates(self, input_tokens: int) -> Rates:
        return self.fixed


@dataclass(frozen=True)
class ListedTariff:
    """The library's own `calc_price` validates its tables on every call, so only its rates are taken."""

    model: "ModelInfo"
    source: Literal["list", "maker"]

    def rates(self, input_tokens: int) -> Rates:
        """They can depend on the time of day, and on the length of the prompt."""
        listed = vars(self.model.get_prices(datetime.now(UTC)))
        fresh = listed.get("input_mtok")
        cached = listed.get("cache_read_mtok")
        return Rates(
            rate_for(fresh, input_tokens),
            rate_for(fresh if cached is None else cached, input_tokens),
            rate_for(listed.get("output_mtok"), input_tokens),
            rate_for(listed.get("requests_kcount"), input_tokens) / 1000,
        )


Tariff = OwnTariff | ListedTariff
Tariffs = Mapping[tuple[str, str], Tariff | None]  # By provider and model. None is unknown.


def rate_for(price: Any, input_tokens: int) -> float:
    if not hasattr(price, "tiers"):
        return float(price or 0)
    return float(
        next((tier.price for tier in reversed(price.tiers) if input_tokens > tier.start), price.base)
    )


@lru_cache(maxsize=1024)
def list_price(base_url: str, model: str) -> ListedTariff | None:
    closed = CLOSED_MODELS.match(model)
    if not (closed or base_url.startswith("https:")):
        return None  # A local server, for which the list's fifth of a second need not be spent.
    from genai_prices.data_snapshot import get_snapshot

    addresses: list[str | None] = [base_url, None] if closed else [base_url]
    for address in addresses:
        try:
            _, found = get_snapshot().find_provider_model(model.removeprefix("models/"), None, None, address)
        except LookupError:
            continue
        tariff = ListedTariff(found, "list" if address else "maker")
        # An entry with no rates for tokens is either free or priced in units that we cannot count.
        return tariff if any(tariff.rates(0)) or model.endswith(":free") else None
    return None


def tariffs_for(pins: Iterable[Mapping[str, str]]) -> Tariffs:
    """Each pin names a provider, its address and a model."""
    wanted = {(pin["provider"], pin["model"]): pin["base_url"] for pin in pins if pin["base_url"]}
    own = {
        (price.provider, price.model): OwnTariff(
            Rates(
                price.input, price.input if price.cached_input is None else price.cached_input, price.output
            )
        )
        for price in (Price.objects.all() if wanted else ())
    }
    return {
        (provider, model): own.get((provider, model))
        or own.get((provider, EVERY_MODEL))
        or list_price(base_url, model)
        for (provider, model), base_url in wanted.items()
    }
