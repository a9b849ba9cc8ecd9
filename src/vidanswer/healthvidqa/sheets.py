"""Rating sheets: written for a spreadsheet, and read back however one saved them."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote
from zipfile import BadZipFile

import openpyxl
import pandas as pd
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font
from openpyxl.worksheet.datavalidation import DataValidation

from vidanswer.errors import InputError
from vidanswer.healthvidqa.ratings import COLUMNS, CRITERIA
from vidanswer.text import read_text

WIDTHS = {
    "Item": 17,
    "Video": 15,
    "Link": 22,
    "Start (s)": 9,
    "End (s)": 9,
    "Generated question": 50,
}
READABLE, UNREADABLE = (".xlsx", ".xlsm", ".csv", ".tsv"), (".xls", ".ods", ".numbers")


def link(video_id: str, start: float) -> str:
    return f"https://www.youtube.com/watch?v={quote(video_id, safe='')}&t={int(start)}s"


def write_sheet(items: pd.DataFrame, path: Path) -> None:
    """A blank sheet, with a list to pick from in each judgement's cells."""
    book = openpyxl.Workbook()
    sheet, guide = book.create_sheet("Ratings", 0), book["Sheet"]
    book.active, guide.title = 0, "Guide"
    sheet.append([*WIDTHS, *CRITERIA])
    for row in items.itertuples():
        values = (
            row.item,
            row.video_id,
            link(row.video_id, row.start),
            row.start,
            row.end,
            row.question,
        )
        sheet.append(
            [ILLEGAL_CHARACTERS_RE.sub("", v) if isinstance(v, str) else v for v in values]
        )
        for cell, value in zip(sheet[sheet.max_row], values, strict=False):
            cell.alignment = Alignment(wrap_text=value is row.question, vertical="top")
            if isinstance(value, str):  # an id may start with "-", and a question with "="
                cell.data_type, cell.number_format, cell.quotePrefix = "s", "@", True
    for cell in sheet[1]:
        cell.font = Font(bold=True)
        sheet.column_dimensions[cell.column_letter].width = WIDTHS.get(cell.value, 20)
        if criterion := CRITERIA.get(cell.value):
            answers = DataValidation("list", f'"{",".join(criterion.answers)}"', allow_blank=True)
            answers.add(f"{cell.column_letter}2:{cell.column_letter}{len(items) + 2}")
            sheet.add_data_validation(answers)
            guide.append([cell.value, " / ".join(criterion.answers), criterion.guide])
    sheet.freeze_panes = "B2"
    for column, width in zip("ABC", (20, 28, 80), strict=True):
        guide.column_dimensions[column].width = width
    book.save(path)


def read_sheets(folder: Path, items: Collection[str]) -> pd.DataFrame:
    """A row for each judgement in the folder's sheets. A file's name is its rater's."""
    files = [p for p in sorted(folder.glob("*")) if not p.name.startswith((".", "~$"))]
    sheets: dict[str, Path] = {}
    for path in (p for p in files if p.suffix.lower() in READABLE + UNREADABLE):
        if (other := sheets.setdefault(path.stem.casefold(), path)) != path:
            raise InputError(f"{path}: {other.name} is the same rater's; keep one of them")
    rows = [(path.stem, *each) for path in sheets.values() for each in read_sheet(path, items)]
    return pd.DataFrame(rows, columns=COLUMNS)


def read_sheet(path: Path, items: Collection[str]) -> Iterator[tuple[str, str, str]]:
    """Item, criterion and answer. Rows and columns may have been moved, added or left blank."""
    rows, columns = _table(path)
    given: dict[tuple[str, str], str] = {}
    for number, row in rows:
        cells = {name: row[at] if at < len(row) else "" for name, at in columns.items()}
        item = cells.pop("Item")
        for criterion, text in ((name, text) for name, text in cells.items() if text):
            where, answers = f"{path}: row {number}", CRITERIA[criterion].answers
            if item not in items:
                raise InputError(f"{where}: {item!r} is not one of this sample's items")
            meant = [
                a for a in answers if text in (a.lower(), a[0].lower(), f"{a.lower()} correct")
            ]
            if not meant:
                raise InputError(f"{where}: {criterion} is {text!r}, not {' or '.join(answers)}")
            if given.setdefault((item, criterion), meant[0]) != meant[0]:
                raise InputError(f"{where}: {item} has two different answers for {criterion}")
    return ((*key, answer) for key, answer in given.items())


def _table(path: Path) -> tuple[list[tuple[int, list[str]]], dict[str, int]]:
    """The numbered rows under the header, tidied, and the place of each column that counts."""
    wanted = ["Item", *CRITERIA]
    for grid in _grids(path):
        rows = [
            [" ".join(str(c if c is not None else "").lower().split()) for c in r] for r in grid
        ]
        for at, row in enumerate(rows):
            if all(name.lower() in row for name in wanted):
                columns = {name: row.index(name.lower()) for name in wanted}
                return list(enumerate(rows, 1))[at + 1 :], columns
    raise InputError(f"{path}: no row has the headings {', '.join(wanted)}")


def _grids(path: Path) -> Iterator[list[Any]]:
    """Each worksheet; or for text, its reading under each delimiter that spreadsheets use."""
    suffix = path.suffix.lower()
    if suffix in UNREADABLE:
        raise InputError(f"{path}: save it as .xlsx or .csv")
    if suffix.startswith(".xls"):
        try:
            yield from (
                list(sheet.values) for sheet in openpyxl.load_workbook(path, data_only=True)
            )
        except (BadZipFile, KeyError):
            raise InputError(f"{path}: not an .xlsx workbook, or cut short, or locked") from None
        return
    text = re.sub(r"\Asep=.\n", "\n", read_text(path))
    for delimiter in ",;\t":
        try:
            yield list(csv.reader(io.StringIO(text), delimiter=delimiter))
        except csv.Error:
            continue
