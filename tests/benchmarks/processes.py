"""Running a command as a whole process, with its time and peak memory."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass


@dataclass
class Finished:
    seconds: float
    megabytes: float
    status: int
    output: str
    cpu_seconds: float = 0.0


def run(*arguments):
    """Run this Python on `arguments`. Only the start of the output is kept."""
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        command = [sys.executable, *map(str, arguments)]
        process = subprocess.Popen(command, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text, cpu = output.read(10_000), usage.ru_utime + usage.ru_stime
        return Finished(seconds, usage.ru_maxrss / 1000, process.returncode, text, cpu)


def run_exact(words):
    return run("-m", "exact.cli", *words.split())


def median_of(runs, once):
    results = [once() for _ in range(runs)]
    middle = statistics.median_low(result.seconds for result in results)
    return next(result for result in results if result.seconds == middle)
