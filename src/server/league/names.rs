//! Names and other short texts that people type.

use caseless::Caseless;
use icu_properties::CodePointSetData;
use icu_properties::props::{BidiControl, DefaultIgnorableCodePoint, Diacritic};
use serde::Serialize;
use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;

use crate::api::ErrorCode;
use crate::server::store::{AppResult, secret};

pub(crate) const MAX_CHARS: usize = 40;
/// Begins the field of a player's record that reserves a name's [`digest`].
pub(crate) const HAD: &str = "had:";
/// Begins the field that reserves one of its [`readings`].
pub(crate) const READ_AS: &str = "read-as:";
/// Begins the two fields that hold a player's name and display name in their [`searchable`] form.
pub(crate) const SEARCH: &str = "search:";
/// Symbols that draw nothing, though Unicode counts them neither as spaces nor as ignorable.
const BLANK_SYMBOLS: [char; 3] = ['\u{2800}', '\u{1d159}', '\u{fffc}'];

/// Up to 40 printable characters of any script, in the form that the Lua function `set_name` takes.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Name {
    text: String,
    folded: String,
    digest: String,
    readings: [String; 2],
    searchable: String,
}

impl Name {
    pub fn parse(text: &str) -> AppResult<Self> {
        let text = printable(text, MAX_CHARS).ok_or(ErrorCode::InvalidName)?;
        let (folded, searchable) = (fold(&text), searchable(&text));
        Ok(Self { folded, searchable, digest: digest(&text), readings: readings(&text), text })
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }
}

/// What reserves a name for ever, without keeping it readable once its account is deleted.
pub(crate) fn digest(name: &str) -> String {
    secret::digest(&fold(name))
}

/// Digests of how a name looks, by Unicode's data on confusable characters. Two names that share one read the
/// same.
///
/// One is of the name without case. The other is of the name as typed, because some letters look alike only
/// as capitals, such as the Latin B and the Cyrillic В.
pub(crate) fn readings(name: &str) -> [String; 2] {
    let invisible = CodePointSetData::new::<DefaultIgnorableCodePoint>();
    let visible: String =
        name.replace(BLANK_SYMBOLS, " ").nfkc().filter(|&c| !invisible.contains(c)).collect();
    let as_typed = visible.split_whitespace().collect::<Vec<_>>().join(" ");
    [("folded", fold(&as_typed)), ("as typed", as_typed)]
        .map(|(form, text)| secret::digest(&format!("{form}:{}", skeleton(&text).collect::<String>())))
}

/// `text` as a search compares it: folded, without accents, and with punctuation as spaces.
pub(crate) fn searchable(text: &str) -> String {
    let accents = CodePointSetData::new::<Diacritic>();
    let mut plain = String::new();
    for c in fold(text).nfd().filter(|&c| !accents.contains(c)) {
        // These letters have no form with a separate accent.
        match c {
            'ø' => plain.push('o'),
            'ł' => plain.push('l'),
            'đ' => plain.push('d'),
            'ı' => plain.push('i'),
            'æ' => plain.push_str("ae"),
            'œ' => plain.push_str("oe"),
            '\'' | '’' => (),
            '-' | '_' | '.' | ',' | '@' => plain.push(' '),
            c => plain.push(c),
        }
    }
    plain.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// `text` trimmed and composed, if that leaves at most `max_chars`.
pub(crate) fn tidy(text: &str, max_chars: usize) -> Option<String> {
    let text: String = text.trim().nfc().take(max_chars + 1).collect();
    (text.chars().count() <= max_chars).then_some(text)
}

/// Like [`tidy`], if the result is also one visible line.
pub(crate) fn printable(text: &str, max_chars: usize) -> Option<String> {
    let disturbs = |c: char| {
        c.is_control()
            || matches!(c, '\u{2028}' | '\u{2029}')
            || CodePointSetData::new::<BidiControl>().contains(c)
    };
    let is_blank = |text: &str| fold(&text.replace(BLANK_SYMBOLS, " ")).is_empty();
    tidy(text, max_chars).filter(|text| !text.contains(disturbs) && !is_blank(text))
}

/// `text` without what a reader would not count as a difference: case, Unicode form, invisible
/// characters and extra spaces.
pub(crate) fn fold(text: &str) -> String {
    let invisible = CodePointSetData::new::<DefaultIgnorableCodePoint>();
    let visible = text.chars().filter(|&c| !invisible.contains(c));
    let folded: String = visible.nfd().default_case_fold().nfkd().default_case_fold().nfkc().collect();
    folded.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_read_the_same_are_the_same() {
        let same = [
            ("Zoë", " ZOE\u{308} "),
            ("Straße", "STRASSE"),
            ("Ada", "Ａｄａ"),
            ("Ada", "A\u{200b}da"),
            ("Ada L", "ada \u{a0}l"),
            ("ΟΔΟΣ", "οδος"),
        ];
        for (one, other) in same {
            assert_eq!(Name::parse(one).unwrap().digest, Name::parse(other).unwrap().digest, "{one}");
        }
        assert_ne!(fold("Zoe"), fold("Zoë"));
    }

    #[test]
    fn names_that_look_alike_share_a_reading_and_others_do_not() {
        let alike = |one, other| readings(one).iter().any(|reading| readings(other).contains(reading));
        for (one, other) in
            [("O'Brien", "o’brien"), ("Ada", "\u{410}da"), ("Bob", "\u{412}ob"), ("Al", "Al\u{2800}")]
        {
            assert!(alike(one, other), "{one}");
        }
        for (one, other) in [("Zoe", "Zoë"), ("Ian", "Lan"), ("Sam", "Sam B"), ("李", "季")] {
            assert!(!alike(one, other), "{one}");
        }
    }

    #[test]
    fn any_script_and_any_punctuation_is_kept_as_typed() {
        for text in ["Zoë, \"李\"", "=1+1", "<b>", "👩‍🔬", "می‌خواهم", &"李".repeat(40)] {
            assert_eq!(Name::parse(text).unwrap().as_str(), text);
        }
    }

    #[test]
    fn what_is_invisible_too_long_or_disturbs_its_surroundings_is_refused() {
        for text in
            ["", "  ", "\u{200b}", "\u{3164}", "\u{2800}", "a\nb", "a\0b", "a\u{202e}b", &"a".repeat(41)]
        {
            assert!(Name::parse(text).is_err(), "{text:?}");
        }
    }
}
