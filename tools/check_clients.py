#!/usr/bin/env python3
"""Hold `mojiscope clients` to the real clients, against a server on the loopback interface.

For each case it compares the predicted text with the real one, then runs the generated fix.
usage: check_clients.py MOJISCOPE_BINARY
Needs tools/clients-requirements.txt, `node` with iconv-lite on NODE_PATH, and `chromium`.
"""

import asyncio
import html
import json
import os
import re
import subprocess
import sys
import tempfile
import textwrap
import threading
import urllib.request
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import aiohttp
import httpx
import requests
from bs4 import BeautifulSoup
from scrapy.http import HtmlResponse


@dataclass(frozen=True)
class Case:
    text: str
    codec: str
    label: str | None = None
    head: str = ""
    body_start: str = ""
    prefix: bytes = b""

    def content_type(self) -> str:
        return "text/html" + (f"; charset={self.label}" if self.label else "")

    def page(self) -> bytes:
        page = f"<html><head>{self.head}</head><body>{self.body_start}<p>{self.text}</p>"
        return self.prefix + page.encode(self.codec)


def declared(text: str, codec: str, label: str) -> list[Case]:
    return [Case(text, codec, label), Case(text, codec, head=f'<meta charset="{label}">')]


HINDI = "अदरक वाली कड़क चाय, ₹30 में"
FRENCH = "“Un œuf à la coque” – 2 €, s’il vous plaît"
PADDING = f"<!--{'x' * 2000}-->"
CASES = [
    *declared(HINDI, "utf-8", "utf-8"),
    *declared(FRENCH, "cp1252", "iso-8859-1"),
    *declared("Свежий хлеб каждое утро", "koi8-r", "koi8-r"),
    *declared("②番の抹茶は10～20円", "cp932", "shift_jis"),
    Case(HINDI, "utf-8"),
    Case(HINDI, "utf-8", "windows-1252", '<meta charset="utf-8">'),
    Case(HINDI, "utf-8", "latin1", prefix=b"\xef\xbb\xbf"),
    Case(HINDI, "utf-16-be", prefix=b"\xfe\xff"),
    Case(HINDI, "utf-32"),
    Case("抹茶ラテをください", "euc_jp", "EUC_JP"),
    Case("抹茶ラテをください", "iso2022_jp", "iso-2022-jp"),
    Case("绿茶很好喝，朱镕基 ₹", "gb18030", "gb2312"),
    Case("綠茶很好喝，碁銹", "cp950", "big5"),
    Case("녹차와 똠양꿍", "cp949", "euc-kr"),
    Case("ชาเย็น “หวาน”", "cp874", "windows-874"),
    Case("Çay “şekersiz” ığ", "cp1254", "iso-8859-9"),
    Case("Ceai și țuică", "iso8859-16", "iso-8859-16"),
    Case("Чай с мёдом", "mac-cyrillic", "x-mac-cyrillic"),
    Case("Größe für Käse", "cp850", "cp850"),
    Case("Un œuf: 5 €", "iso8859-15", head=PADDING + '<meta charset="iso-8859-15">'),
    Case("Un œuf: 5 €", "iso8859-15", body_start=f'{" " * 990}<meta charset="iso-8859-15">'),
    Case(HINDI, "utf-8", body_start=PADDING + '<meta charset="utf-8">'),
]
Page = tuple[str, bytes]
PAGES: list[Page] = []


class Site(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        number = self.path[1:]
        content_type, body = PAGES[int(number)] if number.isdigit() else ("text/plain", b"")
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Clients:
    """Each method runs one client on a page, with the generated fix or without one."""

    def __init__(self, site: str, folder: Path) -> None:
        self.site, self.file = site, folder / "page.html"

    def url(self, page: Page) -> str:
        PAGES.append(page)
        return f"{self.site}/{len(PAGES) - 1}"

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

    def fetch(self, page: Page, fix: str) -> Any:
        script = f"""const iconv = require("iconv-lite");
            fetch("{self.url(page)}").then(async response => {{
                {fix or "const text = await response.text();"}
                console.log(JSON.stringify(text)); }});"""
        return json.loads(run("node", "-e", script))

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


def run(*command: str) -> bytes:
    return subprocess.run(command, capture_output=True, check=True, timeout=90).stdout


def chromium(url: str) -> str:
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", *quiet, *sandbox]
    return html.unescape(run("chromium", *flags, "--user-data-dir=p", "--dump-dom", url).decode())


def paragraph(client: Callable[[Page, str], Any], page: Page, fix: str) -> str | None:
    try:
        return inside_p(client(page, fix))
    except (UnicodeError, LookupError, TypeError):
        return None


def inside_p(text: str | None) -> str | None:
    found = re.search("<p>(.*)</p>", text or "", re.DOTALL)
    return found[1] if found else text and "no paragraph"


def check(case: Case, clients: Clients, tally: Counter[str]) -> None:
    page = (case.content_type(), case.page())
    clients.file.write_bytes(page[1])
    flags = [f"--content-type={page[0]}", *(["--encoding=cp850"] * (case.codec == "cp850"))]
    for row in map(json.loads, run(BINARY, "clients", "--json", *flags, "page.html").splitlines()):
        client = getattr(clients, row["client"].replace("-", "_"))
        checks: list[tuple[str, str, str | None]] = [("fixes", row["fix"], case.text)]
        if not row["guessed"]:
            checks.append(("predictions", "", inside_p(row["text"])))
        for kind, fix, expected in checks:
            got = paragraph(client, page, fix)
            tally[f"{kind} {'hold' if got == expected else 'FAIL'}"] += 1
            if got != expected:
                brief = replace(case, head=case.head[-30:], body_start=case.body_start[-30:])
                print(f"FAIL {row['client']} {fix!r} on {brief}: {got!r}, not {expected!r}")


if __name__ == "__main__":
    BINARY = str(Path(sys.argv[1]).resolve())
    totals: Counter[str] = Counter()
    with (
        tempfile.TemporaryDirectory() as scratch,
        ThreadingHTTPServer(("127.0.0.1", 0), Site) as web,
    ):
        os.chdir(scratch)
        threading.Thread(target=web.serve_forever, daemon=True).start()
        for each in CASES:
            check(each, Clients(f"http://127.0.0.1:{web.server_port}", Path(scratch)), totals)
        web.shutdown()
    print(dict(totals))
    sys.exit(any("FAIL" in kind for kind in totals))
