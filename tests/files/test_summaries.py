"""Rows of totals and means are found by their numbers, and ordinary rows are left alone."""

import numpy as np
import pytest

from symcert import InputError, load, read_table

ROWS = "a,1,2 b,2,1 c,3,4 d,6,9"
TOWNS = "Oulu,12.5,310 Pori,7.25,188 Turku,19,402 Vaasa,4.5,97"


def written(folder, rows, header="id,x,y"):
    (folder / "t.csv").write_text("\n".join([header, *(row.replace("_", " ") for row in rows.split())]), "utf-8")
    return folder / "t.csv"


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        (f"{ROWS} Total,12,16", [6]),
        (f"Total,12,16 {ROWS}", [2]),
        (f"{ROWS} Mean,3,4 SD,2.16,3.56 Max,6,9", [6, 7, 8]),
        (f"{ROWS} Keskiarvo,3,4 Hajonta,2.16,3.56", [6, 7]),
        (f"{ROWS} Keskiarvo,3,4", [6]),
        (f"{ROWS} Hajonta,2.16,3.56", [6]),
        (f"{ROWS} Total,3,16", [6]),
        (f"{ROWS} Total,,16", [6]),
        (f"{ROWS} Total,50,70", [6]),
        ("a,1,2 b,2,1 c,3,4 Σύνολο,6,7", [5]),
        ("Oulu,1,2 Pori,2,1 Turku,3,4 Yhteensä,6,7", [5]),
        (f"{TOWNS} Yhteensä,43.25,997 Keskiarvo,10.81,249", [6, 7]),
        (f"{TOWNS} Yhteensä,43.3,998", [6]),
        (f"{TOWNS} ,43.25,997", [6]),
        (f"Suomi,43.25,997 {TOWNS}", [2]),
        ("a,1,2 b,2,1 North_Total,3,3 c,3,4 d,6,9 South_Total,9,13 Grand_Total,12,16", [4, 7, 8]),
        ("a,1,2 b,2,1 Jumlah,3,3 c,3,4 d,6,9 Jumlah,9,13 Semua,12,16", [4, 7, 8]),
        ("Länsi,19.75,498 Oulu,12.5,310 Pori,7.25,188 Etelä,23.5,499 Turku,19,402 Vaasa,4.5,97", [2, 5]),
        ("a,1,2 b,3,4 Mean,2,3 c,5,5 d,6,9 Mean,5.5,7", [4, 7]),
        (f"{ROWS} average,7,1 Total,19,17", [7]),
        ("a,1,2 b,2,1 Total,3,3 c,3,4 d,6,9 Total,9,13 Mean,3,4", [4, 7, 8]),
        ("a,1,2 Total,1,2 b,3,1 c,4,4 Total,7,5", [3, 6]),
        ("a,11,25 b,20,12 c,37,41 Mean,22.7,26 d,52,50 e,61,93 f,70,75 Mean,61,72.7", [5, 9]),
        ("a,1,2 b,2,1 c,3,4 Total,50,70", [5]),
        ("a,11,25 b,20,12 Jumlah,31,37 c,37,41 Jumlah,37,41 d,52,50 e,61,93 Jumlah,113,143", [4, 6, 9]),
        (f"{TOWNS} Total,10.8,997", [6]),
        ("Oulu,12.5,310 Pori,7.25,188 Yhteensä,19.75,498", [4]),
        (f"{TOWNS} Keskiarvo,10.8,249", [6]),
        (f"{TOWNS} Keskiarvo,1.08E1,2.5E2", [6]),
        ("a,1/3,2/7 b,1/2,1/7 c,3/4,5/7 Σύνολο,19/12,8/7", [5]),
        ("a,1/3,2/7 b,1/2,1/7 c,3/4,5/7 Mean,19/36,8/21", [5]),
        ("a,100000.1,200000.2 b,300000.3,100000.1 c,700000.7,400000.4 Mean,366667.033333333,233333.566666667", [5]),
        ("a,11,25 b,20,12 c,37,41 d,1.8,3.6 Mean,17,20", [6]),
        ("a,10000000/3,1/3 b,20000000/7,1/7 c,50000000/11,1/9 Mean,2480000000/693,37/189", [5]),
        ("a,11,25 b,20,12 Total,31,37 c,37,41 d,52,50 Total,89,91 Mean,30,32 e,7,3", [4, 7, 8]),
        (f"{ROWS} {TOWNS} Jumlah,55.25,1013 e,37,41 f,52,50 Jumlah,89,91", [10, 13]),
        (f"{ROWS} SE,1.08,1.78", [6]),
        (f"{ROWS} Var,4.667,12.667", [6]),
        (f"{ROWS} A,12,16 B,3,4 C,2.16,3.56 D,1.08,1.78 E,4.667,12.667 F,2.5,3 G,6,9 H,4,4", list(range(6, 14))),
    ],
)
def test_summary_rows_are_refused_until_kept_or_skipped(rows, lines, tmp_path):
    path = written(tmp_path, rows)
    for names in ["x", "y"], []:
        with pytest.raises(InputError, match=rf"line {lines[0]} .*--summary-rows skip"):
            read_table(path, names)
    table = read_table(path, ["x", "y"], summary_rows="skip")
    assert (table.skipped, len(table["y"])) == (lines, len(rows.split()) - len(lines))
    assert len(read_table(path, ["y"], summary_rows="keep")["y"]) == len(rows.split())


def test_a_total_needs_no_label_and_may_have_it_in_a_column_in_use(tmp_path):
    for last in "43.25,997", "Yhteensä,997":
        path = written(tmp_path, f"12.5,310 7.25,188 19,402 4.5,97 {last}", "x,y")
        assert read_table(path, ["x", "y"], summary_rows="skip").skipped == [6]


@pytest.mark.parametrize(
    "rows",
    [
        "good,1,2 poor,2,1 average,3,4",
        "poor,1,5 good,3,6 average,2,9",
        "poor,1,1 good,3,3 average,2,2 good,5,4 average,1,3 poor,2,2 average,5,5",
        "Shell,1,2 BP,2,1 Total,3,4",
        "ND,4,2 NE,9,1 SD,3,4",
        "poor,1,1 good,3,3 average,2,2 good,5,4 average,1,3",
        "poor,11,25 good,37,12 fair,60,93 average,36,7",
        "poor,11,25 good,37,12 fair,60,93 average,7,43.3",
        "poor,1,2 good,2,4 fair,5,1 average,3,2",
        "poor,1.1,2.5 good,3.7,1.2 fair,6.0,9.3 average,3.9,4.6",
        "poor,1/3,2/7 good,1/2,1/7 fair,3/4,5/7 average,5/9,3/7",
        "Oulu,12.53,311 Pori,12.53,311 Turku,19.07,402 Vaasa,19.07,402",
        "a,1,2 b,2,1 c,3,3",
        "a,1,2 b,2,1 c,3,4 d,6,7",
        "low,250,12.5 mid,500,25 high,750,37.5",
        "run,100,5.2 run,200,7.9 run,100,5.4 run,200,8.3 centre,150,7.1",
        " ".join(f"N{'a' * k},{2**k},{3 * 2**k}" for k in range(15)),
        "Aa,1,1 Bb,2,1 Cc,3,2 Dd,5,3 Ee,8,5 Ff,13,8 Gg,21,13 Hh,34,21 Ii,55,34",
    ],
)
def test_ordinary_rows_are_data(rows, tmp_path):
    assert len(read_table(written(tmp_path, rows), ["x", "y"])["x"]) == len(rows.split())


def test_a_mean_of_many_groups_leaves_out_their_totals(tmp_path):
    groups = " ".join(f"a,{k},1 b,{k + 2},{2 * k} Total,{2 * k + 2},{2 * k + 1}" for k in range(1, 33))
    path = written(tmp_path, f"{groups} Mean,17.5,17 {ROWS} {TOWNS}")
    assert read_table(path, ["x", "y"], summary_rows="skip").skipped == [*range(4, 98, 3), 98]


def test_a_row_that_sums_up_nothing_stays_among_those_that_do(tmp_path):
    path = written(tmp_path, f"{TOWNS} Keskiarvo,10.8125,249.25 Kemi,3.5,77 Suurin,19,402")
    assert read_table(path, ["x", "y"], summary_rows="skip").skipped == [6, 8]


def test_small_whole_numbers_raise_no_false_alarm(tmp_path):
    random = np.random.default_rng(0)
    for _ in range(100):
        values = random.integers(0, random.integers(2, 7), (random.integers(3, 13), 2))
        path = written(tmp_path, " ".join(f"N{'a' * k},{x},{y}" for k, (x, y) in enumerate(values)))
        assert read_table(path, ["x", "y"], summary_rows="skip").skipped == []


def test_on_the_command_line(run, tmp_path):
    written(tmp_path, f"{ROWS} Total,12,16")
    fit = "isotonic t.csv --x x --y y --method fast -o fit.json"
    assert "line 6 (row 5), 'Total' looks like a row of totals" in run(fit)[2]
    assert "skipped 1 summary row (line 6)" in run(f"{fit} --summary-rows skip")[1]
    assert list(map(str, load("fit.json").heights)) == ["3/2", "3/2", "4", "9"]
    choices = "", "--summary-rows keep", "--summary-rows skip"
    assert [run(f"check fit.json --data t.csv {choice}")[0] for choice in choices] == [2, 1, 0]
