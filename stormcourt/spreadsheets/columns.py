"""Finding the headings in a grid, and the rows under them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from rulebook.words import Refused
from stormcourt.spreadsheets.cells import Grid, grids
from stormcourt.spreadsheets.limits import MAX_NAME, MAX_ROWS

_HEADINGS_WITHIN = 50
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u00ad"), "") | dict.fromkeys([*range(32), 127], " ")
_TOTALS = frozenset({"total", "totals", "sum", "grand total", "subtotal"})


class NoHeadings(Refused):
    def __init__(self, wanted: str) -> None:
        self.wanted = wanted
        super().__init__(f"No row of headings was found in the first {_HEADINGS_WITHIN} rows. {wanted}")


class Problem(NamedTuple):
    row: int
    message: str

    def __str__(self) -> str:
        return f"Row {self.row}: {self.message}"


class Sheet(NamedTuple):
    #: Each row's number, as a spreadsheet shows it, and its filled cells by column.
    rows: list[tuple[int, dict[str, str]]]
    columns: Collection[str]
    #: What was passed over, so that nothing is dropped in silence.
    notes: list[str]


def tidy(text: str) -> str:
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    return " ".join(unicodedata.normalize("NFC", text.translate(_INVISIBLE)).split())


def fold(name: str) -> str:
    """The same for every way of typing one name."""
    return unicodedata.normalize("NFKC", tidy(name)).casefold().replace("’", "'").rstrip(".")


def bare(text: str) -> str:
    """A heading or keyword with only its letters and digits, less any remark in brackets."""
    return re.sub(r"(?<=.)[(\[].*|[\W_]", "", fold(text[:MAX_NAME]))


def shown(cell: str) -> str:
    return f"“{cell[:40]}…”" if len(cell) > 40 else f"“{cell}”"


def checked_name(name: str) -> str:
    if len(name) > MAX_NAME:
        raise Refused(f"{shown(name)} is longer than {MAX_NAME} characters.")
    if re.fullmatch(r"#(N/A|[A-Z/0]+[!?])", name):
        raise Refused(f"{shown(name)} is a spreadsheet error, not a name.")
    return name


def spellings(names: Iterable[str]) -> dict[str, str]:
    """Each name as it was typed, with the commonest spelling of it."""
    usual: dict[str, str] = {}
    return {name: usual.setdefault(fold(name), name) for name, _ in Counter(names).most_common()}


def read_sheet(
    source: bytes | str,
    headings: Mapping[str, str],
    enough: Callable[[Collection[str]], bool],
    wanted: str,
    seconds: Mapping[str, str] | None = None,
    most_rows: int = MAX_ROWS,
) -> Sheet:
    """The first sheet with `enough` of the headings, which are given as each column's `bare` spellings.

    `seconds` says what a heading means when it comes twice.
    """
    known = {spelling: column for column, words in headings.items() for spelling in words.split()}
    found: Sheet | None = None
    for name, grid in grids(source, most_rows):
        for number, row in enumerate(islice(grid, _HEADINGS_WITHIN), 1):
            named = [(known[word], index) for index, cell in enumerate(row) if (word := bare(cell)) in known]
            if not enough([column for column, _ in named]):
                continue
            if found:
                found.notes.append(f"The sheet {shown(name)} was not read. Import it on its own.")
                break
            found = _under(row, number, _columns(named, row, number, seconds or {}), grid)
            if not name:
                return found
            break
    if found is None:
        raise NoHeadings(wanted)
    return found


def _columns(
    named: list[tuple[str, int]], row: list[str], number: int, seconds: Mapping[str, str]
) -> dict[str, int]:
    columns: dict[str, int] = {}
    for column, index in named:
        if column in columns:
            if seconds.get(column, column) in columns:
                both = f"{shown(row[columns[column]])} and {shown(row[index])}"
                raise Refused(f"Row {number}: the headings {both} mean the same. Rename or delete one.")
            column = seconds[column]
        columns[column] = index
    return columns


def _under(heading: list[str], number: int, columns: dict[str, int], grid: Grid) -> Sheet:
    notes: list[str] = []

    def rows() -> Iterator[tuple[int, dict[str, str]]]:
        for line, row in enumerate(grid, number + 1):
            if row == heading or not any(row):
                continue
            cells = {
                column: cell
                for column, index in columns.items()
                if index < len(row) and (cell := tidy(row[index]))
            }
            first = next(filter(None, row))
            if first.strip(" :").lower() in _TOTALS and not cells.keys() >= {"home", "away"}:
                notes.append(f"Row {line} was skipped as a total.")
            elif cells and not all(not cell.strip("-=_:") for cell in cells.values()):
                yield line, cells

    return Sheet([*rows()], columns.keys(), notes)
