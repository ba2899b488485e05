"""A program under test, kept in its own process because it may crash or hang."""

import json
import math
import queue
import signal
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from io import BufferedReader
from pathlib import Path
from typing import Any, Self, cast

from exact.errors import BudgetError, InputError, quoted
from exact.oracle.checking.offers import GROUPS
from exact.oracle.checking.process_group import ProcessGroup
from exact.oracle.checking.protocol import Answer, Greeting, Request, read_answer, read_greeting
from exact.runtime.budget import Cost, checkpoint, current_limits
from exact.runtime.watchdog import tidying

_LONGEST_LINE = 1 << 20
_MOST_MEGABYTES_PRINTED = 16
_LAST_BYTES_KEPT = 1000
_SECONDS_BETWEEN_LOOKS = 0.05
_SECONDS_TO_EXIT = 2
# Starting an interpreter may take longer than a user allows for one answer.
_LEAST_SECONDS_TO_GREET = 5
_LEAST_SECONDS_FOR_A_GRAPH = 5
_UNFLUSHED = " (is its output flushed?)"


class _SilenceError(Exception):
    """The program ended, ran out of time or printed too much, without giving a line."""


class Program:
    """Started on entry, started again after a crash, and ended with its children on exit."""

    greeting: Greeting

    def __init__(self, arguments: Sequence[str], timeout: float) -> None:
        self._arguments, self._timeout = list(arguments), timeout
        self._running: _Running | None = None
        self._turn = 0
        self._slowest = 0.0

    def __enter__(self) -> Self:
        try:
            self.greeting = read_greeting(self._start(), Path(self._arguments[-1]).name)
        except _SilenceError as silence:
            self.stop()
            raise InputError(f"the program gave no greeting: it {silence}") from None
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def ask(self, question: Request) -> Answer:
        try:
            if self._running is None:
                self._start()
            assert self._running is not None
            self._turn += 1
            request, start = question.request(), time.monotonic()
            line = self._running.reply(json.dumps(request), self._seconds_for(request))
            answer = read_answer(line, "check" in request)
            self._slowest = max(self._slowest, time.monotonic() - start)
        except _SilenceError as silence:
            # A program that has answered before knows to flush.
            words = str(silence).removesuffix(_UNFLUSHED if self._slowest else "")
            answer = Answer("crashed", message=words, fatal=True)
        if answer.fatal:
            self.stop()
        return replace(answer, turn=self._turn)

    def stop(self) -> None:
        """End the process, so that the next question goes to a fresh one."""
        if self._running is not None:
            self._running.end()
            self._running = None

    def _seconds_for(self, request: dict[str, Any]) -> float:
        """Questions about five nodes are all alike, so one that takes far longer never ends."""
        if request.get("check") not in GROUPS["graphs"] or not self._slowest:
            return self._timeout
        return min(self._timeout, max(_LEAST_SECONDS_FOR_A_GRAPH, math.ceil(5 * self._slowest)))

    def _start(self) -> str:
        self._turn = 0
        self._running = _Running(self._arguments)
        return self._running.reply(None, max(self._timeout, _LEAST_SECONDS_TO_GREET))


class _Running:
    """One process. Threads do the pipe work, since a write can block as well as a read."""

    def __init__(self, arguments: list[str]) -> None:
        try:
            self._group = ProcessGroup(arguments)
        except OSError as error:
            raise InputError(f"cannot run {quoted(arguments[0], 200)}: {error.strerror}") from None
        self._clean_up = ExitStack()
        self._clean_up.enter_context(tidying(self._group.end))
        self._process = self._group.program
        self._requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._printed = 0
        self._last_printed = b""
        self._next_look = 0.0
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()
        threading.Thread(target=self._converse, daemon=True).start()

    def reply(self, request: str | None, seconds: float) -> str:
        """Send `request`, if any, and wait for the next line."""
        printed_before = self._printed
        self._requests.put(b"" if request is None else request.encode() + b"\n")
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            checkpoint()
            with suppress(queue.Empty):
                if line := self._replies.get(timeout=min(left, _SECONDS_BETWEEN_LOOKS)):
                    self._require_memory(at_once=request is None)
                    return line.decode(errors="replace")
                raise _SilenceError(self._how_it_ended())
            self._require_memory()
            if self._printed - printed_before > _MOST_MEGABYTES_PRINTED * 10**6:
                flood = f"printed over {_MOST_MEGABYTES_PRINTED} MB without answering"
                raise _SilenceError(flood + self._last_words())
            # A child may hold the pipes open after the program has ended.
            if self._process.poll() is not None and self._replies.empty():
                self._group.end()
        if self._printed > printed_before:
            raise _SilenceError(f"did not answer within {seconds:g} s{self._last_words()}")
        raise _SilenceError(f"did not answer within {seconds:g} s{_UNFLUSHED}")

    def end(self) -> None:
        self._clean_up.close()
        self._requests.put(None)

    def _require_memory(self, at_once: bool = False) -> None:
        if at_once or time.monotonic() >= self._next_look:
            limits = current_limits()
            if not limits.allow(Cost(bytes=self._group.resident_bytes())):
                raise BudgetError(f"the program under test passed {limits.memory_words()}")
            self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS

    def _listen(self) -> None:
        """Count what goes to standard error, and keep only its end."""
        with suppress(OSError), cast(BufferedReader, self._process.stderr) as source:
            while chunk := source.read1(_LONGEST_LINE):
                self._last_printed = (self._last_printed + chunk)[-_LAST_BYTES_KEPT:]
                self._printed += len(chunk)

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
        self._group.end()
        self._listener.join(_SECONDS_TO_EXIT)
        return ending + self._last_words()

    def _last_words(self) -> str:
        last = self._last_printed.decode(errors="replace").strip().splitlines()[-1:]
        return "".join(f", after {quoted(line.strip(), 200)}" for line in last)
