"""Money in words."""

from typing import Protocol


class Costed(Protocol):
    @property
    def cost_usd(self) -> float | None: ...

    @property
    def unpriced_calls(self) -> int: ...


def dollars(amount: float) -> str:
    """Cents, or three significant digits where cents would hide the amount."""
    if amount == 0 or amount >= 1:
        return f"${amount:,.2f}"
    whole, _, fraction = f"{float(f'{amount:.3g}'):.12f}".partition(".")
    return f"${whole}.{fraction.rstrip('0'):0<2}"


def describe_cost(work: Costed) -> str:
    if work.cost_usd is None:
        return "unknown"
    return "at least " * bool(work.unpriced_calls) + dollars(work.cost_usd)
