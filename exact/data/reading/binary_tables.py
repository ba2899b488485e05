"""Workbooks, and the files of Parquet, Stata and SPSS. pandas reads each."""

import csv
import importlib.util
import io
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from exact.data.limits import MOST_CELLS, MOST_WORKBOOK_BYTES, require_at_most
from exact.data.reading.decoding import PARQUET, SPSS, STATA, WORKBOOK, File, Text, composed
from exact.data.table import folded
from exact.data.variables import listed
from exact.errors import ExactError, InputError, MissingExtraError, quoted

FRAME_KINDS = (PARQUET, STATA, SPSS)
_PACKAGES = {WORKBOOK: "openpyxl", PARQUET: "pyarrow", STATA: "pandas", SPSS: "pyreadstat"}


def read_frame(file: File, kind: str) -> Any:
    """The data frame in a `file` of one of the `FRAME_KINDS`."""
    with _pandas_for(file, kind) as pandas:
        if kind == PARQUET:
            # Parquet packs a constant column of any length into a few bytes.
            shape = importlib.import_module("pyarrow.parquet").read_metadata(io.BytesIO(file.raw))
            require_at_most(MOST_CELLS, shape.num_rows * shape.num_columns, "cells", file.name)
        read = {PARQUET: pandas.read_parquet, STATA: pandas.read_stata, SPSS: pandas.read_spss}
        frame = read[kind](io.BytesIO(file.raw))
        if any(frame.index.names):
            frame = frame.reset_index()
        # SPSS keeps every number as a float, and so does pandas in a column with a gap.
        return frame.convert_dtypes(convert_string=False, convert_boolean=False)


def workbook_text(file: File, required: Sequence[str]) -> Text:
    """A workbook's sheet as CSV, row for line, so that it is read as any other table is.

    Among several sheets, it is the only one that has the `required` names.
    """
    with _pandas_for(file, WORKBOOK) as pandas:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(file.raw)).infolist())
        require_at_most(MOST_WORKBOOK_BYTES, unpacked, "bytes unpacked", file.name)
        workbook = pandas.ExcelFile(io.BytesIO(file.raw), engine="openpyxl")
        sizes = ((sheet.max_row or 0) * (sheet.max_column or 0) for sheet in workbook.book)
        require_at_most(MOST_CELLS, sum(sizes), "cells", file.name)
        frames = workbook.parse(None, header=None, dtype=object, keep_default_na=False)
    sheets = {name: _cells(frame) for name, frame in frames.items() if frame.size}
    wanted = set(map(folded, required))
    fitting = [name for name, rows in sheets.items() if len(sheets) == 1 or _holds(rows, wanted)]
    if not sheets:
        return Text(file.name, "")
    if len(fitting) != 1:
        raise InputError(
            f"{file.name} has the sheets {listed(list(sheets))}; save the one to read as CSV"
        )
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(sheets[fitting[0]])
    notes = [f"Read the sheet {quoted(fitting[0])}."] if len(sheets) > 1 else []
    return Text(file.name, composed(text.getvalue(), file.name), tuple(notes))


def _cells(frame: Any) -> list[list[str]]:
    rows = frame.to_numpy(object, na_value="").tolist()
    return [[" ".join(str(cell).splitlines()) for cell in row] for row in rows]


def _holds(rows: Sequence[Sequence[str]], wanted: set[str]) -> bool:
    return any(wanted <= set(map(folded, row)) for row in rows[:200])


@contextmanager
def _pandas_for(file: File, kind: str) -> Iterator[Any]:
    for package in ("pandas", _PACKAGES[kind]):
        if importlib.util.find_spec(package) is None:
            missing = MissingExtraError.of(package, "pandas")
            raise MissingExtraError(f"{file.name} is {kind}, but {missing}")
    try:
        # The libraries warn of styles and other matters that do not touch the cells.
        with warnings.catch_warnings(action="ignore"):
            yield importlib.import_module("pandas")
    except (ExactError, MemoryError):
        raise
    except Exception as error:  # Each library has errors of its own for a damaged file.
        raise InputError(f"cannot read {file.name}, {kind}: {quoted(error, 200)}") from None
