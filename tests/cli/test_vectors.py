import json

import jsonschema


def test_the_written_vectors_fit_the_printed_schema(cli, tmp_path):
    assert cli("vectors --output", tmp_path / "v.json").status == 0
    written = json.loads((tmp_path / "v.json").read_text())
    assert written == cli("vectors --json").json
    jsonschema.validate(written, cli("vectors --schema").json)


def test_the_default_lists_why_each_case_exists(cli):
    assert "A vote tied three ways" in cli("vectors").out


def test_a_missing_folder_is_refused(cli, tmp_path):
    assert cli("vectors --output", tmp_path / "no" / "v.json").refused("folder")
