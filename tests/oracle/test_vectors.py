import json
import math
from pathlib import Path

import jsonschema
import pytest

from exact.errors import InputError
from exact.reports.vectors import read_vectors, schema, vectors
from exact.testing import check_vectors, joint_vectors, score_vectors
from tests import brute_force
from tests.oracle import plain_library, reference

VERSION_1 = Path(__file__).with_name("vectors-v1.json")


@score_vectors()
def test_each_score_vector_agrees_with_the_first_definition(vector):
    case = vector.case
    found = reference.reported(
        vector.score, case.cardinalities, case.rows, case.parents, vector.alpha
    )
    vector.check(found, tolerance="1e-9")


@joint_vectors()
def test_each_joint_vector_agrees_with_listing_every_dataset(vector):
    def scorer(rows, thetas):
        if vector.measure in ("likelihood", "bd0"):
            return brute_force.score(vector.measure, rows, thetas)
        return reference.score(vector.measure, (len(thetas), 2), rows, [0])

    joint = brute_force.joint(scorer, vector.truth, vector.rival, vector.n)
    vector.check([(*pair, chance) for pair, chance in joint.items()], tolerance="1e-14")


@check_vectors()
def test_each_check_vector_agrees_with_the_definitions(vector):
    function = getattr(plain_library, vector.name.split("/")[0].replace("-", "_"))
    vector.check(function(*vector.arguments))
    with pytest.raises(AssertionError, match=vector.id):
        vector.check([(0, 1), (1, 2), (2, 0)])


def test_a_file_of_version_1_has_its_vectors_and_no_others():
    assert len(score_vectors("k2", file=VERSION_1).args[1]) == 2
    with pytest.raises(InputError, match="version 1"):
        check_vectors(file=VERSION_1)


def test_the_flags_are_true_of_their_tables():
    document = vectors()
    for table in document["tables"]:
        sizes, rows, parents = table["cardinalities"], table["rows"], table["parents"]
        cells = {}
        for row in rows:
            cells.setdefault(tuple(row[p] for p in parents), []).append(row[-1])
        q, r = math.prod(sizes[p] for p in parents), sizes[-1]
        won, lost = (
            sum(reference.held_out_errors(labels, r, credit) for labels in cells.values())
            for credit in (lambda *_: 1, lambda _, leaders: len(leaders) == 1)
        )
        classes = len({row[-1] for row in rows})
        facts = {
            "ordinary": len(cells) == q and classes == r and bool(parents),
            "no-parents": not parents,
            "unseen-cell": len(cells) < q,
            "unseen-class": classes < r,
            "many-classes": r > 2,
            "tied-vote": won != lost,
            "large-counts": max(map(len, cells.values())) > 171,
            "tiny-prior": q * r > 100,
        }
        assert facts.keys() == document["flags"].keys()
        assert set(table["flags"]) == {flag for flag in facts if facts[flag]}, table["name"]


@pytest.mark.parametrize("version", [1, 2])
def test_a_published_vector_never_changes(version):
    old, new = read_vectors(VERSION_1.with_name(f"vectors-v{version}.json")), vectors()
    jsonschema.validate(new, schema())
    jsonschema.validate(old, schema())
    current = {table["name"]: table for table in new["tables"]}
    for table in old["tables"]:
        assert all(entry in current[table["name"]]["scores"] for entry in table["scores"])
        assert table["rows"] == current[table["name"]]["rows"]
    assert all(entry in new["joints"] for entry in old["joints"])
    assert all(entry in new["checks"] for entry in old.get("checks", ()))


def test_the_schema_is_closed():
    document = read_vectors(VERSION_1)
    document["tables"][0]["scores"][0]["surprise"] = 1
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(document, schema())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (json.dumps({"format": "exact-test-vectors", "version": 3}), "only versions up to 2"),
        (json.dumps({"format": "exact-test-vectors", "version": 1}), "not a file of test vectors"),
        ("[]", "not a file of test vectors"),
        pytest.param("[" * 10**5, "nested too deeply", id="deep"),
        ("{", "cannot read"),
    ],
)
def test_the_reader_refuses_other_files(tmp_path, text, words):
    (tmp_path / "v.json").write_text(text)
    with pytest.raises(InputError, match=words):
        score_vectors(file=tmp_path / "v.json")


def test_a_damaged_file_of_vectors_names_the_missing_field(tmp_path):
    document = read_vectors(VERSION_1)
    del document["tables"][0]["rows"]
    (tmp_path / "vectors.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match="lacks the field 'rows'"):
        score_vectors(file=tmp_path / "vectors.json")
