"""Random graphs whose every task's fate is drawn in advance, and a plain interpreter that says how they must end."""

from dataclasses import dataclass, field


@dataclass
class Edit:
    added: dict = field(default_factory=dict)
    connections: list = field(default_factory=list)
    dropped: list = field(default_factory=list)


@dataclass
class Fate:
    parents: list = field(default_factory=list)
    when: dict = field(default_factory=dict)
    join: str = "any"
    on_failure: str = "block"
    fallback: str = ""
    fails: bool = False
    outcome: str = ""  # A condition's, or that of a fallback which stands in for one.
    edit: Edit | None = None  # A planner's.


def random_graph(random, size, prefix="t"):
    fates, ancestors = {}, {}
    for number in range(size):
        name, parents = f"{prefix}{number}", random.sample(list(fates), min(number, random.randrange(4)))
        ancestors[name] = sorted({*parents, *(each for parent in parents for each in ancestors[parent])})
        guards = [each for each in ancestors[name] if fates[each].outcome and random.random() < 0.4]
        fates[name] = random_fate(random, random.choice(["", "", "true", "false"]), failure_rate=0.2)
        fates[name].parents, fates[name].join = parents, random.choice(["any", "any", "all"])
        fates[name].when = {each: [random.choice(["true", "false"])] for each in guards}
    for name, fate in list(fates.items()):
        if not fate.outcome and random.random() < 0.25:
            fate.edit = random_edit(random, name, [each for each in ancestors if name in ancestors[each]])
        while random.random() < (0.5 if fate.fails else 0.1):
            name = fate.fallback = f"{name}f"
            fate = fates[name] = random_fate(random, fate.outcome and random.choice(["true", "false"]), 0.4)
    return dict(random.sample(list(fates.items()), len(fates)))


def random_fate(random, outcome, failure_rate):
    on_failure = random.choices(["block", "skip", "continue", "fail_run"], [8, 5, 5, 1])[0]
    return Fate(on_failure=on_failure, fails=random.random() < failure_rate, outcome=outcome)


def random_edit(random, planner, descendants, depth=1):
    edit = Edit(dropped=[each for each in descendants if random.random() < 0.2])
    for number in range(random.randrange(4)):
        name, parents = (
            f"{planner}n{number}",
            [each for each in [*edit.added, *descendants] if random.random() < 0.2],
        )
        edit.added[name] = Fate([planner, *parents], fails=random.random() < 0.15)
        if depth < 3 and random.random() < 0.2:
            edit.added[name].edit = random_edit(random, name, [], depth + 1)
    if len(descendants) > 1 and random.random() < 0.5:
        edit.connections = [tuple(sorted(random.sample(descendants, 2), key=descendants.index))]
    return edit


def every_fate(fates):
    """With those that planners would add."""
    for name, fate in fates.items():
        yield name, fate
        yield from every_fate(fate.edit.added if fate.edit else {})


class Reference:
    """Runs one task at a time, by the rules in docs/control-flow.md, and goes on past a `fail_run`."""

    def __init__(self, fates):
        self.fates = dict(fates)
        self.parents = {name: list(fate.parents) for name, fate in fates.items()}
        self.statuses, self.connections = {}, {}
        self.failed = self.aborted = False
        self._seen_as, self._outcomes, self._dropped = {}, {}, set()
        spares = {fate.fallback for fate in fates.values()}
        while undecided := [name for name in self.fates if name not in {*self._seen_as, *spares}]:
            self._decide(next(name for name in undecided if set(self.parents[name]) <= set(self._seen_as)))
        self.statuses = dict.fromkeys(self.fates, "skipped") | self.statuses

    def _decide(self, name):
        fate, seen = self.fates[name], [self._seen_as[parent] for parent in self.parents[name]]
        guarded = all(self._outcomes.get(guard) in wanted for guard, wanted in fate.when.items())
        joined = not seen or (all if fate.join == "all" else any)(each == "completed" for each in seen)
        if "blocked" in seen:
            self.statuses[name] = self._seen_as[name] = "blocked"
        elif name in self._dropped or not guarded or not joined:
            self._seen_as[name] = "skipped"
        else:
            self._seen_as[name], self._outcomes[name] = self._run(name)
            self.failed |= self._seen_as[name] == "blocked"

    def _run(self, name):
        """How its children see it, and its outcome."""
        fate = self.fates[name]
        self.statuses[name] = "failed" if fate.fails else "completed"
        if not fate.fails:
            if fate.edit:
                self._grow(name, fate.edit)
            return "completed", fate.outcome
        spare = self._run(fate.fallback) if fate.fallback else ("skipped", "")
        if fate.on_failure == "fail_run":
            self.aborted = self.failed = True
        elif spare[0] == "completed":
            return spare
        return {"skip": "skipped", "continue": "completed"}.get(fate.on_failure, "blocked"), ""

    def _grow(self, planner, edit):
        children = [name for name, parents in self.parents.items() if planner in parents]
        early = [planner]
        for name, fate in edit.added.items():
            early += [name] if set(fate.parents) <= set(early) else []
            self.fates[name], self.parents[name] = fate, list(fate.parents)
        last = [name for name in early[1:] if not any(name in self.parents[other] for other in early)]
        self.connections[planner] = edit.connections + [(name, child) for name in last for child in children]
        for source, target in self.connections[planner]:
            self.parents[target].append(source)
        self._dropped.update(edit.dropped)

    def check(self, statuses, cut_off):
        """A `fail_run` leaves some tasks `cut_off`, and which ones depends on timing."""
        if self.aborted:
            assert {name: status for name, status in statuses.items() if status not in cut_off}.items() <= (
                self.statuses.items()
            )
        else:
            assert statuses == self.statuses
