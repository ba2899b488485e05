import gzip
import re
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exact.classifiers import parse_bif, read_network
from exact.errors import InputError
from tests.classifiers.by_definition import model_of, parents_of, states_of
from tests.classifiers.networks import PAIR, networks, row

B_GIVEN_A = {("a0",): row("0.9", "0.1"), ("a1",): row("0.2", "0.8")}
ROWS = "(a0) 0.9, 0.1;\n  (a1) 0.2, 0.8;"


@pytest.mark.parametrize(
    "body",
    [
        ROWS,
        "(a1) 0.2, 0.8; (a0) 0.9, 0.1;",
        "default 0.2, 0.8; (a0) 0.9, 0.1;",
        "(a0) 0.9, 0.1; default 0.2, 0.8;",
        "table 0.9 0.2 0.1 0.8;",
        '("a0") 9e-1 .1 ; /* a\nnote */ (a1) 1/5, 8.0E-01,; // the end',
        'property "a ; b" ; (a0) 0.9, 0.1; property url = http://x/{y} ; (a1) 0.2, 0.8;',
    ],
)
def test_every_way_to_write_a_table(body):
    network = parse_bif(PAIR.replace(ROWS, body))
    assert network.table("B") == B_GIVEN_A
    assert network.notes == ()


def test_a_table_varies_the_child_slowest_and_the_last_parent_fastest():
    text = PAIR + "variable C { type discrete[2] {x y}; } probability (C A B) { table %s; }"
    table = parse_bif(text % ".1 .2 .3 .4 .9 .8 .7 .6").table("C")
    assert table["a0", "b1"] == row("0.2", "0.8")
    assert table["a1", "b0"] == row("0.3", "0.7")


@pytest.mark.parametrize(
    "name",
    ["Asy/Patch", "<5", ">=7.5", "12+", "0-3_days", "None", "TRUE", "table", "very low", "é"],
)
def test_state_names_are_text(name):
    assert parse_bif(PAIR.replace("a0", name)).table("B")[name,] == row("0.9", "0.1")


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("  (a1) 0.2, 0.8;\n", "", 5, "'B' has no row for '(a1)'"),
        ("(a1)", "(a0)", 7, "'B' repeats the row '(a0)' of line 6"),
        ("(a1) 0.2, 0.8", "table .9 .2 .1 .8", 7, "repeats the row '(a0)'"),
        (ROWS, "default 1 0;\ndefault 0 1;", 7, "second default"),
        (ROWS, f"default 1 1; {ROWS}", 6, "sums to 2"),
        ("(a1)", "(a2)", 7, "'A' has no state 'a2'"),
        ("(a1)", "(a1, b0)", 7, "1 parents"),
        ("0.2, 0.8", "0.2, 0.7", 7, "sums to 0.9"),
        ("0.2, 0.8", "0.2, 0.8000011", 7, "sums to 1.0000011"),
        ("0.2, 0.8", "-0.2, 1.2", 7, "negative probability '-0.2'"),
        ("0.2, 0.8", "0,2 0,8", 7, "needs 2 probabilities, not 4"),
        ("0.2, 0.8", "nan, 0.8", 7, "'nan'"),
        ("0.2, 0.8", "1e999999999, 0", 7, "too large an exponent"),
        ("0.9, 0.1;", "0.9, 0.1", 6, "';'"),
        ("(a0) 0.9", "default .5 .5; property x\n(a0) 0.9", 6, "property does not end"),
        ("table 0.3, 0.7;", "", 4, "'A' has no probabilities"),
        ("probability ( A ) { table 0.3, 0.7; }", "", 2, "'A' has no probability block"),
        ("( B | A )", "( A | B )", 5, "second probability block"),
        ("( B | A )", "( B | Z )", 5, "'Z' is not declared"),
        ("( B | A )", "( B | A, A )", 5, "same parent twice"),
        ("( B | A )", "( B | B )", 5, "cycle: 'B' -> 'B'"),
        ("( A )", "( A | B )", 5, "cycle"),
        ("variable B", "variable A", 3, "declared twice"),
        ("[ 2 ] { b0", "[ 3 ] { b0", 3, "declares 3 states but lists 2"),
        ("b0, b1", "b0, b0", 3, "'b0' twice"),
        ("B { type discrete", "B { type continuous", 3, "expected 'discrete'"),
        ("0.8;\n}", "0.8;\n", 7, "the end of the file"),
        ("(a1)", '("a1)', 7, "quotation mark is never closed"),
        ("(a1)", "/* (a1)", 7, "comment is never closed"),
        ("network pair", "<?xml", 1, "XML"),
        (PAIR, "// nothing", 1, "no variable"),
    ],
)
def test_a_fault_gets_its_line_and_cause(old, new, line, cause):
    with pytest.raises(InputError, match=f"^line {line}: .*{re.escape(cause)}"):
        parse_bif(PAIR.replace(old, new))


def test_a_row_that_misses_by_rounding_is_divided_by_its_sum():
    network = parse_bif(PAIR.replace("0.3, 0.7", "0.3, 0.699999"))
    assert network.table("A")[()] == (Fraction(300000, 999999), Fraction(699999, 999999))
    assert network.notes == ("1 table row missed 1 by up to 1e-6; it was divided by its sum.",)


def test_a_default_cannot_stand_for_a_vast_table():
    names = [f"X{at}" for at in range(60)]
    text = "".join(f"variable {name} {{ type discrete[2] {{a b}}; }}" for name in names)
    text += "".join(f"probability ({name}) {{ table 1 0; }}" for name in names[1:])
    with pytest.raises(InputError, match="line 2: the table of 'X0' has over"):
        parse_bif(text + f"\nprobability ({' '.join(names)}) {{ default 1 0; }}")


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(PAIR.encode(), mtime=0),
        PAIR.replace("\n", "\r\n").encode("utf-8-sig"),
        ("// caf\xe9\r" + PAIR.replace("\n", "\r")).encode("cp1252"),
        PAIR.encode("utf-16"),
    ],
    ids=["gzip", "windows", "old-mac", "utf-16"],
)
def test_files_as_they_are_saved(tmp_path, content):
    (tmp_path / "net").write_bytes(content)
    assert read_network(tmp_path / "net").table("B") == B_GIVEN_A


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(PAIR.encode(), mtime=0)[:-20],
        b"\x1f\x8b" + bytes(30),
        gzip.compress(b"\xff\0", mtime=0),
        b"\0\1",
    ],
    ids=["cut-short", "false-gzip", "packed-binary", "binary"],
)
def test_a_broken_file_is_named(tmp_path, content):
    (tmp_path / "net.bif").write_bytes(content)
    with pytest.raises(InputError, match=r"net\.bif"):
        read_network(tmp_path / "net.bif")


@given(networks(), st.booleans(), st.randoms(use_true_random=False))
def test_any_network_survives_either_dialect_in_any_order(network, java, shuffler):
    states, blocks = states_of(network.structure), []

    def listed(words, quote=java):
        return (" " if java else ", ").join(f'"{word}"' if quote else str(word) for word in words)

    for name, parents in parents_of(network.structure).items():
        table = network.table(name)
        entries = [f"({listed(key)}) {listed(table[key], False)};" for key in table]
        shuffler.shuffle(entries)
        if java or not parents:
            by_state = [value for column in zip(*table.values(), strict=True) for value in column]
            entries = [f"table {listed(by_state, False)};"]
        head = listed([name]) + (" | " if parents and not java else " ") + listed(parents)
        blocks.append(f"probability ({head}) {{ {' '.join(entries)} }}")
        kind = f"type discrete[{len(states[name])}] {{ {listed(states[name])} }};"
        blocks.append(f"variable {listed([name])} {{ {kind} }}")
    shuffler.shuffle(blocks)
    assert model_of(parse_bif("\n".join(blocks))) == model_of(network)


PIECES = re.findall(r"[\w.]+|\S|\n", PAIR)
STRAYS = st.sampled_from([*PIECES, "", '"', "/*", "//", "default", "property", "0", "1e-9"])


@settings(max_examples=400)
@given(
    st.lists(st.tuples(st.integers(0, len(PIECES) - 1), STRAYS | st.text(max_size=3)), max_size=3)
)
def test_a_damaged_text_is_read_as_a_distribution_or_refused_with_a_line(damage):
    pieces = list(PIECES)
    for at, stray in damage:
        pieces[at] = stray
    try:
        network = parse_bif(" ".join(pieces))
    except InputError as error:
        assert re.match(r"line \d+: ", str(error))
    else:
        assert network.probability({}) == 1
        for name, states in states_of(network.structure).items():
            assert sum(network.probability({name: state}) for state in states) == 1


def test_every_truncation_is_refused():
    for end in range(PAIR.index("variable B") + 1, PAIR.rindex("}")):
        with pytest.raises(InputError, match=r"^line "):
            parse_bif(PAIR[:end])
