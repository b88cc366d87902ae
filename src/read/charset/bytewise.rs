//! What the decoders of single units share.

use encoding_rs::{DecoderResult, Encoding};

use crate::read::charset::Content;

pub(super) fn ascii(byte: u8) -> (usize, Content) {
    (1, Content::Char(char::from(byte)))
}

/// A decoder reports totals only, so a fresh one is fed single bytes until it answers.
pub(super) fn feed_bytewise(
    encoding: &'static Encoding,
    primer: &[u8],
    bytes: &[u8],
) -> (usize, Content) {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let mut output = [0; 16];
    let _ = decoder.decode_to_utf8_without_replacement(primer, &mut output, false);
    for fed in 1..=bytes.len() {
        let (input, is_last) = (&bytes[fed - 1..fed], fed == bytes.len());
        let (result, _, written) =
            decoder.decode_to_utf8_without_replacement(input, &mut output, is_last);
        let mut chars = str::from_utf8(&output[..written]).unwrap_or_default().chars();
        match (chars.next(), chars.next(), result) {
            (Some(letter), Some(mark), _) => return (fed, Content::Pair(letter, mark)),
            (Some(c), None, _) => return (fed, Content::Char(c)),
            (None, _, DecoderResult::Malformed(len, _)) => return (len.into(), Content::Malformed),
            _ => {}
        }
    }
    (bytes.len(), Content::Malformed)
}
