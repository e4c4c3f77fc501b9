from datetime import datetime, time, timedelta
from zipfile import ZipFile

import openpyxl
import pytest

import trcd_asp as trcd
from tests.frames import values


def workbook(path, rows, hidden=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    lookup = book.create_sheet("lookup")
    lookup.sheet_state = "hidden"
    for row in hidden:
        lookup.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("error", ["#DIV/0!", "#REF!"])
def test_an_error_in_a_cell_is_as_in_a_csv_file(tmp_path, error):
    book = workbook(tmp_path / "t.xlsx", [["t", "x"], [1, 1.5], [2, error], [3, "#N/A"], [4, 2]])
    with pytest.raises(trcd.InputError, match=f"row 3, column 'x': '{error}' is not a number"):
        trcd.load_data(book)
    assert values(trcd.load_data(book, time="t", missing=error), "Unit", "x") == [1.5, None, None, 2]


@pytest.mark.parametrize("start", [datetime(2024, 1, 1, 20), timedelta(hours=1)])
def test_times_that_were_filled_by_adding_keep_to_their_hours(tmp_path, start):
    times = [start + timedelta(hours=n, milliseconds=-(n % 3)) for n in range(9)]
    data = trcd.load_data(
        workbook(tmp_path / "t.xlsx", [["t", "x"], *zip(times, range(9), strict=True)]), time="t"
    )
    assert data.tables["Unit"].time.tolist() == list(range(9))


def test_parts_of_a_second_stay_where_they_are_meant(tmp_path):
    rows = [["t", "x"], *([time(0, 0, 0, 4000 * n), n] for n in range(9))]
    data = trcd.load_data(workbook(tmp_path / "t.xlsx", rows), time="t", period=0.004)
    assert data.tables["Unit"].time.tolist() == list(range(9))


def test_a_hidden_sheet_is_read_only_by_name(tmp_path):
    book = workbook(tmp_path / "t.xlsx", [["x", "y"], [1, 2]], hidden=[["a", "b"], [3, 4]])
    assert "lookup" not in trcd.draft_schema(book).text
    assert values(trcd.load_data(book), "Unit", "x") == [1]
    assert values(trcd.load_data(book / "lookup"), "Unit", "a") == [3]


def test_an_open_document_sheet_loads(tmp_path):
    names = "".join(
        f'<table:table-cell office:value-type="string"><text:p>{name}</text:p></table:table-cell>'
        for name in "xy"
    )
    numbers = '<table:table-cell office:value-type="float" office:value="1.5"/>' * 2
    rows = "".join(f"<table:table-row>{cells}</table:table-row>" for cells in (names, numbers))
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with ZipFile(tmp_path / "t.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="t">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    assert values(trcd.load_data(tmp_path / "t.ods"), "Unit", "y") == [1.5]
