#!/usr/bin/env python3
"""Hold `mojiscope clients` to the real clients, against a server on the loopback interface.

For each case it compares the predicted text with the real one, and runs the generated fix.
What the clients gave is recorded for the tests.
usage: check_clients.py MOJISCOPE_BINARY
Needs tools/checks/clients-requirements.txt, `chromium`, and what client_runtimes.py lists.
"""

import asyncio
import base64
import html
import json
import os
import re
import sys
import tempfile
import textwrap
import urllib.request
from collections import Counter
from pathlib import Path
from typing import Any

import aiohttp
import httpx
import requests
from bs4 import BeautifulSoup
from scrapy.http import HtmlResponse

from client_cases import CASES, Case, Page, Server, run
from client_runtimes import RUNTIMES

RECORDINGS = Path(__file__).resolve().parents[2] / "tests/cli/clients-recorded.jsonl"


class Clients:
    """Each method runs one client on a page, with the generated fix or without one."""

    def __init__(self, folder: Path) -> None:
        self.url, self.file = Server().url, folder / "page.html"

    def python(self, code: str, result: str, **names: Any) -> Any:
        exec(code, names)  # noqa: S102 - running the generated code is the point
        return eval(result, names)

    def requests(self, page: Page, fix: str) -> Any:
        return self.python(fix, "response.text", response=requests.get(self.url(page), timeout=9))

    def httpx(self, page: Page, fix: str) -> Any:
        return self.python(fix, "response.text", response=httpx.get(self.url(page)))

    def aiohttp(self, page: Page, fix: str) -> Any:
        body = textwrap.indent(f"{fix or 'text = await response.text()'}\nreturn text", " ")
        read = self.python(f"async def read(response):\n{body}", "read")

        async def get() -> Any:
            async with aiohttp.ClientSession() as session, session.get(self.url(page)) as response:
                return await read(response)

        return asyncio.run(get())

    def urllib(self, page: Page, fix: str) -> Any:
        usual = "text = response.read().decode(response.headers.get_content_charset())"
        return self.python(fix or usual, "text", response=urllib.request.urlopen(self.url(page)))

    def scrapy(self, page: Page, fix: str) -> Any:
        got = requests.get(self.url(page), timeout=9)
        response = HtmlResponse(got.url, headers=dict(got.headers), body=got.content)
        return self.python(fix, "response.text", response=response)

    def beautifulsoup(self, page: Page, fix: str) -> Any:
        code = fix or "soup = BeautifulSoup(body, 'html.parser')"
        body = requests.get(self.url(page), timeout=9).content
        return self.python(code, "soup.decode()", body=body, BeautifulSoup=BeautifulSoup)

    def python_open(self, page: Page, fix: str) -> Any:
        self.file.write_bytes(page[1])
        return self.python(fix or "file = open('page.html', encoding='cp1252')", "file.read()")

    def browser(self, page: Page, fix: str) -> Any:
        if fix.startswith("Content-Type: "):
            return chromium(self.url((fix.removeprefix("Content-Type: "), page[1])))
        return chromium(self.url(("text/html", self.convert(page, fix)) if fix else page))

    def browser_file(self, page: Page, fix: str) -> Any:
        is_meta = fix.startswith("<meta") or not fix
        self.file.write_bytes(fix.encode() + page[1] if is_meta else self.convert(page, fix))
        return chromium(self.file.as_uri())

    def convert(self, page: Page, command: str) -> bytes:
        self.file.write_bytes(page[1])
        names = {"mojiscope": BINARY, "FILE": str(self.file), "OUT": "-"}
        return run(*(names.get(word, word) for word in command.split()))


def chromium(url: str) -> str:
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", *quiet, *sandbox]
    return html.unescape(run("chromium", *flags, "--user-data-dir=p", "--dump-dom", url).decode())


def texts(clients: Clients, key: str, jobs: list[tuple[Page, str]]) -> list[str | None]:
    """What one client gives for each page and fix, or None where it raises."""
    if key in RUNTIMES:
        # The first page is plain UTF-8, as an exported one is.
        for_utf8 = jobs[0][1]
        converted = [
            (("text/html; charset=utf-8", clients.convert(page, fix)), for_utf8)
            if fix.startswith("mojiscope")
            else (page, fix)
            for page, fix in jobs
        ]
        return RUNTIMES[key].texts([(clients.url(page), fix) for page, fix in converted])

    def text(page: Page, fix: str) -> str | None:
        try:
            return str(getattr(clients, key.replace("-", "_"))(page, fix))
        except (UnicodeError, LookupError, TypeError):
            return None

    return [text(page, fix) for page, fix in jobs]


def paragraph(text: str | None) -> str | None:
    found = re.search("<p>(.*)</p>", text or "", re.DOTALL)
    return found[1] if found else text and ""


def flags(case: Case) -> list[str]:
    return [
        f"--content-type={case.content_type()}",
        *["--encoding=cp850"] * (case.codec == "cp850"),
    ]


def main(clients: Clients) -> bool:
    pages = [(case.content_type(), case.page()) for case in CASES]
    rows: dict[str, list[Any]] = {}
    for case in CASES:
        clients.file.write_bytes(case.page())
        for line in run(BINARY, "clients", "--json", *flags(case), "page.html").splitlines():
            rows.setdefault(json.loads(line)["client"], []).append(json.loads(line))
    gave: list[dict[str, str | None]] = [{} for _ in CASES]
    tally: Counter[str] = Counter()
    for key, own in rows.items():
        # In runs of their own, since a fix can change what the rest of its program does.
        as_usual = texts(clients, key, [(page, "") for page in pages])
        with_fix = texts(
            clients, key, [(pages[number], row["fix"]) for number, row in enumerate(own)]
        )
        for number, (case, row) in enumerate(zip(CASES, own, strict=True)):
            usual, fixed = as_usual[number], with_fix[number]
            gave[number][key] = paragraph(usual)
            has_bom = (fixed or "").startswith("\ufeff")
            checks = [("fixes", "a BOM" if has_bom else paragraph(fixed), case.text)]
            if not row["guessed"]:
                checks.append(("predictions", paragraph(usual), paragraph(row["text"]) or ""))
            for kind, got, expected in checks:
                holds = (got or "") == expected and (
                    kind == "fixes" or (got is None) == (row["text"] is None)
                )
                tally[f"{kind} {'hold' if holds else 'FAIL'}"] += 1
                if not holds:
                    print(f"FAIL {kind} of {key}, case {number}: {got!r}, not {expected!r}")
    with RECORDINGS.open("w") as file:
        for case, texts_given in zip(CASES, gave, strict=True):
            page = base64.b64encode(case.page()).decode()
            record = {"flags": flags(case), "page": page, "gave": texts_given}
            print(json.dumps(record, ensure_ascii=False), file=file)
    print(dict(tally))
    return not any("FAIL" in kind for kind in tally)


if __name__ == "__main__":
    BINARY = str(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        sys.exit(not main(Clients(Path(scratch))))
