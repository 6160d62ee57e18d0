"""The keys that describe an entry's result, and that the stage which makes it never reads."""

from typing import Any

UNREAD = {"embeddings": ["stand_in_for"], "generators": ["stand_in_for"], "generations": ["coco"]}


def without_unread(table: str, entry: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in entry.items() if key not in UNREAD[table]}
