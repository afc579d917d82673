"""The ways in which a task stops without an answer."""


class TaskError(Exception):
    """The task failed. The message is for a person: it says what happened, and how to mend it."""


class Suspended(Exception):
    """The run is pausing, so the task's next step may not start."""


class AwaitingPerson(Exception):
    """The task asked a question that nobody has answered yet."""
