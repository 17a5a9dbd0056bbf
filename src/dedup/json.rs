//! One spelling for all JSON texts that differ only in white space, member order or string escapes.
//!
//! This does not go through `serde_json::Value`, which would round numbers, drop repeated members and
//! allocate for every node. Stored fingerprints are made of this form, so it must never change.

use std::borrow::Cow;

/// Sorting copies a member for each object around it, so this bounds the time as well as the stack.
const MAX_DEPTH: usize = 64;

/// The canonical form of `text`, or `None` if it is not shaped like JSON or is nested too deeply.
pub(super) fn canonical(text: &[u8]) -> Option<Cow<'_, [u8]>> {
    let mut rewriter =
        Rewriter { text, copied: 0, out: Vec::new(), members: Vec::with_capacity(16), unsorted: Vec::new() };
    let end = rewriter.value(0, 0)?;
    if !text[end..].iter().all(|&byte| is_space(byte)) {
        return None;
    }
    if rewriter.copied == 0 {
        return Some(Cow::Borrowed(&text[..end]));
    }
    rewriter.copy_up_to(end);
    Some(Cow::Owned(rewriter.out))
}

/// Text that stays as it is gets copied in whole runs: the output so far is `out`, and then the text from
/// `copied` on. Each method that reads takes the position at which to start, and returns the one after.
struct Rewriter<'a> {
    text: &'a [u8],
    copied: usize,
    out: Vec<u8>,
    /// The members of every object that is still open.
    members: Vec<Member>,
    /// Holds an object that was already in `out`, while its members are written back in order.
    unsorted: Vec<u8>,
}

/// Where a member lies in the output.
struct Member {
    /// The first four bytes after its opening quote, which decide most comparisons.
    rank: u32,
    start: usize,
    name_end: usize,
    end: usize,
}

impl Rewriter<'_> {
    /// Where the text at `at` goes in the output.
    fn output_position(&self, at: usize) -> usize {
        self.out.len() + at - self.copied
    }

    #[inline]
    fn copy_up_to(&mut self, at: usize) {
        if self.copied == 0 {
            self.out.reserve(self.text.len());
        }
        self.out.extend_from_slice(&self.text[self.copied..at]);
        self.copied = at;
    }

    /// The next byte that is not white space, and its position.
    #[inline(always)]
    fn token(&mut self, at: usize) -> Option<(u8, usize)> {
        let byte = *self.text.get(at)?;
        if byte > b' ' {
            return Some((byte, at));
        }
        let at = self.drop_space(at);
        Some((*self.text.get(at)?, at))
    }

    fn drop_space(&mut self, at: usize) -> usize {
        self.copy_up_to(at);
        self.copied += self.text[at..].iter().take_while(|&&byte| is_space(byte)).count();
        self.copied
    }

    #[inline(always)]
    fn value(&mut self, at: usize, depth: usize) -> Option<usize> {
        match self.token(at)? {
            (b'"', at) => self.string(at),
            (b'{', at) if depth < MAX_DEPTH => self.object(at, depth + 1),
            (b'[', at) if depth < MAX_DEPTH => self.array(at, depth + 1),
            (_, at) => Some(at + literal_length(&self.text[at..])?),
        }
    }

    #[inline(always)]
    fn string(&mut self, at: usize) -> Option<usize> {
        let stop = at + 1 + find_quote_or_escape(&self.text[at + 1..])?;
        if self.text[stop] == b'"' { Some(stop + 1) } else { self.string_with_escapes(at, stop) }
    }

    /// A string that does not decode, such as half a surrogate pair, stays as it is.
    fn string_with_escapes(&mut self, at: usize, first_escape: usize) -> Option<usize> {
        let (mut stop, mut needs_decoding) = (first_escape, false);
        while self.text[stop] == b'\\' {
            // serde_json would write the other escapes as they stand.
            needs_decoding |= matches!(self.text.get(stop + 1), Some(b'u' | b'/'));
            stop += 2 + find_quote_or_escape(self.text.get(stop + 2..)?)?;
        }
        let end = stop + 1;
        if needs_decoding && let Ok(string) = serde_json::from_slice::<String>(&self.text[at..end]) {
            self.copy_up_to(at);
            self.copied = end;
            serde_json::to_writer(&mut self.out, &string).ok()?;
        }
        Some(end)
    }

    /// Reads the items between the bracket at `at` and `close`.
    #[inline(always)]
    fn list(
        &mut self,
        at: usize,
        close: u8,
        mut item: impl FnMut(&mut Self, usize) -> Option<usize>,
    ) -> Option<usize> {
        let (first, mut at) = self.token(at + 1)?;
        if first == close {
            return Some(at + 1);
        }
        loop {
            let item_end = item(self, at)?;
            match self.token(item_end)? {
                (b',', comma) => at = comma + 1,
                (byte, last) => return (byte == close).then_some(last + 1),
            }
        }
    }

    fn array(&mut self, at: usize, depth: usize) -> Option<usize> {
        self.list(at, b']', |rewriter, at| rewriter.value(at, depth))
    }

    fn object(&mut self, at: usize, depth: usize) -> Option<usize> {
        let first = self.members.len();
        let end = self.list(at, b'}', |rewriter, at| rewriter.member(at, depth))?;
        if !self.members[first..].is_sorted_by(|left, right| left.rank < right.rank) {
            self.sort(first, at + 1, end - 1);
        }
        self.members.truncate(first);
        Some(end)
    }

    #[inline(always)]
    fn member(&mut self, at: usize, depth: usize) -> Option<usize> {
        let (b'"', at) = self.token(at)? else { return None };
        let start = self.output_position(at);
        let after_name = self.string(at)?;
        let name_end = self.output_position(after_name);
        let name = if self.copied > at { &self.out[start..] } else { &self.text[at..after_name] };
        let rank = rank(&name[1..]);
        let (b':', colon) = self.token(after_name)? else { return None };
        let after_value = self.value(colon + 1, depth)?;
        self.members.push(Member { rank, start, name_end, end: self.output_position(after_value) });
        Some(after_value)
    }

    /// Writes the members from `first` on, which are the text from `from` to `to`, in the order of their
    /// names. The sort is stable, as the last of a repeated name wins.
    fn sort(&mut self, first: usize, from: usize, to: usize) {
        let start = self.members[first].start;
        let is_unchanged = self.copied <= from;
        let unsorted = if is_unchanged {
            self.copy_up_to(from);
            &self.text[from..to]
        } else {
            self.copy_up_to(to);
            self.unsorted.clear();
            self.unsorted.extend_from_slice(&self.out[start..]);
            self.out.truncate(start);
            &self.unsorted
        };
        let members = &mut self.members[first..];
        let name = |member: &Member| &unsorted[member.start - start..member.name_end - start];
        members.sort_by(|left, right| left.rank.cmp(&right.rank).then_with(|| name(left).cmp(name(right))));
        for member in members {
            self.out.extend_from_slice(&unsorted[member.start - start..member.end - start]);
            self.out.push(b',');
        }
        self.out.pop();
        self.copied = to;
    }
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r')
}

/// Up to four bytes as one number.
fn rank(bytes: &[u8]) -> u32 {
    match bytes.first_chunk() {
        Some(four) => u32::from_be_bytes(*four),
        None => bytes.iter().fold(0, |rank, &byte| rank << 8 | u32::from(byte)),
    }
}

/// A number keeps its digits: `1`, `1.0` and `1e0` may mean different things to a handler.
#[inline(always)]
fn literal_length(text: &[u8]) -> Option<usize> {
    match text {
        [b't', b'r', b'u', b'e', ..] | [b'n', b'u', b'l', b'l', ..] => Some(4),
        [b'f', b'a', b'l', b's', b'e', ..] => Some(5),
        _ => number_length(text),
    }
}

/// Only JSON's own numbers, so that a bare word, date or hex token is not mistaken for JSON and trimmed.
fn number_length(text: &[u8]) -> Option<usize> {
    let digits = |start: usize| {
        let count = text.get(start..)?.iter().take_while(|byte| byte.is_ascii_digit()).count();
        (count > 0).then_some(start + count)
    };
    let start = usize::from(text.first() == Some(&b'-'));
    let mut end = if text.get(start) == Some(&b'0') { start + 1 } else { digits(start)? };
    if text.get(end) == Some(&b'.') {
        end = digits(end + 1)?;
    }
    if let Some(b'e' | b'E') = text.get(end) {
        end = digits(end + 1 + usize::from(matches!(text.get(end + 1), Some(b'+' | b'-'))))?;
    }
    Some(end)
}

/// Most strings are too short to repay a call to `memchr`, so their first 48 bytes are searched here, eight
/// at a time. With `memchr` alone a request takes 11% more instructions in the benchmark's `new-500k` case.
#[inline(always)]
fn find_quote_or_escape(text: &[u8]) -> Option<usize> {
    const ONES: u64 = 0x0101_0101_0101_0101;
    // Sets the top bit of the first byte of `word` that equals `byte`, and of no byte before it.
    let mark = |word: u64, byte: u8| {
        let difference = word ^ (ONES * u64::from(byte));
        difference.wrapping_sub(ONES) & !difference & (ONES << 7)
    };
    let mut passed = 0;
    for word in text.as_chunks().0.iter().take(6) {
        let word = u64::from_le_bytes(*word);
        let marks = mark(word, b'"') | mark(word, b'\\');
        if marks != 0 {
            return Some(passed + marks.trailing_zeros() as usize / 8);
        }
        passed += 8;
    }
    Some(passed + memchr::memchr2(b'"', b'\\', &text[passed..])?)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::Value;

    use super::*;

    fn same(left: &str, right: &str) -> bool {
        let form = |text: &str| canonical(text.as_bytes()).map_or_else(|| text.into(), Cow::into_owned);
        form(left) == form(right)
    }

    #[test]
    fn spelling_does_not_matter() {
        assert!(same(
            r#"{"b":[1,{"y":2,"x":{}}],"a":null}"#,
            "{ \"a\": null,\n\t\"b\": [1, {\"x\": { }, \"y\": 2}] }\r\n"
        ));
        assert!(same(r#"{"\u00e9":"a\/b\u000a\ud83e\udde9\""}"#, r#"{"é":"a/b\n🧩\""}"#));
    }

    /// A retry after an upgrade is compared with a fingerprint that the earlier release stored.
    #[test]
    fn the_canonical_form_stays_as_it_was_released() {
        let text =
            r#" {"abcde":{"z":1, "y":"\/"},"abcd":[{"b":0,"a":0}],"aa":"\ud800","\u0062":2,"":3,"b":1} "#;
        let form = r#"{"":3,"b":2,"b":1,"aa":"\ud800","abcd":[{"a":0,"b":0}],"abcde":{"y":"/","z":1}}"#;
        assert_eq!(canonical(text.as_bytes()).unwrap(), form.as_bytes());
    }

    #[test]
    fn meaning_does() {
        for (left, right) in [
            ("[123456789012345678901234567890]", "[123456789012345678901234567891]"),
            ("[0.10000000000000000001]", "[0.1]"),
            ("[1,2]", "[2,1]"),
            ("[1 2]", "[12]"),
            ("1 2", "1"),
            (r#"["a b"]"#, r#"["ab"]"#),
            (r#"["a\" , \"b"]"#, r#"["a\",\"b"]"#),
            (r#"["1"]"#, "[1]"),
            (r#"["\ud800"]"#, r#"["\ud801"]"#),
            (r#"{"a":1,"a":2}"#, r#"{"a":2,"a":1}"#),
            (r#"{"a":1,"\u0061":2}"#, r#"{"\u0061":2,"a":1}"#),
        ] {
            assert!(!same(left, right), "{left} and {right}");
        }
    }

    #[test]
    fn broken_or_deep_text_has_no_canonical_form() {
        let deep = "[".repeat(100_000) + &"]".repeat(100_000);
        for text in ["", " ", "{", r#"{"a"}"#, r#"{"a":1,}"#, "{a:1}", "[1,]", "\"a", "\"a\\", &deep] {
            assert_eq!(canonical(text.as_bytes()), None, "{text}");
        }
    }

    #[test]
    fn a_bare_word_is_json_only_where_serde_json_agrees() {
        let words =
            "true false null 0 -0 10 -1.50 1e9 1E+9 0.1e-9 hello nul truer 3fa9 2027-01-01 007 - +1 1. .5 1e";
        for text in
            words.split(' ').flat_map(|word| [format!("{word}\n"), format!("[ {word} ]"), word.into()])
        {
            let is_json = serde_json::from_str::<Value>(&text).is_ok();
            assert_eq!(canonical(text.as_bytes()).is_some(), is_json, "{text}");
        }
    }

    fn values() -> impl Strategy<Value = Value> {
        let text = || "[ab\"\\\\/\n\u{1}é ,:{]{0,4}|[a\"]{5,7}|x{40,60}\"?";
        let leaf =
            prop_oneof![Just(Value::Null), any::<i64>().prop_map(Value::from), text().prop_map(Value::from)];
        leaf.prop_recursive(4, 40, 6, move |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..6).prop_map(Value::from),
                prop::collection::vec((text(), inner), 0..6).prop_map(Value::from_iter),
            ]
        })
    }

    /// With its members in reverse order, and its names in `\u` escapes.
    fn respelled(value: &Value) -> String {
        let member = |(name, value): (&String, &Value)| {
            let name: String = name.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect();
            format!("\"{name}\":{}", respelled(value))
        };
        match value {
            Value::Array(items) => format!("[{}]", items.iter().map(respelled).collect::<Vec<_>>().join(",")),
            Value::Object(members) => {
                format!("{{{}}}", members.iter().rev().map(member).collect::<Vec<_>>().join(","))
            }
            leaf => leaf.to_string(),
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_canonical_form_is_the_same_value(value in values()) {
            let form = canonical(format!("{value:#}").as_bytes()).unwrap().into_owned();
            prop_assert_eq!(&serde_json::from_slice::<Value>(&form).unwrap(), &value);
            prop_assert_eq!(canonical(respelled(&value).as_bytes()).map(Cow::into_owned), Some(form));
        }
    }
}
