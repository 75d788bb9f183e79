"""What the text agents of a report asked for."""

from collections.abc import Mapping

from .tables import TextTable

USAGE_COLUMNS = {
    "replies": "Replies",
    "unreadable": "Unreadable",
    "reused": "From an earlier run",
    "prompt_tokens": "Prompt tokens",
    "completion_tokens": "Reply tokens",
}

Usage = dict[str, dict[str, int]]  # by agent, and then by a key of USAGE_COLUMNS


def usage_tables(usage: Mapping[str, Mapping[str, int]]) -> list[TextTable]:
    shown = [key for key in USAGE_COLUMNS if key == "unreadable" or any(counts[key] for counts in usage.values())]
    rows = [[agent, *(f"{counts[key]:,}" for key in shown)] for agent, counts in usage.items()]
    return [TextTable("Replies", ["Text agent", *(USAGE_COLUMNS[key] for key in shown)], rows)] if usage else []
