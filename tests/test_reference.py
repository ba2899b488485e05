"""The reference pages describe today's program."""

import importlib
import inspect
import subprocess
import sys

import pytest

from tests import api_reference, command_reference, public


def test_the_command_reference_is_current():
    page = command_reference.REFERENCE.read_text(encoding="utf-8")
    fresh = command_reference.reference()
    assert page.split() == fresh.split(), "run python -m tests.command_reference"


@pytest.mark.parametrize("name", command_reference.commands())
def test_every_command_has_an_example_and_a_listed_run(name):
    assert f"exact {name}" in command_reference.help_of(name).partition("Example")[2]
    assert any(run.split()[0] == name for run in command_reference.RUNS)


@pytest.mark.parametrize("module", public.MODULES)
def test_every_public_name_is_on_the_api_page(module):
    assert set(importlib.import_module(module).__all__) <= public.documented()


def test_the_api_page_has_the_current_signature_of_everything_public():
    page = api_reference.PAGE.read_text(encoding="utf-8")
    assert page == api_reference.refreshed(), "run python -m tests.api_reference"
    exported = public.exports()
    shown = [exported[name] for name in api_reference.listed()]
    wanted = {n: e for n, e in exported.items() if inspect.isfunction(e) or inspect.isclass(e)}
    assert [name for name, each in wanted.items() if each not in shown] == []


def test_help_loads_no_mathematics():
    program = (
        "import sys; from exact.cli.main import main; main(['--help']);"
        "print({'flint', 'numpy', 'sympy', 'matplotlib', 'rich'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.endswith("set()\n")


@pytest.mark.parametrize(
    "words", [["vectors"], ["score", "orchards.csv", "-m", "bic", "--child", "loss"]]
)
def test_a_command_without_kernels_loads_no_compiler(words):
    program = (
        f"import sys; from exact.cli.main import main; print(main({words}), 'numba' in sys.modules)"
    )
    examples = command_reference.ROOT / "docs" / "examples"
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, cwd=examples
    )
    assert done.stdout.endswith("0 False\n")
