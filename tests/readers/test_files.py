"""Files as people save them give the clean file's result, or a message with the place."""

import gzip
import io
import os
import re
import threading
import unicodedata
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.lib import format as npy

import tta_lib as tta
from tta_lib.readers import files

WIDE = "id,group,y,identity,décalé\na,Zoë,1.5,1.25,-2.0\nb,Zoë,0.5,0.75,1e-3\nc,Li Na,3,2.5,4.5\n"
LONG = (
    "id,view,label,cat,dog\n2,identity,dog,0.4,0.6\n10,identity,cat,0.9,0.1\n"
    "2,flip,dog,0.2,0.8\n10,flip,cat,0.7,0.3\n"
)
FRAME = pd.read_csv(io.StringIO(WIDE))


@pytest.fixture
def load(tmp_path):
    def load(content, **options):
        path = tmp_path / "saved.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tta.load_predictions(path, **options)

    return load


def assert_wide(data):
    assert data.predictions.tolist() == [[1.25, 0.75, 2.5], [-2, 0.001, 4.5]]
    assert data.y.tolist() == [1.5, 0.5, 3] and data.kind == "regression"
    assert [name.lower() for name in data.names] == ["identity", "décalé"]


def assert_long(data):
    assert data.predictions.tolist() == [[[0.4, 0.6], [0.9, 0.1]], [[0.2, 0.8], [0.7, 0.3]]]
    assert data.y.tolist() == [1, 0] and data.kind == "probabilities"
    assert [name.lower() for name in data.names] == ["identity", "flip"]


def quoted(text):
    return re.sub(r"[^,\n]+", r'"\g<0>"', text)


WAYS = {
    "clean": lambda text: text,
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "decimal commas and tabs": lambda text: text.replace(",", "\t").replace(".", ","),
    "decimal commas in quotes": lambda text: quoted(text).replace(".", ","),
    **{
        encoding: lambda text, encoding=encoding: text.encode(encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
    },
    **{
        repr(end): lambda text, end=end: text.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n")
    },
    "no last line end": str.rstrip,
    "title": lambda text: f'Run 3, "final\nPredictions, label, and more\n\n{text}',
    "comments": lambda text: f"# columns, y, label, a, b, c, d\n{text}# the end\n",
    "separator line": lambda text: "sep=;\n" + text.replace(",", ";"),
    "empty rows": lambda text: "\n" + text.replace("\n", "\n,,,,\n \n"),
    "combining accents": lambda text: unicodedata.normalize("NFD", text),
    "capitals": str.upper,
    "spaces": lambda text: text.replace(",", " ,\xa0 "),
    "trailing separators": lambda text: text.replace("\n", ",\n"),
}


@pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
def test_however_it_was_saved(load, way):
    wide = load(way(WIDE))
    assert_wide(wide)
    assert wide.groups.tolist() == ["zoë", "zoë", "li na"]
    assert_long(load(way(LONG)))


R_ROWS = '"1",1.5,1.25,-2\n"2",0.5,0.75,0.001\n"3",3,2.5,4.5\n'
R_HEADER = '"y","identity","décalé"\n'


@pytest.mark.parametrize(
    "text",
    [
        FRAME.to_csv(),
        pd.read_csv(io.StringIO(FRAME.to_csv())).to_csv(),
        FRAME.set_index("id").to_csv(sep=";", decimal=","),
        f'"",{R_HEADER}{R_ROWS}',
        f'"",{R_HEADER}{R_ROWS}'.replace(",", ";").replace(".", ","),
        (R_HEADER + R_ROWS).replace(",", "\t"),
        (R_HEADER + R_ROWS).replace(",", " "),
    ],
    ids=["pandas", "pandas twice", "pandas, German", "csv", "csv2", "table with tabs", "table"],
)
def test_what_pandas_and_r_write(load, text):
    assert_wide(load(text))


def test_what_numpy_writes(load, rng):
    values, file = rng.normal(size=(20, 3)), io.StringIO()
    np.savetxt(file, values, delimiter=",", header="A title\ny,a,b", footer="done")
    data = load(file.getvalue())
    assert np.array_equal([data.y, *data.predictions], values.T) and data.names == ["a", "b"]


NOISE = np.random.default_rng(0).normal(size=(24, 3)).round(3)
PLAIN = pd.DataFrame(NOISE, columns=["y", "plain", "flip"])
COUNT = np.arange(1, 25)
CLASSES = pd.DataFrame(NOISE, columns=["x", "y", "z"]).assign(
    id=np.arange(24) % 12, view=np.repeat(["identity", "flip"], 12), label=list("xyz") * 8
)
PETS = CLASSES.rename(columns={"x": "cat", "y": "dog", "z": "eel"}).assign(label=[0, 1, 2] * 8)
SURE = PETS.assign(cat=0.2 + NOISE[:, 0] / 20, dog=0.3 - NOISE[:, 0] / 20, eel=0.5)


def unquoted(frame, names=COUNT, sep=","):
    """As R's write.table(quote = FALSE) has it."""
    return frame.set_axis(names).to_csv(sep=sep, index_label=False)


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.reset_index().to_csv(index=False),
        PLAIN.set_axis(COUNT[::-1] * 7).reset_index().to_csv(),
        PLAIN.set_axis(COUNT).rename_axis("X").to_csv(),
        PLAIN.assign(**{"Unnamed: 0": COUNT}).to_csv(),
        *(unquoted(PLAIN, sep=sep) for sep in ",\t "),
        unquoted(PLAIN, [f"img{i}" for i in COUNT]),
        unquoted(PLAIN.set_axis([f"img{i}" for i in COUNT]).reset_index(names="id")),
        unquoted(PLAIN.set_axis(COUNT).reset_index(names="id")),
        *("# y plain flip\n" + PLAIN.to_csv(sep=sep, header=False, index=False) for sep in ", "),
    ],
    ids=lambda text: text[:30],
)
def test_row_names_are_no_view(load, text):
    data = load(text)
    assert data.names == ["plain", "flip"] and np.array_equal([data.y, *data.predictions], NOISE.T)


def test_bookkeeping_is_no_class_but_a_class_may_be_called_y(load):
    for text, target in [
        (PETS.reset_index().to_csv(index=False), None),
        (unquoted(PETS.set_index("id").reset_index()), None),
        (CLASSES.to_csv(), "label"),
        (CLASSES.assign(label=PETS["label"], truth=1).to_csv(), "label"),
    ]:
        data = load(text, target=target)
        assert np.array_equal(data.predictions, NOISE.reshape(2, 12, 3))
        assert data.y.tolist() == [0, 1, 2] * 4


def test_data_that_looks_like_bookkeeping_is_kept(load):
    assert load("y,a,b\n1.5,1,2\n2.5,2,2\n2.5,3,4\n").names == ["a", "b"]
    assert load(PLAIN.assign(y=COUNT, flip=COUNT).to_csv()).names == ["plain", "flip"]
    assert load(PLAIN.rename(columns={"plain": "X"}).to_csv()).names == ["X", "flip"]
    unseen = pd.read_csv(io.StringIO(LONG)).assign(eel=0)
    assert load(unseen.to_csv()).predictions.shape == (2, 2, 3)
    assert load(PETS.assign(cat=0).to_csv()).predictions.shape == (2, 12, 3)


def test_views_and_a_group_can_be_chosen(load):
    untidy = FRAME.rename(columns={"group": "Patient"}).assign(file="a.png", fold=1, group="x")
    data = load(untidy.to_csv(), views=["Identity", "décalé"], group="patient")
    assert_wide(data)
    assert data.groups.tolist() == ["zoë", "zoë", "li na"]
    assert load(WIDE, views="décalé, identity").names == ["décalé", "identity"]
    assert_long(load(LONG + "2,crop,dog,0.5,0.5\n", views="identity,flip"))
    assert_long(load(pd.read_csv(io.StringIO(LONG)).assign(pred=1).to_csv(), views="cat,dog"))
    saved = archive(**SMALL, names=["a", "b"], site=np.arange(300) % 7)
    data = load(saved, views=["b", "a"], group="site")
    assert data.predictions[:, 0].tolist() == [300, 0] and data.groups.max() == 6
    for content in (WIDE, LONG, archive(**SMALL)):
        for option in ("views", "group"):
            with pytest.raises(ValueError, match=f"`{option}` is .*nothing.*; expected"):
                load(content, **{option: "nothing"})


def test_sound_tables_that_only_look_odd(load):
    assert load(WIDE.replace("Li Na", "NA")).groups[-1] == "na"
    assert load(WIDE.replace("Li Na", '"Li\r\n\nNa"')).groups[-1] == "li na"
    assert load(WIDE.replace("décalé", '"moved\nleft"')).names == ["identity", "moved left"]
    assert load("y;a;b\n3;2.981;3.102\n150;149.250;1.500\n").predictions[0, 1] == 149.25
    assert load(LONG.replace("0.1", "-Inf"), kind="logits").predictions[0, 1, 1] == -np.inf


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes")
def test_a_pipe_is_read_and_a_folder_explained(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    for content, shape in [(WIDE.encode(), (2, 3)), (archive(**SMALL), (2, 300))]:
        threading.Thread(target=pipe.write_bytes, args=[content], daemon=True).start()
        assert tta.load_predictions(pipe).predictions.shape == shape
    with pytest.raises(ValueError, match=r"is a folder.*numpy\.savez"):
        tta.load_predictions(tmp_path)


def test_what_was_loaded_can_be_saved_and_loaded_again(load):
    data = load(LONG)
    assert data.groups is None
    again = load(archive(**data._asdict()))
    assert_long(again)
    assert again.groups is None


def test_an_unknown_array_is_named(load):
    with pytest.warns(UserWarning, match=r"\['patients'\] are ignored"):
        load(archive(**SMALL, patients=[1]))


def test_groups_may_be_plural(load):
    assert load(WIDE.replace("group", "Groups")).groups.tolist() == ["zoë", "zoë", "li na"]


@pytest.mark.parametrize(("no", "yes"), [("False", "True"), ("FALSE", "TRUE")])
def test_true_and_false_are_one_and_zero(load, no, yes):
    assert load(f"y,a,b\n{yes},0.9,0.8\n{no},0.2,0.3\n").y.tolist() == [1, 0]
    rows = LONG.partition("\n")[2].replace("cat", no).replace("dog", yes)
    for columns in ("p0,p1", "well,sick", f"{no},{yes}"):
        assert_long(load(f"id,view,label,{columns}\n{rows}"))


def test_a_long_table_in_any_order_is_the_wide_table(load, scalars, rng):
    wide = pd.DataFrame(dict(zip(scalars["names"], scalars["predictions"], strict=True)))
    wide = wide.assign(
        y=scalars["y"], group=np.arange(300) % 12, id=[f"img{i}" for i in wide.index]
    )
    long = wide.melt(["id", "y", "group"], var_name="view", value_name="prediction")
    mixed = long.iloc[[0, 300, 600, *rng.permutation(np.delete(long.index, [0, 300, 600]))]]
    expected = tta.diagnose(**scalars, groups=wide["group"])
    for table in (wide, long, mixed):
        assert tta.diagnose(**load(table.to_csv())._asdict()) == expected


@pytest.mark.parametrize(
    ("columns", "cat", "dog"),
    [
        ("p_cat,p_cow", "Cat", "cow"),
        ("cat,dog", "0", "1.0"),
        ("p0,p1", "0", "1"),
        ("class1,class2", "1", "2"),
        ("1,0", "1", "0"),
    ],
)
def test_labels_find_their_columns(load, columns, cat, dog):
    rows = LONG.partition("\n")[2].replace("cat", cat).replace("dog", dog)
    assert_long(load(f"id,view,label,{columns}\n{rows}"))


def test_the_target_and_kind_can_be_named(load):
    assert_wide(load(WIDE.replace(",y,", ",Age,"), target="age"))
    assert_wide(load(FRAME.assign(label=7).to_csv(), target="y"))
    assert load(LONG, kind="logits").kind == "logits"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Title\n\n" + WIDE.replace("0.75", ""), "line 5, column 'identity' is empty"),
        (WIDE.replace("0.75", "NA"), "line 3, column 'identity' holds 'NA'"),
        (WIDE.replace("0.75", "1e999"), "line 3, column 'identity'"),
        (WIDE.replace("Li Na", ""), "line 4, column 'group' is empty"),
        (WIDE.replace("Zoë", '"Zo\në"').replace("4.5", "x"), "line 6, column 'décalé'"),
        ("y;a;b\n1.250;950;1.100\n800;1.020;760\n", "line 2, column 'y'.*thousands"),
        ("y\ta\tb\n95\t1.250\t80\n", "line 2, column 'a'.*thousands"),
        ("y,a,b\n1,2,-inf\n1,2,3\n", "line 2, column 'b'.*finite"),
        ("label,a,b\ncat,0.1,0.2\ndog,0.7,0.9\n", "line 2, column 'label'.*as 0 and 1"),
        (PETS.assign(pred=NOISE.argmax(1)).to_csv(), "column 'pred'.*whole numbers"),
        (PETS.assign(top=NOISE.max(1)).to_csv(), "column 'top'.*largest score"),
        (SURE.assign(ms=NOISE[:, 0] ** 2).to_csv(), "column 'ms'.*sum to 1"),
        (gzip.compress(WIDE.encode(), mtime=0), "gunzip"),
        (b"PAR1\x15\x04\x15", "read_parquet"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "saved as CSV"),
        (WIDE.replace(",4.5", ""), "line 4, column 'décalé' is empty"),
        (WIDE.replace("4.5", "4,5"), "line 4, column 6 holds '5' under no name"),
        (WIDE.replace("b,", "a,"), "line 3, column 'id' holds 'a'; expected each id once"),
        (WIDE.replace("b,", '"b,'), "line 3 opens a quote"),
        (WIDE.replace("décalé", "Identity"), "column 5 repeats 'Identity'"),
        (WIDE.replace("décalé", "truth"), r"\['y', 'truth'\] could each be the target"),
        (WIDE.replace("id,", "file,"), "line 2, column 'file'.*remove a column"),
        (WIDE.replace(",y,", ",age,"), r"has no target.*`target`.*tta\.ambiguity"),
        ("y,a,b\n1,2,3\ny,a,b\n4,5,6\n", "line 3, column 'y'"),
        ("1,2,3\ny,a,b\n4,5,6\n", "line 1 holds data"),
        ("y,a,b\n1.5,2,3,4\n2.5,2,3,4\n", "under no name"),
        ("y;a;b\n1,5;2,5;1.234\n", "line 2, column 'b'.*one decimal mark"),
        ("y\ta\tb\n1,234\t900\t1,100\n", "line 2, column 'y'.*thousands"),
        ("y,a,b\n", "no rows"),
        ("y,a,b\n,1,2\nNA,2,3\n", r"column 'y' has no values.*tta\.ambiguity"),
        ("id,y\n1,2\n", "expected predictions"),
        ("", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not text"),
        (LONG + "2,flip,dog,0.2,0.8\n", "line 6 repeats view 'flip' of id '2'"),
        (LONG.rsplit("10,", 1)[0], "id '10', on line 3, has no row for view 'flip'"),
        (LONG.replace("flip,dog", "flip,cat"), "line 4, column 'label'.*same value"),
        (LONG.replace("flip,dog", "flip,fox"), "line 4, column 'label' holds 'fox'"),
        (LONG.replace("cat,dog", "prediction,time"), "'prediction' or one a class"),
        ("y,a,b\n1,1.1,1.2,1.3\n2,2.1,2.2,2.4\n", "line 2, column 4 holds '1.3' under no name"),
        ("id,y,a\np,1.1,1.2,1.3\nq,2.1,2.2,2.4\n", "line 2, column 4"),
        (unquoted(PLAIN.add(COUNT, axis=0)), "line 2, column 4"),
        (unquoted(PLAIN, COUNT * 3), "line 2, column 4"),
        (PLAIN.assign(row=COUNT).to_csv(), "line 2, column 'row'.*counts the rows"),
        (PLAIN.assign(fold=COUNT % 5).to_csv(), "line 2, column 'fold'.*describes the run"),
        (PLAIN.assign(group=1, groups=2).to_csv(), "'group' and 'groups'"),
        (PLAIN.to_csv() + "overall,1,2,3\n", "line 26 is labelled 'overall'"),
        (PLAIN.to_csv() + "mean,1,2,3\nstd,1,2,3\n", "line 26 is labelled 'mean'"),
        (PETS.assign(epoch=10).to_csv(), "line 2, column 'epoch'"),
        (PETS.assign(rate=0.01).to_csv(), "line 2, column 'rate'.*no label names it"),
        (PETS.assign(site=PETS["id"] % 4).to_csv(), "line 2, column 'site'.*no label names it"),
        ("view,y,prediction\na,1,2\n", "column 'id'"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_a_fault_in_a_table_is_placed(load, content, message):
    with pytest.raises(ValueError, match=f"^saved.csv: .*{message}"):
        load(content)


def archive(save=np.savez, **arrays):
    file = io.BytesIO()
    save(file, **arrays)
    return file.getvalue()


def claiming(shape):
    """An archive whose header promises an array that is not there."""
    file = io.BytesIO(archive(y=[1, 2]))
    with zipfile.ZipFile(file, "a") as zipped, zipped.open("predictions.npy", "w") as member:
        npy.write_array_header_1_0(member, {"shape": shape, "descr": "<f8", "fortran_order": False})
    return file.getvalue()


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_an_archive_gives_back_what_was_saved(load, fashion, save):
    saved = fashion | {"groups": (np.arange(len(fashion["y"])) % 20).astype(str)}
    data = load(archive(save, **saved))
    for name, value in saved.items():
        assert np.array_equal(getattr(data, name), value)


SMALL = {"predictions": np.arange(600.0).reshape(2, 300), "y": np.zeros(300)}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (archive(logits=[1], y=[1]), r"holds \['logits', 'y'\]; expected 'predictions'"),
        (archive(**SMALL, names=np.array(["a", None])), "names holds Python objects"),
        (archive(**SMALL, groups={"a": None}), "groups holds Python objects"),
        (archive(**SMALL, names=["a"]), "names has 1 entries"),
        (archive(predictions=SMALL["predictions"]), r"no labels, tta\.ambiguity"),
        (archive(predictions=np.array([np.eye(2), None], object), y=[1, 2]), "different sizes"),
        (archive(**SMALL, kind="odds"), "kind is 'odds'"),
        (archive(**SMALL, group=[1]), "called 'groups'"),
        (archive(**SMALL)[:-100], "damaged"),
        (archive(**SMALL).replace(np.float64(77).tobytes(), bytes(8)), "damaged"),
        (archive(lambda file: np.save(file, [1])), "one array"),
        (claiming((8, 500_000, 1000)), "32.0 GB; the limit is 16 GB"),
        (claiming((8, 50_000, 1000)), "too short for its shape"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_in_an_archive_is_named(load, content, message):
    with pytest.raises(ValueError, match=message):
        load(content)


@pytest.mark.parametrize("shape", [(300, 2), (300, 2, 10), (300, 10, 2)])
def test_a_transposed_archive_is_called_transposed(load, shape):
    saved = {"predictions": np.zeros(shape), "y": np.zeros(300), "kind": "logits"}
    for names, views in [(["a", "b"], None), (["a", "b"], "a,b"), (None, "view 0,view 1")]:
        with pytest.raises(ValueError, match="looks transposed"):
            load(archive(**saved, names=names), views=views)
    with pytest.raises(ValueError, match="transposed"):
        tta.diagnose(**load(archive(**saved))._asdict())


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes")
@pytest.mark.parametrize(("start", "limit"), [(b"y,a,b\n", "a table"), (b"PK\3\4", "an archive")])
def test_an_endless_pipe_is_refused_at_the_limit(tmp_path, monkeypatch, start, limit):
    def write_for_ever():
        with suppress(BrokenPipeError), pipe.open("wb") as file:
            while True:
                file.write(start * 1000)

    monkeypatch.setattr(files, "LARGEST_TABLE", 3 * 10**6)
    monkeypatch.setattr(files, "LARGEST_ARRAY", 5 * 10**6)
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=write_for_ever, daemon=True).start()
    with pytest.raises(ValueError, match=f"the limit for {limit}"):
        tta.load_predictions(pipe)


def test_a_tilde_is_the_home_folder_or_else_part_of_the_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    Path("~w.csv").write_text(WIDE, "utf-8")
    assert_wide(tta.load_predictions("~/~w.csv"))
    if os.name != "nt":  # Windows takes any ~name for a user's home
        assert_wide(tta.load_predictions("~w.csv"))


def test_class_columns_keep_their_names_and_stay_an_ordinary_array(load):
    predictions = load(LONG).predictions
    assert predictions.class_names == ["cat", "dog"]
    assert predictions[..., ::-1].class_names is None
    assert type(predictions.max()) is np.float64 and type(predictions + 1) is np.ndarray


def test_a_table_has_a_size_limit(load, monkeypatch):
    monkeypatch.setattr(files, "LARGEST_TABLE", len(WIDE) - 1)
    with pytest.raises(ValueError, match=r"save it as \.npz"):
        load(WIDE)


def test_the_tables_in_the_manual_can_be_diagnosed(load):
    manual = (Path(__file__).parents[2] / "docs" / "prediction-files.md").read_text("utf-8")
    wide, long = re.findall(r"```csv\n(.*?)```", manual, re.DOTALL)
    assert tta.diagnose(**load(wide)._asdict()).n_groups == 2
    assert tta.diagnose(**load(long)._asdict()).accuracy["uniform"] == 1


def test_a_last_row_that_looks_like_a_total_draws_a_warning(load):
    with pytest.warns(UserWarning, match="line 5, has the id 'Total'"):
        assert load(WIDE + "Total,all,5,4.5,2.5\n").y.tolist() == [1.5, 0.5, 3, 5]
