//! What a Redis key holds: a lock, and later a record. Numbers are big-endian.
//!
//! ```text
//! lock     "1L" fingerprint:16 owner:16
//! record   "1R" fingerprint:16 revision:8 status:2 headers trailers body
//!          "1G" fingerprint:16 revision:8                  (the response could not be kept)
//! headers  count:4, then a name and a value each; a name, a value or a body is length:4 bytes
//! ```

use axum::response::Response;
use bytes::{Buf, BufMut, Bytes};
use http::{HeaderMap, HeaderName, HeaderValue, StatusCode, response};

use super::Revision;
use super::body::{Buffered, End};
use super::digest::Digest;

const LOCK: &[u8] = b"1L";
const RESPONSE: &[u8] = b"1R";
const GONE: &[u8] = b"1G";
const FINGERPRINT_AT: usize = 2;
const REVISION_AT: usize = 18;
const RESPONSE_AT: usize = 26;

/// The value of a Redis key.
pub(super) enum Stored {
    Lock(Lock),
    Record(Record),
    Unreadable(Bytes),
}

impl Stored {
    pub fn parse(bytes: Bytes) -> Self {
        if let Ok(lock) = bytes[..].try_into()
            && bytes.starts_with(LOCK)
        {
            return Self::Lock(Lock(lock));
        }
        let is_gone = bytes.starts_with(GONE) && bytes.len() == RESPONSE_AT;
        let record = Record(bytes);
        if is_gone || record.response().is_some() { Self::Record(record) } else { Self::Unreadable(record.0) }
    }

    pub fn as_bytes(&self) -> &[u8] {
        match self {
            Self::Lock(lock) => lock.as_bytes(),
            Self::Record(Record(bytes)) | Self::Unreadable(bytes) => bytes,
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
pub(super) struct Record(Bytes);

impl Record {
    pub fn new(fingerprint: Digest, revision: Revision, head: &response::Parts, body: &Buffered) -> Self {
        let start = |kind, capacity| {
            let mut out = Vec::with_capacity(RESPONSE_AT + capacity);
            out.put_slice(kind);
            out.put_slice(&fingerprint.0);
            out.put_u64(revision.0);
            out
        };
        let End::Complete { trailers } = &body.end else {
            return Self(start(GONE, 0).into());
        };
        let no_trailers = HeaderMap::new();
        let lists = [&head.headers, trailers.as_deref().unwrap_or(&no_trailers)];
        let fields = lists.into_iter().flatten().map(|(name, value)| 8 + name.as_str().len() + value.len());
        let mut out = start(RESPONSE, 14 + fields.sum::<usize>() + body.data.len());
        out.put_u16(head.status.as_u16());
        for headers in lists {
            out.put_u32(headers.len() as u32);
            for (name, value) in headers {
                put_field(&mut out, name.as_ref());
                put_field(&mut out, value.as_bytes());
            }
        }
        put_field(&mut out, &body.data);
        Self(out.into())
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
    pub fn response(&self) -> Option<Response<Buffered>> {
        let mut rest = self.0.get(RESPONSE_AT..).filter(|_| self.0.starts_with(RESPONSE))?;
        let status = StatusCode::from_u16(rest.try_get_u16().ok()?).ok()?;
        // With room for the headers that a replay adds.
        let headers = self.take_headers(&mut rest, 4)?;
        let trailers = Some(self.take_headers(&mut rest, 0)?).filter(|list| !list.is_empty()).map(Box::new);
        let data = self.0.slice_ref(take_field(&mut rest)?);
        let mut response = Response::new(Buffered { data, end: End::Complete { trailers } });
        *response.status_mut() = status;
        *response.headers_mut() = headers;
        rest.is_empty().then_some(response)
    }

    fn take_headers(&self, rest: &mut &[u8], spare: usize) -> Option<HeaderMap> {
        let count = rest.try_get_u32().ok()? as usize;
        let mut headers = HeaderMap::try_with_capacity(count.saturating_add(spare)).ok()?;
        for _ in 0..count {
            let name = HeaderName::from_bytes(take_field(rest)?).ok()?;
            let value = HeaderValue::from_maybe_shared(self.0.slice_ref(take_field(rest)?)).ok()?;
            headers.try_append(name, value).ok()?;
        }
        Some(headers)
    }
}

fn put_field(out: &mut Vec<u8>, field: &[u8]) {
    out.put_u32(field.len() as u32);
    out.put_slice(field);
}

fn take_field<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = rest.try_get_u32().ok()? as usize;
    rest.split_off(..length)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Record {
        let (head, ()) = Response::builder().header("set-cookie", "a=1").body(()).unwrap().into_parts();
        let body = Buffered { data: Bytes::from_static(b"paid"), end: End::Complete { trailers: None } };
        Record::new(Digest([7; 16]), Revision(3), &head, &body)
    }

    #[test]
    fn a_record_that_is_cut_short_or_too_long_is_unreadable() {
        let whole = sample().0;
        assert!(matches!(Stored::parse(whole.clone()), Stored::Record(record) if record == sample()));
        let longer = Bytes::from([&whole[..], b"!"].concat());
        for bytes in (0..whole.len()).map(|length| whole.slice(..length)).chain([longer]) {
            assert!(matches!(Stored::parse(bytes), Stored::Unreadable(_)));
        }
    }

    #[test]
    fn no_changed_byte_makes_a_record_that_cannot_be_replayed() {
        for (index, byte) in
            (0..sample().size()).flat_map(|index| [0, b'G', b'L', 255].map(|byte| (index, byte)))
        {
            let mut bytes = sample().0.to_vec();
            bytes[index] = byte;
            if let Stored::Record(record) = Stored::parse(bytes.into()) {
                assert_eq!(record.response().unwrap().body().data.len(), 4);
            }
        }
    }
}
