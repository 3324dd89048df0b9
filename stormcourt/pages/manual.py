"""The manual under docs/, served as the site's help."""

import re
from functools import cache
from typing import NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.anchors import anchors_plugin

from stormcourt import folders


class Chapter(NamedTuple):
    title: str
    html: Markup


@cache
def chapter(name: str) -> Chapter:
    path = folders.DOCS / f"{name}.md"
    if not path.is_file():
        raise Http404
    text = path.read_text(encoding="utf-8")
    html = MarkdownIt("js-default").use(anchors_plugin, max_level=4).render(text)
    html = re.sub(r'href="([\w-]+)\.md', r'href="/help/\1', html)
    html = re.sub(r' style="text-align:(\w+)"', r' class="\1"', html)
    html = html.replace("<table>", '<div class="scroll" tabindex="0"><table>').replace(
        "</table>", "</table></div>"
    )
    return Chapter(text.partition("\n")[0].lstrip("# "), Markup(html.replace("<pre>", '<pre tabindex="0">')))


def help_page(request: HttpRequest, name: str = "README") -> HttpResponse:
    return render(request, "help.html", {"chapter": chapter(name[:60]), "contents": name == "README"})
