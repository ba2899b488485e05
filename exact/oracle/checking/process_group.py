"""A program and all that it starts, measured and ended as one."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress

import psutil

# The group's leader waits for its input to end, which happens however this process ends.
_LEADER = ("/bin/sh", "-c", "read line; kill -s KILL 0")


class ProcessGroup:
    """`program` has a pipe for each standard stream. Raises OSError if it cannot be started.

    The group holds on to processes whose parent has died. Windows has none, so there only the
    descendants that were seen are known.
    """

    def __init__(self, arguments: Sequence[str]) -> None:
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        self._descendants: set[psutil.Process] = set()
        self._leader = None
        if sys.platform != "win32":
            self._leader = subprocess.Popen(
                _LEADER, stdin=pipe, stdout=nowhere, stderr=nowhere, process_group=0
            )
        group = None if self._leader is None else self._leader.pid
        try:
            self.program = subprocess.Popen(
                arguments, stdin=pipe, stdout=pipe, stderr=pipe, process_group=group
            )
        except BaseException:
            self._dismiss_leader()
            raise

    def resident_bytes(self) -> int:
        total = 0
        for member in self._members():
            with suppress(psutil.Error):
                total += member.memory_info().rss
        return total

    def end(self) -> None:
        for member in self._members():
            with suppress(psutil.Error):
                member.kill()
        self._dismiss_leader()
        self.program.kill()
        self.program.wait()

    def _members(self) -> set[psutil.Process]:
        """Descendants are remembered, since one may leave the group and then lose its parent."""
        with suppress(psutil.Error):
            if self.program.poll() is None:
                program = psutil.Process(self.program.pid)
                self._descendants |= {program, *program.children(recursive=True)}
        self._descendants = {each for each in self._descendants if each.is_running()}
        members = set(self._descendants)
        if self._leader is not None:
            for pid in psutil.pids():
                with suppress(OSError, psutil.Error):
                    if os.getpgid(pid) == self._leader.pid:
                        members.add(psutil.Process(pid))
        return members

    def _dismiss_leader(self) -> None:
        if self._leader is not None:
            with suppress(OSError):
                os.killpg(self._leader.pid, signal.SIGKILL)
            self._leader.communicate()
            self._leader = None
