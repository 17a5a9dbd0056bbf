//! Reads a body into memory up to a limit, without losing any of it.

use axum::body::{Body, HttpBody};
use bytes::Bytes;
use futures_util::{StreamExt, stream};
use http::HeaderMap;
use http_body::Frame;
use http_body_util::{BodyExt, BodyStream, StreamBody};

/// A body, as far as it was read.
pub(super) struct BufferedBody {
    pub data: Bytes,
    pub end: BodyEnd,
}

/// What follows the data that was read.
pub(super) enum BodyEnd {
    Complete { trailers: Option<Box<HeaderMap>> },
    OverLimit { rest: Body },
    Broken(axum::Error),
}

impl BufferedBody {
    pub async fn read(mut body: Body, limit: usize) -> Self {
        // Most bodies are one chunk, which needs no copy.
        let (mut first, mut joined) = (Bytes::new(), Vec::new());
        let mut trailers = None;
        let end = loop {
            let expected = usize::try_from(body.size_hint().lower()).unwrap_or(usize::MAX);
            if expected.saturating_add(first.len() + joined.len()) > limit {
                break BodyEnd::OverLimit { rest: body };
            }
            if body.is_end_stream() {
                break BodyEnd::Complete { trailers };
            }
            match body.frame().await.map(|frame| frame.map(Frame::into_data)) {
                None => break BodyEnd::Complete { trailers },
                Some(Err(error)) => break BodyEnd::Broken(error),
                Some(Ok(Err(frame))) => trailers = frame.into_trailers().ok().map(Box::new),
                Some(Ok(Ok(chunk))) if first.is_empty() && joined.is_empty() => first = chunk,
                Some(Ok(Ok(chunk))) => {
                    joined.reserve(first.len() + expected.max(chunk.len()));
                    joined.extend_from_slice(&std::mem::take(&mut first));
                    joined.extend_from_slice(&chunk);
                }
            }
        };
        Self { data: if joined.is_empty() { first } else { joined.into() }, end }
    }

    /// A body that yields everything that the original would have.
    pub fn into_body(self) -> Body {
        let rest = match self.end {
            BodyEnd::Complete { trailers: None } => return Body::from(self.data),
            BodyEnd::Complete { trailers: Some(trailers) } => {
                stream::iter([Ok(Frame::trailers(*trailers))]).boxed()
            }
            BodyEnd::OverLimit { rest } if self.data.is_empty() => return rest,
            BodyEnd::OverLimit { rest } => StreamExt::boxed(BodyStream::new(rest)),
            BodyEnd::Broken(error) => stream::iter([Err(error)]).boxed(),
        };
        Body::new(StreamBody::new(stream::iter([Ok(Frame::data(self.data))]).chain(rest)))
    }
}
