//! One spelling for all JSON texts that differ only in white space, member order or string escapes.
//!
//! This does not go through `serde_json::Value`, which would round numbers, drop repeated members and
//! allocate for every node.

use std::ops::Range;

/// Sorting copies a member once for each object around it, so this bounds the time as well as the stack.
const MAX_DEPTH: usize = 64;

/// The canonical form of `text`, or `None` if it is not shaped like JSON or is nested too deeply.
pub(super) fn canonical(text: &[u8]) -> Option<Vec<u8>> {
    let mut rewriter = Rewriter { rest: text, out: Vec::with_capacity(text.len()), members: Vec::new() };
    rewriter.value(0)?;
    rewriter.peek().is_none().then_some(rewriter.out)
}

struct Rewriter<'a> {
    rest: &'a [u8],
    out: Vec<u8>,
    /// The members of every object that is still open.
    members: Vec<Member>,
}

/// Where a member lies in the output.
struct Member {
    name: Range<usize>,
    end: usize,
}

impl Rewriter<'_> {
    /// The next byte that is not white space.
    fn peek(&mut self) -> Option<u8> {
        while let [b' ' | b'\t' | b'\n' | b'\r', rest @ ..] = self.rest {
            self.rest = rest;
        }
        self.rest.first().copied()
    }

    /// Copies the punctuation `byte`, if it comes next.
    fn accept(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        if found {
            self.rest = &self.rest[1..];
            self.out.push(byte);
        }
        found
    }

    fn copy(&mut self, length: usize) {
        let (token, rest) = self.rest.split_at(length);
        self.out.extend_from_slice(token);
        self.rest = rest;
    }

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
        let is_literal = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.');
        let length = self.rest.iter().take_while(is_literal).count();
        (length > 0).then(|| self.copy(length))
    }

    fn string(&mut self) -> Option<()> {
        let (mut end, mut escaped) = (1, false);
        loop {
            end += memchr::memchr2(b'"', b'\\', self.rest.get(end..)?)? + 1;
            if self.rest[end - 1] == b'"' {
                break;
            }
            // serde_json writes the other escapes as they stand.
            escaped |= matches!(self.rest.get(end), Some(b'u' | b'/'));
            end += 1;
        }
        if escaped && let Ok(text) = serde_json::from_slice::<String>(&self.rest[..end]) {
            self.rest = &self.rest[end..];
            return serde_json::to_writer(&mut self.out, &text).ok();
        }
        self.copy(end);
        Some(())
    }

    fn list(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.copy(1);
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
        self.sort(first);
        self.members.truncate(first);
        Some(())
    }

    fn member(&mut self, depth: usize) -> Option<()> {
        let start = self.out.len();
        (self.peek()? == b'"').then(|| self.string())??;
        let name = start..self.out.len();
        self.accept(b':').then(|| self.value(depth))??;
        self.members.push(Member { name, end: self.out.len() });
        Some(())
    }

    /// Orders the object just written by name. The sort is stable, as the last of a repeated name wins.
    fn sort(&mut self, first: usize) {
        let Self { out, members, .. } = self;
        let members = &mut members[first..];
        let name = |member: &Member| &out[member.name.clone()];
        if members.is_sorted_by_key(name) {
            return;
        }
        let (start, end) = (members[0].name.start, out.len());
        members.sort_by_key(name);
        for member in members {
            out.extend_from_within(member.name.start..member.end);
            out.push(b',');
        }
        out.copy_within(end..end + (end - 1 - start), start);
        out.truncate(end);
    }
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

    fn values() -> impl Strategy<Value = Value> {
        let text = || "[ab\"\\\\/\n\u{1}é ,:{]{0,4}";
        let leaf =
            prop_oneof![Just(Value::Null), any::<i64>().prop_map(Value::from), text().prop_map(Value::from)];
        leaf.prop_recursive(4, 40, 6, move |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..6).prop_map(Value::from),
                prop::collection::vec((text(), inner), 0..6).prop_map(Value::from_iter),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_canonical_form_is_the_same_value(value in values()) {
            let form = canonical(format!("{value:#}").as_bytes()).unwrap();
            prop_assert_eq!(&serde_json::from_slice::<Value>(&form).unwrap(), &value);
            prop_assert_eq!(canonical(value.to_string().as_bytes()), Some(form));
        }
    }
}
