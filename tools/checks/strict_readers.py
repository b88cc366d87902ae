"""The two readers that judge what an encoding has: Python's codecs and glibc's iconv."""

import ctypes
from collections.abc import Callable

Reader = Callable[[bytes], str | None]

# Mojiscope's name for each encoding that it writes from a table, then Python's and iconv's.
# iconv lacks some, and its MAC-IS is an older encoding than Apple's Icelandic.
MULTI_BYTE: dict[str, tuple[str | None, str | None]] = {
    "shift_jis": ("shift_jis", "SHIFT_JIS"),
    "cp932": ("cp932", "CP932"),
    "euc-jp": ("euc_jp", "EUC-JP"),
    "iso-2022-jp": ("iso2022_jp", "ISO-2022-JP"),
    "gb2312": ("gb2312", "GB2312"),
    "gbk": ("gbk", "GBK"),
    "euc-kr": ("euc_kr", "EUC-KR"),
    "cp949": ("cp949", "CP949"),
    "big5": ("big5", "BIG5"),
    "cp950": ("cp950", "CP950"),
    "big5-hkscs": ("big5hkscs", "BIG5-HKSCS"),
}
ALIKE = [
    *(f"ISO-8859-{part}" for part in (*range(1, 12), *range(13, 17))),
    *(f"windows-{page}" for page in range(1250, 1259)),
    *(f"IBM{page}" for page in (437, 775, 850, 852, 855, 857, *range(860, 867), 869)),
    *("IBM037", "IBM273", "IBM424", "IBM500", "IBM1026", "cp737", "cp856", "cp875", "cp1125"),
    *("KOI8-R", "KOI8-T", "KOI8-U", "TIS-620", "US-ASCII", "macintosh", "hp-roman8"),
]
SINGLE_BYTE: dict[str, tuple[str | None, str | None]] = {
    **{name: (name, name) for name in ALIKE},
    "ISO-8859-8-I": ("iso8859_8", "ISO-8859-8"),
    "windows-874": ("cp874", "CP874"),
    "IBM00858": ("cp858", "CP858"),
    "IBM01140": ("cp1140", "IBM1140"),
    "cp720": ("cp720", None),
    "KOI8-RU": (None, "KOI8-RU"),
    "KZ-1048": ("kz1048", "RK1048"),
    "PTCP154": ("ptcp154", "PT154"),
    "x-mac-ce": ("mac_latin2", "MAC-CENTRALEUROPE"),
    "x-mac-cyrillic": ("mac_cyrillic", "MAC-CYRILLIC"),
    "x-mac-greek": ("mac_greek", None),
    "x-mac-icelandic": ("mac_iceland", None),
    "x-mac-turkish": ("mac_turkish", None),
}


def python(codec: str) -> Reader:
    def read(data: bytes) -> str | None:
        try:
            return data.decode(codec)
        except UnicodeDecodeError:
            return None

    return read


def iconv(name: str) -> Reader:
    libc = ctypes.CDLL(None)
    libc.iconv_open.restype, libc.iconv.restype = ctypes.c_ssize_t, ctypes.c_ssize_t
    if (opened := libc.iconv_open(b"UTF-8", name.encode())) == -1:
        raise LookupError(f"iconv does not know {name}")
    handle = ctypes.c_void_p(opened)

    def read(data: bytes) -> str | None:
        out = ctypes.create_string_buffer(4 * len(data) + 16)
        room = ctypes.c_size_t(len(out))
        source = ctypes.byref(ctypes.c_char_p(data)), ctypes.byref(ctypes.c_size_t(len(data)))
        target = ctypes.byref(ctypes.c_void_p(ctypes.addressof(out))), ctypes.byref(room)
        failed = libc.iconv(handle, *source, *target) < 0
        # It holds a letter back until it knows that no mark follows.
        libc.iconv(handle, None, None, *target)
        return None if failed else out.raw[: len(out) - room.value].decode()

    return read


def readers(codec: str | None, name: str | None) -> list[Reader]:
    return ([python(codec)] if codec else []) + ([iconv(name)] if name else [])
