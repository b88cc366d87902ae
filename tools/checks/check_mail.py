#!/usr/bin/env python3
"""Check that Python's `email` and `mailbox` read an exported message rightly.

usage: check_mail.py MOJISCOPE_BINARY
"""

import base64
import email
import email.policy
import functools
import json
import mailbox
import quopri
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from email.message import EmailMessage
from pathlib import Path
from urllib.parse import quote

FRENCH = "Chère Hélène, le déjeuner de Noël coûte 12 € à côté de la forêt."
RUSSIAN = "Добрый день! Высылаем вам список товаров на следующую неделю."
JAPANESE = "いつもお世話になっております。来週の予定表をお送りしますので、ご確認ください。"
KOREAN = "안녕하세요. 다음 주 회의 일정을 보내 드리니 확인해 주시기 바랍니다."
# Each text, with the label and the codec that it is sent in.
LEGACY = [
    (FRENCH, "iso-8859-1", "cp1252"),
    (RUSSIAN, "koi8-r", "koi8-r"),
    (JAPANESE, "shift_jis", "cp932"),
    (JAPANESE, "iso-2022-jp", "iso-2022-jp"),
    (KOREAN, "ks_c_5601-1987", "cp949"),
    (FRENCH, "iso-8859-1", "utf-8"),
    (RUSSIAN, "utf-8", "cp1251"),
]
PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(range(256))
HEAD = b"From: ana@example.org\nMIME-Version: 1.0\n"
ENVELOPE = b"From ana@example.org Mon Jan  1 10:00:00 2024\n"
TRANSFERS: dict[str, Callable[[bytes], bytes]] = {
    "7bit": bytes,
    "8bit": bytes,
    "quoted-printable": quopri.encodestring,
    "base64": base64.encodebytes,
}

Case = tuple[str, object, object]


def garbled(text: str) -> str:
    return "".join(bytes([b]).decode("cp1252", "ignore") or chr(b) for b in text.encode())


def word(text: bytes, label: str) -> bytes:
    return b"=?%s?B?%s?=" % (label.encode(), base64.b64encode(text))


def spelled(text: str, way: str, label: str, codec: str) -> bytes:
    return {
        "raw": text.encode(codec),
        "words": word(text.encode(codec), label),
        "mislabelled": word(text.encode(), "iso-8859-1"),
        "garbled": word(garbled(text).encode(), "utf-8"),
    }[way]


def part(kind: str, body: bytes, transfer: str = "8bit") -> bytes:
    head = f"Content-Type: {kind}\nContent-Transfer-Encoding: {transfer}\n\n"
    return head.encode() + TRANSFERS[transfer](body)


def multipart(subtype: str, boundary: str, *parts: bytes) -> bytes:
    line = b"--" + boundary.encode()
    head = f'Content-Type: multipart/{subtype}; boundary="{boundary}"\n\n'.encode()
    return head + b"".join(line + b"\n" + one + b"\n" for one in parts) + line + b"--\n"


def parse(data: bytes) -> EmailMessage:
    message = email.message_from_bytes(data, policy=email.policy.default)
    assert isinstance(message, EmailMessage)
    return message


def contents(message: EmailMessage) -> list[object]:
    leaves = [one for one in message.walk() if not one.is_multipart()]
    return [one.defects or one.get_content() for one in leaves]


class Judge:
    def __init__(self, binary: str, folder: Path) -> None:
        self.binary, self.folder, self.notes = binary, folder, ""

    def export(self, data: bytes, name: str = "a.eml") -> bytes:
        source, out = self.folder / name, self.folder / f"out-{name}"
        source.write_bytes(data)
        words = ["export", source, "-o", out, "--changes", self.folder / "changes.jsonl"]
        done = subprocess.run([self.binary, *map(str, words)], capture_output=True, check=True)
        self.notes = done.stderr.decode()
        return out.read_bytes()

    def bodies(self) -> Iterator[Case]:
        sent = [(text, label, text.encode(codec)) for text, label, codec in LEGACY]
        sent += [(text, "utf-8", garbled(text).encode()) for text in (FRENCH, RUSSIAN)]
        for text, label, data in sent:
            for transfer in TRANSFERS:
                for end in (b"\n", b"\r\n"):
                    source = HEAD + part(f"text/plain; charset={label}", data + b"\n", transfer)
                    out = self.export(source.replace(b"\n", end))
                    got = str(contents(parse(out))[0]).replace("\r\n", "\n")
                    name = f"{label} in {transfer} with {end!r}"
                    yield name, got, text + "\n"
                    yield f"{name}, exported again", self.export(out), out
                    if parse(out)["Content-Transfer-Encoding"] != "8bit" and data.isascii():
                        yield f"{name} stays 7-bit", out.isascii(), True
        out = self.export(b"From: ana@example.org\n\n" + RUSSIAN.encode("cp1251"))
        yield "no MIME headers", contents(parse(out)), [RUSSIAN]
        out = self.export(HEAD + part("text/plain; charset=koi8-r", RUSSIAN.encode("koi8-r") * 15))
        yield "a line that grows too long", contents(parse(out)), [RUSSIAN * 15]
        yield "its lines", max(map(len, out.splitlines())) <= 998, True

    def headers(self) -> Iterator[Case]:
        names = {FRENCH: "Müller, Hélène", RUSSIAN: "Иван Петров", JAPANESE: "表 ソフト株式会社"}
        for text, label, codec in LEGACY[:4]:
            name, body = names[text], part(f"text/plain; charset={label}", text.encode(codec))
            file_name = f"{text[:24]}.png"
            for way in ("raw", "words", "mislabelled", "garbled"):
                spell = functools.partial(spelled, way=way, label=label, codec=codec)
                shown = b'"%s"' % spell(name) if way == "raw" else spell(name)
                head = b"Subject: Re: %s\nTo: %s <b@example.org>, c@example.org\n"
                picture = b'Content-Disposition: attachment; filename="%s"\n' % spell(file_name)
                picture += part("image/png", PICTURE, "base64")
                mixed = multipart("mixed", "b", body, picture)
                out = self.export(head % (spell(text), shown) + HEAD + mixed)
                message = parse(out)
                got = [
                    message["Subject"],
                    [(one.display_name, one.addr_spec) for one in message["To"].addresses],
                    [one.get_filename() for one in message.iter_attachments()],
                    contents(message),
                ]
                people = [(name, "b@example.org"), ("", "c@example.org")]
                yield f"{way} {label}", got, [f"Re: {text}", people, [file_name], [text, PICTURE]]
        pieces = quote(RUSSIAN[:11].encode("cp1251")), quote(".png")
        head = b"Content-Disposition: attachment; filename*0*=utf-8''%s;\n filename*1*=%s\n"
        out = self.export(HEAD + head % tuple(map(str.encode, pieces)) + part("image/png", b""))
        yield "a mislabelled name in pieces", parse(out).get_filename(), RUSSIAN[:11] + ".png"

    def structure(self) -> Iterator[Case]:
        french = part("text/plain; charset=windows-1252", FRENCH.encode("cp1252"))
        page = f'<meta charset="koi8-r"><p>{RUSSIAN}</p>'
        html = part("text/html; charset=koi8-r", page.encode("koi8-r"), "quoted-printable")
        table = f"id;text\r\n1;{FRENCH}\r\n".encode("cp1252")
        files = [
            part("application/octet-stream; name=a.csv", table, "base64"),
            part("text/csv; charset=iso-8859-1; name=b.csv", table, "base64"),
        ]
        forwarded = b"Content-Type: message/rfc822\n\n" + HEAD + french
        inner = multipart("alternative", "b-inner", french, html)
        message = parse(
            self.export(HEAD + multipart("mixed", "b", inner, forwarded, *files), "a.mht")
        )
        texts = [FRENCH, page.replace("koi8-r", "utf-8"), FRENCH, table, table.decode("cp1252")]
        yield "nested parts", contents(message), texts
        yield "an attached table", list(message.walk())[-1].get_payload(decode=True), table

        bad = part("text/plain; charset=utf-8", garbled(FRENCH).encode())
        signature = part("application/pgp-signature", b"seal")
        signed = HEAD + multipart("signed", "s", bad, signature)
        yield "a signed part", (self.export(signed), "signature" in self.notes), (signed, True)

        self.export(b"Subject: " + garbled("Noël à Genève").encode() + b"\n" + HEAD + bad)
        listed = map(json.loads, (self.folder / "changes.jsonl").read_text("utf-8").splitlines())
        yield "the changes", sorted(one["after"] for one in listed), [FRENCH, "Noël à Genève"]

        sound = EmailMessage()
        sound["From"], sound["Subject"] = "Hélène <h@example.org>", JAPANESE
        sound.set_content(f"{FRENCH}\u00a0\u200b \n-- \nH.")
        sound.add_alternative(f"<html><p>{RUSSIAN}</p></html>", subtype="html")
        sound.add_attachment(PICTURE, "image", "png", filename=f"{RUSSIAN}.png")
        sound.add_attachment(f"a,b\n=1,{KOREAN}\n\n", subtype="csv", filename="a.csv")
        for policy in (email.policy.default, email.policy.SMTP, email.policy.SMTPUTF8):
            data = sound.as_bytes(policy=policy)
            yield "a sound message", self.export(data), data

    def mailboxes(self) -> Iterator[Case]:
        # Encoded, the second line is no start of a message, and it must not become one.
        texts = [f"{text}\nFrom here on\n" for text, _, _ in LEGACY]
        for transfer in ("base64", "quoted-printable"):
            bodies = [
                part(f"text/plain; charset={label}", text.encode(codec), transfer)
                for text, (_, label, codec) in zip(texts, LEGACY, strict=True)
            ]
            quoted = [body.replace(b"\nFrom ", b"\n=46rom ") for body in bodies]
            unended = ENVELOPE + HEAD + b"Subject: last\n" + RUSSIAN.encode("cp1251") + b"\n"
            source = b"".join(ENVELOPE + HEAD + body + b"\n" for body in quoted) + unended
            self.export(source, "a.mbox")
            box = mailbox.mbox(self.folder / "out-a.mbox")
            got = [contents(parse(box.get_bytes(key)))[0] for key in box.iterkeys()]
            box.close()
            yield f"a mailbox in {transfer}", got, [*texts, RUSSIAN + "\n"]


def main(binary: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        judge = Judge(binary, Path(folder))
        cases = [*judge.bodies(), *judge.headers(), *judge.structure(), *judge.mailboxes()]
    faults = [case for case in cases if case[1] != case[2]]
    for name, got, expected in faults:
        print(f"FAIL {name}: got {got!r:.600}, expected {expected!r:.600}")
    print(f"{len(cases) - len(faults)} of {len(cases)} hold")
    return not faults


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1]))
