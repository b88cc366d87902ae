#!/usr/bin/env python3
"""Follow the advice for a site's owner on real Apache, nginx and PHP, on the loopback interface.

Each server first serves a file as it usually would. After the advice, Mojiscope must find no fault.
usage: check_servers.py MOJISCOPE_BINARY
Needs Debian's apache2, nginx and php-cli.
"""

import json
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from client_cases import CASES, FRENCH, run

MODULES = "/usr/lib/apache2/modules"
# A file has no header, and the few bytes of these pages fit another encoding as well.
AMBIGUOUS = ("cp850", "iso8859-16")
FILES = [
    *(("page.html", case.page(), case.text) for case in CASES if case.codec not in AMBIGUOUS),
    ("page.html", f'<meta charset="koi8-r"><p>{FRENCH}'.encode(), FRENCH),
    ("page.html", f"<p>{FRENCH.encode().decode('latin-1')}".encode(), FRENCH),
    ("notes.txt", FRENCH.encode("cp1252"), FRENCH),
    ("style.css", f'p::after {{ content: "{FRENCH}" }}'.encode(), FRENCH),
    ("code.js", f'alert("{FRENCH}");'.encode("cp1252"), FRENCH),
    ("data.json", f'["{FRENCH}"]'.encode(), FRENCH),
    ("feed.xml", f"<item>{FRENCH}</item>".encode("cp1252"), FRENCH),
    ("list.csv", f"dish;price\n{FRENCH};2\n".encode("cp1252"), FRENCH),
]


def command(server: str, folder: Path, port: int, setting: str) -> list[str]:
    config = folder / "server.conf"
    if server == "Apache":
        modules = "".join(
            f"LoadModule {name}_module {MODULES}/mod_{name}.so\n"
            for name in ("mpm_prefork", "authz_core", "mime")
        )
        config.write_text(
            f"{modules}Listen 127.0.0.1:{port}\nServerName localhost\nUser nobody\nGroup nogroup\n"
            f"PidFile {folder}/pid\nErrorLog {folder}/log\nDocumentRoot {folder}\n"
            f"TypesConfig /etc/mime.types\n{setting}\n"
        )
        return ["apache2", "-X", "-f", str(config)]
    if server == "nginx":
        config.write_text(
            f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off;"
            "include /etc/nginx/mime.types; types { text/csv csv; }"
            f"server {{ listen 127.0.0.1:{port}; root {folder}; {setting} }} }}"
        )
        return ["nginx", "-e", f"{folder}/log", "-c", str(config)]
    usual = "header('Content-Type: ' . ['html' => 'text/html', 'txt' => 'text/plain', 'css' => 'text/css', "
    usual += "'js' => 'text/javascript', 'json' => 'application/json', 'xml' => 'application/xml', "
    usual += "'csv' => 'text/csv'][pathinfo($_SERVER['REQUEST_URI'])['extension']]);"
    config.write_text(f"<?php {setting or usual} readfile('{folder}' . $_SERVER['REQUEST_URI']);")
    return ["php", "-S", f"127.0.0.1:{port}", str(config)]


@contextmanager
def serving(server: str, file: Path, setting: str) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    words = command(server, file.parent, port, setting)
    with subprocess.Popen(words, stderr=subprocess.DEVNULL, start_new_session=True) as process:
        try:
            while True:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                if process.poll() is not None:
                    raise RuntimeError(f"{server} refuses {setting!r}")
                time.sleep(0.01)
            yield f"http://127.0.0.1:{port}/{file.name}"
        finally:
            process.kill()


def fault_after_advice(binary: str, server: str, file: Path, text: str) -> str | None:
    with serving(server, file, "") as url:
        printed = run(binary, "clients", url).decode().partition("at the source:\n")[2]
        advice = {line[:15].strip(): line[15:] for line in printed.splitlines()}
        if "The file" in advice:
            names = {"mojiscope": binary, "FILE": url, "OUT": "-"}
            file.write_bytes(run(*(names.get(word, word) for word in advice["The file"].split())))
    if "In the text" in advice:
        bom, rest = re.findall(b"(?s)^(\xef\xbb\xbf)?(.*)", file.read_bytes())[0]
        file.write_bytes(bom + advice["In the text"].encode() + re.sub(b"<meta[^>]*>", b"", rest))
    with serving(server, file, advice.get(server, "")) as url:
        verdict = run(binary, "clients", url).decode().splitlines()[0]
        rows = [json.loads(line) for line in run(binary, "clients", "--json", url).splitlines()]
    given = [row["text"] or "" for row in rows if row["client"] in ("browser", "requests")]
    is_clean = "No garbled or malformed" in verdict or "nothing to fix" in verdict
    return None if is_clean and all(text in each for each in given) else verdict


def main(binary: str) -> bool:
    faults = 0
    for server in ("Apache", "nginx", "PHP"):
        for number, (name, content, text) in enumerate(FILES):
            with tempfile.TemporaryDirectory() as scratch:
                file = Path(scratch, name)
                file.parent.chmod(0o755)
                file.write_bytes(content)
                if fault := fault_after_advice(binary, server, file, text):
                    faults += 1
                    print(f"FAIL {server}, file {number}: {fault}")
    print(f"{3 * len(FILES) - faults} of {3 * len(FILES)} are clean after the advice")
    return faults == 0


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1]))
