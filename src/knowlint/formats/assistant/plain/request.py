"""What a sentence asks for, before it is held against the rules."""

from enum import Enum, auto
from typing import NamedTuple

from knowlint.formats.assistant.plain.when import When
from knowlint.formats.assistant.wording import DeclinedError


class Action(Enum):
    CHANGE = auto()
    DELETE = auto()
    PAUSE = auto()
    RESUME = auto()


class Addition(NamedTuple):
    """A request for a new rule."""

    name: str
    action: str
    when: When


class Target(NamedTuple):
    """How a sentence points at a rule."""

    phrase: str
    when: When
    """The phrase, with the times and days by which it picks the rule read out of it."""
    says_rule: bool
    """It has a word such as "reminder". Without one, the sentence may be about something else."""
    besides_silence: str | None = None
    """If it speaks of the user's silence, the rest of the phrase. It may then mean any rule that waits for one."""
    remark: str = ""
    """What else was said. It names the rule if there is no phrase, and may tell apart those that the phrase fits."""


class Alteration(NamedTuple):
    """A request to change, switch or delete a rule."""

    action: Action
    target: Target
    old: When
    """What the sentence takes the rule to have now."""
    new: When
    added_days: frozenset[int] = frozenset()
    dropped_days: frozenset[int] = frozenset()
    is_exclusive: bool = False
    """The new days are surely all that the rule is to have."""
    shift: int = 0
    """Minutes by which the time is to move, or else the silence to grow."""
    is_everyday: bool = False
    """The verb is as often said of other things, like "cancel"."""
    is_tentative: bool = False
    """It has no verb of its own, so it is no request unless it fits a rule."""
    otherwise: "Addition | DeclinedError | None" = None
    """What a verb such as "set" means if there is no such rule yet."""


Request = list[Addition | Alteration]


class UnclearError(DeclinedError):
    """The sentence seems to be about a rule, but is beyond the grammar. A model may be able to read it."""

    def __init__(self) -> None:
        super().__init__(
            "I could not tell which rule to change, or how, so nothing was changed. Could you put it like "
            '"remind me to stretch on weekdays at 3pm" or "move the stretch reminder to 4pm"?',
            "어떤 규칙을 어떻게 바꿀지 알 수 없어 아무것도 바꾸지 않았어요. "
            '"평일 오후 3시에 스트레칭 알림 넣어줘"나 "스트레칭 알림을 4시로 바꿔줘"처럼 말씀해 주시겠어요?',
        )


def negated() -> DeclinedError:
    return DeclinedError(
        "That says what not to do, so nothing was changed.", "하지 말라는 말씀으로 이해해서 아무것도 바꾸지 않았어요."
    )


def once_or_weekly() -> DeclinedError:
    return DeclinedError(
        'Do you mean every week? If so, say "every". A rule cannot hold a single day, so nothing was changed.',
        '매주 반복할까요? 규칙에는 하루만 담을 수 없어 아무것도 바꾸지 않았어요. 매주라면 "매주"를 붙여 말씀해 주세요.',
    )


def not_weekly() -> DeclinedError:
    return DeclinedError(
        "A rule repeats every week at one time of day, so it cannot hold a date, an interval or another time zone. "
        "Nothing was changed. On which days, and at what time?",
        "규칙은 매주 정해진 요일과 시각에 반복돼서 날짜나 간격, 다른 시간대는 담을 수 없어요. "
        "아무것도 바꾸지 않았어요. 무슨 요일 몇 시로 할까요?",
    )
