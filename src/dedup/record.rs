//! What a Redis key holds: a lock, and later a record. Numbers are big-endian.
//!
//! ```text
//! lock     "1L" fingerprint:16 owner:16
//! record   "1R" fingerprint:16 revision:8 status:2 headers trailers body
//!          "1G" fingerprint:16 revision:8                  (the response could not be kept)
//! parked   "1P" lease-end:13 window-end:13 lock record     (decimal milliseconds: see store/values.lua)
//! headers  count:4, then a name and a value each; a name, a value or a body is length:4 bytes
//! ```

use axum::response::Response;
use bytes::{Buf, BufMut, Bytes};
use http::{HeaderMap, HeaderName, HeaderValue, StatusCode, response};
use wincode::config::{Configuration, DEFAULT_PREALLOCATION_SIZE_LIMIT, deserialize_exact, serialize};
use wincode::int_encoding::BigEndian;
use wincode::len::UseIntLen;

use super::Revision;
use super::body::{BodyEnd, BufferedBody};
use super::digest::Digest;

const LOCK: &[u8] = b"1L";
const RESPONSE: [u8; 2] = *b"1R";
const GONE: [u8; 2] = *b"1G";
pub(super) const PARKED: &[u8] = b"1P";
const FINGERPRINT_AT: usize = 2;
const REVISION_AT: usize = 18;
const RESPONSE_AT: usize = 26;
const HEADERS_ADDED_BY_A_REPLAY: usize = 4;

/// Big-endian numbers and 32-bit lengths. The size limit stops a damaged header count from exhausting
/// memory, and does not apply to a body.
const ENCODING: Configuration<true, DEFAULT_PREALLOCATION_SIZE_LIMIT, UseIntLen<u32>, BigEndian> =
    Configuration::new();

/// The status, headers, trailers and body.
type StoredResponse<'a> = (u16, HeaderList<'a>, HeaderList<'a>, &'a [u8]);
type HeaderList<'a> = Vec<(&'a [u8], &'a [u8])>;

/// The value of a Redis key.
pub(super) enum RedisValue {
    Lock(Lock),
    Record(DedupRecord),
    Unreadable(Bytes),
}

impl RedisValue {
    pub fn parse(bytes: Bytes) -> Self {
        if let Ok(lock) = bytes[..].try_into()
            && bytes.starts_with(LOCK)
        {
            return Self::Lock(Lock(lock));
        }
        let is_gone = bytes.starts_with(&GONE) && bytes.len() == RESPONSE_AT;
        let record = DedupRecord(bytes);
        if is_gone || record.response().is_some() { Self::Record(record) } else { Self::Unreadable(record.0) }
    }

    pub fn as_bytes(&self) -> &[u8] {
        match self {
            Self::Lock(lock) => lock.as_bytes(),
            Self::Record(DedupRecord(bytes)) | Self::Unreadable(bytes) => bytes,
        }
    }
}

/// Says which request is running under a key, and who is running it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Lock([u8; 34]);

impl Lock {
    pub fn new(fingerprint: Digest, owner: u128) -> Self {
        let mut bytes = [0; 34];
        let mut rest = &mut bytes[..];
        rest.put_slice(LOCK);
        rest.put_slice(&fingerprint.0);
        rest.put_u128(owner);
        Self(bytes)
    }

    pub fn is_for(&self, fingerprint: Digest) -> bool {
        self.0[FINGERPRINT_AT..].starts_with(&fingerprint.0)
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

/// How a request ended. It stays encoded, so that it is one allocation of a known size.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct DedupRecord(Bytes);

impl DedupRecord {
    /// Also makes `body` share the record's memory, so that a response that waits for Redis is held only once.
    pub fn new(
        fingerprint: Digest,
        revision: Revision,
        head: &response::Parts,
        body: &mut BufferedBody,
    ) -> Self {
        let revision = revision.0.to_be_bytes();
        if let BodyEnd::Complete { trailers } = &body.end {
            let trailers = trailers.as_deref().map(header_list).unwrap_or_default();
            let response: StoredResponse =
                (head.status.as_u16(), header_list(&head.headers), trailers, &body.data);
            if let Ok(bytes) = serialize(&(RESPONSE, fingerprint.0, revision, response), ENCODING) {
                let bytes = Bytes::from(bytes);
                body.data = bytes.slice(bytes.len() - body.data.len()..);
                return Self(bytes);
            }
        }
        Self([&GONE[..], &fingerprint.0, &revision].concat().into())
    }

    pub fn is_for(&self, fingerprint: Digest) -> bool {
        self.0[FINGERPRINT_AT..].starts_with(&fingerprint.0)
    }

    pub fn revision(&self) -> Revision {
        Revision((&self.0[REVISION_AT..]).get_u64())
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// The response, if it was kept.
    pub fn response(&self) -> Option<Response<BufferedBody>> {
        let encoded = self.0.strip_prefix(&RESPONSE).and(self.0.get(RESPONSE_AT..))?;
        let (status, headers, trailers, body): StoredResponse = deserialize_exact(encoded, ENCODING).ok()?;
        let trailers = if trailers.is_empty() { None } else { Some(Box::new(self.header_map(trailers)?)) };
        let body = BufferedBody { data: self.0.slice_ref(body), end: BodyEnd::Complete { trailers } };
        let mut response = Response::new(body);
        *response.status_mut() = StatusCode::from_u16(status).ok()?;
        *response.headers_mut() = self.header_map(headers)?;
        Some(response)
    }

    /// The values share this record's memory.
    fn header_map(&self, list: HeaderList) -> Option<HeaderMap> {
        let mut headers = HeaderMap::try_with_capacity(list.len() + HEADERS_ADDED_BY_A_REPLAY).ok()?;
        for (name, value) in list {
            let name = HeaderName::from_bytes(name).ok()?;
            let value = HeaderValue::from_maybe_shared(self.0.slice_ref(value)).ok()?;
            headers.try_append(name, value).ok()?;
        }
        Some(headers)
    }
}

fn header_list(headers: &HeaderMap) -> HeaderList<'_> {
    headers.iter().map(|(name, value)| (name.as_ref(), value.as_bytes())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> DedupRecord {
        let (head, ()) = Response::builder().header("set-cookie", "a=1").body(()).unwrap().into_parts();
        let mut body =
            BufferedBody { data: Bytes::from_static(b"paid"), end: BodyEnd::Complete { trailers: None } };
        DedupRecord::new(Digest([7; 16]), Revision(3), &head, &mut body)
    }

    /// Instances of two releases share one Redis during an upgrade.
    #[test]
    fn a_record_keeps_its_documented_bytes() {
        let response = b"\0\xc8\0\0\0\x01\0\0\0\x0aset-cookie\0\0\0\x03a=1\0\0\0\0\0\0\0\x04paid";
        assert_eq!(sample().0, [&b"1R"[..], &[7; 16], &3_u64.to_be_bytes(), response].concat());
    }

    #[test]
    fn a_body_of_many_megabytes_is_kept() {
        let (head, ()) = Response::new(()).into_parts();
        let data = Bytes::from(vec![1; 9 << 20]);
        let mut body = BufferedBody { data: data.clone(), end: BodyEnd::Complete { trailers: None } };
        let record = DedupRecord::new(Digest([7; 16]), Revision(0), &head, &mut body);
        assert!(record.response().unwrap().body().data == data && body.data == data);
    }

    #[test]
    fn a_record_that_is_cut_short_or_too_long_is_unreadable() {
        let whole = sample().0;
        assert!(matches!(RedisValue::parse(whole.clone()), RedisValue::Record(record) if record == sample()));
        let longer = Bytes::from([&whole[..], b"!"].concat());
        for bytes in (0..whole.len()).map(|length| whole.slice(..length)).chain([longer]) {
            assert!(matches!(RedisValue::parse(bytes), RedisValue::Unreadable(_)));
        }
    }

    #[test]
    fn no_changed_byte_makes_a_record_that_cannot_be_replayed() {
        for (index, byte) in
            (0..sample().size()).flat_map(|index| [0, b'G', b'L', 255].map(|byte| (index, byte)))
        {
            let mut bytes = sample().0.to_vec();
            bytes[index] = byte;
            if let RedisValue::Record(record) = RedisValue::parse(bytes.into()) {
                assert_eq!(record.response().unwrap().body().data.len(), 4);
            }
        }
    }
}
