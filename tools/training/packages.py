"""The pinned packages in packages.tsv, fetched on demand, and the text files in them.

Each package has one use:
    genres   wide_text.py takes one kind of text from it
    seen     its files as they are play a part in fitting
    studied  they play none, but the faults that they showed have been mended
    fresh    they are only scored. To mend a fault that they show, make them studied and find others.
"""

import gettext
import gzip
import io
import re
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePath

ROWS = [row.split("\t") for row in Path(__file__).with_suffix(".tsv").read_text().splitlines()[1:]]
PACKAGES = {name: (use, registry, version) for use, name, registry, version in ROWS}
# In characters. A longer file is represented by stretches of this length from all over it.
LONGEST_FILE, MOST_STRETCHES = 100_000, 3
# Of lines beyond ASCII, so that no package rules.
MOST_LINES = 15_000


def used_as(use: str) -> list[str]:
    return [name for name, (own, _, _) in PACKAGES.items() if own == use]


def archive(package: str, cache: Path) -> Path:
    folder = cache / "packages" / package
    if not any(folder.glob("*")):
        folder.mkdir(parents=True, exist_ok=True)
        _, registry, name = PACKAGES[package]
        command = {
            "apt": ["apt-get", "download"],
            "pip": [sys.executable, "-m", "pip", "download", "--no-deps"],
            "npm": ["npm", "pack"],
        }[registry]
        subprocess.run([*command, name], cwd=folder, check=True, capture_output=True)
    return next(folder.glob("*"))


def members(package: str, pattern: str, cache: Path) -> Iterator[tuple[re.Match[str], bytes]]:
    """The files of a package whose paths match."""
    path = archive(package, cache)
    if path.suffix == ".whl":
        with zipfile.ZipFile(path) as wheel:
            for name in sorted(wheel.namelist()):
                if found := re.search(pattern, name):
                    yield found, wheel.read(name)
        return
    unpack = ["dpkg-deb", "--fsys-tarfile"] if path.suffix == ".deb" else ["gzip", "-dc"]
    with (
        subprocess.Popen([*unpack, path], stdout=subprocess.PIPE) as unpacking,
        tarfile.open(fileobj=unpacking.stdout, mode="r|") as tar,
    ):
        for member in tar:
            found = re.search(pattern, member.name)
            if found and member.isfile() and (file := tar.extractfile(member)):
                yield found, file.read()


def translations(data: bytes) -> list[str]:
    catalogue = vars(gettext.GNUTranslations(io.BytesIO(data)))["_catalog"]
    return [catalogue[key] for key in catalogue if key]


def unpacked(package: str, cache: Path) -> Iterator[tuple[str, str]]:
    """Its files that are text in UTF-8, or can be had as such."""
    files = {name[0]: data for name, data in members(package, r"^(?!.*conf/locale).+", cache)}
    for name, data in sorted(files.items()):
        affixes = re.search(rb"(?m)^SET (\S+)", files.get(name[:-3] + "aff", b""))
        try:
            if name.endswith(".mo") and name[:-2] + "po" not in files:
                yield name + ".txt", "\n".join(translations(data))
            elif name.endswith((".gz", ".dz")):
                yield name[:-3], gzip.decompress(data).decode()
            else:
                yield name, data.decode(affixes[1].decode() if affixes else "utf-8")
        except (ValueError, LookupError):
            continue


def beyond_ascii(text: str) -> int:
    return sum(not line.isascii() for line in text.split("\n"))


def texts(package: str, cache: Path) -> list[Path]:
    """Those of its files that go beyond ASCII, written to the cache."""
    folder = cache / "texts" / package
    if not folder.exists():
        files = []
        for name, text in unpacked(package, cache):
            step = max(LONGEST_FILE, len(text) // MOST_STRETCHES + 1)
            stretches = (text[at : at + LONGEST_FILE] for at in range(0, len(text), step))
            cuts = [(f"{name}.txt", "\n".join(cut.split("\n")[1:-1])) for cut in stretches]
            files += [(name, text)] if len(text) <= LONGEST_FILE else cuts
        files = [(name, text) for name, text in files if not text.isascii() and "\0" not in text]
        every = 1 + sum(beyond_ascii(text) for _, text in files) // MOST_LINES
        folder.mkdir(parents=True)
        for number, (name, text) in enumerate(files[::every]):
            (folder / f"{number}-{PurePath(name).name}").write_bytes(text.encode())
    return sorted(folder.iterdir())
