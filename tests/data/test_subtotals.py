"""Rows that add up other rows count nobody twice, and real answers that look like them stay."""

import io
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import fairfront as ff
from fairfront.core import values
from fairfront.data.reading import delimited

ROLES = {"outcome": "repaid", "positive": "1", "group": "race", "score": "score"}
COUNTED = ROLES | {"count": "n"}
COLUMNS = ["race", "sex", "score", "repaid"]


def borrowers(seed=0):
    random = np.random.default_rng(seed)
    score = random.integers(1, 11, 600)
    return pd.DataFrame(
        {
            "race": random.choice(["Black", "White"], 600),
            "sex": random.choice(["Female", "Male"], 600),
            "score": score,
            "repaid": (random.random(600) < score / 11).astype(int),
        }
    )


def counted(people, over=(), word="Total"):
    return people.assign(**dict.fromkeys(over, word)).value_counts().reset_index(name="n")


def sources(frame):
    frame.to_excel(workbook := io.BytesIO(), index=False)
    words = frame.astype(str).astype("category")
    return frame, frame.to_csv(index=False).encode(), workbook.getvalue(), words.to_parquet()


def curve(data):
    return data.group_names, data.totals.tolist(), ff.trace(data).to_frame().to_dict()


@pytest.mark.parametrize("label", ["{} Total", "{} Average", "Subtotal", "TOTAL"])
def test_subtotals_between_groups_of_people(label):
    people, rows = borrowers().sort_values("race"), []
    for race, group in people.groupby("race"):
        sums = {"score": group.score.sum(), "repaid": group.repaid.sum()}
        rows += [group, pd.DataFrame([{"race": label.format(race), "sex": "", **sums}])]
    for source in sources(pd.concat(rows)):
        data = ff.load(source, **ROLES)
        assert data.digest == ff.load(people, **ROLES).digest
        assert data.rows.left_out == {"a subtotal of other rows": 2}
        assert 600 in data.source_rows and len(rows[0]) not in data.source_rows


@pytest.mark.parametrize("word", ["Total", "All", "all groups", "Both sexes"])
@pytest.mark.parametrize("column", COLUMNS)
def test_one_margin_in_a_table_of_counts(column, word):
    people = borrowers()
    table = pd.concat([counted(people, [column], word), counted(people)])
    for source in sources(table):
        assert curve(ff.load(source, **COUNTED)) == curve(ff.load(counted(people), **COUNTED))


@pytest.mark.parametrize("seed", range(12))
def test_any_set_of_margins_in_any_order(seed):
    people, random = borrowers(seed), np.random.default_rng(seed)
    cube = [over for size in range(1, 5) for over in combinations(COLUMNS, size)]
    chosen = [over for over in cube if random.random() < 0.4]
    table = pd.concat([counted(people, over) for over in [(), *chosen]])
    content = table.sample(frac=1, random_state=seed).to_csv(index=False).encode()
    assert ff.load(content, **COUNTED).totals.tolist() == ff.load(people, **ROLES).totals.tolist()


def test_margins_of_a_long_file_that_is_merged_as_it_is_read(monkeypatch):
    monkeypatch.setattr(delimited, "CELLS_AT_ONCE", 600)
    people = borrowers()
    table = pd.concat([people.assign(n=1), counted(people, ["sex"]), people.assign(n=0)])
    content = table.assign(id=range(len(table))).to_csv(index=False).encode()
    data = ff.load(content, collapse=True, **COUNTED)
    assert data.people == 600 and len(data.table) <= 40


def test_columns_without_a_role_may_hold_anything():
    table = counted(borrowers()).assign(tags=lambda rows: [[n] for n in rows.n], raw=b"\xff")
    for source in (table, table.to_parquet()):
        assert ff.load(source, collapse=True, **COUNTED).people == 600


def test_totals_that_nearly_add_up_are_refused():
    people = borrowers()
    table = pd.concat([counted(people).query("n > 1"), counted(people, ["sex"])])
    with pytest.raises(ff.InputError, match=r'"sex" has rows labelled as totals.*do not quite'):
        ff.load(table, **COUNTED)


def test_a_real_answer_stays_beside_a_true_margin():
    people = borrowers().assign(disability=np.resize(["None", "Partial", "Total"], 600))
    assert ff.load(counted(people), **COUNTED).people == 600
    table = pd.concat([counted(people), counted(people, ["sex"], "All")])
    assert ff.load(table, **COUNTED).people == 600


@pytest.mark.parametrize(
    "answers", [["Partial", "Total"], ["Low", "Low average", "Average", "High", "High average"]]
)
def test_groups_may_be_named_like_totals(answers):
    data = ff.load(borrowers().assign(race=np.resize(answers, 600)), **ROLES)
    assert (data.people, set(data.group_names)) == (600, set(answers))


def test_a_column_of_ids_is_refused_as_a_group_without_spelling_each(monkeypatch):
    spelt, spelling = [], values.spelling
    monkeypatch.setattr(values, "spelling", lambda value: spelt.append(value) or spelling(value))
    people = pd.concat([borrowers()] * 100).assign(race=[f"P{n}" for n in range(60_000)])
    with pytest.raises(ff.InputError, match="makes 60,000 groups"):
        ff.load(people, **ROLES)
    assert len(spelt) < 10_000
