"""How much a person may do with a graph, and so with its runs, batches and files."""

from enum import StrEnum


class Access(StrEnum):
    """Each includes those before it."""

    VIEW = "view"
    RUN = "run"
    EDIT = "edit"
    OWN = "own"

    def and_above(self) -> list["Access"]:
        return list(Access)[list(Access).index(self) :]


SHAREABLE = (Access.VIEW, Access.RUN, Access.EDIT)
