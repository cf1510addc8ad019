//! The bytes that a failing service sends.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};
use tokio::io::{AsyncWrite, AsyncWriteExt};

use super::{CREDENTIAL, Fault};

const LIMIT_BYTES: usize = 64 << 20;
const BLOCK_BYTES: usize = 128 << 10;

/// What the service sends when it is well.
pub(super) struct Sound {
    pub(super) status: u16,
    pub(super) body: Vec<u8>,
}

/// Sends `sound`, spoilt by `fault`. A stall sends only what comes before it.
pub(super) async fn send(
    to: &mut (impl AsyncWrite + Unpin),
    sound: &Sound,
    fault: Option<Fault>,
    elsewhere: &str,
) -> io::Result<()> {
    let echo = format!("No luck for {CREDENTIAL}").into_bytes();
    let bytes = match fault {
        None => whole(sound.status, "", &sound.body),
        Some(Fault::Refused | Fault::StallBeforeHeaders) => Vec::new(),
        Some(Fault::CutOff | Fault::StallInBody) => {
            let mut reply = whole(sound.status, "", &sound.body);
            reply.truncate(reply.len() - sound.body.len().div_ceil(2));
            reply
        }
        Some(Fault::RateLimited) => whole(429, "", &echo),
        Some(Fault::RateLimitedWithRetryAfter) => whole(429, "Retry-After: 1\r\n", &echo),
        Some(Fault::Status(status)) => whole(status, "", &echo),
        Some(Fault::WebPage) => {
            whole(200, "Content-Type: text/html\r\n", b"<html><body><p>La p&#225;gina no existe</p></body></html>")
        }
        Some(Fault::Empty) => whole(200, "", b""),
        Some(Fault::Missing(name)) => whole(200, "", &without(&sound.body, name)),
        Some(Fault::Retyped(name)) => {
            let mut json = serde_json::from_slice(&sound.body).expect("only JSON has types");
            retype(&mut json, name);
            whole(200, "", json.to_string().as_bytes())
        }
        Some(Fault::Redirect) => whole(302, &format!("Location: {elsewhere}/login?key={CREDENTIAL}\r\n"), b""),
        Some(Fault::AnnouncedTooLarge) => head(200, &format!("Content-Length: {}\r\n", LIMIT_BYTES + 1)),
        Some(Fault::TooLarge) => return flood(to, &head(200, ""), &vec![b' '; BLOCK_BYTES]).await,
        Some(Fault::CompressionBomb) => {
            let (start, more) = compressed_spaces()?;
            return flood(to, &[head(200, "Content-Encoding: gzip\r\n"), start].concat(), &more).await;
        }
    };
    to.write_all(&bytes).await
}

fn head(status: u16, headers: &str) -> Vec<u8> {
    format!("HTTP/1.1 {status} \r\nConnection: close\r\n{headers}\r\n").into_bytes()
}

fn whole(status: u16, headers: &str, body: &[u8]) -> Vec<u8> {
    [&head(status, &format!("{headers}Content-Length: {}\r\n", body.len())), body].concat()
}

/// `more` stands for one block. Together they just pass the limit.
async fn flood(to: &mut (impl AsyncWrite + Unpin), start: &[u8], more: &[u8]) -> io::Result<()> {
    to.write_all(start).await?;
    for _ in 0..=LIMIT_BYTES / BLOCK_BYTES {
        to.write_all(more).await?;
    }
    Ok(())
}

/// The start of a gzip stream, and a block that can follow it any number of times.
fn compressed_spaces() -> io::Result<(Vec<u8>, Vec<u8>)> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    let mut block = || {
        encoder.write_all(&vec![b' '; BLOCK_BYTES])?;
        encoder.flush().map(|()| std::mem::take(encoder.get_mut()))
    };
    Ok((block()?, block()?))
}

fn without(body: &[u8], name: &str) -> Vec<u8> {
    let renamed = |text: String, form: &&str| text.replace(&form.replace('_', name), &form.replace('_', "renamed"));
    ["\"_\":", "<_>", "<_ ", "</_>"].iter().fold(String::from_utf8_lossy(body).into_owned(), renamed).into_bytes()
}

/// The new value is the credential where it can be, because a parser's error quotes it.
fn retype(json: &mut Value, name: &str) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(|item| retype(item, name)),
        Value::Object(fields) => {
            for (key, value) in fields {
                if key == name {
                    *value = if value.is_string() { json!([7]) } else { json!(CREDENTIAL) };
                } else {
                    retype(value, name);
                }
            }
        }
        _ => {}
    }
}
