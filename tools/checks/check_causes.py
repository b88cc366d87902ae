#!/usr/bin/env python3
"""Serve a page for each cause and each pair of causes, follow the advice, and see that it cures the page.

The advice is applied once, and only to the part of the site that it blames. Requests judges the
result, and so does Chromium if it is installed.
usage: check_causes.py MOJISCOPE_BINARY
"""

import html
import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import requests

from running import garbled, run

FRENCH = (
    "Menu de l’été",
    "Crème brûlée à la vanille, très légère",
    "Café torréfié à Genève, été comme hiver",
)
JAPANESE = ("夏のメニュー", "焼きたてのパンは毎朝届きます", "牛乳とチーズは金曜日だけ入荷します")


@dataclass(frozen=True)
class Site:
    """The server sends the header, the template has the tag, and the other two texts are stored."""

    texts: tuple[str, str, str]
    codec: str
    header: str | None
    tag: str
    is_tag_late: bool = False
    stored: bytes = b""
    included: bytes = b""

    @staticmethod
    def sound(texts: tuple[str, str, str], codec: str) -> "Site":
        header, tag = f"text/html; charset={codec}", f'<meta charset="{codec}">'
        return Site(
            texts, codec, header, tag, False, texts[1].encode(codec), texts[2].encode(codec)
        )

    def body(self) -> bytes:
        padding = "<link rel=preload href=/a.css>\n" * 40
        head = padding + self.tag if self.is_tag_late else self.tag + padding
        top = f"<!doctype html><html><head>{head}</head><body>\n<h1>{self.texts[0]}</h1>\n"
        return b"%s<p id=dish>%s</p>\n<p class=footer>%s</p>\n" % (
            top.encode(self.codec),
            self.stored,
            self.included,
        )


@dataclass(frozen=True)
class Fault:
    name: str
    part: str
    who: str
    inflict: Callable[[Site], Site]


LABELS = [
    Fault("no charset", "header", "the server", lambda site: replace(site, header="text/html")),
    Fault(
        "wrong header",
        "header",
        "the server",
        lambda site: replace(site, header="text/html; charset=iso-8859-1"),
    ),
    Fault(
        "unknown label",
        "header",
        "the server",
        lambda site: replace(site, header="text/html; charset=utf8mb4"),
    ),
    Fault("late tag", "place", "the template", lambda site: replace(site, is_tag_late=True)),
    Fault(
        "wrong tag",
        "tag",
        "the template",
        lambda site: replace(site, tag='<meta charset="iso-8859-1">'),
    ),
    Fault(
        "misspelt tag",
        "tag",
        "the template",
        lambda site: replace(site, tag='<meta charset="uft-8">'),
    ),
]
CONTENT = [
    Fault(
        "mojibake",
        "stored",
        "the stored data",
        lambda site: replace(site, stored=garbled(site.texts[1]).encode()),
    ),
    Fault(
        "lost letters",
        "stored",
        "the stored data",
        lambda site: replace(site, stored=site.texts[1].replace("è", "\ufffd").encode()),
    ),
    Fault(
        "cut character",
        "stored",
        "the stored data",
        lambda site: replace(site, stored=site.stored[:-3]),
    ),
    Fault(
        "second encoding",
        "included",
        "the stored data",
        lambda site: replace(site, included=site.texts[2].encode("cp1252")),
    ),
]


class Handler(BaseHTTPRequestHandler):
    site: Site

    def do_GET(self) -> None:
        self.send_response(200)
        if self.site.header:
            self.send_header("Content-Type", self.site.header)
        self.end_headers()
        self.wfile.write(self.site.body())

    def log_message(self, *_: object) -> None:
        pass


def followed(binary: str, site: Site, who: str, how: str, line: str) -> Site:
    """`site` after the party `who` has done what it is told."""
    if who == "the server":
        return replace(site, header=line.removeprefix("Content-Type: "))
    if who == "the template":
        moves = "top" in how
        return replace(
            site,
            tag=site.tag if how.startswith("move") else line,
            is_tag_late=site.is_tag_late and not moves,
        )
    if converts := re.match(r"convert the text that is in (\S+) to (\S+),", how):
        return replace(site, included=site.included.decode(converts[1]).encode(converts[2]))
    if how.startswith("repair the"):
        return replace(site, stored=run(binary, "repair", site.stored.decode()).rstrip(b"\n"))
    if "original" in how:
        return replace(site, stored=site.texts[1].encode(site.codec))
    return site


def in_chromium(url: str) -> str:
    with tempfile.TemporaryDirectory() as profile:
        flags = "--headless --disable-gpu --disable-background-networking --disable-component-update --no-first-run"
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        return html.unescape(
            run(
                "chromium",
                *flags.split(),
                *as_root,
                f"--user-data-dir={profile}",
                "--dump-dom",
                url,
            ).decode()
        )


def failure(binary: str, url: str, site: Site, faults: tuple[Fault, ...]) -> str | None:
    def summary() -> tuple[int, list[str]]:
        done = subprocess.run(
            [binary, "check", "--summary", "--json", url],
            capture_output=True,
            timeout=60,
            check=False,
        )
        return done.returncode, [
            cause["who"] for cause in json.loads(done.stdout)["causes"] if cause["who"]
        ]

    for fault in faults:
        site = fault.inflict(site)
    Handler.site = site
    printed = run(binary, "clients", url).decode()
    advice = re.findall(r"\n  who: +(.*)\n  how: +(.*)(?:\n  write: (.*))?", printed)
    blamed = sorted(who for who, _, _ in advice)
    if set(blamed) != {fault.who for fault in faults}:
        return f"it blames {blamed}"
    code, summed_up = summary()
    reported = re.findall(
        r"Who must fix it:\*\* \*\*(.*)\*\*", run(binary, "clients", "--report", url).decode()
    )
    if code != 1 or sorted(summed_up) != blamed or sorted(reported) != blamed:
        return f"clients blames {blamed}, the report {reported} and check {summed_up}, with exit code {code}"
    for who, how, line in advice:
        Handler.site = followed(binary, Handler.site, who, how, line)
    seen = [requests.get(url, timeout=9).text]
    if shutil.which("chromium") and len(faults) == 1:
        seen.append(in_chromium(url))
    if not all(text in each for text in site.texts for each in seen):
        return f"it is still garbled after {advice}"
    # That HTML has to be UTF-8 stays a finding, though no cause.
    is_quiet = summary() == (int(site.codec != "utf-8"), [])
    return None if is_quiet else f"check still finds something after {advice}"


def main(binary: str) -> bool:
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url, tried, failed = f"http://127.0.0.1:{server.server_port}/", 0, 0
    no_header = Fault("no header", "header", "the server", lambda site: replace(site, header=None))
    for site, all_faults in [
        (Site.sound(FRENCH, "utf-8"), LABELS + CONTENT),
        (Site.sound(JAPANESE, "shift_jis"), [*LABELS, no_header]),
    ]:
        pairs = [
            (one, other)
            for one, other in itertools.combinations(all_faults, 2)
            if one.part != other.part
        ]
        for faults in [*((fault,) for fault in all_faults), *pairs]:
            tried += 1
            if why := failure(binary, url, site, faults):
                failed += 1
                print(f"FAIL {site.codec}, {' and '.join(fault.name for fault in faults)}: {why}")
    print(f"{tried - failed} of {tried} pages are cured by the advice")
    return failed == 0


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1]))
