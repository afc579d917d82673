"""One signed POST, as the Standard Webhooks specification lays it out."""

import base64
import hmac
import time
from http import HTTPStatus
from typing import NamedTuple

import aiohttp
from cryptography.fernet import InvalidToken

from runs.models import Delivery
from runs.tools.web.download import new_session
from runs.tools.web.guard import NotPublicError

TIME_LIMIT_SECONDS = 15
PHRASES = {status.value: status.phrase for status in HTTPStatus}


class Receipt(NamedTuple):
    """It holds nothing that the receiver wrote, nor the address, which may be a secret."""

    text: str
    status: int | None = None
    retry_after_seconds: int = 0

    @property
    def delivered(self) -> bool:
        return self.status is not None and 200 <= self.status < 300


def signed_headers(secret: str, message_id: str, body: str) -> dict[str, str]:
    key, timestamp = base64.b64decode(secret.removeprefix("whsec_")), str(int(time.time()))
    signature = base64.b64encode(hmac.digest(key, f"{message_id}.{timestamp}.{body}".encode(), "sha256"))
    return {
        "webhook-id": message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": f"v1,{signature.decode()}",
    }


def receipt_of(response: aiohttp.ClientResponse) -> Receipt:
    status, wait = response.status, response.headers.get("Retry-After", "")
    text = f"The receiver answered {status} {PHRASES.get(status, '')}".rstrip() + "."
    if 300 <= status < 400:
        text += " Redirects are not followed, so give the final address."
    return Receipt(text, status, int(wait) if wait.isdecimal() and len(wait) < 10 else 0)


async def post(delivery: Delivery) -> Receipt:
    """The delivery's rule and that rule's owner must be loaded."""
    try:
        url, secret = delivery.rule.webhook()
    except InvalidToken:
        return Receipt(
            "The installation's secret key has changed. Enter the rule's address and secret again."
        )
    headers = {
        "Content-Type": "application/json",
        **signed_headers(secret, delivery.message_id, delivery.body),
    }
    try:
        async with (
            new_session(TIME_LIMIT_SECONDS, headers, public_only=not delivery.rule.owner.is_staff) as session,
            session.post(url, data=delivery.body.encode(), allow_redirects=False) as response,
        ):
            return receipt_of(response)
    except TimeoutError:
        return Receipt(f"The receiver did not answer within {TIME_LIMIT_SECONDS} s.")
    except aiohttp.ClientSSLError:
        return Receipt("The receiver's certificate or TLS set-up is not valid.")
    except aiohttp.ClientConnectorError as error:
        if isinstance(error.os_error, NotPublicError):
            return Receipt("The address is not public, and only staff may send to such a one.")
        return Receipt(f"The receiver cannot be reached: {error.os_error.strerror or error.os_error}.")
    except (aiohttp.ClientError, ValueError) as error:
        return Receipt(f"The request failed ({type(error).__name__}).")
