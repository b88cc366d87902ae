//! Data is known by its signature, and text that only starts like one stays text.

use super::Shell;

fn encoding_of(bytes: &[u8]) -> serde_json::Value {
    Shell::with(&[("file", bytes)]).run(&["detect", "--json", "file"]).json()[0]["encoding"].clone()
}

#[test]
fn text_that_starts_like_a_signature_is_text() {
    for start in [
        "BMW,Audi",
        "MZ,Mozambique",
        "ID3,ID4",
        "%!PS-Adobe-3.0",
        "<?xml version=\"1.0\"?>",
        "#!/bin/sh",
        "{\\rtf1\\ansi",
        "GIF,JPEG",
        "SQLite notes",
        "BZh",
        "BC,AB",
        "It starts with %PDF-1.7",
        "-----BEGIN CERTIFICATE-----",
    ] {
        let text = format!("{start}\nCrème brûlée, déjà payée\n");
        assert_eq!(encoding_of(text.as_bytes()), "UTF-8", "{start}");
    }
    // These start as a Java class and a DER certificate do.
    let legacy = b"\xCA\xFE\xBA\xBE \xCA\xC7\xD6\xD0\xCE\xC4\xB5\xC4\xCE\xC4\xD7\xD6\n".to_vec();
    let wide =
        "もう一度 hello again, and again\n".encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert!([legacy, wide].iter().all(|text| encoding_of(text).is_string()));
}

#[test]
fn data_is_named_by_its_signature() {
    for (start, what) in [
        (&b"\x89PNG\r\n\x1a\n"[..], "an image"),
        (b"II*\0\x08\0\0\0", "an image, a video or a sound"),
        (b"7z\xBC\xAF\x27\x1C", "a compressed archive"),
        (b"\xFD7zXZ\0", "a compressed archive"),
        (b"Rar!\x1A\x07\x01\0", "a compressed archive"),
        (b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", "an old Office file"),
        (b"\x7FELF\x02\x01", "a program"),
        (b"\xCF\xFA\xED\xFE\x07\0\0\x01", "a program"),
        (b"\xCA\xFE\xBA\xBE\0\0\0\x41", "a program"),
    ] {
        let bytes = [start, &b"plain words follow. ".repeat(4)].concat();
        let said = format!("is {what}, not text");
        Shell::with(&[("file", &bytes)]).run(&["export", "file"]).says(1, &said);
    }
}
