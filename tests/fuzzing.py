"""Inputs that are nearly right, and bounds on what reading one may take.

For a longer, unseeded pass, set FUZZ_EXAMPLES=1500 and give pytest --timeout=0.
"""

import copy
import os
import time
import tracemalloc
from contextlib import contextmanager

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 0))
fuzzing = settings(
    max_examples=EXAMPLES or 40, derandomize=not EXAMPLES, suppress_health_check=list(HealthCheck)
)

ODD_VALUES = [
    *(None, True, 0, -1, 1.5, 10**30, 10**400, float("inf"), float("nan")),
    *(
        "",
        " ",
        "\0",
        "\ud800",
        "x" * 300,
        "行情",
        "auto",
        "tasks",
        "a-b",
        "{{",
        "{{ x }}",
        "{x}",
        "1e999",
        "²",
    ),
    *([], {}, [None], [[]], [{}], {"": ""}, {"$ref": "#"}, {"type": "array"}),
]


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@st.composite
def damaged(draw, samples):
    """One of the samples, with a few of its values or keys dropped, repeated or replaced."""
    whole = [copy.deepcopy(samples[draw(st.integers(0, len(samples) - 1))])]
    chance = draw(st.randoms(use_true_random=True))  # Hypothesis would favour the first few places.
    for _ in range(chance.randint(1, 3)):
        if not (found := list(places(whole[0]))):
            break
        (holder, key), (other, other_key) = chance.choice(found), chance.choice(found)
        new = copy.deepcopy(chance.choice(ODD_VALUES) if chance.random() < 0.6 else other[other_key])
        match chance.randrange(6):
            case 0:
                del holder[key]
            case 1 if isinstance(holder, list):
                holder.append(copy.deepcopy(holder[key]))
            case 1:
                holder[str(other_key)] = new
            case _:
                holder[key] = new
    return whole[0]


@contextmanager
def bounded(seconds=5, megabytes=200):
    """Processor time, which a busy machine does not stretch."""
    started = time.thread_time()
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < megabytes * 2**20
    finally:
        tracemalloc.stop()
    assert time.thread_time() - started < seconds
