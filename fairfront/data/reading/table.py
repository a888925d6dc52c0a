"""Opening a file, choosing its format by content, and joining or counting its pieces."""

import io
import itertools
import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd

from fairfront.core import values
from fairfront.core.arrays import Ints
from fairfront.core.columns import find_column
from fairfront.core.errors import InputError
from fairfront.data.reading import delimited, parquet, workbook
from fairfront.data.reading.header import Request, unnamed
from fairfront.data.reading.totals import says_everyone
from fairfront.data.released import is_released

Source = str | os.PathLike[str] | bytes  # bytes are an upload
MAX_UPLOAD_BYTES = 200 * 2**20
MAX_UPLOAD_UNPACKED = 2 * 2**30  # in memory; only a compressed file can reach it
_FORMATS = {b"PAR1": parquet, b"PK\x03\x04": workbook, b"\xd0\xcf\x11\xe0": workbook}


def read_table(
    source: Source, *, sheet: str | None = None, named: Sequence[str] = (), only_named: bool = False
) -> pd.DataFrame:
    """Every row. `named` are the columns expected, which help to find the sheet and the header."""
    with _pieces(source, Request(named, only_named, sheet)) as pieces:
        return _joined(list(map(_compact, pieces)))


def read_counted(
    source: Source, named: Sequence[str], sheet: str | None = None, margins: bool = False
) -> tuple[pd.DataFrame, Ints | None]:
    """The named columns with alike rows merged, and how many rows each stands for.

    A short file, or one whose rows do not repeat, comes back whole, with None. With `margins`, the
    other columns come too, blank but for the cells that may mark a total.
    """
    with _pieces(source, Request(named, not margins, sheet)) as read:
        pieces = (_only_marks(piece, named) for piece in read) if margins else read
        first = list(itertools.islice(pieces, 2))
        if len(first) < 2 or first[0].duplicated().mean() < 0.02:
            return _joined([*map(_compact, first), *map(_compact, pieces)]), None
        counted = [_merged(piece) for piece in first]
        first.clear()
        for piece in pieces:
            counted.append(_merged(piece))
            # Merging only once the new rows outnumber the old keeps the total work linear.
            if sum(len(rows) for rows, _ in counted) > 2 * len(counted[0][0]):
                counted = [_all_merged(counted)]
        return _all_merged(counted)


def sheet_names(source: Source) -> list[str]:
    """A workbook's sheets, the largest first; none for any other file."""
    with _opened(source) as file:
        return workbook.sheet_names(file) if _FORMATS.get(file.read(4)) is workbook else []


@contextmanager
def _pieces(source: Source, request: Request) -> Iterator[Iterator[pd.DataFrame]]:
    with _opened(source) as file:
        reader = _FORMATS.get(file.read(4), delimited)
        file.seek(0)
        with closing(reader.pieces(file, request)) as pieces:
            yield _bounded(pieces) if isinstance(source, bytes) else pieces


@contextmanager
def _opened(source: Source) -> Iterator[BinaryIO]:
    if isinstance(source, bytes):
        if len(source) > MAX_UPLOAD_BYTES:
            raise InputError(
                f"The file is over the limit of {MAX_UPLOAD_BYTES >> 20} MB for an upload. Use the "
                "command line, or a table of counts."
            )
        yield io.BytesIO(source)
        return
    try:
        with Path(source).expanduser().open("rb") as file:
            yield file if file.seekable() else io.BytesIO(file.read())
    except OSError as fault:
        raise InputError(f'Cannot read "{source}": {fault.strerror or fault}.') from None


def _bounded(pieces: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    held = 0
    for piece in pieces:
        held += piece.memory_usage().sum()
        if held > MAX_UPLOAD_UNPACKED:
            raise InputError(
                f"The file expands past the limit of {MAX_UPLOAD_UNPACKED >> 30} GB for an upload. "
                "Use the command line, or a table of counts."
            )
        yield piece


def _only_marks(piece: pd.DataFrame, named: Sequence[str]) -> pd.DataFrame:
    if is_released(piece.columns):
        return piece
    wanted = {find_column(piece, name) for name in named}
    for place, (name, cells) in enumerate(piece.items()):
        if name not in wanted:
            piece.isetitem(place, np.where(says_everyone(cells), "Total", ""))
    return piece


def _compact(piece: pd.DataFrame) -> pd.DataFrame:
    return piece.infer_objects()


def _joined(pieces: list[pd.DataFrame]) -> pd.DataFrame:
    if not any(map(len, pieces)):
        raise InputError("The table has no rows under its column names.")
    table = pd.concat([piece for piece in pieces if len(piece)], ignore_index=True)
    table.attrs = dict(pieces[-1].attrs)  # the last piece knows the footer
    spacers = [
        name
        for place, name in enumerate(table.columns)
        if name == unnamed(place) and (table.iloc[:, place].astype("str").fillna("") == "").all()
    ]
    return table.drop(columns=spacers) if spacers else table


def _merged(rows: pd.DataFrame, repeats: Ints | None = None) -> tuple[pd.DataFrame, Ints]:
    kind = np.zeros(len(rows), np.int64)
    for _, cells in rows.items():
        codes, found = values.distinct(cells)
        kind = pd.factorize(kind * (len(found) + 1) + codes)[0]
    example = np.zeros(kind.max(initial=-1) + 1, np.intp)
    example[kind] = np.arange(len(rows))
    return _compact(rows.take(example)), np.bincount(kind, repeats).astype(np.int64)


def _all_merged(counted: list[tuple[pd.DataFrame, Ints]]) -> tuple[pd.DataFrame, Ints]:
    tables, repeats = zip(*counted, strict=True)
    return _merged(_joined(list(tables)), np.concatenate(repeats))
