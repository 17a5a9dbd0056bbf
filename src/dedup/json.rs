//! One spelling for all JSON texts that differ only in white space, member order or string escapes.
//!
//! This does not go through `serde_json::Value`, which would round numbers, drop repeated members and
//! allocate for every node.

use std::ops::Range;

/// Sorting copies a member once for each object around it, so this bounds the time as well as the stack.
const MAX_DEPTH: usize = 64;

/// The canonical form of `text`, or `None` if it is not shaped like JSON or is nested too deeply.
pub(super) fn canonical(text: &[u8]) -> Option<Vec<u8>> {
    let out = Vec::with_capacity(2 * text.len());
    let mut rewriter = Rewriter { text, at: 0, copied: 0, out, members: Vec::with_capacity(16) };
    rewriter.value(0)?;
    if rewriter.peek().is_some() {
        return None;
    }
    rewriter.flush();
    Some(rewriter.out)
}

/// Text that stays as it is gets copied in whole runs: the output so far is `out`, then `text[copied..at]`.
struct Rewriter<'a> {
    text: &'a [u8],
    at: usize,
    copied: usize,
    out: Vec<u8>,
    /// The members of every object that is still open.
    members: Vec<Member>,
}

/// Where a member lies in the output.
struct Member {
    /// The first four bytes of its name, which decide most comparisons.
    rank: u64,
    name: Range<usize>,
    end: usize,
}

impl Rewriter<'_> {
    fn output_len(&self) -> usize {
        self.out.len() + self.at - self.copied
    }

    fn flush(&mut self) {
        self.out.extend_from_slice(&self.text[self.copied..self.at]);
        self.copied = self.at;
    }

    /// The next byte that is not white space.
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        if *self.text.get(self.at)? <= b' ' {
            self.skip_space();
        }
        self.text.get(self.at).copied()
    }

    fn skip_space(&mut self) {
        self.flush();
        while let Some(b' ' | b'\t' | b'\n' | b'\r') = self.text.get(self.at) {
            self.at += 1;
        }
        self.copied = self.at;
    }

    /// Passes the punctuation `byte`, if it comes next.
    #[inline(always)]
    fn accept(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    #[inline(always)]
    fn value(&mut self, depth: usize) -> Option<()> {
        match self.peek()? {
            b'"' => self.string(),
            b'{' if depth < MAX_DEPTH => self.object(depth + 1),
            b'[' if depth < MAX_DEPTH => self.list(b']', |rewriter| rewriter.value(depth + 1)),
            _ => self.literal(),
        }
    }

    /// A number keeps its digits: `1`, `1.0` and `1e0` may mean different things to a handler.
    fn literal(&mut self) -> Option<()> {
        self.at += match &self.text[self.at..] {
            [b't', b'r', b'u', b'e', ..] | [b'n', b'u', b'l', b'l', ..] => 4,
            [b'f', b'a', b'l', b's', b'e', ..] => 5,
            rest => number_length(rest)?,
        };
        Some(())
    }

    #[inline(always)]
    fn string(&mut self) -> Option<()> {
        let (mut end, mut needs_decoding) = (self.at + 1, false);
        loop {
            end += find_quote_or_escape(self.text.get(end..)?)? + 1;
            if self.text[end - 1] == b'"' {
                break;
            }
            // serde_json would write the other escapes as they stand.
            needs_decoding |= matches!(self.text.get(end), Some(b'u' | b'/'));
            end += 1;
        }
        if needs_decoding {
            self.respell(end)?;
        }
        self.at = end;
        Some(())
    }

    /// A string that does not decode, such as half a surrogate pair, stays as it is.
    fn respell(&mut self, end: usize) -> Option<()> {
        if let Ok(string) = serde_json::from_slice::<String>(&self.text[self.at..end]) {
            self.flush();
            self.copied = end;
            serde_json::to_writer(&mut self.out, &string).ok()?;
        }
        Some(())
    }

    fn list(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.at += 1;
        if self.accept(close) {
            return Some(());
        }
        loop {
            item(self)?;
            if !self.accept(b',') {
                return self.accept(close).then_some(());
            }
        }
    }

    fn object(&mut self, depth: usize) -> Option<()> {
        let first = self.members.len();
        self.list(b'}', |rewriter| rewriter.member(depth))?;
        if !self.members[first..].is_sorted_by(|left, right| left.rank < right.rank) {
            self.sort(first);
        }
        self.members.truncate(first);
        Some(())
    }

    fn member(&mut self, depth: usize) -> Option<()> {
        if self.peek()? != b'"' {
            return None;
        }
        let (at, start) = (self.at, self.output_len());
        self.string()?;
        let name = start..self.output_len();
        let spelling = if self.copied > at { &self.out[start..] } else { &self.text[at..self.at] };
        let rank = spelling[1..].iter().take(4).fold(0, |rank, &byte| rank << 8 | u64::from(byte));
        if !self.accept(b':') {
            return None;
        }
        self.value(depth)?;
        self.members.push(Member { rank, name, end: self.output_len() });
        Some(())
    }

    /// Orders the object just passed by name. The sort is stable, as the last of a repeated name wins.
    fn sort(&mut self, first: usize) {
        self.flush();
        let (out, members) = (&mut self.out, &mut self.members[first..]);
        let (start, end) = (members[0].name.start, out.len());
        let name = |member: &Member| &out[member.name.clone()];
        members.sort_by(|left, right| left.rank.cmp(&right.rank).then_with(|| name(left).cmp(name(right))));
        // The sorted members are written after the object, and then moved over the unsorted ones.
        for member in members {
            out.extend_from_within(member.name.start..member.end);
            out.push(b',');
        }
        out.copy_within(end..end + (end - 1 - start), start);
        out.truncate(end);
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
/// at a time. With `memchr` alone a request takes 6.1% more instructions in the benchmark's `new-10k` case,
/// and 7.6% more in `new-500k`.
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
        let form = |text: &str| canonical(text.as_bytes()).unwrap_or_else(|| text.into());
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
            let form = canonical(format!("{value:#}").as_bytes()).unwrap();
            prop_assert_eq!(&serde_json::from_slice::<Value>(&form).unwrap(), &value);
            prop_assert_eq!(canonical(respelled(&value).as_bytes()), Some(form));
        }
    }
}
