"""The manual's pre-commit hook, from the wheel that is under test."""

import importlib.metadata
import json
import os
import re
import subprocess
import sys
from pathlib import Path

from support import FRENCH, garbled, saved


def test_the_hook_needs_only_the_wheel(tmp_path: Path) -> None:
    origin = importlib.metadata.distribution("mojiscope").read_text("direct_url.json")
    manual = (Path(__file__).parents[2] / "docs/fix.md").read_text("utf-8")
    (config,) = (text for text in re.findall(r"(?s)```yaml\n(.*?)```", manual) if "WHEEL" in text)
    project = tmp_path / "project"
    project.mkdir()
    config = config.replace("WHEEL", json.dumps(json.loads(origin or "")["url"]))
    saved(project / ".pre-commit-config.yaml", config.encode())
    notes = saved(project / "notes.md", garbled(FRENCH).encode())
    subprocess.run(["git", "init", "--quiet"], cwd=project, check=True)
    subprocess.run(["git", "add", "--all"], cwd=project, check=True)
    homes = {"PRE_COMMIT_HOME": str(tmp_path / "hooks"), "XDG_STATE_HOME": str(tmp_path / "state")}
    hook = [sys.executable, "-m", "pre_commit", "run"]
    stopped = subprocess.run(hook, cwd=project, env=os.environ | homes, check=False).returncode
    assert (stopped, notes.read_text("utf-8")) == (1, FRENCH)
