"""The pages that real clients and servers are tried on, and a loopback server for them."""

import subprocess
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

# A Content-Type and a body.
Page = tuple[str, bytes]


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
    Case(HINDI, "utf-8", "utf-8", prefix=b"\xef\xbb\xbf"),
    Case(HINDI, "utf-8", '"UTF-8"'),
    Case(HINDI, "utf-8", "utf8"),
    Case(HINDI, "utf-8", "no-such-charset"),
    Case(HINDI, "utf-16-le", "utf-16", prefix=b"\xff\xfe"),
    Case(FRENCH, "cp1252", "us-ascii"),
    Case("Plain words", "ascii"),
]
PAGES: list[Page] = []


class Site(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        number = self.path[1:]
        content_type, body = PAGES[int(number)] if number.isdigit() else ("text/plain", b"")
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        # A client that refuses the header hangs up.
        with suppress(ConnectionError):
            self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Server(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Site)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def url(self, page: Page) -> str:
        PAGES.append(page)
        return f"http://127.0.0.1:{self.server_port}/{len(PAGES) - 1}"


def run(*command: str, **options: Any) -> bytes:
    done = subprocess.run(command, capture_output=True, timeout=600, check=False, **options)
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed: {(done.stdout + done.stderr)[-2000:]!r}")
    return bytes(done.stdout)
