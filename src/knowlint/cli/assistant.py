"""`knowlint assistant`."""

import sys
from collections.abc import Callable
from datetime import datetime
from functools import wraps
from typing import Any, BinaryIO

import click

from knowlint.cli.options import InputFile, as_role, dry_run, output_format, print_json, read_input, stderr
from knowlint.formats.assistant.results import Result
from knowlint.formats.assistant.service import chat
from knowlint.formats.assistant.service.memory import AssistantMemory
from knowlint.output.console import print_lines
from knowlint.text.secrets import mask

_section = click.option("--section", default="", help="The heading that it is under.")
_replace = click.option("--replace", is_flag=True, help="Put it in place of the line that has the same `key:`.")
_text = click.argument("words", nargs=-1, required=True, metavar="TEXT")


@click.group("assistant")
def command() -> None:
    """Read and change what a chat assistant remembers."""


def _operation(name: str, *, writes: bool = False) -> Callable[[Callable[..., Result | int]], click.Command]:
    """A subcommand that is handed the memory, and whose result is printed. It may return an exit code instead."""

    def register(run: Callable[..., Result | int]) -> click.Command:
        @click.option(
            "--folder", type=click.Path(file_okay=False), help="The assistant's folder, if there are several."
        )
        @as_role
        @output_format
        @wraps(run)
        def callback(folder: str | None, output: str, dry_run: bool = False, **arguments: Any) -> int:
            result = run(AssistantMemory(".", folder, dry_run), **arguments)
            if dry_run:
                stderr().print("This was a dry run: nothing was written.")
            return result if isinstance(result, int) else _report(result, output)

        return command.command(name)(dry_run(callback) if writes else callback)

    return register


def _report(result: Any, output: str) -> int:
    if output == "json":
        print_json(result)
    else:
        _print(result.words().en)
    return int(getattr(result, "exit_code", 0))


def _print(text: str) -> int:
    print_lines(mask(text) + "\n")
    return 0


def _joined(words: tuple[str, ...]) -> str:
    return read_input(sys.stdin.buffer.read(), "the input") if words == ("-",) else " ".join(words)


@_operation("say", writes=True)
@_text
@click.option("--id", help="The message's id in the chat service, for the log.")
@click.option("--name", help="The sender, for the log.")
@click.option("--channel", help="Where it was sent, for the log.")
def say(memory: AssistantMemory, words: tuple[str, ...], **details: str | None) -> Result:
    """Reply to a chat message: a `!memory` command, a plain request, or something to remember."""
    return chat.say(memory, _joined(words), **details)


@command.command("help")
def chat_help() -> int:
    """List the chat commands."""
    return _print(chat.run_command(AssistantMemory(), "help").words().en)


@_operation("status")
def status(memory: AssistantMemory) -> Result:
    """Count what is stored, and say whether a model can be asked."""
    return memory.status()


@_operation("show")
def show(memory: AssistantMemory) -> Result:
    """Print the facts and rules."""
    return memory.show()


@command.command("settings")
@click.argument("change", nargs=-1, metavar="[NAME VALUE]")
@dry_run
@output_format
def settings(change: tuple[str, ...], dry_run: bool, output: str) -> int:
    """View or change threshold, auto-analysis, model or timezone."""
    return _report(chat.run_command(AssistantMemory(dry_run=dry_run), "settings", " ".join(change)), output)


@_operation("extract", writes=True)
@click.argument("words", nargs=-1, metavar="[TEXT]")
@click.option("--print-prompt", is_flag=True, help="Print what the model would be asked, and ask nothing.")
@click.option("--from-json", "answer", type=InputFile(), metavar="FILE|-", help="Store an answer to that prompt.")
def extract(
    memory: AssistantMemory, words: tuple[str, ...], print_prompt: bool, answer: BinaryIO | None
) -> Result | int:
    """Store the facts and contextual rules that a model finds in TEXT."""
    if answer and print_prompt:
        raise click.UsageError("--print-prompt and --from-json do not go together")
    if answer:
        return memory.store_answer(read_input(answer.read(), "the answer"))
    if not words:
        raise click.UsageError("give TEXT, or --from-json")
    return _print(memory.prompt(_joined(words))) if print_prompt else memory.extract(_joined(words))


@_operation("analyze", writes=True)
@click.argument("message", metavar="ID|LINE|FILE:LINE")
@click.option("--print-prompt", is_flag=True, help="Print what the model would be asked, and ask nothing.")
def analyze(memory: AssistantMemory, message: str, print_prompt: bool) -> Result | int:
    """Extract from a logged message."""
    text = memory.logged_text(message)
    return _print(memory.prompt(text)) if print_prompt else memory.extract(text)


@_operation("add-fact", writes=True)
@_text
@_section
@_replace
def add_fact(memory: AssistantMemory, words: tuple[str, ...], section: str, replace: bool) -> Result:
    """Add a line to facts.md."""
    return memory.add_fact(_joined(words), section, replace=replace)


@_operation("add-rule", writes=True)
@_text
@_section
@_replace
def add_rule(memory: AssistantMemory, words: tuple[str, ...], section: str, replace: bool) -> Result:
    """Add a line to contextual_rules.md."""
    return memory.add_contextual_rule(_joined(words), section, replace=replace)


@_operation("delete-fact", writes=True)
@_text
@_section
def delete_fact(memory: AssistantMemory, words: tuple[str, ...], section: str) -> Result:
    """Delete the line of facts.md whose text, key or value is TEXT."""
    return memory.delete_fact(_joined(words), section)


@_operation("delete-rule", writes=True)
@_text
@_section
def delete_rule(memory: AssistantMemory, words: tuple[str, ...], section: str) -> Result:
    """Delete the line of contextual_rules.md whose text, key or value is TEXT."""
    return memory.delete_contextual_rule(_joined(words), section)


@_operation("add-explicit", writes=True)
@click.argument("rule", required=False, metavar="[JSON]")
def add_explicit(memory: AssistantMemory, rule: str | None) -> Result | int:
    """Add an explicit rule. With no JSON, print a guide."""
    if not rule:
        return _print(chat.run_command(memory, "add-explicit").words().en)
    return chat.run_command(memory, "add-explicit", _joined((rule,)))


@_operation("edit", writes=True)
@click.argument("fields", metavar="JSON")
def edit(memory: AssistantMemory, fields: str) -> Result:
    """Change the explicit rule that JSON names by id."""
    return chat.run_command(memory, "edit", _joined((fields,)))


@_operation("delete", writes=True)
@click.argument("rule_id", metavar="ID")
def delete(memory: AssistantMemory, rule_id: str) -> Result:
    """Delete an explicit rule."""
    return memory.delete_rule(rule_id)


@_operation("list")
def list_rules(memory: AssistantMemory) -> Result:
    """List the explicit rules."""
    return memory.list_rules()


@_operation("validate", writes=True)
@click.option("--fix", is_flag=True, help="Apply the safe fixes, and list what remains.")
def validate(memory: AssistantMemory, fix: bool) -> Result:
    """Check the assistant's files."""
    return memory.validate(fix=fix)


@_operation("due")
@click.option("--at", type=datetime.fromisoformat, metavar="TIME", help="An ISO 8601 time instead of now.")
@click.option("--timezone", metavar="ZONE", help="The zone in which the rules fire, such as Asia/Seoul.")
def due(memory: AssistantMemory, at: datetime | None, timezone: str | None) -> Result:
    """Say which rules fire now, and when each fires next."""
    return memory.due(at, timezone)
