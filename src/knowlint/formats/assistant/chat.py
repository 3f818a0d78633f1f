"""The chat commands: `!memory ...` and `!메모리 ...`."""

import re
from typing import Any, NamedTuple

from knowlint.formats.assistant.wording import DeclinedError, Language, Words, joined, same
from knowlint.text.json_file import JsonFile
from knowlint.text.source import clip, nfc


class Form(NamedTuple):
    """How one `!memory` command is written, and its line in the help."""

    pattern: str
    usage: Words
    meaning: Words
    argument: str = ""
    """What follows it. In brackets if it may be left out."""


class Command(NamedTuple):
    name: str
    argument: str


_ADD, _EXPLICIT = r"(?:add|추가)\s+", r"\s+(?:explicit(?:\s+rule)?|명시적(?:\s*규칙)?)"
_DELETE, _CONTEXTUAL = "(?:delete|remove|삭제)", "(?:contextual(?: rule)?|rule|규칙)"
_CHECK = "(?:validate|검증)"
_REPLACE_FLAG = re.compile(r"^--replace(?!\S)|\s--replace$")
_FORMS = {
    "help": Form("help|도움말|도움|$", Words("help", "도움말"), Words("this list", "이 목록")),
    "status": Form("status|상태", Words("status", "상태"), Words("how much is stored", "저장된 양")),
    "show": Form("show|view|보기", Words("show", "보기"), Words("everything that is stored", "저장된 내용 전체")),
    "settings": Form(
        "settings?|config|설정",
        Words("settings", "설정"),
        Words("view or change settings", "설정 보기와 바꾸기"),
        "[NAME VALUE]",
    ),
    "extract": Form(
        "extract|추출", Words("extract", "추출"), Words("remember what a text says", "글에서 기억할 내용 찾기"), "TEXT"
    ),
    "analyze": Form(
        "analy[sz]e|분석",
        Words("analyze", "분석"),
        Words("the same for a logged message, by id or line", "기록된 메시지에서 찾기 (id나 줄 번호)"),
        "ID",
    ),
    "add-fact": Form(f"{_ADD}(?:fact|사실)", Words("add fact", "추가 사실"), Words("add a fact", "사실 추가"), "TEXT"),
    "add-rule": Form(
        _ADD + _CONTEXTUAL,
        Words("add rule", "추가 규칙"),
        Words("add a contextual rule", "상황별 규칙 추가"),
        "TEXT",
    ),
    "replace-fact": Form(
        r"(?:replace|edit|update|수정|변경)\s+(?:fact|사실)",
        Words("replace fact", "수정 사실"),
        Words("replace the fact that has the same key", "키가 같은 사실 바꾸기"),
        "TEXT",
    ),
    "replace-rule": Form(
        rf"(?:replace|수정|변경)\s+{_CONTEXTUAL}",
        Words("replace rule", "수정 규칙"),
        Words("the same for a contextual rule", "키가 같은 상황별 규칙 바꾸기"),
        "TEXT",
    ),
    "delete-fact": Form(
        rf"{_DELETE}\s+(?:fact|사실)", Words("delete fact", "삭제 사실"), Words("delete a fact", "사실 삭제"), "TEXT"
    ),
    "delete-rule": Form(
        rf"{_DELETE}\s+{_CONTEXTUAL}",
        Words("delete rule", "삭제 규칙"),
        Words("delete a contextual rule", "상황별 규칙 삭제"),
        "TEXT",
    ),
    "add-explicit": Form(
        f"(?:add|추가){_EXPLICIT}",
        Words("add explicit", "추가 명시적"),
        Words("add a timed rule", "명시적 규칙 추가"),
        "[JSON]",
    ),
    "edit": Form(
        f"(?:edit|update|modify|수정){_EXPLICIT}",
        Words("edit explicit", "수정 명시적"),
        Words("change a timed rule", "명시적 규칙 수정"),
        "JSON",
    ),
    "delete": Form(
        _DELETE + _EXPLICIT,
        Words("delete explicit", "삭제 명시적"),
        Words("delete a timed rule", "명시적 규칙 삭제"),
        "ID",
    ),
    "list": Form(
        r"list(?:\s+rules|\s+explicit)?|rules?(?:\s+list)?|규칙\s*목록|목록",
        Words("list rules", "규칙 목록"),
        Words("the timed rules", "명시적 규칙 보기"),
    ),
    "due": Form("due|예정", Words("due", "예정"), Words("when each fires next", "다음에 울릴 시각")),
    "fix": Form(
        rf"{_CHECK}\s+(?:(?:and |--)?fix|수정)",
        Words("validate fix", "검증 수정"),
        Words("check, and mend what is safe to", "검사하고 안전한 것만 고치기"),
    ),
    "validate": Form(_CHECK, Words("validate", "검증"), Words("check the files", "파일 검사")),
}

_SETTINGS = {
    "threshold": "threshold|임계값|임계치|신뢰도",
    "auto_analysis": r"auto(?:matic)?(?:[-_ ]?analy[sz](?:is|e))?|자동 ?분석|자동",
    "model": "model|모델",
    "timezone": "time ?zone|시간대",
}
_PERCENT = "(?:%|percent|퍼센트|프로)"
_SWITCH = dict.fromkeys(("on", "true", "yes", "켜기", "켜", "켬", "켜짐"), True) | dict.fromkeys(
    ("off", "false", "no", "끄기", "꺼", "끔", "꺼짐"), False
)

GUIDE = joined(
    [
        Words("Send the rule as JSON:", "규칙을 JSON으로 보내 주세요:"),
        Words(
            '!memory add explicit {"id": "stretch", "name": "Stretch break", '
            '"condition_tags": ["time==15:30", "weekday==1-5"], "action_description": "Suggest a stretch"}',
            '!메모리 추가 명시적 {"id": "stretch", "name": "스트레칭", '
            '"condition_tags": ["time==15:30", "weekday==1-5"], "action_description": "스트레칭 권하기"}',
        ),
        Words("All of the tags must hold:", "태그가 모두 맞을 때 울려요:"),
        same("- time==HH:MM"),
        Words("- weekday==N or N-M (1 is Monday, 7 Sunday)", "- weekday==N 또는 N-M (1은 월요일, 7은 일요일)"),
        Words("- last_message_elapsed>N (seconds)", "- last_message_elapsed>N (초)"),
    ]
)


def help_text() -> Words:
    lines = [joined([_usage(form), form.meaning], ": ") for form in _FORMS.values()]
    example = Words(
        'Or just ask: "remind me to stretch on weekdays at 3pm".',
        '"평일 오후 3시에 스트레칭 알림 넣어줘"처럼 말해도 돼요.',
    )
    return joined([*lines, example])


def command_language(message: str) -> Language | None:
    """Return the language of a `!memory` command. None if the message is not one."""
    match = re.match(r"\s*!(memory|메모리)(?!\S)", nfc(message), re.IGNORECASE)
    return None if not match else "en" if match[1].isascii() else "ko"


def read_command(message: str) -> Command:
    text = "".join(nfc(message).split(None, 1)[1:]).strip()
    for name, form in _FORMS.items():
        if match := re.fullmatch(rf"(?:{form.pattern})(?:(?:\s+|(?={{))(.*))?", text, re.IGNORECASE | re.DOTALL):
            argument = match[1] or ""
            if bool(argument) != bool(form.argument) and not form.argument.startswith("["):
                raise DeclinedError(*joined([Words("Usage:", "사용법:"), _usage(form)], " "))
            if name in ("add-fact", "add-rule") and _REPLACE_FLAG.search(argument):
                return Command(name.replace("add", "replace"), _REPLACE_FLAG.sub("", argument))
            return Command(name, argument)
    unknown = Words(f"There is no command {clip(text, 40)}.", f"{clip(text, 40)} 명령은 없어요.")
    raise DeclinedError(*joined([unknown, help_text()]))


def read_rule(text: str) -> dict[str, Any]:
    """A rule as JSON, bare or in the code marks that chat users put around it."""
    parsed = JsonFile(re.sub(r"^`+(?:json)?|`+$", "", text.strip()) or " ")
    if not isinstance(parsed.value, dict):
        why = f": {parsed.faults[0].message}" if parsed.faults and text.strip() else ""
        raise DeclinedError(*joined([Words(f"That is not a JSON object{why}.", f"JSON 객체가 아니에요{why}."), GUIDE]))
    return parsed.value


def read_setting(text: str) -> dict[str, Any]:
    """The change that `NAME VALUE` asks for. The key and the address are not among those that a chat can change."""
    for name, pattern in _SETTINGS.items():
        if match := re.fullmatch(rf"(?:{pattern})[\s=:]+(\S+(?: ?{_PERCENT})?)", nfc(text).strip(), re.IGNORECASE):
            return {name: _setting_value(name, match[1])}
    raise DeclinedError(
        "Give a setting and its value: threshold 0.8, auto-analysis off, model NAME or timezone Asia/Seoul.",
        "설정 이름과 값을 적어 주세요: 임계값 0.8, 자동분석 끄기, 모델 이름, 시간대 Asia/Seoul.",
    )


def _setting_value(name: str, text: str) -> object:
    if name == "threshold" and (match := re.fullmatch(rf"([0-9]{{1,9}}(?:\.[0-9]+)?|\.[0-9]+) ?({_PERCENT})?", text)):
        # A bare 7 may be seven in ten as well as 7%, so it is left to be refused.
        number = float(match[1])
        return round(number / 100, 6) if match[2] or number > 10 else number
    if name == "timezone" and text.lower() in ("local", "기본"):
        return None
    return _SWITCH.get(text.lower(), text) if name == "auto_analysis" else text


def _usage(form: Form) -> Words:
    return joined([Words("!memory", "!메모리"), form.usage, same(form.argument)], " ")
