"""Text tables, as people and programs save them."""

import random

import numpy as np
import pandas as pd
import pytest
from program import assert_table, normal_frame, parse, refusal, run, table, write

NAN = np.nan
XY = {"x": [1.5, -2, 1234.25], "y": [10, 20, 30]}

SPELLINGS_OF_XY = {
    "plain": "x,y\n1.5,10\n-2,20\n1234.25,30\n",
    "no final line end": "x,y\n1.5,10\n-2,20\n1234.25,30",
    "windows": "\ufeffx,y\r\n1.5,10\r\n-2,20\r\n1234.25,30\r\n",
    "old mac": "x,y\r1.5,10\r-2,20\r1234.25,30\r",
    "tabs": "x\ty\n1.5\t10\n-2\t20\n1234.25\t30\n",
    "bars": "x|y\n1.5|10\n-2|20\n1234.25|30\n",
    "aligned": "      x   y\n    1.5  10\n     -2  20 \n1234.25  30\n",
    "padded": 'x , "y"\n 1.5, 10\n-2 , "20"\n+1234.25,\t3e1\n',
    "decimal commas": "x;y\n1,5;10\n-2;20\n1.234,25;30\n",
    "quoted decimal commas": 'x,y\n"1,5",10\n-2,20\n"1234,25",30\n',
    "spaced thousands": "x;y\n1,5;10\n\u22122;20\n1\u00a0234,25;30\n",
    "quoted thousands": '"x","y"\n"1.5","10"\n"-2","20"\n"1,234.25","30"\n',
    "title": "Sales, by month, 2024\n\nx,y\n1.5,10\n-2,20\n1234.25,30\n",
    "padded title": "Sales,\n,\nx,y\n1.5,10\n-2,20\n1234.25,30\n",
    "export details": "Author,Ann\nRows,3\n\nx,y\n1.5,10\n-2,20\n1234.25,30\n",
    "separator line": "sep=;\nx;y\n1.5;10\n-2;20\n1234.25;30\n",
    "comments": "# made, today\nx,y\n1.5,10\n# a, b\n-2,20\n#note\n1234.25,30\n",
    "numpy header": "# x y\n1.5e0 1e1\n-2e0 2e1\n1.23425e3 3e1\n",
    "r row names": '"x" "y"\n"1" 1.5 10\n"2" -2 20\n"3" 1234.25 30\n',
    "pandas index": ",x,y\n0,1.5,10\n1,-2,20\n2,1234.25,30\n",
    "zeek": "#separator \\x09\n#fields\tx\ty\n#types\ta\tb\n1.5\t10\n-2\t20\n1234.25\t30\n#close\n",
    "blank lines": "\nx,y\n\n1.5,10\n  \n-2,20\n1234.25,30\n\n\n",
    "trailing delimiters": "x,y,\n1.5,10,\n-2,20,\n1234.25,30,\n,,\n,,\n",
    "trailing delimiters on rows": "x,y\n1.5,10,\n-2,20,\n1234.25,30,\n",
    "totals": "day,x,y\na,1.5,10\nb,-2,20\nc,1234.25,30\nTotal,1233.75,60\n",
    "summary": "x,y\n1.5,10\n-2,20\n1234.25,30\nSummary\nrows,sum,mean\n3,60,20\n",
    "text of many lines": 'x,note,y\n1.5,"a\n1,2,3",10\n-2,"b ""c""",20\n1234.25,5" pipe,30\n',
    "text with other delimiters": "x;who;y\n1,5;Doe, J;10\n-2;Roe, K;20\n1234,25;Poe, E;30\n",
}


@pytest.mark.parametrize("name", SPELLINGS_OF_XY)
def test_spellings_of_one_table(name):
    assert_table(table("convert", write(SPELLINGS_OF_XY[name]), "--strict"), XY)


def test_one_column_with_decimal_commas():
    assert_table(table("convert", write("x\n1,5\n2,25\n3,5\n")), {"x": [1.5, 2.25, 3.5]})


def test_blank_line_in_one_column_is_missing():
    assert_table(table("convert", write('x\n1\n\n2\n""\n\n')), {"x": [1, NAN, 2, NAN]})


def test_no_header():
    output, notes = run("convert", write("1,a,5\n2,b,6\n"), "-c", "3,1")
    assert_table(parse(output), {"column3": [5, 6], "column1": [1, 2]})
    assert "no header" in notes
    assert "from 1 to 3" in refusal("convert", "table.csv", "-c", "0")


def test_header_of_numbers_can_be_declared():
    write("2019,2020\n1,2\n")
    assert_table(table("convert", "table.csv", "--header", "yes"), {"2019": [1], "2020": [2]})


@pytest.mark.parametrize("index", [False, True])
def test_header_that_counts_the_columns(index):
    frame = normal_frame(20).set_axis(["0", "1"], axis=1)
    frame.to_csv("table.csv", index=index)
    assert_table(table("convert", "table.csv"), frame)


def test_text_among_the_first_values_is_no_header():
    assert_table(table("convert", write("x\n1\n\noops\n2\n3\n")), {"x": [1, NAN, 2, 3]})
    assert_table(table("convert", write("1\noops\n2\n3\n")), {"column1": [1, 2, 3]})


def test_trailing_delimiter_does_not_make_row_names():
    assert_table(table("convert", write("id,y\n1,10,\n2,20,\n")), {"id": [1, 2], "y": [10, 20]})


def test_total_is_data_where_it_is_a_category():
    write("kind,x\ntotal,1\npart,2\ntotal,3\n")
    assert_table(table("convert", "table.csv"), {"x": [1, 2, 3]})


def test_missing_values():
    spellings = ["", "NA", "n/a", "NaN", "null", "None", "-", "?", "***", "#N/A", "-200.0", "gone"]
    write("x,y\n" + "".join(f"{cell},1\n" for cell in [*spellings, "5"]))
    result = table("convert", "table.csv", "--missing", "-200", "--missing", "gone", "--strict")
    assert_table(result, {"x": [NAN] * len(spellings) + [5], "y": 1})


def test_ambiguous_numbers_are_not_guessed():
    write("x;y\n1.234;1\n5.678;2\n")
    assert 'line 2: "1.234" in column "x"' in refusal("convert", "table.csv")
    assert list(table("convert", "table.csv", "--decimal", "point").x) == [1.234, 5.678]
    assert list(table("convert", "table.csv", "--decimal", "comma").x) == [1234, 5678]


def test_another_column_can_show_the_decimal_mark():
    assert list(table("convert", write("x;y\n1.234;0,5\n5.678;2\n"), "-c", "x").x) == [1234, 5678]


def test_stray_comma_does_not_turn_fractions_into_thousands():
    output, notes = run("convert", write('x,y\n1.234,1\n2.345,1\n3.456,1\n"1,5",1\n'))
    assert list(parse(output).x) == [1.234, 2.345, 3.456]
    assert "line 5" in notes


@pytest.mark.parametrize("last_row", ["2.5,1", "2,5;1"])
def test_fraction_after_many_whole_numbers(last_row):
    delimiter = last_row[-2]
    write(f"x{delimiter}y\n" + f"2{delimiter}1\n" * 200_000 + last_row)
    assert table("convert", "table.csv", "--strict").x.iloc[-1] == 2.5


def test_names():
    write('Price,bytes,a,A,"in, out"\n1,2,3,4,5\n')
    result = table("convert", "table.csv", "-c", "price, A", "-c", "in, out")
    assert_table(result, {"Price": [1], "A": [4], "in, out": [5]})
    assert 'no column "byte"; did you mean "bytes"?' in refusal("fit", "table.csv", "-c", "byte")
    assert "could be" in refusal("fit", write("ab,AB\n1,2\n"), "-c", "Ab")


def test_short_cut_agrees_with_the_full_parser():
    frame = normal_frame(40_000) * 10.0 ** np.arange(-200, 200).repeat(100)[:, None]
    frame.iloc[::7, 1] = NAN
    frame.insert(1, "text", "a")
    frame.to_csv("plain.csv", index=False, lineterminator="\r\n")
    frame.to_csv("quoted.csv", index=False, quoting=1)
    for name in ["plain.csv", "quoted.csv"]:
        assert_table(table("convert", name), frame[["x", "y"]])


def test_line_ends_in_quotes_across_blocks():
    frame = normal_frame(20_000).assign(note="one\n1,2,3\n" * 3)
    frame.to_csv("table.csv", index=False)
    assert_table(table("convert", "table.csv", "--strict"), frame[["x", "y"]])


@pytest.mark.parametrize(
    "cell",
    [
        "2024-01-31 13:05:09.25",
        "2024-01-31T13:05:09Z",
        "2024-01-31T13:05:09-05:30",
        "1969/12/31 23:59",
        "1/31/2024 1:05:09 PM",
        "2024-02-29",
    ],
)
def test_times_agree_with_pandas(cell):
    expected = pd.to_datetime(cell, utc=True)
    output, _ = run("convert", write(f"t,x\n{cell},1\n"), "-c", "t")
    assert pd.to_datetime(parse(output).t[0], utc=True) == expected
    assert f'"min":{expected.timestamp()}' in run("fit", "table.csv", "-c", "t", "--json")[0]


def test_day_and_month_are_not_guessed():
    write("t\n01/02/2024\n")
    assert "--dates" in refusal("convert", "table.csv", "-c", "t")
    assert table("convert", "table.csv", "-c", "t", "--dates", "day-first").t[0] == "2024-02-01"
    write("t\n" + "01/02/2024\n" * 50_000 + "01/13/2024\n")
    assert table("convert", "table.csv", "-c", "t").t[0] == "2024-01-02"


def test_addresses_and_times_of_day():
    text = "ip,at\n192.168.100.200,20:20:33.491822\n"
    assert run("convert", write(text), "-c", "ip,at")[0] == text
    assert f'"min":{0xC0A864C8}' in run("fit", "table.csv", "-c", "ip", "--json")[0]


@pytest.mark.parametrize(("delimiter", "mark"), [(",", "."), (",", ","), (";", ",")])
def test_quotes_and_odd_cells_among_numbers(delimiter, mark):
    rng = random.Random(0)
    values = [rng.choice([np.nan, round(rng.gauss(0, 2000), 2), -99.5]) for _ in range(30_000)]

    def cell(value):
        text = rng.choice(["{}", "{}", " {} ", "{:,}"]).format(value).replace("nan", "NA")
        text = text.translate(str.maketrans(".,", ",.")) if mark == "," else text
        return f'"{text}"' if delimiter in text or rng.random() < 0.3 else text

    notes = ["a", '""', '"a,;""b"""', '"b,"', '5" by']
    rows = [delimiter.join([rng.choice(notes), cell(x), rng.choice(notes)]) for x in values]
    write("\n".join([delimiter.join("axb"), *rows]))
    result = table("convert", "table.csv", "--strict", "--missing", f"-99{mark}5")
    assert_table(result, {"x": [np.nan if x == -99.5 else x for x in values]})


def test_a_row_of_units_is_no_data():
    write("site,depth,temp\n,m,°C\na,1,20\nb,2,19\nc,3,17\n")
    output, notes = run("sample", "table.csv", "-n", 9, "--strict")
    assert output == "site,depth,temp\na,1,20\nb,2,19\nc,3,17\n"
    assert "passed over line 2" in notes
    assert 'no say in the choice: "site"' in notes
    assert "no say" not in run("sample", "table.csv", "-n", 2, "--label", "SITE")[1]
