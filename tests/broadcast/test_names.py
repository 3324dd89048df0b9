"""Whatever people are called, it stays text."""

import pytest
from markdown_it import MarkdownIt

from tests.broadcast.factories import FRAMED, Page, auto, get, read, start, undo

MARKUP = '"><blink onx="1">&amp;</svg> *a* _b_ `c` [d](e) | ~~f~~ \\ www.g.example #'
BREAKS = "\r\n# One\n\n- two\u2028three\x1b"


@pytest.fixture(params=["short", "duel"])
def twins(request, club):
    """The same match, with plain names and with awkward ones."""
    return [
        auto(
            undo(auto(start(club, request.param, lambda id, more=more: id + more, title=f"Final{more}"), 9)),
            900,
        )
        for more in ("", MARKUP + BREAKS)
    ]


def test_names_add_no_element_or_attribute_to_any_page(client, twins):
    for view in ["replay?at=8", "report", "log", "share", "screen", *FRAMED]:
        plain, awkward = (read(client, match, view) for match in twins)
        assert MARKUP in awkward.text
        assert {tag for tag, _ in awkward.elements} == {tag for tag, _ in plain.elements}
        assert not any("onx" in attributes for _, attributes in awkward.elements)


def test_names_stay_text_in_a_charts_label_and_a_preview(client, twins):
    page = read(client, twins[1], "report")
    assert MARKUP in next(svg["aria-label"] for svg in page.all("svg") if svg.get("class") == "swing")
    assert page.preview["og:title"].startswith(f"Report: Alders{MARKUP} # One - two three ")


def test_names_add_no_markup_to_markdown(client, twins):
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    sources = [get(client, match, "transcript.md").text for match in twins]
    plain, awkward = (Page(markdown.render(source)) for source in sources)
    assert awkward.elements == plain.elements
    assert f"Final{MARKUP} # One - two three\n" in awkward.text
    assert "www.g" not in sources[1]


def test_names_add_no_line_to_a_text_transcript_or_a_header(client, twins):
    plain, awkward = (get(client, match, "transcript.txt") for match in twins)
    assert len(awkward.text.splitlines()) == len(plain.text.splitlines())
    assert "\x1b" not in awkward.text
    assert awkward["Content-Disposition"].startswith('inline; filename="finalblink-onx1ampsvg-a-')
    assert awkward["Content-Disposition"].count('"') == 2


@pytest.mark.parametrize(
    ("title", "name"),
    [("???", 'filename="stormcourt.md"'), ("Гроза", "filename*=utf-8''%D0%B3%D1%80%D0%BE%D0%B7%D0%B0.md")],
)
def test_any_title_gives_a_usable_file_name(client, club, title, name):
    assert get(client, start(club, title=title), "transcript.md")["Content-Disposition"] == f"inline; {name}"
