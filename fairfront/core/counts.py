"""Four counts per group. Everything fairfront shows is a function of them.

A counts array has shape (..., groups, 4). It holds whole numbers, except for a rule that
decides by chance, where it holds the expected numbers.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairfront.core.arrays import Bools, Floats, Ints, Numbers

CELLS = ("tp", "fp", "fn", "tn")
TP, FP, FN, TN = range(4)


def tally(
    group: Ints, outcome: Bools, n_groups: int, weight: Numbers | None = None
) -> Floats | Ints:
    """Sum `weight` (1 a row by default) into shape (groups, 2): outcome no, outcome yes."""
    cell = group.astype(np.intp) * 2 + outcome
    sums = np.bincount(cell, weight, minlength=2 * n_groups).reshape(n_groups, 2)
    return sums if weight is not None and weight.dtype.kind == "f" else sums.astype(np.int64)


def from_yes(said_yes: Numbers, totals: Numbers) -> Numbers:
    """Counts from those given a yes and from everyone, both shaped (..., 2) like `tally`."""
    said_no = totals - said_yes
    return np.stack([said_yes[..., 1], said_yes[..., 0], said_no[..., 1], said_no[..., 0]], -1)


def of_decisions(
    group: Ints, outcome: Bools, n_groups: int, yes: Bools | Floats, weight: Numbers | None = None
) -> Numbers:
    """Counts from each row's decision or chance of a yes."""
    said_yes = tally(group, outcome, n_groups, yes if weight is None else yes * weight)
    return from_yes(said_yes, tally(group, outcome, n_groups, weight))


def people(counts: Numbers) -> Numbers:
    return np.asarray(counts.sum(axis=(-2, -1)))


def yes_share(counts: Numbers) -> Floats:
    return np.asarray(counts[..., [TP, FP]].sum(axis=(-2, -1)) / people(counts))


def cost(counts: Numbers, costs: tuple[float, float]) -> Floats:
    """Cost per person when a false yes costs `costs[0]` and a false no `costs[1]`."""
    false_yes, false_no = counts[..., FP].sum(-1), counts[..., FN].sum(-1)
    return np.asarray((costs[0] * false_yes + costs[1] * false_no) / people(counts))


def error(counts: Numbers) -> Floats:
    return cost(counts, (1, 1))


def to_frame(counts: Numbers, group_names: Sequence[str]) -> pd.DataFrame:
    return pd.DataFrame(counts, index=pd.Index(group_names, name="group"), columns=list(CELLS))


def to_dict(counts: Numbers, group_names: Sequence[str]) -> dict[str, dict[str, float]]:
    rows = zip(group_names, counts.tolist(), strict=True)
    return {name: dict(zip(CELLS, row, strict=True)) for name, row in rows}
