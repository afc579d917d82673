"""Splits a bill between people. Amounts are whole cents."""

import sys
from decimal import Decimal


def split(total_cents: int, people: list[str]) -> dict[str, int]:
    share = round(total_cents / len(people))
    return dict.fromkeys(people, share)


def main(amount: str, *people: str) -> None:
    for person, cents in split(int(Decimal(amount) * 100), list(people)).items():
        print(f"{person}: {cents / 100:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
