//! Names and other short texts that people type.

use caseless::Caseless;
use icu_properties::CodePointSetData;
use icu_properties::props::{BidiControl, DefaultIgnorableCodePoint};
use unicode_normalization::UnicodeNormalization;

use super::error::AppResult;
use super::secret;
use crate::api::ErrorCode;

const MAX_CHARS: usize = 40;

/// Up to 40 printable characters of any script.
#[derive(Debug, Clone)]
pub(crate) struct Name(String);

impl Name {
    pub fn parse(text: &str) -> AppResult<Self> {
        Ok(Self(printable(text, MAX_CHARS).ok_or(ErrorCode::InvalidName)?))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn folded(&self) -> String {
        fold(&self.0)
    }

    /// What reserves the name for ever, without keeping it readable once its account is deleted.
    pub fn digest(&self) -> String {
        secret::digest(&self.folded())
    }
}

/// `text` trimmed and composed, if that leaves one visible line of at most `max_chars`.
pub(crate) fn printable(text: &str, max_chars: usize) -> Option<String> {
    let text: String = text.trim().nfc().take(max_chars + 1).collect();
    let disturbs = |c: char| {
        c.is_control()
            || matches!(c, '\u{2028}' | '\u{2029}')
            || CodePointSetData::new::<BidiControl>().contains(c)
    };
    (text.chars().count() <= max_chars && !text.contains(disturbs) && !fold(&text).is_empty()).then_some(text)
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
            assert_eq!(Name::parse(one).unwrap().digest(), Name::parse(other).unwrap().digest(), "{one}");
        }
        assert_ne!(fold("Zoe"), fold("Zoë"));
    }

    #[test]
    fn any_script_and_any_punctuation_is_kept_as_typed() {
        for text in ["Zoë, \"李\"", "=1+1", "<b>", "👩‍🔬", "می‌خواهم", &"李".repeat(40)] {
            assert_eq!(Name::parse(text).unwrap().as_str(), text);
        }
    }

    #[test]
    fn what_is_invisible_too_long_or_disturbs_its_surroundings_is_refused() {
        for text in ["", "  ", "\u{200b}", "\u{3164}", "a\nb", "a\0b", "a\u{202e}b", &"a".repeat(41)] {
            assert!(Name::parse(text).is_err(), "{text:?}");
        }
    }
}
