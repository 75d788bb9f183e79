"""A command's `--help`, as Markdown. Typer's own generator is not used, since its output differs between versions."""

import re
from typing import Any

import typer

from clockwork_rl.cli.app import app

# A flag, a path, or anything with `=` or `:` inside it, unless it is marked as code already.
CODE = re.compile(r"`[^`]+`|(?<![^\s(])((?:--|[.:](?=[a-z])|[\w-]+[=:/.](?=\w))[^\s`]*[^\s.,;)`])")


def reference(name: str) -> str:
    command = typer.main.get_command(app).commands[name]
    text, _, example = command.help.replace("\b", "").partition("Example: ")
    usage = " ".join(["clockwork", name, *command.collect_usage_pieces(typer.Context(command))])
    entries = [f"- `{label(one)}`: {meaning(one)}" for one in command.params]
    return (
        "\n".join([with_code(text).strip() + "\n", f"```sh\n{example}\n```\n", f"Usage: `{usage}`\n", *entries]) + "\n"
    )


def label(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        return parameter.metavar
    return ", ".join(parameter.opts) + ("" if parameter.is_flag else f" {parameter.metavar}")


def meaning(parameter: Any) -> str:
    text = re.sub(r"\[default: (.*)\]", r"Default: \1.", parameter.help)
    if parameter.required and parameter.param_type_name == "option":
        return with_code(text) + " Required."
    return with_code(text) + f" Default: `{parameter.default}`." * isinstance(parameter.default, str)


def with_code(text: str) -> str:
    return CODE.sub(lambda match: f"`{match[1]}`" if match[1] else match[0], text)
