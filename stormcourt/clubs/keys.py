"""Random ids, and secrets that are stored only as digests."""

import hashlib
import secrets
import string

from django.db import models


def new_id() -> str:
    """68 random bits, so that an unlisted address cannot be guessed. Letters suit HTML ids too."""
    number, letters = secrets.randbelow(52**12), []
    for _ in range(12):
        number, letter = divmod(number, 52)
        letters.append(string.ascii_letters[letter])
    return "".join(letters)


def id_field() -> "models.CharField[str, str]":
    return models.CharField(primary_key=True, max_length=12, default=new_id, editable=False)


def new_secret() -> str:
    return secrets.token_hex(20)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
