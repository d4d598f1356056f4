"""The rows of a table that have no label can be left out with `ignore`."""

import json

import numpy as np
import pytest

import tta_lib as tta
from tta_lib import cli

# Each table has a header, rows with a label, and rows in which {0} stands for the missing label.
TABLES = {
    "wide": ("y,identity,flip\n", "1.5,1,2\n0.5,1,0.25\n3,2,3\n", "{0},7,8\n{0},6,9\n"),
    "long": (
        "id,view,y,prediction\n",
        "1,identity,2,1.5\n1,flip,2,2.25\n3,identity,4,3\n3,flip,4,4.5\n",
        "2,identity,{0},7\n2,flip,{0},8\n",
    ),
    "classes": (
        "id,view,label,cat,dog\n",
        "1,identity,dog,0.4,0.6\n1,flip,dog,0.2,0.8\n3,identity,cat,0.9,0.1\n3,flip,cat,0.7,0.3\n",
        "2,identity,{0},0.5,0.5\n2,flip,{0},0.1,0.9\n",
    ),
}
pytestmark = pytest.mark.filterwarnings("ignore:The column .* has no value")


@pytest.fixture
def saved(tmp_path):
    def save(text):
        path = tmp_path / "saved.csv"
        path.write_text(text)
        return path

    return save


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
@pytest.mark.parametrize("mark", ["", "NaN", "NA", "#N/A", "null", "-1", "-100.0"])
def test_the_command_gives_the_result_of_the_labelled_rows(saved, capsys, table, mark):
    header, labelled, unlabelled = table
    expected = tta.diagnose(**tta.load_predictions(saved(header + labelled))._asdict())
    command = ["diagnose", str(saved(header + unlabelled.format(mark) + labelled)), "--json"]
    assert cli.main([*command, "--ignore", mark if mark.startswith("-") else "nan"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["n"] == expected.n and found["risk"] == pytest.approx(expected.risk)


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_without_ignore_the_command_names_the_line_and_the_option(saved, capsys, table):
    header, labelled, unlabelled = table
    assert cli.main(["diagnose", str(saved(header + unlabelled.format("") + labelled))]) == 2
    message = capsys.readouterr().err
    assert "2 row(s), of which the first is on line 2" in message and "--ignore" in message


def test_a_row_with_no_label_keeps_the_predictions_that_it_has(saved):
    data = tta.load_predictions(saved("label,a,b\nTrue,0.9,0.8\n,0.3,NA\nFalse,0.1,0.2\n"))
    np.testing.assert_equal(data.y, [1, np.nan, 0])
    np.testing.assert_equal(data.predictions, [[0.9, 0.3, 0.1], [0.8, np.nan, 0.2]])


@pytest.mark.parametrize(("column", "label"), [("N/A", "N/A"), ("p_null", "null"), ("-1", "-1")])
def test_a_mark_that_names_a_class_is_a_label(saved, column, label):
    header, labelled, _ = TABLES["classes"]
    header = header.replace("dog", column).replace("cat", column.replace(label, "cat"))
    data = tta.load_predictions(saved(header + labelled.replace("dog", label)))
    assert data.y.tolist() == [1, 0] and data.y.dtype.kind == "i"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("y,a,b\n,1,2\n3,,4\n5,6,7\n", "line 3, column 'a' is empty"),
        ("y,a,b\n,1,two\n3,4,5\n", "line 2, column 'b' holds 'two'"),
        ("y,a,b\n,1,2\ncat,4,5\n", "line 3, column 'y'.*as 0 and 1"),
        ("y;a;b\n;950;1.100\n800;1.020;760\n", "line 2, column 'b'.*thousands"),
        ("id,view,y,prediction\n1,a,2,3\n1,b,,4\n", "line 3, column 'y' is empty.*same value"),
    ],
)
def test_a_missing_label_hides_no_other_fault(saved, content, message):
    with pytest.raises(ValueError, match=message):
        tta.load_predictions(saved(content))


def test_labels_of_minus_one_and_one_are_not_only_taken_for_missing_ones(saved):
    rows = "1,identity,-1,0.8,0.2\n1,flip,-1,0.7,0.3\n2,identity,1,0.1,0.9\n2,flip,1,0.2,0.8\n"
    loaded = tta.load_predictions(saved(f"id,view,y,p_neg,p_pos\n{rows}"), kind="probabilities")
    with pytest.raises(ValueError, match="If it is a class, number the classes from 0"):
        tta.diagnose(**loaded._asdict())
