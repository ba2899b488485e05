import pytest

from exact.classifiers import parse_bif, read_sample
from exact.errors import InputError
from tests.classifiers.networks import PAIR

STRUCTURE = parse_bif(PAIR.replace("a0", "None").replace("b1", "true")).structure


def read(tmp_path, text):
    (tmp_path / "rows.csv").write_text(text)
    return read_sample(tmp_path / "rows.csv", STRUCTURE)


def test_columns_are_found_by_name_and_states_stay_text(tmp_path):
    assert read(tmp_path, "id;B;A\n1;TRUE;None\n2;b0;a1\n").rows == ((0, 1), (1, 0))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A,B\na1,b0\na1,b7\n", "line 3: 'b7' is not among the declared states of column 'B'"),
        ("A,B\na1,b0\n,b0\na1,b0\n", "line 3: column 'A' has a missing value"),
        ("A,Z\na1,b0\n", "no column 'B'"),
        ("A,B\n", "no rows"),
    ],
)
def test_a_bad_sample_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)
