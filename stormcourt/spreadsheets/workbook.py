"""The sheets of an xlsx workbook.

Calamine lays a sheet out in full, so one cell in the far corner would cost gigabytes. It is handed
only parts that have been unpacked and measured here.
"""

import io
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, time
from xml.parsers import expat
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from rulebook.words import Refused
from stormcourt.spreadsheets import limits

_UNREADABLE = "This is not a readable .xlsx workbook. Save it again as .xlsx or CSV."
_TOO_LARGE = "The workbook holds too much. Copy the sheet that you need into a new file."
_REFERENCE = re.compile(r"([A-Z]{1,3})(\d{1,7})")
_MAX_PARTS = 500
_MAX_CELLS = limits.MAX_ROWS * limits.MAX_COLUMNS


def sheets(data: bytes) -> Iterator[tuple[str, Iterator[list[str]]]]:
    try:
        book = CalamineWorkbook.from_filelike(_measured(data))
        visible = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        cells = 0
        for name in visible[:_MAX_PARTS]:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            if (cells := cells + (sheet.total_height + 1) * (sheet.total_width + 1)) > _MAX_CELLS:
                raise Refused(_TOO_LARGE)
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            yield name, ([cell if type(cell) is str else _text(cell) for cell in row] for row in rows)
    except (BadZipFile, CalamineError, EOFError, RuntimeError, ValueError, zlib.error):
        raise Refused(_UNREADABLE) from None


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime | time):
        return cell.isoformat(timespec="minutes")
    return str(getattr(cell, "value", cell))


def _measured(data: bytes) -> io.BytesIO:
    safe, gauge = io.BytesIO(), _Gauge()
    with ZipFile(io.BytesIO(data)) as source, ZipFile(safe, "w") as copy:
        parts = {
            each.filename: each
            for each in source.infolist()
            if each.filename.endswith((".xml", ".rels")) and each.filename.startswith(("xl/", "_rels/"))
        }
        if (
            len(parts) > _MAX_PARTS
            or sum(each.file_size for each in parts.values()) > limits.MAX_UNPACKED_BYTES
        ):
            raise Refused(_TOO_LARGE)
        for name, part in parts.items():
            if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise Refused(_UNREADABLE)
            with source.open(part) as stream:
                xml = stream.read(part.file_size)
            with suppress(expat.ExpatError, LookupError):
                gauge.measure(xml)
                copy.writestr(name, xml)
    if gauge.longest_shared * gauge.shared_uses > 20 * limits.MAX_UNPACKED_BYTES:
        raise Refused(_TOO_LARGE)
    safe.seek(0)
    return safe


class _Gauge:
    """Follows a part's cells, and refuses a value that lies outside the limits."""

    def __init__(self) -> None:
        self.longest_shared = self.shared_uses = self._elements = 0

    def measure(self, xml: bytes) -> None:
        self._row = self._cell_row = self._column = 0
        self._shared_from: int | None = None
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._start
        self._parser.StartDoctypeDeclHandler = self._doctype
        self._parser.Parse(xml, True)
        self._end_shared(len(xml))

    def _doctype(self, *_: object) -> None:
        raise Refused(_UNREADABLE)

    def _end_shared(self, at: int) -> None:
        if self._shared_from is not None:
            self.longest_shared = max(self.longest_shared, at - self._shared_from)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._elements += 1
        if self._elements > _MAX_CELLS:
            raise Refused(_TOO_LARGE)
        tag = tag.rpartition(":")[2]
        if tag == "c":
            self._cell(attributes)
        elif tag in ("v", "is"):
            if self._cell_row > limits.MAX_ROWS:
                raise Refused(limits.TOO_MANY_ROWS.format(limits.MAX_ROWS))
            if self._column > limits.MAX_COLUMNS:
                raise Refused(limits.TOO_MANY_COLUMNS)
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
        elif tag == "si":
            self._end_shared(self._parser.CurrentByteIndex)
            self._shared_from = self._parser.CurrentByteIndex
        elif tag == "sst" and int(attributes.get("uniqueCount", 0)) > _MAX_CELLS:
            raise Refused(_TOO_LARGE)

    def _cell(self, attributes: dict[str, str]) -> None:
        self.shared_uses += attributes.get("t") == "s"
        if "r" not in attributes:
            self._cell_row, self._column = self._row, self._column + 1
        elif found := _REFERENCE.fullmatch(attributes["r"]):
            self._cell_row, self._column = int(found[2]), 0
            for letter in found[1]:
                self._column = self._column * 26 + ord(letter) - 64
        else:
            raise Refused(_UNREADABLE)
