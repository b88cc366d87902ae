//! The notation in which `cat -v` and syslog show a byte beyond ASCII: `M-C` for C3, and `M-^@` for 80.

/// `written` with each such escape turned into its byte.
pub fn bytes(mut written: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    loop {
        let (byte, rest) = match written {
            [b'M', b'-', b'^', key @ b'?'..=b'_', rest @ ..] => (key ^ 0xC0, rest),
            [b'M', b'-', key @ b' '..=b'~', rest @ ..] => (key | 0x80, rest),
            [byte, rest @ ..] => (*byte, rest),
            [] => return bytes,
        };
        bytes.push(byte);
        written = rest;
    }
}

/// Whether `written` has such escapes, and is UTF-8 once they are undone.
pub fn is_utf8(written: &[u8]) -> bool {
    memchr::memmem::find(written, b"M-").is_some() && {
        let bytes = bytes(written);
        bytes.len() < written.len() && str::from_utf8(&bytes).is_ok()
    }
}
