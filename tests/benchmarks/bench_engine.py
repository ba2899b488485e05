"""The engine beside icepool and the plain recurrence, with their answers compared.

python tests/benchmarks/bench_engine.py [--quick]; --quick leaves out the runs of minutes.
"""

import json
import statistics
import sys
from pathlib import Path

from processes import median_of, run, run_exact

CONTENDERS = Path(__file__).with_name("contenders.py")
RACES = [
    ("er", 20, 3, 5, ["icepool", "recurrence"]),
    ("er", 40, 3, 5, ["icepool", "recurrence"]),
    ("k2", 16, 2, 4, ["icepool"]),
    ("er", 100, 3, 5, ["recurrence"]),
    ("er", 200, 3, 5, ["recurrence"]),
]
COMMANDS = [
    "--help",
    "ratio -m er -n 10 --models 1 5 --pr 0.8 --scores 0 0",
    "ratio -m xer -n 10 --models 1 2 --pr 0.8 --scores 1/2 0",
    "ratio -m bd0 -n 10 --models 3 5 --pr 1 --scores 1/16 1/16",
    "ratio -m mdl --features 1000 -n 10 --models 1 2 --pr 0.7 --scores 32.963003 35.539765",
    "ratio -m k2 -n 3 --models 1 2 --pr 0.8 --scores 1/6 1/6",
    *(
        f"joint -m er -n {n} --truth 3 --rival {k} --pr 0.8 --json"
        for n in (40, 100)
        for k in (5, 20)
    ),
    "joint -m k2 -n 16 --truth 2 --rival 4 --pr 0.8 --json",
    "joint -m er -n 100000 --truth 3 --rival 5 --pr 0.8",
    "joint -m k2 -n 200 --truth 3 --rival 5 --pr 0.8",
]


def race(measure, n, truth, rival, peers):
    job = (measure, n, truth, rival)
    answer = json.loads(run(CONTENDERS, "exact", *job, "--check").output)
    ours = [run(CONTENDERS, "exact", *job) for _ in range(5)]
    inside = statistics.median(json.loads(each.output)["seconds"] for each in ours)
    whole = statistics.median(each.seconds for each in ours)
    print(f"{measure}, N = {n}, truth {truth}, rival {rival}: {answer['pairs']:,} score pairs")
    print(
        f"  exact       {inside:8.3f} s in process {whole:7.2f} s whole {ours[0].megabytes:5.0f} MB"
    )
    for peer in peers:
        theirs = run(CONTENDERS, peer, *job, "--check")
        result = json.loads(theirs.output)
        if result["digest"] != answer["digest"]:
            sys.exit(f"{peer} gives another answer")
        process = theirs.seconds - result["checking"]
        print(
            f"  {peer:11} {result['seconds']:8.3f} s in process {process:7.2f} s whole "
            f"{result['megabytes']:5.0f} MB; equal; {result['seconds'] / inside:.0f} and "
            f"{process / whole:.0f} times ours"
        )


if __name__ == "__main__":
    for arguments in RACES[: -1 if "--quick" in sys.argv else None]:
        race(*arguments)
    for words in COMMANDS:
        done = median_of(3, lambda words=words: run_exact(words))
        print(f"{done.seconds:6.2f} s {done.megabytes:5.0f} MB exit {done.status}: exact {words}")
