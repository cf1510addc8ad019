//! Whole lines from the body of a log reply, which arrives in pieces of any size.

use jiff::Timestamp;

/// The engine cuts a longer line into parts, each with its own time in front.
const PART_BYTES: usize = 16 << 10;
/// "2026-01-31T03:12:00.000000000Z "
const TIME_BYTES: usize = 31;
/// The rest of a longer line is dropped.
const LONGEST_LINE: usize = 64 << 10;
const LONGEST_FRAME: usize = 4 << 20;
const HEADER_BYTES: usize = 8;
const DAMAGED: &str = "sent a log that was cut off or damaged.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LogStream {
    /// Also everything from a container with a terminal, which merges the two.
    Stdout,
    Stderr,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LogLine<'a> {
    pub time: Timestamp,
    pub stream: LogStream,
    /// Without its line ending. It may hold colour codes and secrets.
    pub text: &'a str,
}

pub(super) struct LineReader {
    /// With a terminal the body is plain text; without, frames.
    is_plain: bool,
    unread: Vec<u8>,
    stdout: OpenLine,
    stderr: OpenLine,
}

impl LineReader {
    pub(crate) fn new(has_terminal: bool) -> Self {
        let line = |stream| OpenLine { stream, bytes: Vec::new(), time: Timestamp::UNIX_EPOCH };
        Self {
            is_plain: has_terminal,
            unread: Vec::new(),
            stdout: line(LogStream::Stdout),
            stderr: line(LogStream::Stderr),
        }
    }

    pub(super) fn feed(&mut self, chunk: &[u8], each: &mut impl FnMut(LogLine<'_>)) -> Result<(), &'static str> {
        if self.is_plain {
            self.stdout.extend(chunk, each);
            return Ok(());
        }
        self.unread.extend_from_slice(chunk);
        let mut rest = self.unread.as_slice();
        while let Some((&[stream, _, _, _, ref length @ ..], body)) = rest.split_first_chunk::<HEADER_BYTES>() {
            let length = u32::from_be_bytes(*length) as usize;
            let line = match stream {
                0 | 1 if length <= LONGEST_FRAME => &mut self.stdout,
                2 if length <= LONGEST_FRAME => &mut self.stderr,
                _ => return Err(DAMAGED),
            };
            let Some((payload, after)) = body.split_at_checked(length) else { break };
            let continued = split_time(payload).filter(|_| !line.bytes.is_empty());
            line.extend(continued.map_or(payload, |(_, text)| text), each);
            // A short part without a newline is the last thing that one run wrote.
            if payload.len() < PART_BYTES {
                line.close(each);
            }
            rest = after;
        }
        self.unread.drain(..self.unread.len() - rest.len());
        Ok(())
    }

    pub(crate) fn finish(mut self, each: &mut impl FnMut(LogLine<'_>)) -> Result<(), &'static str> {
        self.stdout.close(each);
        self.stderr.close(each);
        if self.unread.is_empty() { Ok(()) } else { Err(DAMAGED) }
    }
}

struct OpenLine {
    stream: LogStream,
    bytes: Vec<u8>,
    /// Of the latest line that had one.
    time: Timestamp,
}

impl OpenLine {
    fn extend(&mut self, bytes: &[u8], each: &mut impl FnMut(LogLine<'_>)) {
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            self.bytes.extend_from_slice(&piece[..piece.len().min(LONGEST_LINE - self.bytes.len())]);
            if piece.ends_with(b"\n") {
                self.close(each);
            }
        }
    }

    fn close(&mut self, each: &mut impl FnMut(LogLine<'_>)) {
        if self.bytes.is_empty() {
            return;
        }
        // In plain text, only its position tells a later part's time from the line itself.
        let mut joint = TIME_BYTES + PART_BYTES;
        while self.bytes.get(joint..joint + TIME_BYTES).and_then(split_time).is_some() {
            self.bytes.drain(joint..joint + TIME_BYTES);
            joint += PART_BYTES;
        }
        let (time, text) = split_time(&self.bytes).unwrap_or((self.time, &self.bytes));
        self.time = time;
        each(LogLine { time, stream: self.stream, text: String::from_utf8_lossy(text).trim_end_matches(['\n', '\r']) });
        self.bytes.clear();
    }
}

fn split_time(line: &[u8]) -> Option<(Timestamp, &[u8])> {
    let space = line.iter().position(|byte| *byte == b' ')?;
    Some((str::from_utf8(&line[..space]).ok()?.parse().ok()?, &line[space + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TIME: &str = "2026-01-31T03:12:00.000000000Z ";

    fn frame(stream: u8, text: &str) -> Vec<u8> {
        let length = u32::try_from(TIME.len() + text.len()).unwrap().to_be_bytes();
        [&[stream, 0, 0, 0], &length, TIME.as_bytes(), text.as_bytes()].concat()
    }

    fn read(body: &[u8], has_terminal: bool, chunk_size: usize) -> Result<Vec<String>, &'static str> {
        let (mut reader, mut lines) = (LineReader::new(has_terminal), Vec::new());
        let mut each = |line: LogLine<'_>| {
            assert_eq!(line.time.to_string(), "2026-01-31T03:12:00Z");
            lines.push(format!("{:?} {}", line.stream, line.text));
        };
        body.chunks(chunk_size).try_for_each(|chunk| reader.feed(chunk, &mut each))?;
        reader.finish(&mut each)?;
        Ok(lines)
    }

    #[test]
    fn lines_are_whole_wherever_the_body_is_cut() {
        let part = "x".repeat(PART_BYTES);
        let framed = [frame(1, &part), frame(2, "año\n"), frame(1, "y\n"), frame(1, "died"), frame(1, "up\n")].concat();
        let plain = format!("{TIME}{part}{TIME}y\r\n{TIME}last");
        let long = format!("Stdout {part}y");
        for chunk_size in [1, 7, 4096, usize::MAX] {
            assert_eq!(read(&framed, false, chunk_size).unwrap(), ["Stderr año", &long, "Stdout died", "Stdout up"]);
            assert_eq!(read(plain.as_bytes(), true, chunk_size).unwrap(), [&long, "Stdout last"]);
        }
    }

    #[test]
    fn an_endless_line_is_capped_and_a_damaged_body_is_an_error() {
        let endless = frame(1, &"x".repeat(PART_BYTES)).repeat(20);
        assert_eq!(read(&endless, false, 4096).unwrap()[0].len(), "Stdout ".len() + LONGEST_LINE - TIME_BYTES);
        assert_eq!(read(&frame(1, "cut\n")[..20], false, 9), Err(DAMAGED));
        assert_eq!(read(b"<html>Bad gateway</html>", false, 9), Err(DAMAGED));
    }
}
