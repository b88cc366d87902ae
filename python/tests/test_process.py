"""The package in its process: importing, panics, the GIL, Ctrl-C and the command."""

import importlib.metadata
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from support import COMMAND, FRENCH, RUSSIAN, command, garbled, saved

import mojiscope
from mojiscope import _native

posix = pytest.mark.skipif(os.name != "posix", reason="it needs signals and named pipes")


def test_importing_brings_nothing_slow() -> None:
    code = "import sys; old = {*sys.modules}; import mojiscope; print(*{*sys.modules} - old)"
    new = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {name.split(".")[0] for name in new} <= {"mojiscope", "__future__"}
    assert not importlib.metadata.requires("mojiscope")


@pytest.mark.parametrize("size", [1, 1 << 30])
def test_a_panic_is_an_ordinary_exception(size: int) -> None:
    with pytest.raises(RuntimeError, match="on purpose"):
        _native.panic_in_work(size)
    assert mojiscope.repair("cafÃ©") == "café"


@pytest.mark.parametrize("times", [50, 1000])
def test_other_threads_run_during_work(times: int) -> None:
    text, go, ran = garbled(f"{RUSSIAN}\n", "cp1251") * times, threading.Event(), threading.Event()

    def run() -> None:
        go.wait()
        ran.set()

    other = threading.Thread(target=run)
    usual = sys.getswitchinterval()
    # So the other thread runs only if this one lets go of the GIL.
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        assert any(mojiscope.repair(text) and ran.is_set() for _ in range(100))
    finally:
        sys.setswitchinterval(usual)
        other.join()


@posix
@pytest.mark.parametrize(
    "call",
    [
        "repair(text)",
        "explain(text)",
        "repair_all(text.splitlines())",
        "export('in.txt', 'out.txt')",
    ],
)
def test_ctrl_c_stops_a_call_and_its_work(tmp_path: Path, call: str) -> None:
    line = garbled(RUSSIAN, "cp1251") + " " + garbled(FRENCH, "utf-8", "cp437")
    # The handler would also raise after a call that had run to its end, so that has to be far off.
    code = f"""
import mojiscope, os, signal
text = "".join(f"{{number}} {line}\\n" for number in range(400_000))
open("in.txt", "w", encoding="utf-8").write(text)
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.4)
results = []
try:
    results.extend(map(lambda _: mojiscope.{call}, [0]))
except KeyboardInterrupt:
    print(len(results), os.listdir())
"""
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, timeout=30)
    assert printed.decode().strip() == "0 ['in.txt']"


@posix
def test_ctrl_c_ends_the_command() -> None:
    words = [str(COMMAND), "repair", "--jsonl"]
    with subprocess.Popen(
        words,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    ) as running:
        assert running.stdin and running.stdout
        os.write(running.stdin.fileno(), b'"tea"\n')
        assert running.stdout.readline()
        running.send_signal(signal.SIGINT)
        assert running.wait(30) == -signal.SIGINT


def test_the_command_has_its_exit_codes(tmp_path: Path) -> None:
    path = saved(tmp_path / "notes.md", garbled(FRENCH).encode())
    assert command("--version").stdout.decode().split() == ["mojiscope", mojiscope.__version__]
    patch = command("fix", path)
    assert patch.returncode == 1 and FRENCH.encode() in patch.stdout
    assert command("--no-such-flag").returncode == command("detect", "gone").returncode == 2
    assert b"no window" in command().stderr
    as_module = subprocess.check_output([sys.executable, "-m", "mojiscope", "repair", "cafÃ©"])
    assert as_module.decode().strip() == "café"
