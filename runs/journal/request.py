"""What a step asks for, and the digest by which the same request is known again."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from runs.models import StepKind


def digest_of(*parts: Any) -> str:
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=16).hexdigest()


@dataclass
class StepRequest:
    task_id: str
    key: str  # A path such as "round-2/bear/turn-1". Never the order of calls, which can differ on a resume.
    kind: StepKind
    agent_id: str
    details: dict[str, Any]
    messages: Sequence[dict[str, Any]] = ()
    message_digests: list[str] = field(init=False)
    digest: str = field(init=False)

    def __post_init__(self) -> None:
        self.message_digests = [""]
        for message in self.messages:
            self.message_digests.append(digest_of(self.message_digests[-1], message))
        self.digest = digest_of(self.details, self.message_digests[-1])
