import csv
import gzip
import io
from fractions import Fraction
from unittest import mock

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from exact.data.reading.numerals import Notation
from exact.data.reading.tables import read_table
from exact.data.table import Labels
from exact.errors import InputError
from exact.sampling.counts_file import read_counts

CLEAN = "A,B,C\nNA,01,é\nNone,1,no\nNA,1,no\n"
ROWS = (("NA", "01", "é"), ("None", "1", "no"), ("NA", "1", "no"))


def rows_of(table):
    columns = [table.labels(column) for column in range(len(table.names))]
    return tuple(tuple(column.at(row) for column in columns) for row in range(table.size))


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "table.csv"

    def read(content, *required):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, required)

    return read


SAVED = {
    "clean": CLEAN,
    **{f"separator {mark!r}": CLEAN.replace(",", mark) for mark in ";\t|"},
    **{f"newline {end!r}": CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n")},
    **{
        encoding: CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-32", "cp1252")
    },
    "no last newline": CLEAN.rstrip(),
    "declared": "sep=:\n" + CLEAN.replace(",", ":"),
    "padded": CLEAN.replace(",", " ,\u00a0 "),
    "quoted and padded": '"A" , "B","C"\n"NA" , "01","é" \nNone,1,no\nNA,1,no\n',
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing in rows only": CLEAN.replace("no\n", "no,,\n"),
    "margin": "".join(f",{line}\n" for line in CLEAN.split()),
    "row names": ",A,B,C\n0,NA,01,é\n1,None,1,no\n2,NA,1,no\n",
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,\n \n"),
    "title": "My survey\n" + CLEAN,
    "padded title": "My survey,,\n,,\n" + CLEAN,
    "title with a comma": "Survey, May\n\n" + CLEAN.replace(",", ";"),
    "title with quotes": '"Best" data\n' + CLEAN,
    "title that is a column": "C\n" + CLEAN,
    "comments": "# by hand, twice\n" + CLEAN.replace("None", "# checked\nNone"),
    "repeated header": CLEAN.replace("None", "\ufeffA,B,C\nNone"),
    "footer": CLEAN + "\nMade in May,,\n",
    "source": CLEAN + "Source: a survey\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    "total": CLEAN + "Total,3,\n",
}


@pytest.mark.parametrize("required", [(), ("C",), ("a", "B", "C")])
@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_table(read, way, required):
    table = read(SAVED[way], *required)
    assert (table.names, rows_of(table)) == (("A", "B", "C"), ROWS)


@pytest.mark.parametrize(
    "content",
    [
        "A  B   C\nNA 01  é\n None 1 no \nNA 1 no\n",
        "# " + CLEAN,
        "# " + CLEAN.replace(",", " "),
        "Made on,3 May,2020\n" + CLEAN,
    ],
)
def test_required_names_find_harder_headers(read, content):
    assert rows_of(read(content, "A", "B", "C")) == ROWS


def test_lines_and_notes(read):
    table = read('Title\n\nA,B\nx,"two\nlines"\n\ny,z\nA,B\n', "A")
    assert table.numbers.tolist() == [4, 7]
    assert [note.split("line ")[-1][0] for note in table.notes] == ["3", "4", "8"]
    assert read(CLEAN).notes == ()


@pytest.mark.parametrize(
    ("content", "labels"),
    [
        ("C\nyes\n\nno\n", ["yes", "no"]),
        ("C\nvery good\nvery bad\n", ["very good", "very bad"]),
        ("C\na;b\nc\nd\n", ["a;b", "c", "d"]),
        ('C\n"a,b"\n""\n', ["a,b", ""]),
        ("C\n0,5\n1\n2\n", ["0,5", "1", "2"]),
        ("sep=;\nC\n0,5\n1,5\n", ["0,5", "1,5"]),
        ("My survey\nC\nx\nTotal\n", ["x", "Total"]),
        (",C\n0,x\n1,y\n", ["x", "y"]),
    ],
)
def test_one_column(read, content, labels):
    assert rows_of(read(content, "C")) == tuple((label,) for label in labels)


@pytest.mark.parametrize(
    "content",
    [
        "0,1\n0,1\n1,0\n",
        "A,B\nA,B\nA,A\nB,B\n",
        "kind,C\npartial,x\ntotal,y\n",
        "kind,C\npartial,1\npartial,1\ntotal,1\n",
        "A,B\n#1,x\n#2,y\n",
        "A,B\nx,y\n\nx,\n",
    ],
)
def test_rows_that_only_resemble_clutter_are_kept(read, content):
    assert rows_of(read(content)) == tuple(tuple(line.split(",")) for line in content.split()[1:])


@pytest.mark.parametrize(
    ("content", "required", "message"),
    [
        ("", (), "is empty"),
        pytest.param("x" * 200_000, (), "line 1: a cell is too long", id="long cell"),
        pytest.param("# note\n" * 200 + CLEAN, (), "comments; give skip", id="many comments"),
        (b"PK\x03\x04rest", (), "save the table as CSV"),
        (gzip.compress(b"A,B", mtime=0)[:-9], (), "cannot read"),
        (bytes(range(256)), (), "not a text file"),
        (CLEAN.encode("utf-16")[:-1], (), "cut short"),
        (CLEAN.encode("utf-16-le"), (), "no byte-order mark"),
        (CLEAN + "x,y\n", (), "line 5: the row has 2 cells"),
        (CLEAN + "x", (), "line 5: the row has 1 cell,"),
        (CLEAN + "x,0,5,z\n", ("C",), "line 5: the row has 4 cells"),
        ("A,B\n1,x,y\n2,x,y\n", (), "line 2: the row has 3 cells"),
        ("A,B\n1,x,y\n2,x,y\n", ("A",), "line 2: the row has 3 cells"),
        ('A,B\nx,"y\nz,w\n', (), "line 2: a quotation mark"),
        ('A,B\n",x\n",y\n', (), "line 2: a quotation mark joins"),
        (CLEAN + "B,A,C\n1,NA,no\n", (), "line 5: this looks like a second header"),
        ("A,A,B\n1,2,3\n", ("A",), "2 columns called 'A'"),
        (CLEAN, ("A", "D"), "no column 'D'.*line 1, holds 'A', 'B', 'C'"),
        ("A,B\nC,x\ny,z\n", ("C",), "no column 'C'"),
        ("A\nb\nC\nd\n", ("C",), "no column 'C'"),
        ("A,B\n\nC,x\nC,z\n", ("C",), "no column 'C'"),
        ("a;b,c\n1;2,5\n", (), "could be the separator"),
        ("C\n0,1\n1,1\n", ("C",), "line 2: every row holds ','"),
        ("C\nx\ny,z\nw\n", ("C",), "line 3: the row has 2 cells"),
        ("Cat\nx\nCat\ny\n", ("Cat",), "line 3: this could be a row or the header"),
        ("A,n\nx,2\ny,3\nTotal,6\n", (), "line 4: 'Total' is not the sum"),
        ("A,n\nx,3\ny,4\nALL,7\n", (), "line 4: 'ALL' could be a row or a total"),
        ("x,y\nx,y\nz,n\n", (), "line 2: this repeats the header.*no_header"),
        ("A,n\nx,0\ny,1\ntotal,1\n", (), "line 4: 'total' could be a row or a total"),
    ],
)
def test_doubt_gets_a_message(read, content, required, message):
    with pytest.raises(InputError, match=message):
        read(content, *required)


def test_labels_of_two_words_under_a_lone_name_are_one_column(read):
    assert rows_of(read("C\nvery low\nvery high\n")) == (("very low",), ("very high",))


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="cannot read"):
        read_table(tmp_path / "absent.csv")


def test_index_prefers_the_exact_name(read):
    table = read("x,X,Blood Type\n1,2,3\n")
    assert [table.find(name) for name in ("x", "X", "bloodtype")] == [0, 1, 2]
    with pytest.raises(InputError, match="2 columns called"):
        table.find(" x")
    with pytest.raises(InputError, match="its columns are 'x', 'X', 'Blood Type'"):
        table.find("y")


@pytest.mark.parametrize(
    ("content", "value"),
    [
        ("x;y\n0,5;a\n", "1/2"),
        ("x;y\n-1,5E-3;a\n", "-0.0015"),
        ("x;y\n1,125;0,5\n", "1.125"),
        ("x;y\n1.125;0,5\n", "1125"),
        ("x;y\n1.125;0.5\n", "1.125"),
        ("x;y\n1.234,5;a\n", "1234.5"),
        ("x;y\n1\u202f234,5;a\n", "1234.5"),
        ("x,y\n1.125,a\n", "1.125"),
        ('x,y\n"1,125",a\n', "1125"),
        ('x,y\n"1,125","0,5"\n', "1.125"),
        ("x;y\n1.828E+03;a\n", "1828"),
        ("x,y\n１２．５,a\n", "12.5"),
        ("x,y\n1/3,a\n", "1/3"),
    ],
)
def test_numbers(read, content, value):
    table = read(content)
    (row,) = rows_of(table)
    assert Fraction(Notation.of(table.separator, row).plain(row[0])) == Fraction(value)


@pytest.mark.parametrize(
    ("cells", "counts"),
    [
        ("1.234 2.000", [1234, 2000]),
        ("1,000 17", [1000, 17]),
        ("1.000 0.000", [1, 0]),
        ("1.234.567 1e3", [1234567, 1000]),
        ("12,0 1'000", [12, 1000]),
    ],
)
def test_whole_numbers(cells, counts):
    notation = Notation.of(";", cells.split()).for_whole_numbers(cells.split())
    assert [Fraction(notation.plain(cell)) for cell in cells.split()] == counts


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,125;0;7", r"line 2: '1,125' could be 1125 or 1\.125"),
        ("0;0;1.000", r"line 2: '1\.000' could be"),
    ],
)
def test_unclear_numbers_name_their_line(tmp_path, row, message):
    (tmp_path / "counts.csv").write_text(f"truth;rival;count\n{row}\n")
    with pytest.raises(InputError, match=message):
        read_counts(tmp_path / "counts.csv")


LABELS = st.text('ab01é,;|" \t', min_size=1, max_size=5).map(str.strip).filter(bool)


@given(st.lists(st.tuples(LABELS, LABELS), min_size=1, max_size=6), st.sampled_from(",;\t|"))
def test_what_the_csv_module_writes_is_read_back(read, rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("X", "Y"), *rows])
    assert rows_of(read(text.getvalue(), "X")) == tuple(rows)


@given(st.text('AB1,;" #\n\r', max_size=30), st.sampled_from([(), ("A",)]))
def test_any_text_gives_a_square_table_or_a_message(read, text, required):
    try:
        table = read(text, *required)
    except InputError as error:
        assert "table.csv" in str(error)
    else:
        assert all(len(row) == len(table.names) for row in rows_of(table))


@pytest.mark.parametrize(
    "content",
    [
        "A,C\na,x\na,y\nb,x\n\nSource: Smith, 2020\n",
        "A,C\na,x\n# exported 3 May, by Ann\na,y\nb,x\n",
        "| A | C |\n|---|:-:|\n| a | x |\n| a | y |\n| b | x |\n",
        "A C\n---- ----\na x\na y\nb x\n",
        "A|C\n---+---\na|x\na|y\nb|x\n(3 rows)\n",
    ],
)
def test_remarks_and_rules_as_wide_as_a_row_are_left_out(tmp_path, content):
    (tmp_path / "table").write_text(content)
    table = read_table(tmp_path / "table", ["A", "C"])
    assert rows_of(table) == (("a", "x"), ("a", "y"), ("b", "x"))
    assert any("Left out" in note for note in table.notes)


CELLS = st.sampled_from(["x", "y z", " x", "", "0,5", 'a"b', "two\nlines", "é"])


@given(st.lists(st.tuples(CELLS, CELLS, st.sampled_from("uv")), max_size=12), st.integers(1, 40))
def test_batches_of_any_size_give_the_rows_and_lines_of_a_plain_reading(read, rows, size):
    text, lines = io.StringIO(), []
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow("ABC")
    for at, row in enumerate(rows):
        text.write("\n" * (at % 3 == 2))
        lines.append(text.getvalue().count("\n") + 1)
        writer.writerow(row + ("",) * (at % 2))
    # A cell of several lines is refused if each of them looks like a row.
    assume(not any("\n" in cell for row in rows for cell in row) or "0,5" not in text.getvalue())
    with mock.patch("exact.data.reading.lines._CHARACTERS_IN_A_BLOCK", size):
        table = read(text.getvalue(), "A", "B", "C")
    assert rows_of(table) == tuple(tuple(map(str.strip, row)) for row in rows)
    assert table.numbers.tolist() == lines


@given(st.lists(st.integers(0, 300)), st.integers(0, 40))
def test_both_ways_of_numbering_a_column_agree_with_a_dictionary(entries, times):
    words, numbers = [f"w{at}" for at in range(301)], np.array(entries * times, np.uint16)
    found, expected = Labels.of_numbers(numbers, words), Labels.of(words[at] for at in numbers)
    assert (found.texts, found.codes.tolist()) == (expected.texts, expected.codes.tolist())
