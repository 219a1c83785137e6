"""A subscription that is read when its data is needed.

DDS keeps the latest messages meanwhile, so a fast topic costs an idle node no Python at all.
"""

from __future__ import annotations

import time
from typing import Any

from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.qos import QoSProfile, ReliabilityPolicy

from tutee.ros.runtime import NodeRuntime


class Inbox:
    def __init__(self, runtime: NodeRuntime, kind: Any, topic: str, qos: Any) -> None:
        self._node = runtime.node
        unserved = MutuallyExclusiveCallbackGroup()
        unserved.can_execute = lambda _: False
        self._subscription = self._node.create_subscription(
            kind, topic, lambda _: None, qos, callback_group=unserved
        )
        self.topic: str = self._subscription.topic_name

    def take(self) -> list[Any]:
        """What has arrived since the last call, the oldest first."""
        return [message for message, _ in self.take_with_ages()]

    def take_with_ages(self) -> list[tuple[Any, float]]:
        """With the seconds since each arrived. A middleware that does not say makes it decades."""
        messages, subscription = [], self._subscription
        with subscription.handle:
            # Never until it is empty: a 1 kHz topic can refill faster than Python converts it.
            for _ in range(subscription.qos_profile.depth):
                if not (taken := subscription.handle.take_message(subscription.msg_type, False)):
                    break
                messages.append((taken[0], time.time() - 1e-9 * taken[1]["received_timestamp"]))
        return messages

    def close(self) -> None:
        self._node.destroy_subscription(self._subscription)


def best_effort(depth: int) -> Any:
    """Matches any publisher."""
    return QoSProfile(depth=depth, reliability=ReliabilityPolicy.BEST_EFFORT)


def as_published(runtime: NodeRuntime, topic: str, depth: int) -> Any:
    """Reliable if the publisher is, since one lost packet would cost a whole image."""
    offers = runtime.node.get_publishers_info_by_topic(runtime.node.resolve_topic_name(topic))
    reliable = all(one.qos_profile.reliability == ReliabilityPolicy.RELIABLE for one in offers)
    return QoSProfile(depth=depth) if reliable else best_effort(depth)
