//! Compares forms by their parts. Browsers and curl choose a new boundary each time that they send one.

use std::convert::Infallible;

use bytes::Bytes;
use futures_util::{FutureExt, stream};
use multer::Multipart;

use super::digest::Digest;

/// A digest of the headers and content of every part, in order. `None` means that the body does not parse.
pub(super) fn digest(content_type: &[u8], body: &Bytes) -> Option<Digest> {
    let media_type: mime::Mime = str::from_utf8(content_type).ok()?.parse().ok()?;
    let boundary = media_type.get_param(mime::BOUNDARY)?;
    let chunks = stream::iter([Ok::<_, Infallible>(body.clone())]);
    // The whole body is in memory, so the parser never has to wait.
    digest_parts(Multipart::new(chunks, boundary.as_str())).now_or_never()?.ok()
}

async fn digest_parts(mut multipart: Multipart<'_>) -> multer::Result<Digest> {
    let mut digest = Digest::default();
    while let Some(part) = multipart.next_field().await? {
        let headers = part.headers().clone();
        let content = part.bytes().await?;
        let mut sorted_headers: Vec<_> = headers.iter().collect();
        sorted_headers.sort_by_key(|(name, _)| name.as_str());

        let content_digest = Digest::of(&[], &content);
        let mut fields = vec![&digest.0[..], &content_digest.0[..]];
        for (name, value) in sorted_headers {
            fields.extend([name.as_str().as_bytes(), value.as_bytes()]);
        }
        digest = Digest::of(&fields, &[]);
    }
    Ok(digest)
}
