"""Sweeps: what a second worker gains, what shared tables gain, and what a point costs to run.

Run from the checkout as `python -m tests.benchmarks.bench_sweeps`. Wall times need two idle cores.
"""

import math
import tempfile
import time
from functools import partial
from pathlib import Path

import psutil

from exact.engine.helman.tables.score_tables import TABLE_CACHE
from exact.grids import sweep
from exact.grids.evaluation import evaluate
from exact.grids.points import grid_points
from exact.sweeps import Task, run_tasks
from tests.sweeps.toys import dask_cluster

PAIRS, STRENGTHS = [(1, 2), (1, 3), (2, 3)], "3/5,4/5,19/20"
grid = partial(sweep, "bdeu,k2,aic,bic", PAIRS, "10..16", pr=STRENGTHS)


def timed(run):
    started = time.perf_counter()
    result = run()
    return time.perf_counter() - started, result


def on_dask(workers):
    with dask_cluster(workers) as cluster:
        processes = [psutil.Process(nanny.pid) for nanny in cluster.workers.values()]
        before = list(map(cpu_seconds, processes))
        run = timed(partial(grid, scheduler=cluster.scheduler_address))
        spent = (cpu_seconds(each) - start for each, start in zip(processes, before, strict=True))
        print(f"  CPU of each Dask worker: {', '.join(f'{seconds:.1f} s' for seconds in spent)}")
        return run


def cpu_seconds(process):
    return sum(process.cpu_times()[:2])


def second_worker():
    results = set()
    for name, run in (("local", lambda n: timed(partial(grid, workers=n))), ("Dask", on_dask)):
        busy = psutil.cpu_percent(1)
        (one, alone), (two, together) = run(1), run(2)
        results |= {alone.csv(), together.csv()}
        print(
            f"{name}, {len(alone.points)} points: one worker {one:.1f} s, two {two:.1f} s, "
            f"{one / two:.2f} times as fast (the machine was {busy:.0f}% busy beforehand)"
        )
    assert len(results) == 1


def shared_tables(measure, n):
    points = grid_points(
        measure, PAIRS, n, pr=STRENGTHS, alpha=None, features=None, shared=0, prior="1/2"
    )
    evaluate(*points[-1])  # Imports are not counted.
    seconds = {False: math.inf, True: math.inf}
    for keep in (False, True) * 3:
        TABLE_CACHE.clear()
        started = time.process_time()
        for point in points:
            evaluate(*point)
            if not keep:
                TABLE_CACHE.clear()
        seconds[keep] = min(seconds[keep], time.process_time() - started)
    print(
        f"{measure}, N = {n}, {len(points)} points: {seconds[False]:.2f} s of CPU apart, "
        f"{seconds[True]:.2f} s sharing tables, {seconds[False] / seconds[True]:.1f} times as fast"
    )


def overhead(count=500):
    tasks = [Task(str(n), partial(abs, n)) for n in range(count)]
    with tempfile.TemporaryDirectory() as folder:
        run = partial(run_tasks, tasks, store=Path(folder, "store"), workers=1)
        fresh, resumed = (1000 * timed(run)[0] / count for _ in range(2))
    print(f"an empty point: {fresh:.1f} ms to run and store, {resumed:.3f} ms to resume")


if __name__ == "__main__":
    shared_tables("k2", 16)
    shared_tables("xer", 40)
    overhead()
    second_worker()
