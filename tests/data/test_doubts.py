"""A table that can be read in two ways is refused with a flag for each, and a clean one never."""

from collections import Counter
from fractions import Fraction
from math import factorial, prod
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from exact import score
from exact.data.datasets import open_columns
from exact.errors import InputError
from exact.networks.truths import as_truth

HEAD, BODY = "A,C\n", "x,y\nx,y\nx,y\nz,n\nz,n\nz,y\n"
CLEAN, CLEAN_BIC = HEAD + BODY, "-3.7013"
FREQUENCIES = "A,C,{}\nx,y,30\nx,n,5\nz,y,4\nz,n,28\n"
MARGINS = "A,C,Freq\nx,y,30\nz,y,4\nSum,y,34\nx,n,5\nz,n,28\nSum,n,33\nx,Sum,35\nz,Sum,32\n"
EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "rows.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / "rows.csv"

    return save


@pytest.fixture
def run(cli, saved):
    return lambda text, flags="": cli(
        f"score -m bic --child C --parents A --json {flags}", saved(text)
    )


def bic(run):
    return f"{float(run.json['value']['approx']):.4f}"


@pytest.mark.parametrize("gap", ["NA", "?", "NaN", "NULL", "N/A", "#N/A", ".", ".a", "\\N", "*"])
def test_a_gap_is_refused_dropped_or_declared(run, gap):
    text = f"{CLEAN}x,{gap}\n"
    assert run(text).refused("line 8", "--drop-incomplete", "--states", "--literal")
    assert bic(run(text, "--drop-incomplete")) == CLEAN_BIC
    assert bic(run(text, "--literal")) == bic(run(text, f"--states C=y,n,{gap}")) == "-8.0507"


@pytest.mark.parametrize(
    "labels", ["None some", "- +", "* ** ***", ".c .py", "Na K", "-1 0 1", "0 1 9", "98 99 100"]
)
def test_labels_that_only_resemble_gaps_are_states(labels):
    found = score({"C": labels.split() * 2}, "k2", child="C", drop_incomplete=True)
    assert found.states == {"C": tuple(labels.split())} and not found.cautions


@pytest.mark.parametrize("code", ["-9", "-99", "-9.0", "999", "-", "n.a."])
def test_a_possible_code_for_a_gap_must_be_declared(run, code):
    text = CLEAN.replace("y", "1").replace("n", "2") + f"x,{code}\n"
    assert run(text, "--drop-incomplete").refused("line 8", f"--missing {code}", "--literal")
    assert run(text, f"--missing {code}").refused("line 8", "--drop-incomplete")
    assert bic(run(text, f"--missing {code} --missing 7 --drop-incomplete")) == CLEAN_BIC


def test_a_code_for_a_gap_matches_the_floats_of_a_data_frame():
    data = {"C": [1.0, 2.0, -9.0, None]}
    assert score(data, "k2", child="C", missing=-9, drop_incomplete=True).rows == 2


@pytest.mark.parametrize("name", ["Freq", "n", "count", "cases", "weight", "n_obs"])
def test_a_table_of_frequencies_needs_its_weights(cli, saved, run, name):
    text = FREQUENCIES.format(name)
    assert run(text).refused(f"--weights {name}", "--literal")
    assert cli("choose -m bic -n 5 --all", saved(text)).refused(f"--weights {name}")
    assert run(text, f"--weights {name}").json["rows"] == 67
    assert run(text, "--literal").json["rows"] == 4


def test_other_columns_of_numbers_raise_no_doubt(run):
    for text in (FREQUENCIES.format("age"), FREQUENCIES.format("weight") + "x,y,70\n"):
        assert run(text).json["cautions"] == []
    assert "'Freq'" in run(FREQUENCIES.format("Freq") + "x,y,70\n").json["cautions"][0]


@pytest.mark.parametrize(("last", "lines"), [("", "4,7,8,9"), ("Sum,Sum,67\n", "4,7,8,9,10")])
def test_the_margins_of_a_table_of_frequencies_are_refused(run, last, lines):
    assert run(MARGINS + last, "--weights Freq").refused("line 4", f"--skip {lines} ")
    assert run(MARGINS + last, f"--weights Freq --skip {lines}").json["rows"] == 67


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (CLEAN + "Source: survey, 2020\n", 8),
        (CLEAN + "Total,6 rows\n", 8),
        (CLEAN + "\nCollected by,Ann\n", 9),
        (CLEAN + "a,c\n", 8),
        (CLEAN + "C,A\n", 8),
        (CLEAN + "the end\n", 8),
        (HEAD + "Which is it?,And then?\n" + BODY, 2),
        (HEAD + "factor,factor\n" + BODY, 2),
        (HEAD + "2,2\n" + BODY, 2),
        (CLEAN.replace("z,n", "Subtotal,3\nz,n", 1), 5),
    ],
)
def test_a_line_that_may_not_be_data(run, text, line):
    assert run(text).refused(f"line {line}")
    assert bic(run(text, f"--skip {line}")) == CLEAN_BIC
    assert run(text, "--literal").json["rows"] == 7


def test_in_a_long_table_a_first_or_last_row_must_share_a_label(run):
    assert run(HEAD + "u,v\n" + BODY * 4).refused("line 2", "--skip 2", "--literal")
    assert run(HEAD + BODY * 4 + "u,v\n").refused("line 26", "--skip 26")
    for text in (HEAD + BODY * 4 + "x,v\n", CLEAN + "u,v\n" + BODY * 3):
        assert run(text).json["rows"] == 25
    assert run(HEAD + "u,v\n" + BODY * 4, "--states A=u,x,z --states C=v,y,n").json["rows"] == 25


def test_a_second_header_may_share_a_few_labels_with_the_rows(run):
    rows = "".join(f"{row},2020\n" for row in BODY.split())
    assert run(f"A,C,year\nWhich is it?,And then?,2020\n{rows}").refused("--skip 2")
    assert run(f"A,C,year\n{rows * 4}u,v,2020\n").refused("--skip 26")


def test_a_leukaemia_is_no_total(run):
    found = run("A,C\nAML,1\nAML,0\nCML,1\nALL,2\n")
    assert (bic(found), found.json["cautions"]) == ("-5.5452", [])


@pytest.mark.parametrize("text", [BODY, "1,x,y\n2,x,n\n3,z,y\n", "0,1\n0,1\n1,0\n1,1\n"])
def test_a_file_without_a_header_keeps_its_first_row(cli, saved, text):
    assert cli("choose -m bic -n 3 --all", saved(text)).refused("--no-header")
    assert as_truth(saved(text), no_header=True).source.table.size == text.count("\n")


@pytest.mark.parametrize(
    ("labels", "words"),
    [
        (["0", "1", "0.0"], "same number"),
        (["café", "thé", "cafÃ©"], "encoding"),
        ([1.5, 2.25, 3.5, 1.75, 0.5, 1.5], "continuous"),
        ([150 + 2 * at for at in range(25)] * 2, "continuous"),
        ([0, 1, 2] * 5 + ["two"] + [0, 1, 2] * 5, "stands once"),
        (["kg", 1, 2, 1], "second header"),
    ],
)
def test_labels_that_may_not_be_states(labels, words):
    with pytest.raises(InputError, match=f"{words}.*literal"):
        score({"C": labels}, "k2", child="C")
    array = score(np.array([labels], object).T, "k2", child=0)
    assert array.value == score({"C": labels}, "k2", child="C", literal=True).value
    assert len(array.states["0"]) == len(set(labels))


def test_a_file_that_mixes_two_encodings_is_refused(run):
    assert run("A,C\nx,café\n".encode() + "x,café\n".encode("cp1252")).refused("line 2", "line 3")


@pytest.mark.parametrize(("name", "first"), [("id", 7), ("Respondent ID", 700), ("key", 1)])
def test_an_identifier_is_no_variable_unless_it_is_named(saved, name, first):
    rows = (f"{at},{row}\n" for at, row in enumerate(BODY.split(), first))
    file = saved(f"{name},{HEAD}{''.join(rows)}")
    assert as_truth(file).names == ("A", "C") and repr(name) in as_truth(file).notes[0]
    assert as_truth(file, literal=True).names == (name, "A", "C")
    assert score(file, "mdl", child="C", parents="A").measure.features == 1
    assert score(file, "mdl", child="C", parents=[name]).measure.features == 2
    assert score(file, "bic", dag="[A][C|A]").left_out == ()


@pytest.mark.parametrize(
    "words",
    [
        "score -m k2 --child C",
        "choose -m k2 -n 2 --all --method exact",
        "edges -m k2 -n 2 --dag [A][C|A]",
        "distribution -m k2 -n 2 --child C --parents A",
    ],
)
def test_every_command_takes_the_flags(cli, saved, words):
    expected = cli(words, saved("A,C\nx,u\nx,v\nz,v\n")).out
    file = saved("A,C\nnot,data\nx,a\nx,A\nz,A\nz,-9\n")
    flags = "--skip 2 --missing -9 --drop-incomplete"
    assert cli(f"{words} {flags}", file).refused("--states", "--literal")
    for more in ("--states C=a,A", "--literal"):
        assert cli(f"{words} {flags} {more}", file).out == expected != ""


def test_the_states_of_training_rows_must_be_the_networks(cli):
    run = "error --class C", EXAMPLES / "chain.bif", "--data", EXAMPLES / "chain-rows.csv"
    assert cli(*run, "--states", "A=a1,a0").out == cli(*run).out != ""
    assert cli(*run, "--states", "A=a0,a2").refused("--states", "'A'")


def test_bad_lines_to_skip(run):
    assert run(CLEAN, "--skip 8").refused("--skip 8", "past the end")
    assert run(CLEAN, "--skip 0").refused("--skip")
    assert score({"C": "abb"}, "k2", child="C", skip=[1]).value == 1


@pytest.mark.parametrize(
    "text",
    [
        "BAYES\n2\n2 2\n2\n1 0\n2 0 1\n",
        "// ~->[DNET-1]->~\nbnet Orchard {\n};\n",
        "digraph G {\nA -> C;\n}\n",
        "dag {\nA -> C\n}\n",
        "graph [\n  directed 1\n]\n",
        '<?xml version="1.0"?>\n<graphml>\n</graphml>\n',
        "Graph Nodes:\nA;C\n\nGraph Edges:\n1. A --> C\n",
        "[A][C|A]\n",
        "A -> B\nB -> C\n",
        "[('A', 'C'), ('B', 'C')]\n",
        '{"A": [],\n"C": ["A"]}\n',
        "from,to\nA,B\nB,C\n",
        "rain,wet\nwet,slip\nrain,cold\n",
        "A,B,C\n0,0,-1\n0,0,-1\n1,1,0\n",
        "A,B,C,D,E\n0,1,0,1,0\n0,0,0,0,1\n0,0,0,1,0\n0,0,0,0,0\n0,0,0,0,0\n",
    ],
)
def test_a_graph_or_a_network_is_no_table(saved, text):
    with pytest.raises(InputError, match="is not a table"):
        open_columns(saved(text), [])


ALPHABETS = ["01", "012", "123", "abc", "ACGT", "xyzuvw", "+-", ("yes", "no", "not sure")]
ALPHABETS += [("AML", "ALL", "CML"), ("none", "some", "all"), ("0.5", "1", "2.5"), "cd"]
ALPHABETS += [("Good", "Average", "Poor")]


@st.composite
def small_tables(draw):
    names = draw(st.sampled_from(["ABCD", ("soil", "crop", "age", "sex")]))[
        : draw(st.integers(1, 4))
    ]
    size = draw(st.integers(1, 20))
    alphabets = [draw(st.sampled_from(ALPHABETS)) for _ in names]
    columns = [draw(st.lists(st.sampled_from(a), min_size=size, max_size=size)) for a in alphabets]
    for column, alphabet in zip(columns, alphabets, strict=True):
        if alphabet == "+-":  # A dash with no plus beside it may be a gap.
            column[-1] = "+"
    # These are doubtful by design: a row that spells the header, and one of numbers of states.
    rows = list(zip(*columns, strict=True))
    spells_header = any(sorted(map(str.upper, row)) == list(names) for row in rows)
    counts_states = size > 4 and all(c[0] in "123" and c[0] not in c[1:] for c in columns)
    assume(not spells_header and not counts_states)
    return dict(zip(names, columns, strict=True))


def k2_by_definition(child, parents):
    cells = list(zip(*parents, strict=True)) if parents else [()] * len(child)
    r, value = (
        len(set(child)),
        Fraction(prod(map(factorial, Counter(zip(cells, child, strict=True)).values()))),
    )
    for total in Counter(cells).values():
        value *= Fraction(factorial(r - 1), factorial(total + r - 1))
    return value


@given(small_tables(), st.sampled_from(",;\t"))
def test_a_small_clean_table_is_never_refused(tmp_path_factory, table, separator):
    file = tmp_path_factory.getbasetemp() / "clean.csv"
    rows = [table, *zip(*table.values(), strict=True)]
    file.write_text("".join(separator.join(row) + "\n" for row in rows))
    child, *parents = table
    expected = k2_by_definition(table[child], [table[name] for name in parents])
    for data in (file, table):
        found = score(data, "k2", child=child, parents=parents)
        assert (found.value, found.cautions) == (expected, ())


ODD_CELLS = ["x", "X", "", "NA", "-9", "0", "0.0", "2", "A", "C", "Total", "Note: a", "# b", "---"]


@given(st.lists(st.lists(st.sampled_from(ODD_CELLS), min_size=1, max_size=3), min_size=1))
def test_literal_takes_every_line_as_a_row(tmp_path_factory, rows):
    file = tmp_path_factory.getbasetemp() / "odd.csv"
    file.write_text("".join(",".join(row) + "\n" for row in [["A", "C", "n"], *rows, ["x"] * 3]))
    a, c = zip(*([*row, ""][:2] for row in [*rows, ["x"] * 3] if any(row)), strict=True)
    found = score(file, "k2", child="C", parents="A", literal=True)
    assert found.value == k2_by_definition(c, [a])
