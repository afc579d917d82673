"""Works out which tasks run, are skipped or are blocked. The result never depends on the order of events."""

from collections import Counter, deque
from collections.abc import Mapping

from runs.engine.plan import Abort, Growth, Instruction, Move, Node, Substitute, Unhandled
from runs.engine.status import LEGAL_MOVES, TaskStatus

CHAIN_END_LENGTH = 10
Chain = tuple[str, ...]
PENDING, COMPLETED, FAILED = TaskStatus.PENDING, TaskStatus.COMPLETED, TaskStatus.FAILED
SKIPPED, BLOCKED = TaskStatus.SKIPPED, TaskStatus.BLOCKED


class Readiness:
    """A task has *settled* once it is known how its children see it: as completed, skipped or blocked.

    Taking up a stopped run is the same work as running it, except that a task which is recorded as
    completed or failed ends at once when its turn comes.
    """

    def __init__(
        self, nodes: Mapping[str, Node], statuses: Mapping[str, TaskStatus], outcomes: Mapping[str, str]
    ) -> None:
        self.nodes = dict(nodes)
        self.statuses = dict.fromkeys(nodes, PENDING) | dict(statuses)
        self.ready: list[str] = []
        self.instructions: list[Instruction] = []
        self.failed = self.aborted = False
        self._outcomes = dict(outcomes)
        self._owners = {node.fallback: task_id for task_id, node in nodes.items() if node.fallback}
        self._children: dict[str, list[str]] = {task_id: [] for task_id in nodes}
        self._parents: dict[str, dict[str, None]] = {task_id: {} for task_id in nodes}
        self._unsettled_parents: Counter[str] = Counter()
        self._seen_as: dict[str, TaskStatus] = {}
        self._blocked_by: dict[str, Chain] = {}
        # A queue, so nothing recurses and each blocked task is explained by its shortest chain.
        self._ended: deque[str] = deque()
        for task_id, node in nodes.items():
            for parent in node.parents:
                self._connect(parent, task_id)
        for task_id, node in nodes.items():
            if not node.parents and task_id not in self._owners:
                self._take_turn(task_id)
        self._spread()

    def end(self, task_id: str, status: TaskStatus, outcome: str = "", growth: Growth | None = None) -> None:
        self.move(task_id, status)
        self._outcomes[task_id] = outcome
        if growth:
            self._grow(task_id, growth)
        self._ended.append(task_id)
        self._spread()

    def move(self, task_id: str, status: TaskStatus, blocked_by: Chain = (), reason: str = "") -> None:
        if status not in LEGAL_MOVES[self.statuses[task_id]]:
            raise ValueError(f"Task {task_id!r} cannot go from {self.statuses[task_id]} to {status}.")
        self.statuses[task_id] = status
        self.instructions.append(Move(task_id, status, blocked_by, reason))

    def _connect(self, parent: str, child: str) -> None:
        if parent not in self._parents[child]:
            self._parents[child][parent] = None
            self._children[parent].append(child)
            self._unsettled_parents[child] += parent not in self._seen_as
            if self._seen_as.get(parent) is BLOCKED:
                self._block(child, parent)

    def _grow(self, planner: str, growth: Growth) -> None:
        for task_id, node in growth.nodes.items():
            self.nodes[task_id], self._children[task_id], self._parents[task_id] = node, [], {}
            self.statuses[task_id] = PENDING
            self.instructions.append(Move(task_id, PENDING))
        own = [(parent, task_id) for task_id, node in growth.nodes.items() for parent in node.parents]
        for parent, child in [*own, *growth.connections]:
            self._connect(parent, child)
        for task_id in growth.dropped:
            self.nodes[task_id].dropped_by = planner

    def _spread(self) -> None:
        while self._ended:
            task_id = self._ended.popleft()
            fallback = self.nodes[task_id].fallback
            if fallback and self.statuses[task_id] is not FAILED:
                self._pass_over(fallback, SKIPPED, reason=f"{task_id} did not fail")
            elif fallback and fallback not in self._seen_as:
                self._take_turn(fallback)  # When that settles, this task comes round again.
                continue
            self._settle(task_id)

    def _settle(self, task_id: str) -> None:
        status = self.statuses[task_id]
        seen_as = self._seen_as[task_id] = self._handle_failure(task_id) if status is FAILED else status
        if (owner := self._owners.get(task_id)) and owner not in self._seen_as:
            self._ended.append(owner)
        for child in self._children[task_id]:
            self._unsettled_parents[child] -= 1
            if seen_as is BLOCKED:
                self._block(child, task_id)
            elif self._unsettled_parents[child] or child in self._blocked_by:
                continue
            elif reason := self._reason_to_skip(child):
                self._pass_over(child, SKIPPED, reason=reason)
            else:
                self._take_turn(child)

    def _handle_failure(self, task_id: str) -> TaskStatus:
        node = self.nodes[task_id]
        if node.on_failure == "fail_run":  # A fallback has only cleaned up.
            self.aborted = True
            self.instructions.append(Abort(task_id))
        elif self._seen_as.get(node.fallback) is COMPLETED:
            self._outcomes[task_id] = self._outcomes.get(node.fallback, "")
            self.instructions.append(Substitute(task_id, node.fallback))
            return COMPLETED
        elif node.on_failure == "continue":
            self.instructions.append(Substitute(task_id, ""))
            return COMPLETED
        elif node.on_failure == "skip":
            return SKIPPED
        elif task_id in self._owners:  # A fallback's failure is handled if its task's is.
            return BLOCKED
        self.failed = True
        while self.statuses.get(task_id) is FAILED:
            self.instructions.append(Unhandled(task_id))
            task_id = self.nodes[task_id].fallback
        return BLOCKED

    def _block(self, child: str, parent: str) -> None:
        if child not in self._blocked_by:
            chain = self._blocked_by.get(parent, ())
            middle = chain[CHAIN_END_LENGTH:][1 - CHAIN_END_LENGTH :]
            self._blocked_by[child] = (*chain[:CHAIN_END_LENGTH], *middle, parent)
            self._pass_over(child, BLOCKED, self._blocked_by[child])

    def _reason_to_skip(self, task_id: str) -> str | None:
        node, parents = self.nodes[task_id], self._parents[task_id]
        if node.dropped_by:
            return f"{node.dropped_by} dropped it"
        for condition, wanted in node.when.items():
            if self._seen_as[condition] is SKIPPED:
                return self._why_absent(condition)
            if (outcome := self._outcomes.get(condition, "")) not in wanted:
                return f"{condition} was {outcome}" if outcome else f"{condition} failed"
        absent = [parent for parent in parents if self._seen_as[parent] is SKIPPED]
        if len(absent) == len(parents):
            return self._why_absent(absent[0]) + (", and no other parent completed" if absent[1:] else "")
        if absent and node.join == "all":
            return f"{self._why_absent(absent[0])}, and it needs all its parents"
        return None

    def _why_absent(self, task_id: str) -> str:
        return f"{task_id} {'failed' if self.statuses[task_id] is FAILED else 'was skipped'}"

    def _take_turn(self, task_id: str) -> None:
        if self.statuses[task_id] in (COMPLETED, FAILED):
            self._ended.append(task_id)
            return
        if self.statuses[task_id] is not PENDING:
            self.move(task_id, PENDING)
        self.ready.append(task_id)

    def _pass_over(self, task_id: str, status: TaskStatus, blocked_by: Chain = (), reason: str = "") -> None:
        if self.statuses[task_id] is PENDING:
            self.move(task_id, status, blocked_by, reason)
        self._ended.append(task_id)
