"""Section 6: the conclusions, and the paper as a whole."""

from collections import Counter
from collections.abc import Iterator

from exact import measures
from proofs.checking.claims import Claim, Verdict, claim
from proofs.checking.obligations import Equal, Less, Obligation
from proofs.setting import pair

# The numbers of the sections and of the examples, in the order in which the paper prints them.
SECTIONS = (
    "1 2 2.1 2.2 3 3.1 3.1.1 3.1.2 3.2 3.3 4 4.1 4.2 4.3 4.3.1 4.3.2 4.4 5 5.1 5.1 5.2 5.3 5.4 6"
)
EXAMPLES = "3.1 3.2 3.3 4.1 4.2 4.3 4.3"


@claim("sec-6-summary", "None of ER, XER, BD with vanishing α, and MDL is complexity coherent.")
def no_measure_is_coherent() -> Iterator[Obligation]:
    mdl = measures.MDL.using(features=1000)
    yield Less("ER favours M′, the odds M", 1, pair("er", 10, 1, 5, "4/5").odds(1, 0))
    yield Less("XER favours M′, the odds M", 1, pair("xer", 10, 1, 2, "4/5").odds("1/2", 0))
    yield Less("BD favours M, the odds M′", pair("bd0", 10, 1, 3, 1).odds("1/4", "1/8"), 1)
    odds = pair(mdl, 10, 1, 2, "7/10").odds("32.963003", "35.539765")
    yield Less("MDL favours M, the odds M′", odds, 1)


conjectures = Claim(
    "sec-6-conjectures",
    "PSelect may rise under other coherent measures too; several values of pr should change "
    "little; reported oversearch may come from incoherent measures; BD and MDL may do well "
    "because true models are often simple.",
    Verdict.NOT_CHECKABLE,
    checkable=False,
    note="These are offered as conjectures and remarks, with no precise statement to decide.",
)


@claim(
    "sec-all-labels",
    "Each section and each example has a number of its own.",
    expect=Verdict.MISPRINT,
    misprint=True,
    correction="sec-all-labels-corrected",
    note="The numbers were transcribed by reading. Errata lists further slips of notation.",
)
def labels_are_unique() -> Obligation:
    return Equal("the numbers used twice", _repeated(SECTIONS.split(), EXAMPLES.split()), [])


@claim(
    "sec-all-labels-corrected",
    "No number recurs once the two Sections 5.1 are one, and the MDL example is Example 4.4.",
    ours=True,
)
def mended_labels_are_unique() -> Obligation:
    sections, examples = SECTIONS.split(), [*EXAMPLES.split()[:-1], "4.4"]
    sections.remove("5.1")
    return Equal("the numbers used twice", _repeated(sections, examples), [])


def _repeated(sections: list[str], examples: list[str]) -> list[str]:
    labels = [*(f"Section {each}" for each in sections), *(f"Example {each}" for each in examples)]
    return [label for label, times in Counter(labels).items() if times > 1]
