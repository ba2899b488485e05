"""Finds which Coq and MathComp are installed, and refuses those that the proofs are not for."""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from exact.errors import ExactError
from proofs.formal.compiler import RejectedError, compile_module, run_in

INSTALL_COMMAND = (
    "apt-get install --no-install-recommends coq libcoq-mathcomp-ssreflect "
    "libcoq-mathcomp-algebra libcoq-mathcomp-algebra-tactics libcoq-mathcomp-zify"
)
_LIBRARIES = "From mathcomp Require all_ssreflect ssrnum ring ssrZ.\n"


class MissingCoqError(ExactError):
    """Coq or MathComp is not installed. The message has the command that installs them."""


class UnsupportedCoqError(MissingCoqError):
    """Coq and MathComp are installed, but in other versions. The message names the right ones."""


@dataclass(frozen=True)
class Release:
    """Versions of Coq and MathComp on which the proofs are known to build.

    MathComp does not report its version. It is told by a name of its library `seq` that is `new`
    in it, and one that only came `later`. `folder` has its Compatibility.v, and `field` is its
    full name for the type of Archimedean ordered fields.
    """

    system: str
    coq: str
    mathcomp: str
    new: str
    later: str
    folder: str
    field: str


SUPPORTED = (
    Release(
        system="Debian 12",
        coq="8.16",
        mathcomp="1.15",
        new="prefix",
        later="take_min",
        folder="mathcomp1",
        field="mathcomp.algebra.ssrnum.Num.ArchimedeanField.type",
    ),
    Release(
        system="Debian 13",
        coq="8.20",
        mathcomp="2.3",
        new="has_undup",
        later="onth",
        folder="mathcomp2",
        field="mathcomp.algebra.archimedean.Num.ArchiRealField.type",
    ),
)


@dataclass(frozen=True)
class Toolchain:
    """What is installed: the full version of Coq, and the supported release that it belongs to."""

    coq_version: str
    release: Release


def require_coq() -> Toolchain:
    """Raises `MissingCoqError` unless Coq and MathComp are installed, in supported versions."""
    if not (shutil.which("coqc") and shutil.which("coqdep")):
        raise MissingCoqError(f"Coq is not installed; on Debian, run {INSTALL_COMMAND}")
    with tempfile.TemporaryDirectory() as temporary:
        directory = Path(temporary)
        version = run_in(directory, "coqc", "--print-version").stdout.partition(" ")[0].strip()
        candidates = [each for each in SUPPORTED if version.split(".")[:2] == each.coq.split(".")]
        if not candidates:
            raise _unsupported(f"Coq {version or 'of an unknown version'}")
        if not _has_libraries(directory):
            raise MissingCoqError(f"MathComp is not installed; on Debian, run {INSTALL_COMMAND}")
        for release in candidates:
            if _has_mathcomp_of(release, directory):
                return Toolchain(version, release)
    raise _unsupported(f"the MathComp that is installed for Coq {version}")


def _has_libraries(directory: Path) -> bool:
    # coqdep looks for the libraries without loading them, and only warns of a missing one.
    (directory / "Libraries.v").write_text(_LIBRARIES, "utf-8")
    probe = run_in(directory, "coqdep", "Libraries.v")
    return not probe.returncode and "not been found" not in " ".join(probe.stderr.split())


def _has_mathcomp_of(release: Release, directory: Path) -> bool:
    probe = f"From mathcomp Require seq. Check @seq.{release.new}. Fail Check @seq.{release.later}."
    try:
        compile_module("Version", probe, directory)
    except RejectedError:
        return False
    return True


def _unsupported(found: str) -> UnsupportedCoqError:
    supported = " or ".join(
        f"Coq {each.coq} with MathComp {each.mathcomp} ({each.system})" for each in SUPPORTED
    )
    return UnsupportedCoqError(f"{found} is not supported; the proofs need {supported}")
