"""Tables as LaTeX."""

import math
import shutil
import subprocess
from fractions import Fraction

import pytest
import sympy

from exact.reports.latex import escaped
from exact.reports.table import Report
from exact.values import Estimate, as_value


def test_a_table():
    rows = [["[A|B]", Fraction(-4, 5), 1.5e-7], ["a_1", None, Estimate(0.5, 0.25, math.inf)]]
    assert Report("50% θ\nof it", ["name", "θ", "p"], rows, ["Exact."]).latex().splitlines() == [
        r"% 50% θ\nof it",
        r"\begin{tabular}{lrr}",
        r"\hline",
        r"name & \ensuremath{\theta} & p \\",
        r"\hline",
        r"{[}A$|$B] & $-4/5$ & $1.5\times10^{-7}$ \\",
        r"a\_1 & undefined & $0.5\ [0.25, \infty]$ \\",
        r"\hline",
        r"\end{tabular}",
        "% Exact.",
    ]


@pytest.mark.parametrize(
    ("text", "written"),
    [
        (r"\input{x}", r"{\textbackslash}input\{x\}"),
        ("^^5c", r"{\textasciicircum}{\textasciicircum}5c"),
        ("a--b", "a{-}-b"),
        ("λΛΑ", r"\ensuremath{\lambda}\ensuremath{\Lambda}A"),
        ("cafe\N{COMBINING ACUTE ACCENT}", r"caf\'e"),
        ("中Жþ", "中Жþ"),
    ],
)
def test_names_stay_text(text, written):
    assert escaped(text) == written


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_any_name_compiles_without_packages(tmp_path):
    codes = [*range(0x400), *range(0x2010, 0x2300), 0x1F600]
    names = ["".join(map(chr, codes[at : at + 8])) for at in range(0, len(codes), 8)]
    rows = [[name, "*" + name] for name in names] + [["[1]", "&"], ["*", "%"]]
    rows += [[as_value("1 - 3*ln(7)"), (1 - sympy.Symbol(r"p_\bad#")) ** 2 / 3], [10**50, True]]
    (tmp_path / "table.tex").write_text(Report("θ\n\\bad", ["#", "$"], rows).latex(), "utf-8")
    page = r"\documentclass{article}\begin{document}\input{table}\end{document}"
    (tmp_path / "page.tex").write_text(page)
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "page.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stdout
    assert "Missing character" not in (tmp_path / "page.log").read_text("latin-1")
