"""A program under test, kept in its own process because it may crash or hang."""

import json
import queue
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Self

import psutil

from exact.errors import InputError, quoted
from exact.oracle.checking.protocol import Answer, Greeting, Question, read_answer, read_greeting
from exact.runtime.budget import checkpoint

_LONGEST_LINE = 1 << 16
_SECONDS_BETWEEN_CHECKPOINTS = 0.2
_SECONDS_TO_EXIT = 2
# Starting an interpreter may take longer than a user allows for one answer.
_LEAST_SECONDS_TO_GREET = 5


class _SilenceError(Exception):
    """The program ended, or ran out of time, without printing a line."""


class Program:
    """Started on entry, started again after a crash, and ended with its children on exit."""

    greeting: Greeting

    def __init__(self, arguments: Sequence[str], timeout: float) -> None:
        self._arguments, self._timeout = list(arguments), timeout
        self._running: _Running | None = None

    def __enter__(self) -> Self:
        try:
            self.greeting = read_greeting(self._start(), Path(self._arguments[-1]).name)
        except _SilenceError as silence:
            self._stop()
            raise InputError(f"the program printed no greeting: it {silence}") from None
        except BaseException:
            self._stop()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def ask(self, question: Question) -> Answer:
        try:
            if self._running is None:
                self._start()
            assert self._running is not None
            answer = read_answer(self._running.reply(json.dumps(question.request()), self._timeout))
        except _SilenceError as silence:
            answer = Answer("crashed", message=str(silence), fatal=True)
        if answer.fatal:
            self._stop()
        return answer

    def _start(self) -> str:
        self._running = _Running(self._arguments)
        return self._running.reply(None, max(self._timeout, _LEAST_SECONDS_TO_GREET))

    def _stop(self) -> None:
        if self._running is not None:
            self._running.end()
            self._running = None


class _Running:
    """One process. A thread does the pipe work, since a write can block as well as a read."""

    def __init__(self, arguments: list[str]) -> None:
        self._errors: IO[bytes] = tempfile.TemporaryFile()  # noqa: SIM115 (closed by `end`)
        try:
            self._process = subprocess.Popen(
                arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._errors
            )
        except OSError as error:
            self._errors.close()
            raise InputError(f"cannot run {quoted(arguments[0], 200)}: {error.strerror}") from None
        self._requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._converse, daemon=True).start()

    def reply(self, request: str | None, seconds: float) -> str:
        """Send `request`, if any, and wait for the next line."""
        self._requests.put(b"" if request is None else request.encode() + b"\n")
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            checkpoint()
            with suppress(queue.Empty):
                if line := self._replies.get(timeout=min(left, _SECONDS_BETWEEN_CHECKPOINTS)):
                    return line.decode(errors="replace")
                raise _SilenceError(self._how_it_ended())
        raise _SilenceError(f"printed nothing within {seconds:g} s (is its output flushed?)")

    def end(self) -> None:
        with suppress(psutil.NoSuchProcess):
            if self._process.poll() is None:
                for child in psutil.Process(self._process.pid).children(recursive=True):
                    with suppress(psutil.NoSuchProcess):
                        child.kill()
        self._process.kill()
        self._process.wait()
        self._requests.put(None)
        self._errors.close()

    def _converse(self) -> None:
        source, sink = self._process.stdout, self._process.stdin
        assert source is not None and sink is not None
        with suppress(OSError), source, sink:
            while (request := self._requests.get()) is not None:
                with suppress(OSError):
                    sink.write(request)
                    sink.flush()
                self._replies.put(source.readline(_LONGEST_LINE))

    def _how_it_ended(self) -> str:
        try:
            status = self._process.wait(_SECONDS_TO_EXIT)
        except subprocess.TimeoutExpired:
            return "closed its output"
        ending = f"exited with status {status}"
        if status < 0:
            ending = f"was ended by signal {-status} ({signal.strsignal(-status)})"
        self._errors.seek(max(0, self._errors.seek(0, 2) - 1000))
        last = self._errors.read().decode(errors="replace").strip().splitlines()[-1:]
        return ending + "".join(f", after {quoted(line.strip(), 200)}" for line in last)
