"""Worksheets are read as a spreadsheet shows them."""

import datetime
import zipfile

import pytest
from cases import fractions
from openpyxl import Workbook

from symcert import InputError, read_table


def workbook(*rows):
    book = Workbook()
    for row in ["x", "y"], *rows:
        book.active.append(row)
    return book


def saved(book, folder, *changes):
    """The file, with pieces of its XML as other programs write them."""
    book.save(folder / "raw.xlsx")
    with zipfile.ZipFile(folder / "raw.xlsx") as raw, zipfile.ZipFile(folder / "t.xlsx", "w") as out:
        parts = {
            name: raw.read(name).replace(b"<v></v>", b"<v />").replace(b"<v/>", b"<v />") for name in raw.namelist()
        }
        for old, new in changes:
            assert any(old in part for part in parts.values())
            parts = {name: part.replace(old, new) for name, part in parts.items()}
        for name, part in parts.items():
            out.writestr(name, part)
    return folder / "t.xlsx"


@pytest.mark.parametrize("stored", [b"<v />", b"<v>0</v>"])
def test_a_formula_that_was_never_calculated_is_neither_zero_nor_dropped(stored, tmp_path):
    path = saved(workbook([1, 0], [2, "=B2+1"]), tmp_path, (b"<v />", stored))
    with pytest.raises(InputError, match=r"line 3 \(row 2\), column 'y': .*formula"):
        read_table(path, ["x", "y"], drop_missing=True)["y"]
    assert list(read_table(path, ["x"])["x"]) == [1, 2]


def test_nor_are_the_other_cells_that_an_array_formula_fills(tmp_path):
    array = b"<f>A2:A3*2</f><v />", b'<f t="array" ref="B2:B3">A2:A3*2</f><v>2</v>'
    path = saved(workbook([1, "=A2:A3*2"], [0, 0], [3, 0]), tmp_path, array)
    with pytest.raises(InputError, match=r"line 3 \(row 2\), column 'y': .*formula"):
        read_table(path, ["x", "y"])["y"]
    assert list(read_table(path, ["x"])["x"]) == [1, 0, 3]


def test_an_array_formula_may_fill_a_row(tmp_path):
    array = b"<f>C2:D2</f><v />", b'<f t="array" ref="A2:B2">C2:D2</f><v>2</v>'
    with pytest.raises(InputError, match=r"line 2 \(row 1\), column 'y': .*formula"):
        read_table(saved(workbook(["=C2:D2", 0], [3, 1]), tmp_path, array), ["x", "y"])["y"]


def test_a_worksheet_without_a_header_keeps_its_first_row(tmp_path):
    book = Workbook()
    for row in ["# 1", 5], ["b", 7]:
        book.active.append(row)
    assert list(read_table(saved(book, tmp_path), ["2"], header=False)["2"]) == [5, 7]


def test_a_calculated_formula_may_be_zero(tmp_path):
    path = saved(workbook([1, "=A2-1"]), tmp_path, (b"<v />", b"<v>0</v>"), (b'fullCalcOnLoad="1"', b""))
    assert list(read_table(path)["y"]) == [0]


def test_numbers_have_the_digits_shown_and_no_decimal_mark(tmp_path):
    book = workbook([0.3, 2.125], ["=0.1+0.2", "1.375"], [1e-20, True], [10**15 + 1, "2,5"])
    table = read_table(saved(book, tmp_path, (b"<v />", b"<v>0.30000000000000004</v>")), decimal="comma")
    assert list(table["x"]) == fractions(["0.3", "0.3", "1e-20", 10**15 + 1])
    assert list(table["y"]) == fractions(["2.125", 1375, 1, "2.5"])


def test_a_date_is_no_number(tmp_path):
    with pytest.raises(InputError, match=r"line 2.*date"):
        read_table(saved(workbook([datetime.date(2024, 1, 2), 1]), tmp_path))["x"]


def test_hidden_rows_are_used_and_named(run, tmp_path):
    book = workbook([1, 2], [2, 1], [4, 9])
    book.active.row_dimensions[3].hidden = True
    with pytest.warns(UserWarning, match=r"used 1 row that the worksheet hides \(line 3\)"):
        assert list(read_table(saved(book, tmp_path))["y"]) == [2, 1, 9]
    assert "hides (line 3)" in run("isotonic t.xlsx --x x --y y --method fast")[1]


def test_the_worksheet_is_the_one_that_has_the_table(tmp_path):
    def add(title):
        sheet = book.create_sheet(title)
        for row in ["Yields"], [], ["x", "y", "note"], [0.1, 1234.5, "a"], [2, 0.25], [], ["-3", 7]:
            sheet.append(row)
        sheet["B6"].number_format = "0.00"  # formatted, and still blank
        return saved(book, tmp_path)

    book, y = Workbook(), fractions(["1234.5", "0.25", 7])
    book.active.append(["Read", "me", "first", "please"])
    path = add("Data")
    assert list(read_table(path, ["x", "y"])["y"]) == list(read_table(path)["y"]) == y
    assert list(read_table(add("Copy"), sheet="Copy")["y"]) == y
    for names in ["x", "y"], []:
        with pytest.raises(InputError, match="--sheet"):
            read_table(path, names)


def test_a_wrong_recorded_size_hides_no_row(tmp_path):
    path = saved(workbook([1, 2], [2, 1], [4, 9]), tmp_path, (b'ref="A1:B4"', b'ref="A1:B2"'))
    assert list(read_table(path)["y"]) == [2, 1, 9]


def test_an_uncalculated_formula_is_found_after_a_gap_and_without_its_address(tmp_path):
    zero = b"<v />", b"<v>0</v>"
    addresses = [(f' r="{address}"'.encode(), b"") for address in ("1", "2", "A2", "B2")]
    for x, changes in (None, [zero]), (1, [zero, *addresses]):
        with pytest.raises(InputError, match=r"line 2 \(row 1\), column 'y': .*formula"):
            read_table(saved(workbook([x, "=1+1"], [2, 3]), tmp_path, *changes), ["y"])["y"]


def test_without_a_header_the_longest_row_gives_the_columns(tmp_path):
    book = Workbook()
    for row in [1], [2, 7]:
        book.active.append(row)
    assert list(read_table(saved(book, tmp_path), ["2"], header=False, drop_missing=True)["2"]) == [7]
