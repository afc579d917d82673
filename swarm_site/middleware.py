from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils.decorators import sync_only_middleware

Handler = Callable[[HttpRequest], HttpResponse]


@sync_only_middleware
def on_one_thread(get_response: Handler) -> Handler:
    """Listed last, this has Django run all middleware in one go on the request's thread.

    Otherwise each one is sent there and back twice, and every trip queues behind the worker on the event loop.
    """
    return lambda request: get_response(request)
