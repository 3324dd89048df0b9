"""Replies, made ready to be searched."""

import html
import re

#: An id, or a form's CSRF token.
RANDOM = re.compile(r"(?<![A-Za-z0-9])(?:[A-Za-z]{12}|[A-Za-z0-9]{64})(?![A-Za-z0-9])")


def text_of(response):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", response.content.decode())).split())


def without_ids(text):
    """For showing that a short name is absent, since random letters can spell one."""
    return RANDOM.sub("-", text)
