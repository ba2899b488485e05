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


def timed(who, job, *flags):
    done = run(CONTENDERS, who, *job, *flags)
    result = json.loads(done.output)
    return result | {"whole": done.seconds - result.get("checking", 0)}


def race(measure, n, truth, rival, peers):
    """Our five runs come before and after the peers', so that a drifting machine evens out."""
    job = (measure, n, truth, rival)
    answer = timed("exact", job, "--check")
    runs = [timed("exact", job) for _ in range(2)]
    results = {peer: timed(peer, job, "--check") for peer in peers}
    runs += [timed("exact", job) for _ in range(3)]
    ours = answer | {key: statistics.median(each[key] for each in runs) for key in runs[0]}
    print(f"{measure}, N = {n}, truth {truth}, rival {rival}: {answer['pairs']:,} score pairs")
    for who, result in {"exact": ours, **results}.items():
        if result["digest"] != answer["digest"]:
            sys.exit(f"{who} gives another answer")
        times = (
            f"{result[key]:8.3f} s {words} ({result[key] / ours[key]:.3g}×)"
            for key, words in [("seconds", "in process"), ("whole", "whole"), ("listed", "listed")]
        )
        print(f"  {who:11}", *times, f"{result['megabytes']:5.0f} MB", flush=True)


if __name__ == "__main__":
    for arguments in RACES[: -1 if "--quick" in sys.argv else None]:
        race(*arguments)
    for words in COMMANDS:
        done = median_of(3, lambda words=words: run_exact(words))
        print(f"{done.seconds:6.2f} s {done.megabytes:5.0f} MB exit {done.status}: exact {words}")
