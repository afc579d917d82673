"""200 runs on three workers, through every kind of disaster. It ends with an error if a promise was broken."""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests import services
from tests.chaos.storm import weather

DISASTERS = Counter(kill=4, freeze=2, drain=1, restart_redis=2, restart_postgres=2)


def main() -> None:
    if not services.installed():
        print(services.MISSING)
        return
    seed = int(sys.argv[1]) if sys.argv[1:] else 1
    with tempfile.TemporaryDirectory() as folder:
        figures = weather(Path(folder), seed=seed, runs=200, disasters=list(DISASTERS.elements()))
    print(f"| Seed {seed} | Count |\n|---|---|")
    for name, count in figures.items():
        print(f"| {name.capitalize()} | {count:,} |")


if __name__ == "__main__":
    main()
