"""Channels' Redis layer. Its messages are only hints, so nothing fails while Redis is away."""

import logging
import uuid
from typing import Any

from channels_redis.pubsub import RedisPubSubChannelLayer

from runs.redis_outage import unless_redis_is_down

# It would log a traceback every second of an outage. The outage is logged once, as it begins.
logging.getLogger("channels_redis.pubsub").setLevel(logging.CRITICAL)


class HintLayer(RedisPubSubChannelLayer):
    """Publish and subscribe, so that every worker hears of new work, and a restart of Redis loses no group."""

    async def new_channel(self, prefix: str = "specific.") -> str:
        name = f"{prefix}{uuid.uuid4().hex}"
        # Even while Redis is down, since this also makes the queue on which the channel's groups deliver.
        await unless_redis_is_down(self._get_layer()._subscribe_to_channel, name, always_try=True)
        return name

    async def send(self, channel: str, message: dict[str, Any]) -> None:
        await unless_redis_is_down(self._get_layer().send, channel, message)

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        await unless_redis_is_down(self._get_layer().group_send, group, message)

    async def group_add(self, group: str, channel: str) -> None:
        await unless_redis_is_down(self._get_layer().group_add, group, channel)

    async def group_discard(self, group: str, channel: str) -> None:
        await unless_redis_is_down(self._get_layer().group_discard, group, channel, always_try=True)
