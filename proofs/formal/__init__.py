"""The theorems, examples and conclusions of Helman (2005), and our method, proved in Coq.

The Coq sources are in `proofs/coq`. `Definitions.v` and the three files whose names end in
`Statements.v` say what is claimed, and the other files prove it.

`statements()` reads the statements, each with the id of its claim. It needs no Coq, and so it
proves nothing: `Statement.has_proof` only says that a proof is written.

`check()` has the Coq kernel check the proofs, audits what they assume, and compares the engine
with the definitions on small cases and with the proved values of the examples. It returns a
`FormalCheck`, with `passed` and `problems`. It raises `MissingCoqError`, an `ExactError`, if Coq or
MathComp is not installed in a supported version. `require_coq()` makes that last test alone.

Two environment variables set the defaults of both functions' arguments. EXACT_COQ_SOURCES is
another directory of sources. EXACT_COQ_CACHE is a directory that keeps compiled files between
runs; without it everything is compiled afresh, in a temporary directory.

>>> [(s.name, s.has_proof) for s in statements() if s.claim == "thm-4.3"]
[('theorem_4_3', True)]
"""

from proofs.formal.audit import FormalCheck, check
from proofs.formal.sources import Statement, statements
from proofs.formal.toolchain import INSTALL_COMMAND, MissingCoqError, require_coq

__all__ = [
    "INSTALL_COMMAND",
    "FormalCheck",
    "MissingCoqError",
    "Statement",
    "check",
    "require_coq",
    "statements",
]
