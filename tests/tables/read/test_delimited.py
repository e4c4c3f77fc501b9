import re
from itertools import count

import pytest

import trcd_asp as trcd
from tests.frames import contents, load_school, reported, school, school_frames, values

CLEAN = "term,student,gpa\n1,ann,3.5\n1,bob,2.25\n2,ann,3.75\n2,bob,-2.5\n"
SEMICOLONS = CLEAN.replace(",", ";")

SAVED_OTHERWISE = {
    "semicolons": SEMICOLONS,
    "decimal commas": SEMICOLONS.replace(".", ","),
    "quoted decimal commas": re.sub(r"(-?\d)\.(\d+)", r'"\1,\2"', CLEAN),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "byte-order mark": "\ufeff" + CLEAN,
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "blank rows": CLEAN.replace("\n2,ann", "\n\n,,\n   \n2,ann") + ",,\n\n",
    "title": "Grades by term, student and year,,\n,,\n" + CLEAN,
    "wrapped header": CLEAN.replace("\n", ",\n").replace("gpa,", 'gpa,"any\nremarks"'),
    "comments": "# Exported today\n" + CLEAN + "# the end\n",
    "separator line": "sep=;\n" + SEMICOLONS,
    "header case": CLEAN.replace("term,student,gpa", "Term , STUDENT,GPA"),
    "all quoted, with spaces": re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN).replace(",", ", "),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": re.sub(r"(\d)\n", r"\1,\n", CLEAN),
    "typographic minus": CLEAN.replace("-", "\u2212"),
    "whole numbers with a point": CLEAN.replace("\n1,", "\n1.0,"),
}


def load(folder, text, **changes):
    (folder / "students.csv").write_bytes(text.encode())
    frames = school_frames()
    del frames["Student"]
    return trcd.load_data(school(Student={"table": str(folder / "students.csv")}, **changes), frames)


@pytest.mark.parametrize("text", SAVED_OTHERWISE.values(), ids=SAVED_OTHERWISE)
def test_a_file_saved_otherwise_reads_as_the_clean_one(tmp_path, text):
    data = load(tmp_path, text)
    assert contents(data) == contents(load_school())
    assert not data.findings


@pytest.mark.parametrize("text", SAVED_OTHERWISE.values(), ids=SAVED_OTHERWISE)
def test_so_does_a_flat_file_without_a_schema(tmp_path, text):
    (tmp_path / "flat.csv").write_bytes(text.encode())
    data = trcd.load_data(tmp_path / "flat.csv", time="term", key="student")
    attribute = data.schema["Unit"].attributes[-1]
    assert values(data, "Unit", attribute) == [3.5, 2.25, 3.75, -2.5]


def test_a_column_of_exactly_the_name_wins(tmp_path):
    text = CLEAN.replace("\n", ",9\n").replace("gpa,9", "gpa,GPA")
    assert contents(load(tmp_path, text)) == contents(load_school())


@pytest.mark.parametrize(
    "row", ["Total,,7", "Gesamt:,,7", "Average,,1.75", "Average,,1.8", "Total,,7\nMean,,1.75"]
)
def test_a_row_of_totals_is_left_out(tmp_path, row):
    data = load(tmp_path, f"{CLEAN}{row}\n")
    assert contents(data) == contents(load_school())
    assert "totals" in reported(data, "dropped")["Student"]


@pytest.mark.parametrize(
    "rows",
    [
        "a,2 b,4 Subtotal,6 c,1 d,2 Subtotal,3 TOTAL,9",
        "Total,6 a,2 b,4 Total,3 c,1 d,2",
        "Total,9 a,2 b,4 c,1 d,2",
    ],
)
def test_so_are_the_totals_of_blocks(tmp_path, rows):
    (tmp_path / "t.csv").write_text("\n".join(["kind,x", *rows.split()]))
    data = trcd.load_data(tmp_path / "t.csv")
    assert data.tables["Unit"].columns["kind"].labels == tuple("abcd")
    assert "totals" in reported(data, "dropped")["Unit"]


def test_an_instance_named_total_stays(tmp_path):
    assert len(load(tmp_path, CLEAN + "2,Total,1\n").tables["Student"]) == 5


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "Title\n\n" + CLEAN.replace("\n2,ann,3.75", "\n\n2,ann,good"),
            "students.csv, row 7, column 'gpa': 'good'",
        ),
        (CLEAN.replace("2.25", "2,25"), "row 3: 4 cells under a header of 3"),
        (CLEAN.replace("bob,2.25", "2.25"), "row 3: 2 cells under a header of 3"),
        (CLEAN.replace("2.25", '"2.25'), "row 3: a quote is left open"),
        (CLEAN.replace("gpa", "gpas"), "no column 'gpa'; did you mean 'gpas'"),
        (CLEAN.replace("\n", ",1\n").replace("gpa,1", "GPA,Gpa"), "'gpa' may mean any of"),
        ("term,student,gpa\n", "no rows"),
        ("", "the file is empty"),
    ],
)
def test_a_faulty_file_is_refused_with_its_place(tmp_path, text, message):
    with pytest.raises(trcd.InputError, match=message):
        load(tmp_path, text)


def test_an_unclear_comma_is_refused_until_declared(tmp_path):
    text = 'term,student,gpa\n1,ann,"1,234"\n1,bob,950\n2,ann,3\n2,bob,4\n'
    with pytest.raises(trcd.InputError, match="row 2, column 'gpa': '1,234' may hold a decimal comma"):
        load(tmp_path, text)
    assert values(load(tmp_path, text, decimal="."), "Student", "gpa")[0] == 1234
    assert values(load(tmp_path, text, decimal=","), "Student", "gpa")[0] == 1.234


def test_other_columns_settle_an_unclear_point(tmp_path):
    (tmp_path / "flat.csv").write_text("Unit;price;weight\n1;1.200;0,5\n2;950;1,25\n")
    assert values(trcd.load_data(tmp_path / "flat.csv", key="Unit"), "Unit", "price") == [1200, 950]


@pytest.mark.parametrize(
    "text",
    ["a,,b\nx,note,1\ny,note,2\n", ",a,b\n0,x,1\n1,y,2\n", "Sales, by region, for May\na,b\nx,1\ny,2\n"],
)
def test_a_flat_file_needs_no_name_for_every_column(tmp_path, text):
    (tmp_path / "flat.csv").write_text(text)
    data = trcd.load_data(tmp_path / "flat.csv")
    assert (data.schema["Unit"].attributes, len(data.tables["Unit"])) == (("a", "b"), 2)


def flat(folder, text, name="flat.csv", **options):
    (folder / name).write_text(text, encoding="utf-8")
    return trcd.load_data(folder / name, **options)


@pytest.mark.parametrize(
    "text",
    [
        "1.5,2\n2.5,3\n",
        "12,7,31\n5,9,2\n",
        "ann,3.5\nbob,2.5\n",
        "1,2\n3,4\n",
        "7\n8\n",
        ".5,.2\n.1,.3\n",
        "2001,x\n2002,y\n",
        "0,1\n1,1\n0,0\n",
        "NA,2\n1,3\n",
        "ann,red\nbob,red\nann,blue\n",
        "tags\na|b\nc|d\na|b\n",
        "ann,red,yes\nbob,red,no\ncy,blue,yes\n",
        "red,yes,rare\n" + "red,no,big\nblue,yes,small\n" * 3,
    ],
)
def test_a_row_of_data_is_never_taken_for_the_header(tmp_path, text):
    with pytest.raises(trcd.InputError, match=r"flat.csv, row \d: .* add a row of column names"):
        flat(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("size,tags\nbig,a|b|c\nsmall,d|e|f\nbig,a|e|c\n", ("size", "tags"), 3),
        ("city\tx\nParis, Texas, US\t1\nRome, Georgia, US\t2\n", ("city", "x"), 2),
        ("a,b\nx;y;z,1\nu;v;w,2\n", ("a", "b"), 2),
        ("a,,b\nx,y,z\nu,v,w\n", ("a", "b"), 2),
        ("Year:,2020,\n\na,b,c\n1,2,3\n4,5,6\n", ("a", "b", "c"), 2),
        ("a, net;b, gross\n1,5;2,5\n3,5;4,5\n", ("a, net", "b, gross"), 2),
        ("sex,smoker\n" + "male,smoker\nfemale,never\n" * 3, ("sex", "smoker"), 6),
        ("x,0.5\n1,2\n3,4\n", ("0.5", "x"), 2),
        (",0,1,2\n0,0,1,2\n1,1,1,0\n", ("0", "1", "2"), 2),
        ("0,1\n0.5,1.5\n2.5,3\n", ("0", "1"), 2),
        ("a   b\n 1  2.5\n10  3\n", ("a", "b"), 2),
        ('name\tx\n"Weird Al\t1\nbob\t2\n12" single\t3\n', ("name", "x"), 3),
        ("name\tx\n" + "bob\t2\n" * 5000 + '"Weird Al\t1\nbob\t2\n12"\t3\n', ("name", "x"), 5003),
        ('name,x\n"two\nlines",1\nbob,2\n', ("name", "x"), 2),
    ],
    ids=count(),
)
def test_the_real_header_and_every_row_are_found(tmp_path, text, names, rows):
    data = flat(tmp_path, text)
    assert (data.schema["Unit"].attributes, len(data.tables["Unit"])) == (names, rows)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tag,a\n#x,1\n#y\n#z,4\n", "row 3: 1 cell under a header of 2"),
        ("lap,a\n26:16,1\n25:59,4\n", "row 2, column 'lap': '26:16' is not a plain number"),
        ("rank,a,b\n#2,1,2\n#1,3\n#3,4,5\n", "row 3: 2 cells under a header of 3"),
        ('a,b\n"x,y",1\n"Weird Al,2\nz,3\n12" single,4\n', "row 3: a quote is left open"),
        ("a;b\n987;1\n1.617;2\n", "row 3, column 'a': '1.617' may hold a decimal point or a thousands"),
        ("a\tb\n987\t1\n1.617\t2\n", "row 3, column 'a': '1.617' may hold a decimal point or a thousands"),
    ],
)
def test_a_doubtful_row_is_named(tmp_path, text, message):
    with pytest.raises(trcd.InputError, match=message):
        flat(tmp_path, text)


def test_a_stated_dialect_is_obeyed(tmp_path):
    (tmp_path / "a.csv").write_bytes("x,y\n1.5:\u0436\n1.617:a\n".encode("cp1251"))
    dialect = {"separator": ":", "header": 2, "decimal": ",", "encoding": "cp1251"}
    entity = {"table": str(tmp_path / "a.csv"), "dialect": dialect, "attributes": ["1.5", "\u0436"]}
    assert values(trcd.load_data({"entities": {"A": entity}}), "A", "1.5") == [1617]


def test_a_stated_encoding_is_strict(tmp_path):
    (tmp_path / "a.csv").write_bytes("x\nBonn\nKöln\n".encode("cp1252"))
    entity = {"table": str(tmp_path / "a.csv"), "dialect": {"encoding": "utf-8"}, "attributes": ["x"]}
    with pytest.raises(trcd.InputError, match=r"a.csv: line 3: b'.xf6' is not utf-8; correct `encoding`"):
        trcd.load_data({"entities": {"A": entity}})


def test_a_carriage_return_within_a_text_ends_no_row(tmp_path):
    data = flat(tmp_path, "a,x\nred,1\ndark\rred,2\nblue,3\n")
    assert data.tables["Unit"].columns["a"].labels == ("blue", "dark red", "red")


def test_a_filled_column_without_a_name_is_reported_and_can_be_asked_for(tmp_path):
    text = "a,,b,\n1,7,2,\n3,8,4,\n"
    (finding,) = flat(tmp_path, text).findings
    assert "'Unnamed: 1' was left out, as it has no name" in finding.message
    assert sorted(values(flat(tmp_path, text, columns="Unnamed: 1"), "Unit", "Unnamed: 1")) == [7, 8]


def test_a_header_that_nothing_tells_from_data_is_reported(tmp_path):
    doubt = reported(flat(tmp_path, "ann,red\nbob,blue\ncy,green\n"), "dropped")["Unit"]
    assert doubt.startswith("row 1 was taken for the names of the columns")
    assert not flat(tmp_path, "sex,colour\n" + "f,red\nm,blue\n" * 3).findings


ANSWERS = "".join(f"R_{n},{n % 7},{n % 5}\n" for n in range(8))
QUESTIONS = "Response ID,How rested are you?,How calm are you?\n"
IMPORT_IDS = ",".join(['"{""ImportId"":""QID""}"'] * 3) + "\n"


@pytest.mark.parametrize("further", [QUESTIONS + IMPORT_IDS, QUESTIONS, IMPORT_IDS, ",kg,cm\n"])
def test_further_rows_of_a_header_are_left_out_and_reported(tmp_path, further):
    clean = contents(flat(tmp_path, f"who,Q1,Q2\n{ANSWERS}"))
    data = flat(tmp_path, f"who,Q1,Q2\n{further}{ANSWERS}")
    assert contents(data) == clean
    assert "left out: row 2" in reported(data, "dropped")["Unit"]
    assert f"skip = {further.count(chr(10))}" in trcd.draft_schema(tmp_path / "flat.csv").text


@pytest.mark.parametrize("first", ["ann,NA,", "ann,refused,refused", "ann,<5,>9", "ann,..,:", "R_1,low,high"])
def test_a_first_answer_without_numbers_is_no_header(tmp_path, first):
    data = flat(tmp_path, f"who,Q1,Q2\n{first}\n{ANSWERS}", missing=first.split(",")[1:])
    assert len(data.tables["Unit"]) == 9
