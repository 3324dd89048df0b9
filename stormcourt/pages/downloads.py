"""A reply that is a file."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify


def download(
    content: bytes, content_type: str, title: str, extension: str, shown: bool = False
) -> HttpResponse:
    """The file is named after `title`, which may be any user's text. If `shown`, it opens in the browser."""
    name = f"{slugify(title, allow_unicode=True)[:100] or 'stormcourt'}.{extension}"
    headers = {"Content-Disposition": content_disposition_header(not shown, name), "X-Robots-Tag": "noindex"}
    return HttpResponse(content, content_type, headers=headers)
