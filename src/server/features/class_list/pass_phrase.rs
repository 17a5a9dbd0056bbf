//! Pass phrases that a child can read off a card and type on a phone without changing keyboards.

/// 256 short words, so that one random byte chooses one.
const WORDS: &str = include_str!("words.txt");
const LENGTH: usize = 4;

/// That is 32 bits, which the limits on wrong guesses make ample.
pub(super) fn new() -> String {
    let words: Vec<&str> = WORDS.split_whitespace().collect();
    // The first six bytes of a version 4 UUID are all random.
    let random = uuid::Uuid::new_v4().into_bytes();
    random[..LENGTH].iter().map(|&byte| words[usize::from(byte)]).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn there_are_256_different_words_of_plain_small_letters() {
        let words: Vec<&str> = WORDS.split_whitespace().collect();
        assert_eq!((words.len(), words.iter().collect::<HashSet<_>>().len()), (256, 256));
        assert!(
            words.iter().all(|word| word.len() >= 3 && word.bytes().all(|byte| byte.is_ascii_lowercase()))
        );
    }
}
