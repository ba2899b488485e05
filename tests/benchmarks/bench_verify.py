"""How long `exact verify` takes: in all, for one claim, and for the slowest claims."""

import resource
import subprocess
import sys
import time

from proofs.catalogue import claims, verify

TARGET_SECONDS = 60


def timed(*arguments):
    """The wall and CPU seconds of one run in a new process."""

    def spent():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    wall, cpu = time.perf_counter(), spent()
    command = [sys.executable, "-m", "exact.cli", "verify", *arguments]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return f"{time.perf_counter() - wall:5.1f} s wall, {spent() - cpu:5.1f} s CPU"


def main():
    print(f"all {len(claims())} claims: {timed()} (target: under {TARGET_SECONDS} s)")
    for argument in ("--list", "ex-4.1", "thm-4.2", "thm-5.3"):
        print(f"exact verify {argument:8} {timed(argument)}")
    seconds = {}
    for id in claims():
        started = time.process_time()
        verify(id)
        seconds[id] = time.process_time() - started
    print("slowest, in one process:")
    for id in sorted(seconds, key=seconds.get, reverse=True)[:5]:
        print(f"  {id:24} {seconds[id]:.1f} s CPU")


if __name__ == "__main__":
    main()
