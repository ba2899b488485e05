"""Which files this program wrote, so that it replaces no others.

A CSV file or a picture has no room for a signature. So the user's state folder keeps a digest of
each file that was written, under a digest of its path. A file that was edited since is not ours.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path


def remember(path: Path) -> None:
    """Record that this program wrote `path`. Without the record, the file is merely kept safe."""
    with suppress(OSError):
        record = _record(path)
        record.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        record.write_text(_digest(path))


def is_ours(path: Path) -> bool:
    """Whether the file `path` still holds just what this program wrote to it."""
    try:
        return _record(path).read_text() == _digest(path)
    except OSError:
        return False


def _record(path: Path) -> Path:
    from platformdirs import user_state_path

    name = hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()
    return user_state_path("exact-verifier") / "written" / name


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
