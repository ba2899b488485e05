"""The cost forecast beside the real cost, for the largest jobs that a small budget admits.

Each job is first refused at a huge N. The size that the refusal names is then run unbudgeted.
"""

import re

from processes import run_exact

SECONDS = 10
JOBS = [
    "joint -m er --truth 3 --rival 5",
    "joint -m xer --truth 2 --rival 20",
    "joint -m bd0 --truth 3 --rival 5",
    "joint -m likelihood --truth 3 --rival 5",
    "joint -m k2 --truth 2 --rival 4",
    "joint -m er --truth 2 --rival 3 --shared 1",
    "joint -m k2 --truth 2 --rival 3 --shared 1",
    "distribution -m k2 --truth 1",
    "distribution -m bic --truth 5",
    "distribution -m likelihood --truth 0.9,0.8,0.3,0.6",
    "ratio -m er --models 1 5",
    "ratio -m er --models 3 5 --scores 0 0",
    "ratio -m ml --models 3 5 --scores 1 1",
    "coherence -m bdeu --models 1 3",
    "coherence -m ml --models 3 5",
    "coherence -m xer --models 2 3 --shared 2",
    "patterns -m er --truth 3",
]

if __name__ == "__main__":
    print(f"Budget: {SECONDS} s and 4 GB")
    for job in JOBS:
        refusal = run_exact(f"{job} --pr 4/5 -n 1e6 --max-seconds {SECONDS}")
        n = re.search(r"N = (\d+) would fit", refusal.output)[1]
        done = run_exact(f"{job} --pr 4/5 -n {n} --json")
        print(
            f"refused in {refusal.seconds:.1f} s; N = {n:>4} took {done.seconds:5.1f} s, "
            f"{done.megabytes:5.0f} MB, exit {done.status}: {job}",
            flush=True,
        )
