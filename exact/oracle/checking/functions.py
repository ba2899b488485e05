"""A plain function as the program under test. It runs in this process, with no time limit."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from exact.errors import InputError, argument
from exact.oracle.adapters import serve
from exact.oracle.checking.offers import Offer
from exact.oracle.checking.protocol import Answer, Request, read_answer, read_greeting
from exact.runtime.budget import checkpoint


class FunctionProgram:
    """`function` answers for the local `scores`, or for one check that `what` names."""

    def __init__(
        self, function: Callable[..., Any], scores: Sequence[str], what: Sequence[str]
    ) -> None:
        offers = [Offer.of(word) for word in what if word != "scores"]
        names = {offer.function for offer in offers} | ({"local_score"} if scores else set())
        if len(names) != 1:
            raise InputError(
                f"say what the function does, with {argument('scores')} such as ['k2'], or with "
                f"{argument('what')} as one check, such as 'cpdag' or 'best/bic'"
            )
        self._adapter = {"SCORES": scores, "CHECKS": list(map(str, offers)), names.pop(): function}
        name = getattr(function, "__name__", "the function")
        self.greeting = read_greeting(json.dumps(serve.greeting(self._adapter, name, None)), name)

    def ask(self, question: Request) -> Answer:
        checkpoint()
        request = json.loads(json.dumps(question.request()))
        return read_answer(serve.reply(self._adapter, request), "check" in request)

    def stop(self) -> None:
        """A function has no fresh process to be tried in."""
