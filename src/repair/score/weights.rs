//! The weights of the rule for "sure". `tools/training/fit_weights.py` fits them and writes their
//! table.

use crate::text::odds::measures;

/// Attempts of one kind go wrong in the same ways, so each kind has its own weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::repair) enum Kind {
    Utf8AsWestern,
    Utf8AsSingleByte,
    Utf8AsDoubleByte,
    /// Misread as a single-byte encoding, with more trail bytes than chance gives.
    Utf8BeyondChance,
    /// Classic mojibake from which bytes were dropped.
    Utf8WithDrops,
    /// The signs of windows-1252, read as the controls of Latin-1.
    Controls,
    /// Swaps between legacy encodings, by what the result is written in.
    SwapToLatin,
    SwapToAlphabet,
    SwapToDoubleByte,
    Utf16,
    /// Misread UTF-8 whose letters then changed case, or were normalised.
    Recased,
    /// Misread UTF-8 of which some characters then became ASCII, or were trimmed.
    Flattened,
    /// Each character is another by a fixed rule: its low byte, or the number of its glyph.
    Renumbered,
    NoEscapeBytes,
    VisualOrder,
    SpacingAccents,
    Font,
}

const KINDS: usize = Kind::Font as usize + 1;

measures! {
    /// What is known about an attempt. Its odds are against the text being as it was written.
    pub(in crate::repair) struct Measures {
        /// Always 1.
        base,
        /// How rare it is among its kind, and what only its kind knows to speak for it.
        rarity,
        own_evidence,
        /// Whether another layer has just come off, and whether it was of the same misreading.
        under_a_layer,
        under_the_same,

        // Is the input plausible as it is?
        /// How much its changed words cost beyond usual writing, for each character and in all.
        input_excess_each,
        input_excess,
        /// How much they are real words, and how far they are from any.
        input_words,
        input_non_words,
        /// Whether the characters that change are all signs.
        input_only_signs,
        /// Whether it changes only the last letter of words, and signs that often follow a word.
        input_ends_in_signs,
        /// Whether each of them stands alone, and whether they lie between the brackets of a face.
        input_stands_alone,
        input_in_brackets,
        /// Whether the plain letters of the text are all capitals.
        input_in_capitals,
        /// How far its longest run of accents in the order of the alphabet goes beyond chance.
        input_in_order,
        /// For other attempts: how many characters it spells as misread UTF-8, if all of it does.
        input_spells_utf8,

        // Is the result good by itself?
        result_excess_each,
        result_excess,
        result_words,
        result_non_words,
        /// Whether their language is not one that the encoding is used for.
        result_unsuited,
        /// How many of the characters that come back are no letters, and how many are no text at all.
        result_signs,
        result_junk,
        /// Whether they are all in windows-1252, as in most mojibake.
        result_is_western,
        /// Whether a word has letters of two alphabets.
        result_mixes_scripts,
        /// Whether it has half-width kana, which almost any bytes make.
        result_is_narrow_kana,
        /// How many characters the result spells if it is taken for misread UTF-8 once more.
        result_goes_on,

        // How much evidence is there?
        /// How much less the result costs than the input: as characters, and with its words known.
        character_gain,
        total_gain,
        /// How much more the result costs than the best one that misread UTF-8 gives.
        behind_the_best,
        /// How many distinct characters come back, and how many distinct words change.
        distinct_characters,
        distinct_words,
        /// How many bytes had to be trail bytes of UTF-8, in all and in the longest run.
        trail_bytes,
        trail_bytes_in_a_run,
        /// Whether any place beyond ASCII is left unexplained, and what share of them.
        has_strays,
        stray_share,
        /// How many letters and signs beyond ASCII stay in the words that change.
        letters_left,
        signs_left,
        /// Whether it leaves words that it could change.
        spares_words,
        /// How many bytes it puts back where a space stood.
        restored,
        /// How many lost characters have several of their bytes left, and how many only the first.
        gaps,
        bare_gaps,
        /// Whether a space follows each, and so could be the byte that seems to be gone.
        gaps_before_spaces,
        /// Whether it supposes that the controls of Latin-1 were dropped, though the text has their bytes.
        keeps_controls,
        /// Whether nothing comes back exactly.
        nothing_exact,
    }
    table = include_str!("../../../assets/repair/weights.tsv"), kinds = KINDS
}
