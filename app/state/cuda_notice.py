"""The notice that this installation cannot use the computer's NVIDIA card."""

from collections.abc import Callable

from deg.model.nvidia import unused_card_advice

from .notices import Notice, NoticeAction


def unused_card_notice(silence: Callable[[], object]) -> Notice | None:
    if advice := unused_card_advice():
        return Notice("edition", advice, action=NoticeAction("Do Not Show Again", silence))
    return None
