"""One question to the model through the Anthropic SDK, and its answer as valid JSON."""

import os
import re
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from knowlint.errors import KnowlintError
from knowlint.llm.answer import InvalidAnswerError, read_answer
from knowlint.llm.settings import Settings, settings_path
from knowlint.llm.structured import Definition, strict_schema
from knowlint.model.schema import Schema
from knowlint.text.secrets import MASK, mask
from knowlint.text.source import clip
from knowlint.text.values import get_list, get_object, get_text

if TYPE_CHECKING:
    from anthropic import APIError
    from anthropic.types import MessageParam, OutputConfigParam

_MAX_TOKENS = 16_000
_ABOUT_SCHEMA = re.compile("output.config|output.format|structured output|schema|grammar", re.IGNORECASE)


class ModelError(KnowlintError):
    """No usable answer could be had. The message says what is missing or what went wrong."""


class NoKeyError(ModelError):
    def __init__(self) -> None:
        super().__init__(f"there is no API key; set ANTHROPIC_API_KEY, or api_key in {settings_path()}")


def missing_requirement(settings: Settings) -> ModelError | None:
    """The error to raise if the key or the SDK is missing. None if a model can be asked."""
    if not settings.api_key and not os.environ.get("ANTHROPIC_AUTH_TOKEN"):
        return NoKeyError()
    if not find_spec("anthropic"):
        return ModelError("the Anthropic SDK is not installed; install knowlint with its llm extra")
    return None


class _SchemaRejectedError(ModelError):
    """The server or the model has no structured output, or finds the schema too complex."""


def ask(prompt: str, schema: Schema, settings: Settings, requested: Definition | None = None) -> Any:
    """Ask the model, and return an answer that fits `schema`. It gets one chance to correct one that does not.

    The API is asked for structured output against `requested`, which by default is `schema` itself.
    """
    if missing := missing_requirement(settings):
        raise missing
    requested = requested or schema.definition
    turns: list[MessageParam] = [{"role": "user", "content": _masked(prompt, settings)}]
    output: OutputConfigParam | None = {"format": {"type": "json_schema", "schema": strict_schema(requested)}}
    try:
        answer = _send(turns, output, settings)
    except _SchemaRejectedError:
        output = None  # The prompt describes the shape too.
        answer = _send(turns, output, settings)
    try:
        return read_answer(answer, schema, requested)
    except InvalidAnswerError as error:
        turns.append({"role": "assistant", "content": answer.strip() or "(nothing)"})
        turns.append({"role": "user", "content": f"Sorry, {error}. Answer again, with the JSON alone."})
    try:
        return read_answer(_send(turns, output, settings), schema, requested)
    except InvalidAnswerError as error:
        raise ModelError(f"the model was asked twice, and {error}") from None


def _send(turns: "list[MessageParam]", output: "OutputConfigParam | None", settings: Settings) -> str:
    import anthropic

    # Given a credential outright, the SDK looks for no other. It retries rate limits and failed connections itself.
    token = None if settings.api_key else os.environ["ANTHROPIC_AUTH_TOKEN"]
    try:
        with anthropic.Anthropic(
            api_key=settings.api_key, auth_token=token, base_url=settings.base_url, timeout=settings.timeout
        ) as client:
            response = client.messages.with_raw_response.create(
                model=settings.model, max_tokens=_MAX_TOKENS, messages=turns, output_config=output or anthropic.omit
            )
            message = response.http_response.json()
    except anthropic.APIError as error:
        is_about_schema = isinstance(error, anthropic.BadRequestError) and _ABOUT_SCHEMA.search(error.message)
        failure = _SchemaRejectedError if is_about_schema else ModelError
        raise failure(_masked(_explain(error, settings), settings)) from None
    except ValueError:
        raise ModelError("the address or key is malformed, or the server is not the Messages API") from None
    return _text_of(message)


def _text_of(message: object) -> str:
    """The text of a response. The SDK does not check what a server sends, so no shape is assumed."""
    stop = get_text(message, "stop_reason")
    if stop in ("max_tokens", "model_context_window_exceeded"):
        raise ModelError("the model's answer was cut off; send a shorter text")
    if stop == "refusal":
        raise ModelError("the model declined to answer")
    return "".join(get_text(block, "text") for block in get_list(message, "content"))


def _explain(error: "APIError", settings: Settings) -> str:
    import anthropic

    if isinstance(error, anthropic.APITimeoutError):
        return f"the model timed out after {settings.timeout:g} seconds; try again, or raise the timeout setting"
    if not isinstance(error, anthropic.APIStatusError):
        return f"no connection to {error.request.url.host or 'the model'}; check the network and the address"
    detail = clip(get_text(get_object(error.body, "error"), "message"), 200)
    meaning = {
        401: "the API key was rejected",
        404: f"the model {settings.model} was not found",
        429: "the rate limit was reached; try again later",
        529: "the service is overloaded; try again later",
    }.get(error.status_code, "the request failed")
    return f"{meaning} (HTTP {error.status_code}{f': {detail}' if detail else ''})"


def _masked(text: str, settings: Settings) -> str:
    """Mask secrets, and the key in use whatever its shape, unless it is a dummy as short as an ordinary word."""
    for key in (settings.api_key, os.environ.get("ANTHROPIC_AUTH_TOKEN")):
        if key and len(key) >= 16:
            text = text.replace(key, MASK)
    return mask(text.encode(errors="replace").decode())
