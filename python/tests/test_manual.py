"""The examples of the manual, of the docstrings and of `--code python`, with the real libraries."""

import doctest
import importlib
import re
import threading
import urllib.request
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

import pytest
from support import FRENCH, RUSSIAN, answers, command, garbled, saved

import mojiscope

MANUAL = (Path(__file__).parents[2] / "docs/python.md").read_text("utf-8")
PAGE = f"<html><h1>{FRENCH}</h1></html>"
WRONG_HEADER = "text/html; charset=ISO-8859-1"
CITIES = ["Москва", "Новосибирск", "Екатеринбург", "Уфа"]


def run_example(heading: str, **names: Any) -> dict[str, Any]:
    section = MANUAL.split(f"\n### {heading}\n")[1].split("\n##")[0]
    exec("".join(re.findall(r"```python\n(.*?)```", section, re.DOTALL)), names)  # noqa: S102
    return names


@pytest.fixture
def url(monkeypatch: pytest.MonkeyPatch) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Type", WRONG_HEADER)
            self.end_headers()
            self.wfile.write(PAGE.encode())

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_the_sessions() -> None:
    sessions = "\n".join(re.findall(r"```pycon\n(.*?)```", MANUAL, re.DOTALL))
    of_manual = doctest.DocTestParser().get_doctest(sessions, {}, "manual", None, 0)
    for result in (doctest.DocTestRunner().run(of_manual), doctest.testmod(mojiscope)):
        assert result.attempted and not result.failed


def test_requests(url: str) -> None:
    names = run_example("Requests", url=url)
    assert names["text"] == PAGE != names["response"].text


def test_scrapy() -> None:
    http, address = importlib.import_module("scrapy.http"), "https://example.org/"
    middleware = run_example("Scrapy")["RightEncoding"]()
    page = http.HtmlResponse(address, body=PAGE.encode(), headers={"Content-Type": WRONG_HEADER})
    assert page.css("h1::text").get() != FRENCH
    assert middleware.process_response(None, page).css("h1::text").get() == FRENCH
    picture = http.Response(address, body=b"\x89PNG")
    assert middleware.process_response(None, picture) is picture


def test_pandas(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    rows = "".join(f'{city},"{RUSSIAN}"\n' for city in CITIES)
    Path("orders.csv").write_bytes(f"city,note\n{rows}".encode("cp1251"))
    frame = importlib.import_module("pandas").DataFrame(
        {"city": [*(garbled(city, "cp1251") for city in CITIES), None]}
    )
    names = run_example("pandas", frame=frame)
    assert list(names["orders"]["city"]) == list(frame["city"].dropna()) == CITIES
    assert frame["city"].isna().sum() == 1


def test_polars() -> None:
    frame = importlib.import_module("polars").DataFrame(
        {"city": [None, *(garbled(city, "cp1251") for city in CITIES)]}
    )
    assert run_example("Polars", frame=frame)["frame"]["city"].to_list() == [None, *CITIES]


def test_the_fixes_for_clients(url: str, tmp_path: Path) -> None:
    path = saved(tmp_path / "page.html", PAGE.encode())
    rows = answers("clients", "--json", f"--content-type={WRONG_HEADER}", path)
    fixes = {row["client"]: row["package_fix"] for row in rows}

    def after(client: str, **names: Any) -> dict[str, Any]:
        exec(f"import mojiscope\n{fixes[client]}", names)  # noqa: S102
        return names

    requests, http = map(importlib.import_module, ["requests", "scrapy.http"])
    page = http.HtmlResponse(url, body=PAGE.encode(), headers={"Content-Type": WRONG_HEADER})
    assert after("requests", response=requests.get(url, timeout=30))["text"] == PAGE
    assert after("scrapy", response=page)["response"].text == PAGE
    with urllib.request.urlopen(url) as response:
        assert after("urllib", response=response)["text"] == PAGE
    with after("python-open", path=path)["file"] as file:
        assert file.read() == PAGE
    assert fixes["browser"] is None


def test_the_code_that_is_offered_first() -> None:
    code = command("repair", "--code", "python", garbled(FRENCH)).stdout.decode()
    names: dict[str, Any] = {"column": [garbled(FRENCH), None]}
    exec("\n".join(re.findall(r"(?m)^#     (.*)", code)), names)  # noqa: S102
    assert names["column"] == [FRENCH, None]
