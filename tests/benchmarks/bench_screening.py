"""`screen` in CPU seconds without reading, beside PLINK 1.9 if `plink1.9` is installed."""

import resource
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from exact import measures
from exact.analysis.screening.features import read_features
from exact.analysis.screening.screen import screened
from exact.engine.planner import Accuracy


def genes(random):
    """60 rows of 3,000 skewed binary features. The class follows the parity of two."""
    columns = random.random((60, 3000)) < random.uniform(0.2, 0.8, 3000)
    labels = columns[:, 7] ^ columns[:, 31] ^ (random.random(60) < 0.15)
    return np.column_stack([columns, labels]).astype(np.uint8)


def genotypes(random):
    """2,000 rows of 5,000 three-state features, and a class that follows none."""
    columns = random.binomial(2, random.uniform(0.2, 0.5, 5000), (2000, 5000))
    return np.column_stack([columns, np.arange(2000) % 2]).astype(np.uint8)


def timed(name, table, size, runs):
    found = read_features(table, table.shape[1] - 1, None, False, {})
    start = time.process_time()
    result = screened(found, measures.BDEU, [size], 10, Accuracy(runs=runs, binding_runs=True))
    seconds = time.process_time() - start
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(f"{name}: {result.sets:,} sets, {seconds:.2f} s, peak {megabytes:.0f} MB", flush=True)


def plink_seconds(table):
    with tempfile.TemporaryDirectory() as folder:
        stem, (n, features) = Path(folder) / "table", table[:, :-1].shape
        codes = np.array([0, 2, 3], np.uint8)[table[:, :-1].T].reshape(features, n // 4, 4)
        packed = (codes << np.arange(0, 8, 2, dtype=np.uint8)).sum(axis=2, dtype=np.uint8)
        stem.with_suffix(".bed").write_bytes(b"\x6c\x1b\x01" + packed.tobytes())
        people = (f"f{at} p{at} 0 0 1 {label + 1}\n" for at, label in enumerate(table[:, -1]))
        stem.with_suffix(".fam").write_text("".join(people))
        loci = (f"1 s{at} 0 {at + 1} A C\n" for at in range(features))
        stem.with_suffix(".bim").write_text("".join(loci))
        words = ["--bfile", stem, "--out", stem, "--fast-epistasis", "boost", "--memory", "1000"]
        subprocess.run(["plink1.9", *words], check=True, capture_output=True)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    random = np.random.default_rng(0)
    short, long = genes(random), genotypes(random)
    timed("loading the kernels", short[:, -30:], 2, 10)
    timed("pairs on 2,000 rows", long, 2, 0)
    if shutil.which("plink1.9"):
        print(f"the same by PLINK's --fast-epistasis boost: {plink_seconds(long):.2f} s")
    timed("pairs on 60 rows, with 1,000 shuffles", short, 2, 1000)
    timed("triples on 60 rows", short, 3, 0)
