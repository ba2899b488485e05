"""Does a size that "would fit" finish within 1.5 times its budget?

    python tests/benchmarks/bench_forecast.py [--seconds S] [--list] [WORD ...]

Each job is first refused at a huge size, and then run at the size that the refusal offers. WORDs
keep the jobs whose command has any of them. Exits 1 if a job misses. Use a quiet machine.
"""

import argparse
import re
import sys
from itertools import permutations
from pathlib import Path

from processes import run

SLACK = 1.5
EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
OFFER = re.compile(r"(?:N = |about |--runs |where )([\d,.e+-]+)(?: runs)? would fit")

MODELS = [
    "joint -m er --truth 3 --rival 5",
    "joint -m xer --truth 2 --rival 20",
    "joint -m bd0 --truth 3 --rival 5",
    "joint -m likelihood --truth 3 --rival 5",
    "joint -m k2 --truth 2 --rival 4",
    "joint -m er --truth 2 --rival 3 --shared 1",
    "joint -m k2 --truth 2 --rival 3 --shared 1",
    "distribution -m k2 --truth 1",
    "distribution -m bic --truth 5",
    "distribution -m xer --truth 3",
    "distribution -m likelihood --truth 0.9,0.8,0.3,0.6",
    "patterns -m er --truth 3",
    "ratio -m er --models 1 5",
    "ratio -m er --models 3 5 --scores 0 0",
    "ratio -m er --models 3 5 --scores 8 8",
    "ratio -m ml --models 3 5 --scores 1 1",
    "ratio -m bd0 --models 2 3 --scores 1/16 1/256",
    "ratio -m k2 --models 2 3 --scores 1/10000000 1/10000000",
    "coherence -m bdeu --models 1 3",
    "coherence -m ml --models 3 5",
    "coherence -m xer --models 2 3 --shared 2",
    "penalties -m er --models 1 3 --features 100",
    "penalties -m bic --models 1 2 --features 100",
    "select --method exact -m er --truth 3 --rival 1 --rival 3 -w 2,1e6",
    "select --method exact -m k2 --truth 2 --rival 2 -w 1e6",
    "select --method exact -m er --truth 2 --rival 2 --shared 1 -w 2",
    "oversearch -m bic --truth 2 --rival 1 --rival 2",
    "oversearch -m er --truth 2 --rival 1 --rival 3",
    "plan -m er --models 1 3 --scores 2 2 --error 0.1",
    "validate -m k2 --truth 1 --rival 2 -w 2 --selection 0.7 --runs 10",
    "sweep -m k2 --models 1 3 --workers 1",
    "sweep -m EXAMPLES/mixed_cells.py:mixed --models 1 2 --workers 1",
]


def family(child, parents):
    return f"[{child}|{':'.join(sorted(parents))}]" if parents else f"[{child}]"


EVERY_DAG = {
    "".join(sorted([family(a, ""), family(b, second), family(c, third)]))
    for a, b, c in permutations("ABC")
    for second in ("", a)
    for third in ("", a, b, a + b)
}
# In each job the size to be refused stands in braces.
JOBS = [
    *(f"{job} --pr 4/5 -n {{1e5}}" for job in MODELS),
    "select --method exact -m bic --truth 2 --rival 1 --shared 1 --pr 0.558 -w 2 -n {1000}",
    "choose --method exact EXAMPLES/chain.bif -m bic --all -n {1e5}",
    "choose --method exact EXAMPLES/chain.bif -m k2 --all --child B -n {1e5}",
    "choose --method sampled EXAMPLES/chain.bif -m bic --all -n 100 --runs {1e9}",
    "distribution EXAMPLES/chain.bif -m bic --child C --parents A --parents B -n {1e5}",
    "distribution EXAMPLES/chain.bif -m er --child C --parents A,B -n {1e5}",
    "coherence EXAMPLES/first.bif EXAMPLES/second.bif -m k2 --child C -n {1e5}",
    "edges --method exact EXAMPLES/chain.bif -m bic -n {1e5}",
    "greedy --method exact -m k2 --truth 1 --pr 4/5 --features 100 --max-parents 2 -n {1e5}",
    "greedy --method certified -m er --truth 2 --pr 4/5 --features 100 --max-parents 2 -n {1e5}",
    "greedy --method sampled -m k2 --truth 1 --pr 4/5 --features 10 --runs 100 -n {1e5}",
    "thresholds -m er --models 1 2 -n {1e5}",
    "thresholds -m k2 --models 1 2 -n {1e5}",
    "criteria EXAMPLES/chain.bif --class C --method exact -n {1e5}",
    "criteria EXAMPLES/chain.bif --class C --method exact -n {1e5} --dag "
    + " --dag ".join(sorted(EVERY_DAG)),
    "sample -m er -n 10 --truth 1 --rival 5 --pr 4/5 --runs {1e12}",
    "sample -m k2 -n 200 --truth 2 --rival 2 --pr 4/5 -w 2,10 --workers 1 --runs {1e12}",
]


def run_at(job, size, seconds):
    words = re.sub(r"\{(.*)\}", size, job).split()
    arguments = [word.replace("EXAMPLES", str(EXAMPLES)) for word in words]
    return run("-m", "exact.cli", *arguments, "--max-seconds", seconds)


def outcome(job, seconds):
    """Whether the job kept its word, and how it went."""
    refusal = run_at(job, r"\1", seconds)
    offer = OFFER.search(" ".join(refusal.output.split()))
    if not offer:
        return False, f"no size offered in {refusal.seconds:.1f} s: {refusal.output[:200].strip()}"
    size = offer[1].replace(",", "")
    done = run_at(job, size, SLACK * seconds)
    # A score that proves impossible at that size was still worked out to the end.
    finished = done.status in (0, 1, 3) or "cannot score" in done.output
    kept = finished and done.seconds <= SLACK * seconds
    words = (
        f"refused in {refusal.seconds:.1f} s; {size} took {done.seconds:.1f} s "
        f"({done.cpu_seconds:.1f} s of CPU), {done.megabytes:.0f} MB"
    )
    return kept, words + (f"; {done.output[:200].strip()}" if done.status == 2 else "")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("words", nargs="*")
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--list", action="store_true")
    given = parser.parse_args()
    chosen = [job for job in JOBS if any(word in job for word in given.words or [""])]
    if not chosen:
        parser.error("no job has any of these words")
    if given.list:
        print(*chosen, sep="\n")
        sys.exit()
    missed = 0
    for job in chosen:
        kept, words = outcome(job, given.seconds)
        missed += not kept
        print(f"{'ok  ' if kept else 'MISS'} {job[:90]}: {words}", flush=True)
    print(f"{missed} of {len(chosen)} missed {SLACK} times the budget of {given.seconds:g} s")
    sys.exit(missed > 0)
