"""Searches over a graph given as each task's parents, in document order. None of them recurses."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import Enum

from editor.graph.task_types import Task

Parents = Mapping[str, Sequence[str]]


class Colour(Enum):
    WHITE = "not reached"
    GREY = "on the current path"
    BLACK = "leads to no cycle"


def parents_of(tasks: Sequence[Task]) -> dict[str, list[str]]:
    """Leaves out repeated and unknown dependencies, which the searches below do not expect."""
    ids = {task.id for task in tasks}
    return {task.id: [parent for parent in dict.fromkeys(task.depends_on) if parent in ids] for task in tasks}


def children_of(parents: Parents) -> dict[str, list[str]]:
    children: dict[str, list[str]] = {task: [] for task in parents}
    for task, its_parents in parents.items():
        for parent in its_parents:
            children[parent].append(task)
    return children


def find_cycle(parents: Parents) -> list[str] | None:
    """The first cycle met by a depth-first search from each task in turn, up through its parents.

    The path follows the data, and starts and ends at the member that comes first in the document.
    The browser searches in the same order, so that both name the same path.
    """
    colours = dict.fromkeys(parents, Colour.WHITE)
    for root in parents:
        if colours[root] is not Colour.WHITE:
            continue
        colours[root] = Colour.GREY
        path, unvisited = [root], [iter(parents[root])]
        while path:
            parent = next(unvisited[-1], None)
            if parent is None:
                colours[path.pop()] = Colour.BLACK
                unvisited.pop()
            elif colours[parent] is Colour.GREY:
                return _rotated(path[path.index(parent) :][::-1], parents)
            elif colours[parent] is Colour.WHITE:
                colours[parent] = Colour.GREY
                path.append(parent)
                unvisited.append(iter(parents[parent]))
    return None


def _rotated(members: list[str], order: Iterable[str]) -> list[str]:
    start = members.index(next(filter(set(members).__contains__, order)))
    return members[start:] + members[: start + 1]


def layers(parents: Parents) -> list[list[str]]:
    """Kahn's layers, each in document order. Tasks on or below a cycle are in none."""
    children = children_of(parents)
    rank = {task: index for index, task in enumerate(parents)}
    waiting = {task: len(its_parents) for task, its_parents in parents.items()}
    found = []
    layer = [task for task, count in waiting.items() if not count]
    while layer:
        found.append(layer)
        freed = []
        for task in layer:
            for child in children[task]:
                waiting[child] -= 1
                if not waiting[child]:
                    freed.append(child)
        layer = sorted(freed, key=rank.__getitem__)
    return found


def ancestors(parents: Parents, task: str) -> list[str]:
    """Nearest first."""
    found, seen = [task], {task}
    for member in found:
        for parent in parents[member]:
            if parent not in seen:
                seen.add(parent)
                found.append(parent)
    return found[1:]


def descendants(parents: Parents, task: str) -> list[str]:
    """Nearest first."""
    return ancestors(children_of(parents), task)


def among_ancestors(parents: Parents, asked: Mapping[str, Collection[str]]) -> set[tuple[str, str]]:
    """The (task, other) pairs from `asked` in which other is an ancestor of task. Needs an acyclic graph.

    One sweep answers them all. A task hands its children a bit for each ancestor that is asked about,
    and its bits are dropped once the last child has read them.
    """
    wanted = {other for others in asked.values() for other in others}
    readers = Counter(parent for its_parents in parents.values() for parent in its_parents)
    bit_of: dict[str, int] = {}
    handed_down: dict[str, int] = {}
    found: set[tuple[str, str]] = set()
    for layer in layers(parents) if wanted else ():
        for task in layer:
            bits = 0
            for parent in parents[task]:
                readers[parent] -= 1
                bits |= handed_down[parent] if readers[parent] else handed_down.pop(parent)
            found.update(
                (task, other)
                for other in asked.get(task, ())
                if other in bit_of and bits >> bit_of[other] & 1
            )
            if task in wanted:
                bit_of[task] = len(bit_of)
                bits |= 1 << bit_of[task]
            if readers[task]:
                handed_down[task] = bits
    return found
