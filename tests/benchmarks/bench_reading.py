"""Time and memory of `exact score` on long, wide and awkward tables, and on ten times as much.

Each run is a whole process, so about half a second of each figure is the program's start.
"""

import gzip
import sys
import tempfile
from pathlib import Path

import numpy as np
from processes import run_exact

FAMILY = "--child X0 --parents X1,X2"


def write_rows(file, rows, columns, labels=("0", "1", "2"), head=None):
    generator, words = np.random.default_rng(0), np.array(labels, object)
    with file.open("w") as text:
        text.write(head or ",".join(f"X{at}" for at in range(columns)) + "\n")
        for start in range(0, rows, step := max(1, 10**5 // columns)):
            block = words[generator.integers(0, len(words), (min(step, rows - start), columns))]
            text.writelines(",".join(row) + "\n" for row in block.tolist())
    return FAMILY


def write_chain(file, rows, columns):
    write_rows(file, rows, columns)
    chain = file.with_name("chain.txt")
    chain.write_text("[X0]" + "".join(f"[X{at}|X{at - 1}]" for at in range(1, columns)))
    return f"--dag {chain}"


def arff_head(columns):
    attributes = "".join(f"@attribute X{at} {{0,1,2}}\n" for at in range(columns))
    return f"@relation r\n{attributes}@data\n"


def write_sparse(file, rows, columns):
    entries = (f"{{{row % columns} 1}}\n" for row in range(rows))
    file.write_text(arff_head(columns) + "".join(entries))
    return FAMILY


def write_distinct(file, rows):
    file.write_text("X0,X1\n" + "".join(f"a{row},b{row}\n" for row in range(rows)))
    return "--child X0 --parents X1"


def write_packed(file, filler, times):
    with gzip.open(file, "wb", 1) as packed:
        packed.write(b"X0,X1,X2\n0,0,0\n")
        for _ in range(times // 10**5):
            packed.write(filler * 10**5)
    return FAMILY


WORDS = ("low", "mid", "high")
CASES = {
    "1e6 rows by 10 columns": lambda file, k: write_rows(file, k * 10**6, 10),
    "the same, of words": lambda file, k: write_rows(file, k * 10**6, 10, WORDS),
    "1,000 rows by 1e4 columns": lambda file, k: write_rows(file, 1000, k * 10**4),
    "60 rows, a chain of 1e3 columns": lambda file, k: write_chain(file, 60, k * 1000),
    "ARFF, 1e5 rows by 10": lambda file, k: write_rows(file, k * 10**5, 10, head=arff_head(10)),
    "sparse ARFF, 4e4 rows by 5,000": lambda file, k: write_sparse(file, k * 40_000, 5000),
    "1e4 distinct labels, twice": lambda file, k: write_distinct(file, k * 10**4),
    "5e6 blank lines in gzip": lambda file, k: write_packed(file, b"\n", k * 5 * 10**6),
    "6e7 bytes of a line in gzip": lambda file, k: write_packed(file, b"0,", k * 3 * 10**7),
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name, write in CASES.items():
            for times in map(int, sys.argv[1:] or (1, 10)):
                flags = write(table := Path(folder, "rows"), times)
                done = run_exact(f"score {table} -m bic {flags}")
                refusal = done.output.strip()[-70:] if done.status else ""
                figures = f"{done.cpu_seconds:5.1f} s CPU {done.megabytes:6.0f} MB"
                print(f"{name:32} x{times:<3}{figures}  {refusal}", flush=True)
