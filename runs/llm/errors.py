from runs.engine.stops import TaskError


class ProviderError(TaskError):
    """A call failed in a way that trying again would not mend."""


class TransientError(ProviderError):
    def __init__(self, message: str, retry_after_seconds: float | None = None) -> None:
        super().__init__(message)
        self.retry_after_seconds = retry_after_seconds


class RateLimitedError(TransientError):
    """The provider is being asked too much."""


class RequestRejectedError(ProviderError):
    """The provider found fault with the request. Its complaint may name a parameter that we can adapt."""


class ContextOverflowError(ProviderError):
    """The conversation is longer than the model can read."""
