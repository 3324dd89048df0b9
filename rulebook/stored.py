"""The shape of everything that enters a match's log."""

from dataclasses import dataclass
from typing import TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True)
def stored(cls: type[T]) -> type[T]:
    """A frozen dataclass whose codec refuses a misspelt field instead of dropping it.

    It is kept for good: never reuse a tag, and give a new field the old behaviour as its default.
    """
    cls.__pydantic_config__ = {"extra": "forbid"}  # type: ignore[attr-defined]
    return dataclass(frozen=True, slots=True)(cls)
