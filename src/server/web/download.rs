//! Making sure that a download which breaks off does not look complete.
//!
//! A streamed body has no stated length, and some proxies end it neatly when the app's connection breaks:
//! Debian's Caddy 2.6 does, and so does nginx over HTTP/1.0. No proxy can hide that a body is shorter than its
//! `Content-Length`. So for a proxy, a download goes to a temporary file first, and is sent with its length.

use anyhow::Context;
use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::middleware::Next;
use axum::response::Response;
use futures_util::{TryStreamExt, stream};
use http::{Version, header};
use tokio::fs::File;
use tokio::io::{AsyncReadExt, AsyncSeekExt, AsyncWriteExt};

use crate::api::ErrorCode;
use crate::server::store::AppResult;

const PROXY_HEADERS: [&str; 3] = ["x-forwarded-for", "forwarded", "via"];
const CHUNK_BYTES: usize = 64 << 10;

/// Marks a response that must not be compressed, since that would drop its length.
#[derive(Clone)]
pub(crate) struct KeepLength;

pub(crate) async fn state_length_for_proxies(request: Request, next: Next) -> AppResult<Response> {
    let is_proxied = request.version() == Version::HTTP_10
        || PROXY_HEADERS.iter().any(|&name| request.headers().contains_key(name));
    let (mut parts, mut body) = next.run(request).await.into_parts();
    if is_proxied {
        parts.extensions.insert(KeepLength);
        if body.size_hint().exact().is_none() {
            let (file, length) = spool(body).await?;
            parts.headers.insert(header::CONTENT_LENGTH, length.into());
            body = Body::from_stream(stream::try_unfold(file, next_chunk));
        }
    }
    Ok(Response::from_parts(parts, body))
}

/// Writes `body` to a file that has no name, and so goes when it is closed.
async fn spool(body: Body) -> AppResult<(File, u64)> {
    let unwritable = "cannot write a download to the folder for temporary files";
    let mut file = File::from_std(tempfile::tempfile().context(unwritable)?);
    let (mut chunks, mut length) = (body.into_data_stream(), 0);
    // Whatever made the body has logged its error already.
    while let Some(chunk) = chunks.try_next().await.map_err(|_| ErrorCode::Unavailable)? {
        file.write_all(&chunk).await.context(unwritable)?;
        length += chunk.len() as u64;
    }
    file.flush().await.context(unwritable)?;
    file.rewind().await.context(unwritable)?;
    Ok((file, length))
}

async fn next_chunk(mut file: File) -> std::io::Result<Option<(Vec<u8>, File)>> {
    let mut chunk = Vec::with_capacity(CHUNK_BYTES);
    let length = file.read_buf(&mut chunk).await?;
    Ok((length > 0).then_some((chunk, file)))
}
