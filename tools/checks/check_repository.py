#!/usr/bin/env python3
"""Check `fix` with the programs around it: git applies its patches and gives its history, and
pre-commit runs its hook.

usage: check_repository.py MOJISCOPE_BINARY
Needs git and pre-commit.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from running import expect, garbled, run

BINARY = Path(sys.argv[1]).resolve()
HOOKS = Path(__file__).resolve().parents[2] / ".pre-commit-hooks.yaml"
FRENCH = "La crème brûlée est déjà prête"
RUSSIAN = "Свежий хлеб привозят каждое утро, а молоко и сыр только по пятницам.\n"


def git(*words: str, stdin: bytes = b"") -> str:
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    return run("git", *identity, *words, stdin=stdin).decode().strip()


def enter_new_repository(folder: Path) -> None:
    folder.mkdir()
    os.chdir(folder)
    git("init", "--quiet", "--initial-branch=main")


def commit(files: dict[str, bytes]) -> str:
    for name, content in files.items():
        Path(name).write_bytes(content)
    git("add", "--all")
    git("commit", "--quiet", "--message=Work")
    return git("rev-parse", "HEAD")


def fix(*words: str) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run([BINARY, "fix", *words], capture_output=True, check=False)


def patches() -> None:
    def files(text: str, legacy: str) -> dict[str, bytes]:
        odd_names = ["a b.txt", 'q"\\.txt', "tab\t.txt", "new\nline.txt", "é.txt", "-x", "\udce9"]
        spread = "".join(f"{text}\n" if line % 9 == 0 else f"{line}\n" for line in range(40))
        return dict.fromkeys(odd_names, f"{text}\n".encode()) | {
            "crlf.txt": f"a\r\n{text}\r\nb\n".encode(),
            "cr.txt": f"a\r{text}\r".encode(),
            "open.txt": f"{text}\nend".encode(),
            "spread.txt": spread.encode(),
            "wide.rc": f"a\r\n{text}\r\nb\r\n".encode("utf-16"),
            "legacy.txt": RUSSIAN.encode(legacy),
        }

    os.mkdir("inner")
    os.chdir("inner")
    for place in [".", os.getcwd(), "../inner"]:
        for name, content in files(garbled(FRENCH), "cp1251").items():
            Path(name).write_bytes(content)
        git("apply", "--whitespace=nowarn", stdin=fix("--to-utf8", place).stdout)
        wanted = files(FRENCH, "utf-8")
        wrong = [name for name, content in wanted.items() if Path(name).read_bytes() != content]
        expect(f"git applies the patch for {place!r} in a subfolder", wrong, [])


def history() -> None:
    def lost(text: str) -> bytes:
        return text.encode("ascii", "replace")

    first, second = f"open(); // {FRENCH}\n", f"close(); // {RUSSIAN}"
    padding = "".join(f"step({number});\n" for number in range(30))
    commit({"old.c": (first + padding).encode("cp1252")})
    early = commit({"old.c": lost(first + padding)})
    git("mv", "old.c", "new.c")
    commit({})
    git("checkout", "--quiet", "-b", "side")
    commit({"new.c": lost(first + padding) + second.encode()})
    late = commit({"new.c": lost(first + padding + second)})
    git("checkout", "--quiet", "main")
    commit({"other.c": FRENCH.encode()})
    git("merge", "--quiet", "--no-edit", "side")
    edited = f"a ? b : c;\n{first}{padding}{second}".replace("open()", "open(1)")
    Path("new.c").write_bytes(lost(edited))
    Path("other.c").write_bytes(lost(FRENCH))
    Path("untracked.c").write_bytes(b"a ? b : c;\n")
    done = fix("--write", "--history", ".")
    expect("letters come back through a rename and a merge", Path("new.c").read_text(), edited)
    expect("and from the last commit", (Path("other.c").read_text(), done.returncode), (FRENCH, 0))
    named = [name[:10].encode() in done.stderr for name in (early, late)]
    expect("both commits that lost them are named", named, [True, True])


def hook(root: Path) -> None:
    enter_new_repository(root / "hooks")
    shutil.copy(HOOKS, ".")
    revision = commit({})
    enter_new_repository(root / "project")
    hooks = "[{id: mojiscope-fix-installed}, {id: mojiscope-check-installed}]"
    config = f"repos: [{{repo: {root / 'hooks'}, rev: {revision}, hooks: {hooks}}}]\n"
    commit({".pre-commit-config.yaml": config.encode(), "mojiscope.toml": b"exclude = ['b.md']\n"})
    run("pre-commit", "install")
    for name in ["a.md", "b.md"]:
        Path(name).write_text(garbled(FRENCH))
    git("add", "--all")
    stopped = subprocess.run(["pre-commit", "run"], capture_output=True, check=False).returncode
    texts = [Path(name).read_text() for name in ["a.md", "b.md"]]
    expect("the hook stops a commit, and repairs", (stopped, texts), (1, [FRENCH, garbled(FRENCH)]))
    commit({})
    expect("the repaired file is committed", git("show", "HEAD:a.md"), FRENCH)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        os.environ["XDG_STATE_HOME"] = str(root / "state")
        os.environ["PRE_COMMIT_HOME"] = str(root / "pre-commit")
        os.environ["PATH"] = f"{BINARY.parent}{os.pathsep}{os.environ['PATH']}"
        enter_new_repository(root / "patches")
        patches()
        enter_new_repository(root / "history")
        history()
        hook(root)
        os.chdir(root.parent)


if __name__ == "__main__":
    main()
