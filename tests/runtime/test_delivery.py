"""What a command computed reaches its reader whole, and destroys nothing on the way."""

import io
import os
import signal
import stat
import subprocess
import sys
import time
from pathlib import Path

import pytest

from exact.cli.main import main
from exact.runtime.atomic import write_text

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX streams")

EXACT = [sys.executable, "-m", "exact.cli"]
JOINT = "joint -m er -n 2 --truth 1 --rival 2 --pr 0.8"
LONG = "patterns -n 8 --truth 2 --pr 0.8"  # Its table does not fit in a pipe.
MEASURE = (Path(__file__).parents[2] / "docs" / "examples" / "mixed_cells.py").read_text()


def shell(line):
    command = f'"{sys.executable}" -m exact.cli {line}'
    return subprocess.run(command, shell=True, capture_output=True, text=True, timeout=120)


def start(words, **settings):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*EXACT, *words.split()], **pipes | settings)


def test_a_slow_reader_gets_everything_and_costs_no_budget(cli):
    environment = {**os.environ, "PYTHONUNBUFFERED": "1"}
    with start(f"{LONG} --max-seconds 5", env=environment, bufsize=0) as process:
        first = process.stdout.read(1)
        time.sleep(5.5)
        rest, complaint = process.communicate()
    assert (process.returncode, complaint) == (0, b"")
    assert len(rest) > 2**16 and (first + rest).decode() == cli(LONG).out


def test_a_write_that_takes_only_a_part_is_continued(monkeypatch):
    class Narrow(io.BytesIO):
        def write(self, data):
            return super().write(data[:3])

    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(Narrow()))
    write_text("-", "0123456789")
    assert sys.stdout.buffer.getvalue() == b"0123456789"


@pytest.mark.parametrize("words", [f"{JOINT} --csv -", "--help"])
def test_a_closed_pipe_exits_141_quietly(words):
    reader, writer = os.pipe()
    os.close(reader)
    with start(words, stdout=writer) as process:
        os.close(writer)
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_a_log_behind_standard_output_is_appended_to(tmp_path, cli):
    log = tmp_path / "log"
    log.write_text("earlier\n")
    assert shell(f"{JOINT} --csv /dev/stdout >> {log}").returncode == 0
    expected = "earlier\n" + cli(JOINT, "--csv", "-").out + cli(JOINT).out
    assert log.read_bytes().decode() == expected
    assert "also standard output" in shell(f"{JOINT} --csv {log} >> {log}").stderr
    assert log.read_bytes().decode() == expected


def test_an_open_descriptor_is_written_to(tmp_path):
    with open(tmp_path / "log", "a") as log:
        print("one", file=log, flush=True)
        write_text(f"/dev/fd/{log.fileno()}", "two\n")
    assert (tmp_path / "log").read_text() == "one\ntwo\n"


def test_a_dash_is_standard_output(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed = cli(JOINT, "--csv", "-").out
    assert os.listdir() == []
    assert cli(JOINT, "--csv", "./-").out == cli(JOINT).out
    assert printed == Path("-").read_bytes().decode()
    assert cli(JOINT, "--csv", "-", "--json").refused("only one output")
    assert cli(JOINT, "--csv", "-", "--plot", "-").refused("only one output")


def test_latex_goes_to_a_file_or_to_standard_output(cli, tmp_path):
    printed = cli(JOINT, "--latex", "-").out
    assert "\\begin{tabular}" in printed
    assert cli(JOINT, "--latex", tmp_path / "t.tex").out == cli(JOINT).out
    assert (tmp_path / "t.tex").read_text() == printed


def test_a_picture_can_go_to_standard_output(capsysbinary):
    assert main([*JOINT.split(), "--plot", "-"]) == 0
    picture = capsysbinary.readouterr().out
    assert picture.startswith(b"\x89PNG") and picture[-8:-4] == b"IEND"


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("distribution -n 2 --truth 1 --pr 0.8 -m u.py:mixed --csv u.py", "an input"),
        ("distribution -n 2 --truth 1 --pr 0.8 -m u.py:mixed --csv link", "an input"),
        ("sweep -n 2 --models 1 2 --pr 0.8 -m er,u.py:mixed --csv ./u.py", "an input"),
        (f"{JOINT} --latex z --csv ./z", "same file"),
        (f"{JOINT} --csv z.svg --plot z.svg", "same file"),
        (f"{JOINT} --csv loop", "cannot write"),
    ],
)
def test_no_output_overwrites_an_input_or_another_output(cli, tmp_path, monkeypatch, words, reason):
    monkeypatch.chdir(tmp_path)
    Path("u.py").write_text(MEASURE)
    Path("link").symlink_to("u.py")
    Path("loop").symlink_to("loop")
    assert cli(words).refused(reason)
    assert sorted(os.listdir()) == ["link", "loop", "u.py"]
    assert Path("u.py").read_text() == MEASURE


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_mode_and_its_links(tmp_path, mode):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch()
    target.chmod(mode)
    link.symlink_to(target)
    write_text(link, "new")
    assert link.is_symlink() and target.read_text() == "new"
    assert stat.S_IMODE(target.stat().st_mode) == mode


def test_help_prints_in_any_encoding(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert main(["select", "--help"]) == 0
    assert b"--target" in sys.stdout.buffer.getvalue()


def test_help_lists_every_command_under_a_task_and_in_full(cli):
    listing = cli("--help").out
    assert "Compare classifiers:" in listing and "Other commands" not in listing
    assert not any(line.endswith("...") for line in listing.splitlines()[1:])


@pytest.mark.parametrize(
    ("line", "words"),
    [(f"{JOINT} >&-", "cannot write standard output"), ("score - -m k2 --child a <&-", "read")],
)
def test_a_closed_stream_is_one_line(line, words):
    done = shell(line)
    assert done.returncode == 2 and done.stderr.count("\n") == 1 and words in done.stderr


def test_ctrl_c_while_the_program_loads_is_one_line(tmp_path):
    (tmp_path / "click.py").write_text(
        "import signal\n"
        "try: signal.raise_signal(signal.SIGINT)\n"
        "except KeyboardInterrupt: raise ImportError('as a compiled module would')\n"
    )
    search = os.pathsep.join([str(tmp_path), *sys.path])
    with start(
        JOINT,
        env={**os.environ, "PYTHONPATH": search},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert (process.stderr.read(), process.wait()) == (b"exact: interrupted\n", 130)
