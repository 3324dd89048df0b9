"""The shape of everything that enters a fight's log."""

from dataclasses import dataclass
from typing import TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True)
def stored(cls: type[T]) -> type[T]:
    """A frozen dataclass whose codec refuses a misspelt field instead of dropping it."""
    cls.__pydantic_config__ = {"extra": "forbid"}  # type: ignore[attr-defined]
    return dataclass(frozen=True, slots=True)(cls)
