"""The manual's ways to run `fix` from the wheel that is under test, where there is no Rust."""

import importlib.metadata
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest
from support import FRENCH, garbled, saved

ROOT = Path(__file__).parents[2]
ORIGIN = importlib.metadata.distribution("mojiscope").read_text("direct_url.json")
WHEEL = Path(url2pathname(urlparse(json.loads(ORIGIN or "")["url"]).path))


@pytest.fixture
def notes(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """A garbled file in the current folder. Neither Cargo nor Mojiscope is on the PATH."""
    folders = [
        folder
        for folder in os.get_exec_path()
        if not any(shutil.which(program, path=folder) for program in ["cargo", "mojiscope"])
    ]
    monkeypatch.setenv("PATH", os.pathsep.join(folders))
    monkeypatch.setenv("MATURIN_NO_INSTALL_RUST", "1")
    for variable in ["PRE_COMMIT_HOME", "XDG_STATE_HOME", "UV_CACHE_DIR", "UV_TOOL_DIR"]:
        monkeypatch.setenv(variable, str(tmp_path / variable))
    project = tmp_path / "project"
    project.mkdir()
    monkeypatch.chdir(project)
    return saved(project / "notes.md", garbled(FRENCH).encode())


def example_with(placeholder: str) -> str:
    examples: list[str] = re.findall(
        r"(?s)```yaml\n(.*?)```", (ROOT / "docs/fix.md").read_text("utf-8")
    )
    (config,) = (text for text in examples if placeholder in text)
    return config


def run_hooks(config: str) -> int:
    saved(Path(".pre-commit-config.yaml"), config.encode())
    subprocess.run(["git", "init", "--quiet"], check=True)
    subprocess.run(["git", "add", "--all"], check=True)
    return subprocess.run([sys.executable, "-m", "pre_commit", "run"], check=False).returncode


def test_a_local_hook_needs_only_the_wheel(notes: Path) -> None:
    config = example_with("WHEEL").replace("WHEEL", json.dumps(str(WHEEL)))
    assert (run_hooks(config), notes.read_text("utf-8")) == (1, FRENCH)


def test_the_hooks_of_a_release_pick_the_wheel_for_the_platform(
    notes: Path, tmp_path: Path
) -> None:
    hooks = tmp_path / "hooks"
    subprocess.run(["git", "init", "--quiet", hooks], check=True)
    other = saved(tmp_path / "mojiscope-0.1.0-cp310-abi3-win_amd64.whl", b"not for this platform")
    tagging = [ROOT / "tools/packaging/hooks.sh", "hooks-v1", WHEEL.parent.as_uri(), other, WHEEL]
    subprocess.run(list(map(str, tagging)), cwd=hooks, check=True)
    config = example_with("TAG").replace("TAG", "hooks-v1")
    config = config.replace("URL-OF-THIS-REPOSITORY", str(hooks))
    assert (run_hooks(config), notes.read_text("utf-8")) == (1, FRENCH)
    assert run_hooks(config) == 0


def test_uvx_runs_the_command_from_the_wheel(notes: Path) -> None:
    uvx = [sys.executable, "-m", "uv", "tool", "run", "--offline", "--python", sys.executable]
    fix = [*uvx, "--from", str(WHEEL), "mojiscope", "fix", "."]
    done = subprocess.run(fix, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 1
    assert f"-{notes.read_text('utf-8')}" in done.stdout
    assert f"+{FRENCH}" in done.stdout
