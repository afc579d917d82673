"""Trace and span ids follow from a run's id, so every worker arrives at the same ones without being told."""

import hashlib
from uuid import UUID


def trace_id_of(run_id: UUID) -> str:
    # Not the run's id itself: a UUID has fixed bits, which would skew a sampler that goes by ratio.
    return hashlib.blake2b(run_id.bytes, digest_size=16).hexdigest()


def span_id_of(run_id: UUID, *path: str | int) -> int:
    return int.from_bytes(hashlib.blake2b(repr((run_id.hex, *path)).encode(), digest_size=8).digest())
