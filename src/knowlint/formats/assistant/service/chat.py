"""Replying to a chat message: a `!memory` command, a plain request, or something to remember."""

from collections.abc import Callable
from dataclasses import dataclass, field

from knowlint.api.transaction import Folder
from knowlint.errors import KnowlintError
from knowlint.formats.assistant import chat, prompts
from knowlint.formats.assistant.chat import GUIDE, help_text, read_rule, read_setting
from knowlint.formats.assistant.plain.decide import decide
from knowlint.formats.assistant.plain.request import UnclearError
from knowlint.formats.assistant.plain.sentence import read_request
from knowlint.formats.assistant.results import Changed, Result, Validation
from knowlint.formats.assistant.service.memory import AssistantMemory
from knowlint.formats.assistant.service.settings import preferences
from knowlint.formats.assistant.wording import DeclinedError, Words, joined, language_of, same
from knowlint.llm.client import NoKeyError, ask, missing_requirement
from knowlint.llm.settings import load_settings
from knowlint.model.schema import Schema, load_bundled
from knowlint.text.secrets import mask
from knowlint.text.source import nfc


@dataclass(frozen=True)
class Reply:
    reply: str
    exit_code: int = 0
    """1 if the request was turned down or answered with a question, 2 if it could not be carried out."""
    logged: str | None = None
    """Where the message is, as `FILE:LINE`."""
    changed: Changed = field(default_factory=Changed)

    def words(self) -> Words:
        return same(self.reply)


def handle_message(
    text: str,
    *,
    root: Folder = ".",
    folder: str | None = None,
    id: str | int | None = None,
    name: str | None = None,
    channel: str | int | None = None,
) -> str:
    """The reply to a user's chat message, in its language. What goes wrong is told in the reply rather than raised."""
    return say(AssistantMemory(root, folder), text, id=id, name=name, channel=channel).reply


def say(memory: AssistantMemory, text: str, **details: str | int | None) -> Reply:
    """Reply to a message. `details` are the message's `id`, `name` and `channel`, for the log."""
    text = text.encode(errors="replace").decode()
    language, logged = chat.command_language(text), None
    is_command, language = bool(language), language or language_of(nfc(text))
    try:
        if is_command:
            command = chat.read_command(text)
            result: Result = run_command(memory, command.name, command.argument or None)
        elif not text.strip():
            raise DeclinedError("The message is empty.", "메시지가 비어 있어요.")
        else:
            # First, so that it is kept whatever happens next.
            logged = memory.log(text, "user", **details)
            result = _change_rules(memory, text) or _analyze(memory, text)
    except KnowlintError as error:
        return Reply(mask(_in_words(error).said_in(language)), error.exit_code, logged)
    except OSError as error:
        return Reply(_in_words(KnowlintError(error)).said_in(language), KnowlintError.exit_code, logged)
    changed = result if isinstance(result, Changed) else Changed()
    return Reply(
        mask(result.words().said_in(language)),
        result.exit_code if isinstance(result, Validation) else 0,
        logged,
        changed,
    )


def run_command(memory: AssistantMemory, name: str, argument: str | None = None) -> Result:
    """Carry out a chat command, given its English name and what follows that."""
    text = argument or ""
    actions: dict[str, Callable[[], Result]] = {
        "help": help_text,
        "status": memory.status,
        "show": memory.show,
        "settings": lambda: preferences(read_setting(text) if text else None, dry_run=memory.dry_run),
        "extract": lambda: memory.extract(text),
        "analyze": lambda: memory.extract(memory.logged_text(text)),
        "add-fact": lambda: memory.add_fact(text),
        "add-rule": lambda: memory.add_contextual_rule(text),
        "replace-fact": lambda: memory.add_fact(text, replace=True),
        "replace-rule": lambda: memory.add_contextual_rule(text, replace=True),
        "delete-fact": lambda: memory.delete_fact(text),
        "delete-rule": lambda: memory.delete_contextual_rule(text),
        "add-explicit": lambda: GUIDE if argument is None else memory.add_rule(read_rule(text)),
        "edit": lambda: memory.edit_rule(read_rule(text)),
        "delete": lambda: memory.delete_rule(text),
        "list": memory.list_rules,
        "due": memory.due,
        "validate": memory.validate,
        "fix": lambda: memory.validate(fix=True),
    }
    return actions[name]()


def _change_rules(memory: AssistantMemory, text: str) -> Changed | None:
    """None if the message is not about a rule."""
    try:
        if not (request := read_request(text)):
            return None
        changed = memory.change_rules(lambda rules: decide(request, rules))
    except UnclearError as unclear:
        changed = _ask_model(memory, text, unclear)
    return changed if changed.rules else None


def _ask_model(memory: AssistantMemory, text: str, unclear: UnclearError) -> Changed:
    settings = load_settings()
    if missing_requirement(settings):
        raise unclear
    prompt = prompts.request_prompt(memory.list_rules().rules, text)
    try:
        answer = ask(prompt, Schema(load_bundled(prompts.REQUEST_SCHEMA)), settings)
    except KnowlintError as error:
        failure = Words(f"The model could not help: {error}.", f"모델의 도움도 받지 못했어요: {error}.")
        raise DeclinedError(*joined([unclear.words, failure])) from None
    return memory.change_rules(lambda rules: prompts.changes_in(answer, rules, settings.threshold))


def _analyze(memory: AssistantMemory, text: str) -> Changed | Words:
    """The message is in the log by now, so a failure here does not make it a failed one."""
    try:
        if load_settings().auto_analysis:
            return memory.extract(text)
    except KnowlintError as error:
        return joined([Words("Logged, but not analyzed:", "기록은 했지만 분석하지는 못했어요:"), _cause(error)], " ")
    return Words("Logged.", "기록했어요.")


def _in_words(error: KnowlintError) -> Words:
    if isinstance(error, DeclinedError):
        return error.words
    return joined([Words("That could not be done:", "처리하지 못했어요:"), _cause(error)], " ")


def _cause(error: KnowlintError) -> Words:
    if isinstance(error, NoKeyError):
        return Words(str(error), "API 키가 없어요. ANTHROPIC_API_KEY 환경 변수를 설정해 주세요.")
    return error.words if isinstance(error, DeclinedError) else same(str(error))
