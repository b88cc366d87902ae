"""`detect`, `decode` and `open`."""

import codecs
import csv
import errno
import gzip
import pickle
from pathlib import Path
from typing import Any

import pytest
from support import FRENCH, JAPANESE, PICTURE, RUSSIAN, answers, command, garbled, saved

import mojiscope

WRITTEN = [
    *((RUSSIAN, codec) for codec in ("cp1251", "koi8-r", "cp866", "mac-cyrillic", "iso8859-5")),
    *((FRENCH, codec) for codec in ("cp1252", "cp850", "mac-roman", "cp037", "utf-8", "utf-8-sig")),
    *((FRENCH, codec) for codec in ("utf-16", "utf-16-le", "utf-16-be", "utf-32")),
    *((JAPANESE + "①", codec) for codec in ("cp932", "euc_jis_2004")),
    *((JAPANESE, codec) for codec in ("euc-jp", "iso2022-jp")),
    ("新鲜的面包每天早上送到，牛奶和奶酪只在星期五才有", "gbk"),
    ("新鮮的麵包每天早上送到，牛奶和乳酪只在星期五才有", "big5"),
    ("갓 구운 빵은 매일 아침에 오고 우유와 치즈는 금요일에만 옵니다", "cp949"),
    ("Taze ekmek her sabah geliyor, süt ve peynir ise yalnızca “Cuma” günü dağıtılır", "cp1254"),
    ("ขนมปังสดใหม่มาส่งทุกเช้า ส่วนนมและเนยแข็งมาเฉพาะวันศุกร์…", "cp874"),
]


@pytest.mark.parametrize(("sentence", "codec"), WRITTEN)
def test_the_codec_and_decode_give_the_text(tmp_path: Path, sentence: str, codec: str) -> None:
    text = f"{sentence}\r\n" * 3
    data = text.encode(codec)
    found = mojiscope.detect(data)
    assert found and found.codec
    assert data.decode(found.codec) == mojiscope.decode(data) == text
    (answer,) = answers("detect", "--json", saved(tmp_path / "in", data))
    assert found.encoding == answer["encoding"]


def test_there_is_no_codec_where_python_has_none() -> None:
    found = mojiscope.detect(f"{FRENCH} ".encode() + b"\xed\xa0\xbc\xed\xbd\xb5 tea")
    assert found and (found.encoding, found.codec) == ("CESU-8", None)


def test_a_detection_reads_well_and_pickles() -> None:
    found = mojiscope.detect(FRENCH.encode(), b"text/html; charset=latin1")
    assert found and (found.declared, found.conflict) == ("windows-1252", True)
    assert repr(found).startswith("Detection(encoding='UTF-8', codec='utf-8', confidence=")
    assert {pickle.loads(pickle.dumps(found)), found} == {found}


@pytest.mark.parametrize("kind", [bytes, bytearray, memoryview])
def test_any_buffer_is_taken(kind: Any) -> None:
    assert mojiscope.decode(kind(FRENCH.encode())) == FRENCH
    assert mojiscope.detect(kind(FRENCH.encode())) == mojiscope.detect(FRENCH.encode())
    assert mojiscope.decode(kind(b"")) == ""


@pytest.mark.parametrize("wrong", ["text", None, 7])
def test_another_type_is_a_type_error(wrong: Any) -> None:
    for function in (mojiscope.detect, mojiscope.decode):
        with pytest.raises(TypeError):
            function(wrong)


def test_decode_repairs_and_changes_nothing_else() -> None:
    page = '<meta charset="iso-8859-1"><p>{}\u200b\xa0&amp;\r\n\r\n=1+1\n'
    data = codecs.BOM_UTF8 + page.format(garbled(FRENCH)).encode()
    assert mojiscope.decode(data, "text/html") == page.format(FRENCH)


def test_each_part_of_mixed_bytes_is_read_in_its_own_encoding() -> None:
    lines = f"{FRENCH}\n" * 5
    assert mojiscope.decode(lines.encode() + lines.encode("cp1252")) == lines * 2


def test_a_loss_needs_consent() -> None:
    with pytest.raises(ValueError, match="allow_loss=True"):
        mojiscope.decode(b"caf\xe9 noir", encoding="utf-8")
    assert mojiscope.decode(b"caf\xe9 noir", encoding="utf-8", allow_loss=True) == "caf\ufffd noir"


def test_what_is_not_text_is_refused(tmp_path: Path) -> None:
    assert mojiscope.detect(PICTURE) is None
    with pytest.raises(ValueError, match="not text"):
        mojiscope.decode(PICTURE)
    with pytest.raises(ValueError, match="not text"):
        mojiscope.open(saved(tmp_path / "in.csv", PICTURE))


def test_open_streams_what_an_export_writes(tmp_path: Path) -> None:
    rows = [[str(number), f"{FRENCH}\r\n{number}"] for number in range(20_000)]
    table = garbled(FRENCH).join("".join(f'{n},"{text}"\r\n' for n, text in rows).split(FRENCH))
    path = saved(tmp_path / "in.csv", table.encode("utf-16"))
    with mojiscope.open(path) as file:
        assert list(csv.reader(file)) == rows
    assert file.closed and file.name == str(path)
    with mojiscope.open(bytes(path)) as file:
        flags = ["--to=text", "--no-clean", "--no-bom"]
        assert file.read().encode() == command("export", *flags, path).stdout
    with mojiscope.open(path) as file:
        assert file.read(4) == '0,"L'


def test_open_unpacks(tmp_path: Path) -> None:
    path = saved(tmp_path / "in.txt.gz", gzip.compress(RUSSIAN.encode("cp1251")))
    with mojiscope.open(path) as file:
        assert file.read() == RUSSIAN


def test_a_late_fault_never_passes_for_the_end(tmp_path: Path) -> None:
    path = saved(tmp_path / "in.txt", b"tea\n" * 500_000 + b"caf\xe9 noir\n")
    with mojiscope.open(path, encoding="utf-8") as file:
        assert file.readline() == "tea\n"
        for _ in range(2):
            with pytest.raises(ValueError, match="allow_loss"):
                file.read()


def test_open_raises_as_the_builtin_does(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError) as raised:
        mojiscope.open("gone.csv")
    assert (raised.value.errno, raised.value.filename) == (errno.ENOENT, "gone.csv")
    with pytest.raises(FileNotFoundError):
        mojiscope.open("-")
    with pytest.raises(IsADirectoryError):
        mojiscope.open(tmp_path)
    with pytest.raises(TypeError):
        mojiscope.open(None)  # type: ignore[arg-type]
