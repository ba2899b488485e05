"""One network, written by hand in each format. C's parents differ in size, so order shows."""

import re
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exact.data.reading.decoding import Text
from exact.errors import InputError
from exact.formats.dags import as_dag
from exact.networks.reading import network_in, parse_bif, read_network

NUMBERS = "0.1 0.9 0.2 0.8 0.3 0.7 0.4 0.6 0.5 0.5 0.6 0.4"
TEXTS = {
    "bif": """network "a net" { property note = "x; y"; }
variable A { type discrete [ 2 ] { x, y }; }
variable B { type discrete [ 3 ] { u, v, w }; }
variable C { type discrete [ 2 ] { p, q }; }
probability ( A ) { table 0.25, 0.75; }
probability ( B ) { table 0.2, 0.3, 0.5; }
probability ( C | A, B ) { (x, u) 0.1, 0.9; (y, u) 0.4, 0.6; (x, v) 0.2, 0.8;
  (y, v) 0.5, 0.5; (x, w) 0.3, 0.7; (y, w) 0.6, 0.4; }""",
    "net": """% a note
net { node_size = (80 40); HR_Desc = "50% } ;"; }
discrete node A { label = "a"; states = ("x" "y"); position = (1 2); }
node B { states = (u v w ); }
node C { states = ("p" "q"); }
potential (A |) { data = ( 0.25 0.75 ); }
potential (B) { data = ( 0.2 0.3 0.5 ); experience = 3; }
potential (C | A B) { data = (((0.1 0.9) % A=x; B=u
  (0.2 0.8)(0.3 0.7))((0.4 0.6)(0.5 0.5)(0.6 0.4))); }""",
    "dsc": """belief network "a net"
node A { name : "a"; type : discrete [ 2 ] = { "x", "y" }; position = (1, 2); }
node B { type : discrete [ 3 ] = { "u", "v", "w" }; }
node C { type : discrete [ 2 ] = { "p", "q" }; }
probability ( A ) { 0.25, 0.75; }
probability ( B ) { 0.2, 0.3, 0.5; } // a note
probability ( C | A, B ) { (0, 0) : 0.1, 0.9; (1, 0) : 0.4, 0.6; (0, 1) : 0.2, 0.8;
  default : 0.5, 0.5; (0, 2) : 0.3, 0.7; (1, 2) : 0.6, 0.4; }""",
    "xmlbif": f"""<?xml version="1.0" encoding="US-ASCII"?>
<!DOCTYPE BIF [ <!ELEMENT BIF ( NETWORK )*> ]>
<BIF VERSION="0.3"><NETWORK><NAME>n</NAME>
<VARIABLE TYPE="nature"><NAME>A</NAME><OUTCOME>x</OUTCOME><OUTCOME>y</OUTCOME></VARIABLE>
<VARIABLE><NAME>B</NAME><OUTCOME>u</OUTCOME><OUTCOME>v</OUTCOME><OUTCOME>w</OUTCOME></VARIABLE>
<VARIABLE><NAME>C</NAME><OUTCOME>p</OUTCOME><OUTCOME>q</OUTCOME></VARIABLE>
<DEFINITION><FOR>A</FOR><TABLE>0.25 0.75</TABLE></DEFINITION>
<DEFINITION><FOR>B</FOR><TABLE>0.2 0.3 0.5</TABLE></DEFINITION>
<DEFINITION><FOR>C</FOR><GIVEN>A</GIVEN><GIVEN>B</GIVEN><TABLE>{NUMBERS}</TABLE></DEFINITION>
</NETWORK></BIF>""",
    "xdsl": f"""<smile version="1.0" id="n"><nodes>
<cpt id="A"><state id="x"/><state id="y"/><probabilities>0.25 0.75</probabilities></cpt>
<cpt id="B"><state id="u"/><state id="v"/><state id="w"/>
<probabilities>0.2 0.3 0.5</probabilities></cpt>
<cpt id="C"><state id="p"/><state id="q"/><parents>A B</parents>
<probabilities>{NUMBERS}</probabilities></cpt></nodes></smile>""",
}


def read(text):
    return network_in(Text("'file'", text))


def assert_is_the_network(network):
    for at, (a, b) in enumerate(product("xy", "uvw"), 1):
        assert network.probability({"C": "p"}, {"A": a, "B": b}) == Fraction(at, 10)
    assert network.probability({"A": "x", "B": "w"}) == Fraction(1, 8)


@pytest.mark.parametrize("kind", TEXTS)
def test_each_format(kind):
    assert_is_the_network(read(TEXTS[kind]))


@pytest.mark.parametrize("kind", ["bif", "net", "dsc"])
@pytest.mark.parametrize("name", ["Soil kind", "Age (years)", "B 2"])
def test_a_name_with_blanks_needs_no_quotes(kind, name):
    assert read(re.sub(r"\bA\b", name, TEXTS[kind])).structure.dag["C"] == (name, "B")


@pytest.mark.parametrize("states", [("(0, 5]", "(5, 9]"), ("[0,5)", "[5,9]"), ("_0_5]", "a (b)")])
def test_intervals_as_states(states):
    text = TEXTS["bif"].replace("x,", f"{states[0]},").replace("y,", f"{states[1]},")
    network = read(text.replace(" y }", f" {states[1]} }}"))
    assert network.table("C")[states[1], "u"] == (Fraction(2, 5), Fraction(3, 5))


@pytest.mark.parametrize(
    ("row", "accepted"),
    [
        ("0.333, 0.333, 0.333", True),
        ("0.5, 0.167, 0.334", True),
        ("0.0123, 0.988, 0", True),
        ("0.33, 0.33, 0.33", False),
        ("0.333, 0.333, 0.332", False),
        ("0.3330, 0.3330, 0.3330", False),
        ("1/3, 1/3, 0.334", False),
        ("1.001, 0.000, 0.000", False),
    ],
)
def test_a_row_is_rescaled_only_if_its_rounding_explains_the_miss(row, accepted):
    text = TEXTS["bif"].replace("0.2, 0.3, 0.5", row)
    if accepted:
        assert "divided by its sum" in read(text).notes[0]
    else:
        with pytest.raises(InputError, match=r"line 6: .*sums to"):
            read(text)


def test_a_quotation_mark_in_a_property_cannot_hide_a_row():
    hidden = 'default .5, .5; property a = "5;\n(x, u) 0.1, 0.9; property b = 6";'
    with pytest.raises(InputError, match="quotation mark joins"):
        parse_bif(TEXTS["bif"].replace("(x, u) 0.1, 0.9;", hidden))


@pytest.mark.parametrize(
    ("kind", "old", "new", "words"),
    [
        ("net", "node B", "continuous node B", "line 4: only discrete"),
        ("net", "(0.6 0.4)", "", "needs 12 probabilities, not 10"),
        ("net", "data = ( 0.25 0.75 );", "model_data = (1);", "'A' has no probabilities"),
        ("dsc", "(1, 2) :", "(1, 3) :", "'B' has no state '3'"),
        ("dsc", "default :", "function : max; default :", "no function"),
        ("xmlbif", '"nature"', '"decision"', "line 4: only chance nodes"),
        ("xmlbif", "<!ELEMENT BIF ( NETWORK )*>", '<!ENTITY e "x">', "entities are not expanded"),
        ("xmlbif", ">x<", ">&e;<", "line 4: bad XML: undefined entity"),
        ("xmlbif", "<FOR>B</FOR>", "", "one <for>"),
        ("xdsl", "</nodes>", "<noisyadder/></nodes>", "'noisyadder'"),
        ("xdsl", "</nodes>", "</nodes><dynamic/>", "'dynamic'"),
        ("xdsl", "</nodes>", "<a>" * 200, "too deeply"),
    ],
)
def test_what_is_not_read_is_refused(kind, old, new, words):
    with pytest.raises(InputError, match=words):
        read(TEXTS[kind].replace(old, new))


UAI = f"BAYES\n3\n2 3 2\n3\n1 0\n1 1\n3 0 1 2\n2 .25 .75\n3 .2 .3 .5\n12\n{NUMBERS}\n"
FIRST_FASTEST = "0.1 0.9 0.4 0.6 0.2 0.8 0.5 0.5 0.3 0.7 0.6 0.4"


def signed(comment, app):
    text = TEXTS["xdsl"].replace(NUMBERS, FIRST_FASTEST)
    if app:
        text = text.replace("</smile>", f'<extensions><genie app="{app}"/></extensions></smile>')
    return (f"<!-- This network was created by {comment} for you -->" if comment else "") + text


@pytest.mark.parametrize("signs", [("pyAgrum 3.3.1", None), (None, "aGrUM 3.3.1")])
def test_either_of_pyagrums_signatures_settles_the_order(signs):
    assert_is_the_network(read(signed(*signs)))


@pytest.mark.parametrize(
    "signs", [("pyAgrum 3.3.2", "aGrUM 3.3.2"), (None, "aGrUM"), ("pyAgrum 2.2.0", "GeNIe 5.0")]
)
def test_an_order_that_cannot_be_told_needs_the_flag(cli, tmp_path, signs):
    file = tmp_path / "net"
    file.write_text(signed(*signs))
    assert_is_the_network(read_network(file, fastest_parent="first"))
    assert as_dag(file)["C"] == ("A", "B")
    assert "first parent fastest" in cli("error --class C --fastest-parent first", file).err
    for command in ("error --class C", "edges -m bic -n 2"):
        assert cli(command, file).refused("--fastest-parent", "cannot be told")
    file.write_text(signed(*signs).replace(FIRST_FASTEST, NUMBERS))
    assert_is_the_network(read_network(file, fastest_parent="last"))


def test_uai_in_the_standard_order_and_in_pyagrums(tmp_path):
    rows = list(read(TEXTS["bif"]).table("C").values())
    assert list(read(UAI).table("2").values()) == rows
    commented = re.sub(r"(?m)^(1 0|1 1|3 0 1 2)$", r"\1   # name", UAI)
    (tmp_path / "net").write_text(commented.replace(NUMBERS, FIRST_FASTEST))
    with pytest.raises(InputError, match="pyAgrum wrote this file; set fastest_parent"):
        read_network(tmp_path / "net")
    network = read_network(tmp_path / "net", fastest_parent="first")
    assert network.probability({"2": "0"}, {"0": "1", "1": "0"}) == Fraction(2, 5)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("BAYES", "MARKOV", "a Markov network"),
        ("3 0 1 2", "3 0 1 3", "line 7: expected a variable's number"),
        ("12\n", "10\n", "line 10: expected the size of the table of '2'"),
        (" 0.6 0.4\n", "", "found the end of the file"),
        (NUMBERS, ".1 .2 .3 .4 .5 .6 .9 .8 .7 .6 .5 .4", "sums to 0.3.*from pgmpy save BIF"),
    ],
)
def test_malformed_uai(old, new, words):
    with pytest.raises(InputError, match=words):
        read(UAI.replace(old, new))


def test_only_hugin_has_weights_and_a_slip_is_not_taken_for_one():
    assert_is_the_network(read(TEXTS["net"].replace("0.25 0.75", "0.5 1.5")))
    for kind, old, new in [("net", "0.25 0.75", "0.25 0.7"), ("bif", "0.25, 0.75", "1, 3")]:
        with pytest.raises(InputError, match="sums to"):
            read(TEXTS[kind].replace(old, new))


def test_a_networks_data_frame_lists_its_probabilities():
    last = read(TEXTS["bif"]).to_pandas().iloc[-1]
    assert list(last) == ["C", "A=y, B=w", "q", 0.4]


def test_a_deterministic_node():
    node = (
        "<state id='n'/><state id='y'/><parents>A</parents><resultingstates>y n</resultingstates>"
    )
    text = TEXTS["xdsl"].replace(
        "</nodes>", f"<deterministic id='D'>{node}</deterministic></nodes>"
    )
    assert read(text).probability({"D": "y"}) == Fraction(1, 4)


def test_pyagrums_networks_and_its_files(tmp_path):
    gum = pytest.importorskip("pyagrum")
    model = gum.fastBN("A{x|y}->C{p|q}<-B{u|v|w}")
    model.cpt("A")[:], model.cpt("B")[:] = [0.25, 0.75], [0.2, 0.3, 0.5]
    for at, (a, b) in enumerate(product("xy", "uvw"), 1):
        model.cpt("C")[{"A": a, "B": b}] = [at / 10, (10 - at) / 10]
    assert_is_the_network(read_network(model))
    for suffix in ("bif", "net", "bifxml", "xdsl"):
        gum.saveBN(model, str(tmp_path / f"n.{suffix}"))
        assert_is_the_network(read_network(tmp_path / f"n.{suffix}"))
    gum.saveBN(model, str(tmp_path / "n.uai"))
    with pytest.raises(InputError, match="fastest_parent"):
        read_network(tmp_path / "n.uai")
    numbered = read_network(tmp_path / "n.uai", fastest_parent="first")
    assert numbered.probability({"1": "0"}, {"0": "1", "2": "0"}) == Fraction(2, 5)


def test_pgmpys_networks():
    models = pytest.importorskip("pgmpy.models")
    from pgmpy.factors.discrete import TabularCPD

    states = {"A": list("xy"), "B": list("uvw"), "C": list("pq")}
    values = [list(map(float, NUMBERS.split()[state::2])) for state in (0, 1)]
    model = models.DiscreteBayesianNetwork([("B", "C"), ("A", "C")])
    with pytest.raises(InputError, match="no table"):
        read_network(model)
    model.add_cpds(
        TabularCPD("A", 2, [[0.25], [0.75]], state_names=states),
        TabularCPD("B", 3, [[0.2], [0.3], [0.5]], state_names=states),
        TabularCPD("C", 2, values, ["A", "B"], [2, 3], state_names=states),
    )
    assert_is_the_network(read_network(model))


@settings(max_examples=200)
@given(st.sampled_from(sorted(TEXTS)), st.randoms(use_true_random=False))
def test_a_damaged_file_is_read_as_a_distribution_or_refused_with_a_line(kind, chooser):
    pieces = re.findall(r"[\w.]+|\W", TEXTS[kind])
    for _ in range(2):
        pieces[chooser.randrange(len(pieces))] = chooser.choice([*pieces, "", '"', "/*", "\\", "&"])
    try:
        network = read("".join(pieces))
    except InputError as error:
        assert re.match(r"'file', line \d+: ", str(error))
    else:
        for variable in network.variables if network else ():
            assert sum(network.probability({variable.name: s}) for s in variable.states) == 1


def test_pyagrums_computed_nodes_and_influence_diagrams():
    gum = pytest.importorskip("pyagrum")
    model = gum.fastBN("a;b")
    model.addOR(gum.LabelizedVariable("either", "", 2))
    model.addNoisyOR(gum.LabelizedVariable("noisy", "", 2), 0.0)
    for parent, weight in (("a", 0.75), ("b", 0.5)):
        model.addArc(parent, "either")
        model.addWeightedArc(parent, "noisy", weight)
    network = read_network(model)
    assert [row[1] for row in network.table("either").values()] == [0, 1, 1, 1]
    assert [row[1] for row in network.table("noisy").values()] == [0, 0.5, 0.75, 0.875]
    assert network.probability({"noisy": 1}, given={"a": 1, "b": 0}) == 0.75
    with pytest.raises(InputError, match="influence diagram"):
        read_network(gum.fastID("a->*d->$u"))
