"""The guards that all commands share. A new command is tested here without being listed."""

import time
import warnings

import click
import pytest

import exact
from exact.cli import program
from exact.errors import caution
from exact.runtime import watchdog
from tests.command_reference import commands

OUTPUT_FLAGS = {"--csv", "--latex", "--plot", "--markdown", "--output"}
ROUNDED = """network n {} variable A { type discrete [2] {a, b}; }
variable C { type discrete [2] {y, n}; } probability (A) { table 0.5, 0.5; }
probability (C | A) { (a) 0.3333, 0.6666; (b) 0.5, 0.5; }"""


def least_words(name):
    """The command with a placeholder for each thing that it requires."""
    words = [name]
    for each in commands()[name].params:
        if each.required:
            value = each.type.choices[0] if isinstance(each.type, click.Choice) else "1"
            value = "er" if "-m" in each.opts else value
            words += each.opts[:1] * isinstance(each, click.Option) + [value] * each.nargs
    if any("--pr" in each.opts for each in commands()[name].params):
        words += ["--pr", "0.8"]
    if name in ("ratio", "coherence", "penalties") and "--models" not in words:
        words += ["--models", "1", "1"]
    return " ".join(words)


@pytest.fixture
def doing(monkeypatch):
    """Replaces the work of every command, and keeps all that the program puts around it."""

    def replace(work):
        find = program.program.get_command

        def get_command(context, name):
            command = find(context, name)
            command.callback = lambda **_: work()
            return command

        monkeypatch.setattr(program.program, "get_command", get_command)

    return replace


@pytest.mark.parametrize("name", commands())
def test_a_stuck_command_is_stopped(name, cli, doing, monkeypatch):
    def stuck():
        for _ in range(5000):
            time.sleep(0.002)

    monkeypatch.setattr(watchdog, "_SECONDS_BETWEEN_LOOKS", 0.005)
    monkeypatch.setattr(watchdog, "_SECONDS_BEFORE_INTERRUPTING", 0)
    doing(stuck)
    assert cli(f"{least_words(name)} --max-seconds 0.01").refused("time budget")


@pytest.mark.parametrize("name", commands())
def test_a_caution_reaches_standard_error_once(name, cli, doing):
    doing(lambda: caution(["A row\x1b was dropped."] * 2))
    run = cli(least_words(name))
    assert (run.status, run.out, run.err) == (0, "", "exact: caution: A row\\x1b was dropped.\n")


@pytest.mark.parametrize("name", commands())
def test_no_output_replaces_a_file_of_the_user(name, cli, tmp_path):
    flags = [each for each in commands()[name].params if each.metavar == "FILE"]
    writing = [each.opts[-1] for each in flags if each.help.startswith(("Write", "Also"))]
    assert writing and set(writing) <= OUTPUT_FLAGS
    path = tmp_path / "mine.png"
    path.write_text("precious")
    for flag in writing:
        assert cli(least_words(name), flag, path).refused("mine.png", "--force")
        assert path.read_text() == "precious"


@pytest.mark.parametrize("name", commands())
def test_a_flag_that_is_given_twice_is_honoured_or_refused(name, cli):
    for flag in commands()[name].params:
        if isinstance(flag, click.Option) and not (flag.multiple or flag.is_flag):
            twice = [flag.opts[0], *["1"] * flag.nargs] * 2
            assert cli(name, *twice).refused(flag.opts[0], "2 times")


@pytest.mark.parametrize(
    ("typed", "advice"), [("recovery", "did you mean recover?"), ("frobnicate", "exact --help")]
)
def test_a_mistyped_command_gets_a_suggestion(cli, typed, advice):
    run = cli(typed)
    assert run.status == 2 and advice in run.err


def test_only_an_unchanged_output_is_replaced_without_force(cli, tmp_path):
    words, path = "distribution -m er --truth 1 --pr 0.8 --csv", tmp_path / "out.csv"
    path.touch()
    assert cli(words, path, "-n", 2).status == 0
    assert cli(words, path, "-n", 4).status == 0
    written = path.read_text()
    path.write_text(written + "a remark\n")
    assert cli(words, path, "-n", 4).refused("--force")
    assert cli(words, path, "-n", 4, "--force").status == 0
    assert path.read_text() == written


def test_cautions_survive_a_table_on_standard_output_and_reach_python(cli, tmp_path):
    path = tmp_path / "rounded.bif"
    path.write_text(ROUNDED)
    for words in (f"edges {path} --csv -", f"coherence {path} {path} --child C"):
        run = cli(f"{words} -m k2 -n 2")
        assert run.status == 0 and run.err.count("exact: caution:") == 1 and "sum" in run.err
    with warnings.catch_warnings(record=True, action="always") as caught:
        exact.edges("k2", path, 2)
    assert {(each.category, each.filename) for each in caught} == {(exact.Caution, __file__)}
