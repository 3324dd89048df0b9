"""The rules' refusals, as a form's errors."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError

from rulebook.words import Refused


@contextmanager
def as_invalid() -> Iterator[None]:
    """For a field that asks the rules while it is cleaned."""
    try:
        yield
    except Refused as refusal:
        raise ValidationError(str(refusal)) from None
