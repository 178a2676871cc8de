//! The conversation with a script. Each message is a line of JSON, and then as many bytes as its
//! `bytes` says. The script asks, and waits for the reply.

use std::io::{self, BufRead, BufReader, Read, Write};

use serde::Deserialize;
use serde_json::{Value, json};

use super::desk::{Request, WindowDesk};
use crate::editor::{Command, Editor, Reply};
use crate::error::{Error, Result};
use crate::unwind;

/// A longer line is not from agar's package.
const LONGEST_LINE: u64 = 1 << 30;

#[derive(Deserialize)]
struct Message {
    bytes: u64,
    /// Whether it is for the window itself, and not for the editor.
    for_window: bool,
    command: Value,
}

fn receive(requests: &mut impl BufRead) -> io::Result<(Message, Vec<u8>)> {
    let (mut line, mut bytes) = (Vec::new(), Vec::new());
    // Python may print as it starts, before agar's package has taken the pipe over.
    while !line.starts_with(br#"{"bytes""#) {
        line.clear();
        if requests.take(LONGEST_LINE).read_until(b'\n', &mut line)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    let message: Message = serde_json::from_slice(&line)?;
    if requests.take(message.bytes).read_to_end(&mut bytes)? as u64 != message.bytes {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok((message, bytes))
}

fn answer(desk: &mut WindowDesk, message: Message, bytes: Vec<u8>) -> Result<Reply> {
    let unfit = |cause: serde_json::Error| Error::Usage(cause.to_string());
    let progress = &desk.signals.progress();
    progress.check()?;
    if message.for_window {
        let request = Request::deserialize(message.command).map_err(unfit)?;
        return desk.grant(request).map(Reply::from);
    }
    Editor { desk, progress }.obey(Command::deserialize(message.command).map_err(unfit)?, bytes)
}

/// Answers until the script has ended.
pub fn serve(mut desk: WindowDesk, requests: impl Read, mut replies: impl Write) {
    let mut requests = BufReader::new(requests);
    while let Ok((message, bytes)) = receive(&mut requests) {
        let (head, bytes) = match unwind::as_bug(|| answer(&mut desk, message, bytes)) {
            Ok(Reply { value, bytes, warnings }) => {
                (json!({ "bytes": bytes.len(), "value": value, "warnings": warnings }), bytes)
            }
            Err(error) => {
                let (text, status) = (error.to_string(), error.exit_status());
                (json!({ "bytes": 0, "error": text, "status": status }), Vec::new())
            }
        };
        let sent = replies.write_all(format!("{head}\n").as_bytes());
        if sent.and_then(|()| replies.write_all(&bytes)).is_err() {
            return;
        }
    }
}
