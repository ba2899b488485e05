"""Times `exact score` on wide and long tables, and `exact check` on each installed library."""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from exact.oracle.cases import SCORES
from exact.oracle.checking.targets import LIBRARIES

ROWS, COLUMNS = 100_000, 21


def timed(label, *arguments):
    before, start = os.times(), time.perf_counter()
    run = subprocess.run([sys.executable, "-m", "exact.cli", *arguments], capture_output=True)
    wall, cpu = time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])
    outcome = run.stderr.decode().strip() if run.returncode > 1 or run.stderr else ""
    print(f"{label:34} {wall:6.1f} s wall {cpu:6.1f} s CPU  {outcome}", flush=True)


def time_scores(file):
    generator = random.Random(0)
    names = [f"X{column}" for column in range(COLUMNS)]
    rows = (generator.choices("abc", (5, 3, 1), k=COLUMNS) for _ in range(ROWS))
    file.write_text("".join(",".join(row) + "\n" for row in (names, *rows)))
    score = ["score", str(file), "--json", "-m"]
    for name in SCORES:
        timed(f"{name}, 2 parents", *score, name, "--child", "X0", "--parents", "X1,X2")
    for name in ("bdeu", "qnml"):
        timed(
            f"{name}, 20 parents", *score, name, "--child", "X0", "--parents", ",".join(names[1:])
        )
        forward, backward = (
            f"[{order[0]}]" + "".join(f"[{order[i]}|{order[i - 1]}]" for i in range(1, COLUMNS))
            for order in (names, names[::-1])
        )
        timed(
            f"{name}, two tied 21-node chains",
            *score,
            name,
            "--dag",
            forward,
            "--against",
            backward,
        )


def time_long_table(file):
    generator, rows = random.Random(0), ["a,b,c,d\n"]
    for _ in range(2_000_000):
        a = generator.randrange(3)
        b = (a + (generator.random() < 0.3)) % 3
        c = (a + b + (generator.random() < 0.2)) % 3
        rows.append(f"{a},{b},{c},{(c + (generator.random() < 0.4)) % 3}\n")
    file.write_text("".join(rows))
    dags = ["--dag", "[a][b|a][c|a:b][d|c]", "--against", "[a][b|a][c|b][d|a:c]"]
    for name in ("bic", "bdeu"):
        timed(f"{name}, two DAGs on 2e6 rows", "score", str(file), "-m", name, *dags)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        time_scores(Path(folder, "rows.csv"))
        time_long_table(Path(folder, "rows.csv"))
    for library in LIBRARIES:
        timed(f"check {library}", "check", library, "--what", "all")
