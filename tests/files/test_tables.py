"""Tables as people save them."""

import pytest
from cases import fractions

from symcert import InputError, read_table
from symcert.files.tables import open_table

X, Y = fractions(["0.1", "2", "-3"]), fractions(["1234.5", "0.25", "7"])
CLEAN = "name,x,y\na,0.1,1234.5\nb,2,0.25\nc,-3,7\n"
DATES = [
    ("2019/20", "2020/21"),
    ("11/2023", "12/2023"),
    ("1/2/24", "1/3/24"),
    ("12/23", "1/24"),
    ("09.2023", "10.2023"),
]


def table(folder, content, names=("x", "y"), **keywords):
    (folder / "t.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    found = read_table(folder / "t.csv", names, **keywords)
    return [list(found[name]) for name in names]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        f"```csv\n{CLEAN}```\n",
        *(CLEAN.replace(",", separator) for separator in ["\t", ";", "|", "   ", " , "]),
        *(CLEAN.replace("\n", ending) for ending in ["\r\n", "\r", "\n\n", ",\n", "\n,,\n", '\n""\n']),
        *(CLEAN.replace("a,", "é,").encode(encoding) for encoding in ["utf-8-sig", "utf-16", "cp1252"]),
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=,\nYields of x, by farm\n\n" + CLEAN.replace("x,y", " X ,Y "),
        'x,y\n"0,1","1.234,5"\n2,"0,25"\n-3,7',
        'x,y,note\n1e-1,"1,234.5","two\nlines"\n+2,.25,"a ""quote"""\n−3,７,',
        'x, y, note\n0.1, "1234.5", "a, b"\n2, 0.25, c\n-3, 7, d\n\x1a',
        "  x y\n0.1 1234.5 \n  2 0.25  \n -3 7\n",
        *(f"# x{s}y\n1.0e-01{s}1.2345e+03\n2{s}0.25\n-3{s}7\n" for s in " ,\t"),
        "# x y\n1 0.1 1234.5\n2 2 0.25\n3 -3 7\n",
        "# x y\n0 0.1 1234.5\n1 2 0.25\n2 -3 7\n",
        "# x,x,y\n5,0.1,1234.5\n6,2,0.25\n4,-3,7\n",
        "x,y,\n0.1,1234.5\n2,0.25\n-3,7\n",
        'x,y,note\n0.1,1234.5,"a\n2 b"\n2,0.25,"c\nd,e,f"\n-3,7,"g\n"\n',
        "x,y,kind\n0.1,1234.5,mean\n2,0.25,mean\n-3,7,mean\n",
        '"x" "y"\n"1" 0.1 1234.5\n"2" 2 0.25\n"3" -3 7\n',
        '"x","y"\n"a b",0.1,1234.5\n"c",2,0.25\n"d",-3,7\n',
        '"x"\t"y"\t"z"\n"1"\t0.1\t1234.5\t\n"2"\t2\t0.25\t\n"5"\t-3\t7\t\n',
        '"x" "y" "z"\n"a" 0.1 1234.5 NA\n"b" 2 0.25 NA\n"c" -3 7 NA\n',
        '"x";"y";"z"\n"a";0,1;1234,5;\n"b";2;0,25;\n"c";-3;7;\n',
        "x y\n1 0.1 1234.5\n2 2 0.25\n3 -3 7\n",
        '"x","y"\n"0.1","1234.5",\n"2","0.25",\n"-3","7",\n',
        "| x | y |\n|---|---:|\n| 0.1 | 1234.5 |\n| 2 | 0.25 |\n| -3 | 7 |\n",
        "| x | y |\n|--|-:|\n| 0.1 | 1234.5 |\n| 2 | 0.25 |\n| -3 | 7 |\n",
        'x, y, note\n0.1, "1234.5", "a, b"\n2, "0.25", c\n-3, "7", d\n',
        'x,y\n0.1,"1,234.5\n"\n2,0.25\n-3,7\n',
        "x;y;note\n0.1;1234.5;a\n2;0.25;b\n-3;7;c\n\x1a",
        "x y\na 0.1 1234.5\nb 2 0.25\nc -3 7\n",
        "x;y\n0,1;1\u00a0234,5\n2;1/4\n-3,0;7",
    ],
)
def test_untidy_tables_give_the_clean_values(content, tmp_path):
    assert table(tmp_path, content) == [X, Y]


def test_names(tmp_path):
    assert table(tmp_path, "速度,距离\n1,2\n".encode("gbk"), ["速度", "距离"]) == [[1], [2]]
    assert table(tmp_path, "N,n,z,z\n1,2,3,4\n", ["n", "N"]) == [[2], [1]]
    assert table(tmp_path, "dose rate\n0,5\n\n2\n", ["Dose  Rate"]) == [fractions(["1/2", 2])]


@pytest.mark.parametrize(
    ("content", "decimal", "y"),
    [
        ('x,y\n1,"1,234"\n', "point", ["1234"]),
        ('x,y\n1,"1,234"\n', "comma", ["1.234"]),
        ("x,y\n1,1.234\n", None, ["1.234"]),
        ("x;y\n1;1.234\n", "comma", ["1234"]),
        ("x,y\n1,1.234\n", "comma", ["1234"]),
        ("x;y\n0,5;1,234\n", None, ["1.234"]),
        ("x;y\n0.5;1.234\n", None, ["1.234"]),
        ("x;y;z\n1;1,234;0,5\n2;2;NA\n", None, ["1.234", "2"]),
        ('x,y\n1,"1,234"\n2,"1,234,567"\n', None, ["1234", "1234567"]),
        ('x,y\n"2,000.5","1,234"\n', None, ["1234"]),
        ("x;y\n2.000,5;1.234\n", None, ["1234"]),
        ("x;y\n1;1.234\n2;2.000,5\n", None, ["1234", "2000.5"]),
    ],
)
def test_an_ambiguous_number_is_read_where_something_settles_it(content, decimal, y, tmp_path):
    assert table(tmp_path, content, decimal=decimal)[1] == fractions(y)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('x,y\n1,2\n2,"1,234"\n', r"line 3 \(row 2\), column 'y': '1,234' could be 1234 or 1.234"),
        ('x,y\n1,2.5\n2,"1,234"\n', "'1,234' could be"),
        ('x,y,plots\n0,"1,000","1,2"\n', "'1,000' could be"),
        ('x\ty\tn\n0\t0\t"big\n1\t2\tb\n2\t7\tc"\n3\t1\td\n', "line 4.*whole rows"),
        ('x,y,n\n0,0,a\n1,1,"big\n2,7,c"\n', "line 4.*whole rows"),
        ("x,y,name\n1,2,a\n1,2,Mean\n", "line 3.*means"),
        ("x,y,name\n1,2,a\n1,2,a\n1,2,a\n1,2,Mean\n", "line 5.*means"),
        ("x;y;z\n1;1.234;0,5\n", "'1.234' could be"),
        ("x;y;z\n0.5;1,234;0,5\n", "'1,234' could be"),
        ("x;y;z\n1;1,234;0,5\n2;2;plot\n", "'1,234' could be"),
        ('x,y\n1,"2"3\n', "quotes"),
        ("x;y\n1;1.234\n", "'1.234' could be"),
        ("x\ty\n0,5\t1.234\n", "'1.234' could be"),
        ("x;y\n1;0,5\n2;0.5\n", "line 3.*mixes"),
        ("x,y\n1,2\n2,1,5\n", "line 3.*ragged"),
        ("x,y,z\n1,2,3\n2,3\n", "line 3.*ragged"),
        ("x,y\n-,--\n1,2\n", "line 2.*missing"),
        ("x,y,y\n1,2,3\n", "'y' is repeated, in columns 2 and 3"),
        ("x,yy\n1,2\n", "unknown column 'y'; did you mean 'yy'"),
        ('"x, mg",y\n1,2\n', "unknown column 'x'.*double quotes: .\"x, mg\""),
        ("1,2\n3,4\n", "must name the columns"),
        ("x,y\n1,\n2,NA\n3,4\n", r"line 2 \(row 1\), column 'y': the cell is missing.*2 in all.*--drop-missing"),
        ("x,y\n1,2024-01-02\n", "'2024-01-02' is not a number"),
        ("x,y\n1,(12)\n", "not a number"),
        ("x,y\n1,5%\n2,5\n", "line 3.*percent"),
        ("x,y\n1,12 34\n", "not a number"),
        ("x,y\n1,1/0\n", "line 2.*division by zero"),
        ("x,y\n1,1e99999\n", "line 2.*limit"),
        ('x,y,z\n1,2,"open\n3,4,5\n', "quotes"),
        ("name,x,y\na,1,2\nTotal,1,2\n", "line 3.*totals"),
        ("x,y\n", "no rows"),
        ("", "empty"),
        (b"PK\x03\x04junk", "workbook"),
        (b"\xd0\xcf\x11\xe0\0", "save it as .xlsx"),
    ],
)
def test_what_cannot_be_read_is_named(content, message, tmp_path):
    with pytest.raises(InputError, match=message):
        table(tmp_path, content)


def test_only_rows_with_a_missing_cell_in_use_are_dropped(tmp_path):
    assert table(tmp_path, "x,y,z\n1,,1\n2,3,\nnan,4,5\n", drop_missing=True) == [[2], [3]]
    assert read_table(tmp_path / "t.csv", ["x", "y"], drop_missing=True).dropped == [2, 4]
    with pytest.raises(InputError, match=r"line 3.*missing"):
        table(tmp_path, 'x\n1\n""\n2\n', ["x"])


def test_a_table_read_without_names_has_its_header_in_the_first_full_row(tmp_path):
    (path := tmp_path / "t.csv").write_text("Yields\nx,yield\n1,2\n")
    assert list(read_table(path)["yield"]) == list(read_table(path, "yield")["yield"]) == [2]
    assert list(read_table(path)[["yield", "x"]]) == [[2, 1]]
    path.write_text("1,2\n3,4\n")
    with pytest.raises(InputError, match="must name the columns"):
        read_table(path)
    assert list(read_table(path, ["2"], header=True)["2"]) == [4]


@pytest.mark.parametrize(
    ("cells", "y"),
    [
        ("12%;5.5 %;-0.25%;150%;0", "0.12 0.055 -0.0025 1.5 0"),
        ("12,5%;100%", "0.125 1"),
        ("$1,200.50;-$5.00;$-6;($7.25);8", "1200.5 -5 -6 -7.25 8"),
        ("1.200,50 €;-5,00\u00a0€;1.300 €", "1200.5 -5 1300"),
        ("CHF 1'200.50;CHF 3", "1200.5 3"),
        ("₹12,34,567;₹5", "1234567 5"),
        ("R$ 0,50;R$ 2", "0.5 2"),
        ("1 234,567;2", "1234.567 2"),
        ("5,25-;1", "-5.25 1"),
        ("8;$2", "8 2"),
        ("TRUE;false", "1 0"),
        ("19/20;20/21;1/2023;3", "19/20 20/21 1/2023 3"),
        ("1/2000;3/2000", "1/2000 3/2000"),
    ],
)
def test_units_and_groups(cells, y, tmp_path):
    assert table(tmp_path, "x;y\n" + "".join(f"1;{cell}\n" for cell in cells.split(";")))[1] == fractions(y.split())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('x,y\n800,"2,5"\n1.200,"4,75"\n', "line 3.*'1.200' could be 1200 or 1.200"),
        ("x\ty\tz\n" + "1.200\t1\t1\n" * 1500 + "1\t2\t0,5\n", "'1.200' could be"),
        ("x;y;month\n1;1.200;01.2024\n2;950;12.2024\n", "'1.200' could be"),
        ("x,y\n1,€1.200\n", "could be"),
        ("x,y\n1,$5\n2,€5\n", "line 3.*currency"),
        ("x,y\n1,5$5\n", "not a number"),
        ("x,y\n1,$55)\n", "not a number"),
        ("x,y\n1,($55\n", "not a number"),
        ("x,y\n1,5\n2,5%\n", "line 3.*percent"),
        ("x,y\n1,NA\n2,5%\n3,7\n", "line 2.*missing"),
        ("| x | y |\n|---|---|\n| a | 1 |\n", "line 3.*not a number"),
        ("x y\n1 2 kg\n2 3 kg\n", "ragged"),
        ("x,y,z\n1,2\n3,4\n", "ragged"),
        ('x,y,n\n0,0,"big\n1,2,b"\n3,1,c\n\n4,4,d\n', "line 3.*whole rows"),
        ("x,y\n1,2\n\n7,not measured\n", "line 4.*not a number"),
        ("x,y\n1,2\n\nNA,\n", "line 4.*missing"),
        ("x,y\n1,2\n\nNA,not measured\n", "line 4.*missing"),
        ("name,x,y\na,1,2\n\nNew York,NA,NA\n", "line 4.*missing"),
        ("name,x,y\na,1,2\n\nNew York,far,7\n", "line 4.*not a number"),
        *((f"x,y\n{a},1\n{b},2\n", "line 2.*date") for a, b in DATES),
        ("x,y\n18-24,1\n", "a range"),
        ("x,y\n1,2\n2,1\nabc,\n", "line 4"),
        ("name,x,y\na,1,2\nNew York,,\n", "line 3.*missing"),
        ("x,y\n1,2\n\nsee the note,5\n", "line 4.*not a number"),
        ("3,4\n1,2\nx,y\n5,6\n", "line 1 above it looks like data"),
        ("x,y\n1,2,5\n2,3,5\n", "ragged"),
        ('name,x,y\n"a",1,2,5\n"b",2,3,5\n', "ragged"),
        (b"PAR1\x15\x00\x15", "Parquet"),
        (b"$FL2@(#) SPSS\0", "SPSS"),
        (b'[{"x": 1, "y": 2}]', "JSON"),
        (b"<html><table>", "HTML"),
    ],
)
def test_what_would_be_misread_is_refused(content, message, tmp_path):
    with pytest.raises(InputError, match=message):
        table(tmp_path, content)


@pytest.mark.parametrize("footer", ["written by hand", "42", "7 3"])
def test_a_footer_of_numpy_leaves_its_header_readable(footer, tmp_path):
    with pytest.warns(UserWarning, match=r"notes under the table \(line 5"):
        assert table(tmp_path, f"# x y\n0.1 1234.5\n2 0.25\n-3 7\n# {footer}\n", ["y"]) == [Y]


def test_a_mark_that_starts_every_row_is_no_footer(tmp_path):
    assert table(tmp_path, "mark x y\n# 0.1 1234.5\n# 2 0.25\n# -3 7\n") == [X, Y]


@pytest.mark.parametrize("comments", ["# 7\n", "# x y\n# 7 3\n\n"])
def test_comments_above_a_table_without_a_header_are_no_data(comments, tmp_path):
    assert table(tmp_path, "# a,5\n# b,7\n", ["2"], header=False) == [[5, 7]]
    assert table(tmp_path, comments + "0.1 1234.5\n2 0.25\n-3 7\n", ["2"], header=False) == [Y]


@pytest.mark.parametrize(
    "content",
    [
        *(f"name,x,y\na,0.1,1234.5\n{start},5,100\nb,2,0.25\n" for start in ("# d", "#d", "#", "##d")),
        "n,x,y\n1,0.1,1234.5\n#2,5,100\n3,2,0.25\n",
        "n x y\n1 0.1 1234.5\n# 5 100\n3 2 0.25\n",
    ],
)
def test_a_row_that_may_be_commented_out_is_refused(content, tmp_path):
    with pytest.raises(InputError, match=r"line 3 .*starts with #"):
        table(tmp_path, content)


@pytest.mark.parametrize(
    "labels", [("#1", "#2", "#3"), ("a", "#N/A", "#DIV/0!"), ("a", "#1 Motors", "c"), ("a", '"#b"', "c")]
)
def test_a_label_may_start_with_that_mark(labels, tmp_path):
    assert table(tmp_path, "name,x,y\n{},0.1,1234.5\n{},2,0.25\n{},-3,7\n".format(*labels)) == [X, Y]


@pytest.mark.parametrize("content", ["x\n1 120\n2 340\n3 150\n", "x\ty\tnote\n1\t0.5\t9.5\t\n2\t1.25\t4\t\n"])
@pytest.mark.parametrize("header", [None, True])
def test_numbers_that_may_be_the_names_of_rows_are_refused(content, header, tmp_path):
    with pytest.raises(InputError, match=r"from line 2 .*may be their names"):
        table(tmp_path, content, ["x", "y"] if "y" in content else ["x"], header=header)


def test_but_not_where_the_rest_of_the_table_settles_it(tmp_path):
    assert table(tmp_path, "1 120\n2 340\n", ["1", "2"], header=False) == [[1, 2], [120, 340]]
    assert table(tmp_path, "x\n1 120\n3 340\n", ["x"]) == [[1120, 3340]]
    assert table(tmp_path, "x\ty\n1\t5\t\n2\t7\t\n") == [[1, 2], [5, 7]]


@pytest.mark.parametrize(
    "note", ["\nfield book", "Source: field book, 2024", "# by hand\n* estimated", "All plots were hoed,,", "(3 rows)"]
)
def test_notes_under_the_table_are_skipped_and_named(note, tmp_path):
    with pytest.warns(UserWarning, match=r"notes under the table \(lines? [56]"):
        assert table(tmp_path, CLEAN + note) == [X, Y]


def test_missing_values_of_other_programs(tmp_path):
    content = "x;y\n1;.a\n2;.Z\n3;#NULL!\n4; \n5;,\n6;..\n7;1\n"
    assert table(tmp_path, content, drop_missing=True) == [[7], [1]]


def test_a_row_of_data_is_never_the_header(tmp_path):
    content = "0,5\n0.5,3\n1,2\n2,2.5\n"
    with pytest.raises(InputError, match="--no-header"):
        table(tmp_path, content, ["1", "2"])
    whole = [fractions([0, "0.5", 1, 2]), fractions([5, 3, 2, "2.5"])]
    for variant in content, "Yields\n" + content, content.replace(",", ";").replace(".", ","):
        assert table(tmp_path, variant, ["1", "2"], header=False) == whole
    assert table(tmp_path, "1,5\n2,25\n", ["1"], header=False, decimal="comma") == [fractions(["1.5", "2.25"])]
    assert table(tmp_path, "land,2019,2020\na,1,2\n", ["2019", "2020"]) == [[1], [2]]
    assert list(read_table(tmp_path / "t.csv")["2020"]) == [2]
    (tmp_path / "t.csv").write_text(",x,y\na,1,2\nb,3,4\n")
    assert list(read_table(tmp_path / "t.csv")["y"]) == [2, 4]


@pytest.mark.parametrize("header", ["Größe;Gewicht", "preço;produção", "année;coût", "速度;距离", "名称;x"])
def test_a_few_letters_above_many_digits_show_the_encoding(header, tmp_path):
    content = (header + "\n" + "150;50,5\n" * 60).encode("cp1252" if max(header) < "\u0100" else "gb18030")
    assert table(tmp_path, content, header.split(";"))[0] == [150] * 60


@pytest.mark.parametrize("firsts", [(0.5, 1.5, 2.5), (10, 20, 35)])
def test_measurements_are_no_column_called_number(firsts, tmp_path):
    with pytest.raises(InputError, match=r"line 2.*3 cells, and the header 2"):
        table(tmp_path, "# x y\n{} 1 5\n{} 0 6\n{} 4 7\n".format(*firsts))


def test_an_encoding_may_be_given(tmp_path):
    content = "рост,вес\n1,2\n".encode("cp1251")
    assert table(tmp_path, content, ["вес"], encoding="cp1251") == [[2]]
    for encoding, message in (None, "--encoding"), ("utf-8", "not in the encoding"), ("rot13", "unknown encoding"):
        with pytest.raises(InputError, match=message):
            table(tmp_path, content, ["вес"], encoding=encoding)


@pytest.mark.parametrize(("cell", "decimal"), [("0,5", "point"), ("0.5", "comma"), ("12,34,567", "comma")])
def test_a_cell_must_fit_the_decimal_mark_given(cell, decimal, tmp_path):
    with pytest.raises(InputError, match="with the decimal mark"):
        table(tmp_path, f"x;y\n1;{cell}\n", decimal=decimal)


@pytest.mark.parametrize(("x", "y"), [("1", "1300"), ("0.5", "1.3")])
def test_the_mark_of_another_table_counts_only_if_this_one_shows_none(x, y, tmp_path):
    (path := tmp_path / "t.csv").write_text(f"x;y\n{x};1.300\n")
    found = open_table(path, suggested_mark=",")
    assert (list(found["y"]), found.decimal_comma) == (fractions([y]), y == "1300")


def test_without_a_header_every_row_of_data_is_kept(tmp_path):
    for content in "NA,NA\n1,2\n3,4\n", "Yields\nNA,NA\n1,2\n3,4\n":
        with pytest.raises(InputError, match=r"row 1.*missing"):
            table(tmp_path, content, ["1", "2"], header=False)
    with pytest.raises(InputError, match="ragged"):
        table(tmp_path, "1,2\n3,4,5\n", ["1", "2"], header=False)


@pytest.mark.parametrize(("content", "names"), [("a,1\nb,2\n", ["1"]), ("a,2020\nb,2021\n", ["2020"])])
def test_a_number_is_no_name_for_a_column_of_its_like(content, names, tmp_path):
    with pytest.raises(InputError, match="--no-header"):
        table(tmp_path, content, names)


def test_a_total_with_a_gap_is_dropped_only_if_such_rows_are(tmp_path):
    content = "name,x,y\na,1.5,2\nb,2.25,7\nc,4,1\nTotal,7.75,\n"
    assert table(tmp_path, content, drop_missing=True)[1] == [2, 7, 1]
    with pytest.raises(InputError, match="totals"):
        table(tmp_path, content)


@pytest.mark.parametrize("days", ["3/15 3/22 3/29 4/5 4/12", "12/4 5/4 29/3 22/3 22/3 15/3", "1/1 1/8 2/2 12/24 12/31"])
def test_days_in_calendar_order_are_no_fractions(days, tmp_path):
    with pytest.raises(InputError, match=r"line 2.*dates"):
        table(tmp_path, "x,y\n" + "".join(f"{day},1\n" for day in days.split()))


@pytest.mark.parametrize(
    "shares",
    ["1/10 2/10 3/10 4/10 5/10", "1/2 1/3 1/4 1/5 1/6", "1/3 2/4 3/5 4/6 5/7", "3/15 2/12 3/20 7/9 4/12"],
)
def test_fractions_that_might_each_be_a_day_stay_fractions(shares, tmp_path):
    x, _ = table(tmp_path, "x,y\n" + "".join(f"{share},1\n" for share in shares.split()))
    assert x == fractions(shares.split())
