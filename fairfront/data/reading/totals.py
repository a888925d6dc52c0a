"""The words that mark a total, and the Total row that a spreadsheet ends with."""

import re

import numpy as np
import pandas as pd

from fairfront.core import values
from fairfront.core.arrays import Bools

FOOTER = "footer"  # in DataFrame.attrs: how many rows were taken off the end
LABEL_BYTES = 16  # enough of a cell to tell
_LAST_ROWS = 8
LABEL = re.compile(
    r"((grand |overall |sub-?)?totals?|total général|totaal|totale|gesamt|summe|average|mean)"
    r" ?(:|\(.*)?"
)
_EVERYONE = rf"\s*({LABEL.pattern}|(all|both|total|overall|combined|everyone)\b.*|.* total)\s*"


def says_everyone(cells: pd.Series) -> Bools:
    """Cells such as "Total" or "All ages". Only the counts can tell them from real answers."""
    if cells.dtype.kind != "O":
        return np.zeros(len(cells), bool)
    if cells.dtype != "str":
        cells = pd.Series([cell if isinstance(cell, str) else "" for cell in cells], dtype="str")
    codes, found = cells.factorize(use_na_sentinel=False)
    return np.asarray(pd.Index(found).str.fullmatch(_EVERYONE, case=False, na=False), bool)[codes]


def without_totals(rows: pd.DataFrame) -> pd.DataFrame:
    """Less the rows at the end that start with a word such as "Total", and any notes below them.

    A word that also stands higher in its column is somebody's answer, as in "Disability: Total".
    """
    end = len(rows)
    for at in reversed(range(max(end - _LAST_ROWS, 0), end)):
        filled = [(place, cell) for place, cell in enumerate(rows.iloc[at]) if values.key(cell)]
        if filled and LABEL.fullmatch(values.spelling(filled[0][1])):
            place, label = filled[0]
            if rows.iloc[:at, place].isin([label]).any():
                break
            end = at
        elif len(filled) > 1:
            break
    if end == len(rows):
        return rows
    people = rows.iloc[:end]
    people.attrs = {**rows.attrs, FOOTER: len(rows) - end}
    return people
