"""`chat:model=NAME,url=URL`: a model behind any OpenAI-compatible server."""

import functools
import os
import re
from typing import Any

from pydantic import Field

from ...envs.adapters.text import MAX_CHARS, RETRIES, Message
from ...envs.support import InputError, Picklable, Schema, key_name, require_extra
from .agent import ReplyError, TextAgent

EXAMPLE = "chat:model=NAME,url=http://127.0.0.1:8000/v1"
KEY_VARIABLE = "OPENAI_API_KEY"
CUT_SHORT = "\n[too long]"  # so that half a line is not taken for the move
SHORTEST_SECRET = 8  # a shorter key is a stand-in, such as EMPTY
SAMPLING = {"temperature", "top_p", "seed", "max_tokens", "max_completion_tokens", "reasoning_effort"}
ADVICE = {
    400: "Check the settings. If the prompt is too long for the model, lower max_chars.",
    404: "Check the model's name, and the url, which usually ends in /v1.",
    429: "Lower concurrency, raise request_retries, or check your quota.",
    500: "Look at the server's log, or try again later.",
}


class ChatSettings(Schema):
    """What may follow `chat:`. Those in `SAMPLING` go to the server, if they are given."""

    model: str = Field(min_length=1)
    url: str
    name: str | None = None
    key_variable: str = KEY_VARIABLE
    temperature: float | None = Field(default=None, ge=0)
    top_p: float | None = Field(default=None, ge=0, le=1)
    seed: int | None = None
    max_tokens: int | None = Field(default=None, ge=1)
    max_completion_tokens: int | None = Field(default=None, ge=1)
    reasoning_effort: str | None = None
    timeout: float = Field(default=600, gt=0)
    request_retries: int = Field(default=5, ge=0, le=100)
    concurrency: int = 8
    retries: int = RETRIES
    max_chars: int = MAX_CHARS


def is_chat(agent: object) -> bool:
    return isinstance(agent, str) and bool(re.match(r"\s*chat\s*:", agent, re.IGNORECASE))


def chat_label(name: str) -> str:
    """Return its `name` setting, or else all of it."""
    found = re.search(r"[:,]\s*name\s*=\s*([^,]*[^,\s])", name, re.IGNORECASE)
    return found[1] if found else name


def _settings_in(name: str) -> ChatSettings:
    """No message repeats a part that might be a key."""
    pairs = [[part.strip() for part in pair.partition("=")] for pair in name.partition(":")[2].split(",")]
    given = {key_name(key): value for key, equals, value in pairs if equals}
    is_variable = re.fullmatch(r"[A-Z_][A-Z0-9_]*", given.get("key_variable", KEY_VARIABLE))
    if given.keys() & {"key", "api_key", "token"} or not is_variable:
        raise InputError(
            f"chat: a name is stored, so put the key in {KEY_VARIABLE}, or name a key_variable in capitals."
        )
    if len(given) < len(pairs) or not given.keys() >= {"model", "url"}:
        raise InputError(f"chat: needs a model and a url, and each setting once, as in {EXAMPLE}.")
    if not re.fullmatch(r"https?://(\[[\da-f:]+\]|[\w.-]+)(:\d{1,5})?(/[^\s@?#]*)?", given["url"], re.IGNORECASE):
        raise InputError(f"chat: give a url with no user, password or query, as in {EXAMPLE}.")
    return ChatSettings.parse(given, "chat")


def chat_agent(name: str) -> TextAgent:
    """Nothing is sent until the agent has a move to make."""
    settings = _settings_in(name)
    require_extra("chat", "chat: needs the OpenAI client", "openai")
    _key_for(settings)
    limits = settings.model_dump(include={"concurrency", "retries", "max_chars"})
    agent = TextAgent(ChatServer(settings.model_dump()), name=settings.name or settings.model, **limits)
    agent.model_id = settings.model_dump_json(include={"model", "url", *SAMPLING}, exclude_none=True)
    return agent


class ChatServer(Picklable):
    """A reply function. It holds its settings alone, so that no pickle of it holds the key."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self._settings = settings

    async def __call__(self, messages: list[Message]) -> tuple[str, int, int]:
        import openai

        settings = ChatSettings(**self._settings)
        key, server = _key_for(settings), f"The server at {settings.url}"

        def without_key(text: str) -> str:
            return text.replace(key, "[key]") if len(key) >= SHORTEST_SECRET else text

        client = _client(settings.url, key, settings.timeout, settings.request_retries, os.getpid())
        try:
            how = settings.model_dump(include={"model", *SAMPLING}, exclude_none=True)
            completion = await client.chat.completions.create(messages=messages, **how)
            message, usage = completion.choices[0].message, completion.usage
            thought = getattr(message, "reasoning_content", None) or getattr(message, "reasoning", None)
            text = f"<think>{thought}</think>\n" * bool(thought) + (message.content or "")
            text += CUT_SHORT * (completion.choices[0].finish_reason == "length")
            prompt, written = (getattr(usage, kind, 0) or 0 for kind in ("prompt_tokens", "completion_tokens"))
            return without_key(text), int(prompt), int(written)
        except openai.APITimeoutError:
            problem = f"gave no reply within {settings.timeout:g} s. Raise timeout, or lower concurrency."
        except openai.APIConnectionError:
            problem = "cannot be reached. Start it, or check the url."
        except openai.APIStatusError as error:
            problem = _refusal(error.status_code, without_key(str(error.body or "")), settings.key_variable)
        except (openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError):
            problem = "did not answer with a chat completion. Check the url, which usually ends in /v1."
        raise ReplyError(f"{server} {problem}")


def _refusal(status: int, body: str, key_variable: str) -> str:
    if status in (401, 403):  # the body may quote a part of the key
        return f"refuses with status {status}. Check the key in {key_variable}."
    advice = ADVICE.get(status if status < 500 else 500, ADVICE[400])
    return f"answers with status {status}{f': {body:.300}' * bool(body)}. {advice}"


def _key_for(settings: ChatSettings) -> str:
    key = os.environ.get(settings.key_variable, "").strip()
    if not (key.isascii() and key.isprintable()) or not (key or settings.key_variable == KEY_VARIABLE):
        raise InputError("chat: the key's environment variable is not set, or holds more than the key.")
    return key or "EMPTY"  # the client insists on one, though a local server may need none


@functools.cache
def _client(url: str, key: str, timeout: float, retries: int, _process: int) -> Any:
    import openai

    return openai.AsyncOpenAI(base_url=url, api_key=key, timeout=timeout, max_retries=retries)
