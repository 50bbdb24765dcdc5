//! Decodes the bytes of a file as text, either all at once or as a stream of lines.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr, memrchr};

use super::text::{MAX_TEXT, OnLine, unreadable};
use crate::error::{Error, Result};

/// The file name that stands for standard input.
pub const STANDARD_INPUT: &str = "-";
/// The maximum size of a streamed file, in bytes.
pub const MAX_STREAM: u64 = 4 << 30;
const MAX_LINE: u64 = MAX_TEXT;
const NOT_TEXT: &str = "this is not UTF-8 text; save the file as UTF-8";

pub fn io_error(error: &io::Error) -> Error {
    match error.get_ref().and_then(|cause| cause.downcast_ref::<Error>()) {
        Some(cause) => cause.clone(),
        None => Error::Io { kind: error.kind(), message: error.to_string() },
    }
}

/// Opens a file, or returns an error if it is too large for every format.
pub fn open(path: &Path) -> Result<File> {
    let file = File::open(path).map_err(|error| io_error(&error))?;
    let size = file.metadata().map_err(|error| io_error(&error))?.len();
    if size > MAX_STREAM { Err(past_limit(MAX_STREAM)) } else { Ok(file) }
}

/// The extension of a file name in lower case, or an empty string if it has none.
pub fn extension(name: &Path) -> String {
    name.extension().map_or(String::new(), |extension| extension.to_string_lossy().to_lowercase())
}

/// Reads at most `most` bytes from the start of `reader`.
pub fn head(reader: impl Read, most: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(most).read_to_end(&mut bytes).map_err(|error| io_error(&error))?;
    Ok(bytes)
}

pub fn whole(reader: impl Read, most: u64) -> Result<Vec<u8>> {
    let bytes = head(reader, most + 1)?;
    if bytes.len() as u64 > most { Err(past_limit(most)) } else { Ok(bytes) }
}

/// Returns an error if the first bytes show an unsupported binary format, such as gzip or PDF.
pub fn refuse_packed(head: &[u8]) -> Result<()> {
    const COMPRESSED: &str = "a compressed file; unpack it first";
    let kinds: [(&[u8], &str); 7] = [
        (b"\x1f\x8b", COMPRESSED),
        (b"\xfd7zXZ", COMPRESSED),
        (b"BZh91AY", COMPRESSED),
        (b"\x28\xb5\x2f\xfd", COMPRESSED),
        (
            b"\xd0\xcf\x11\xe0",
            "an old or a locked workbook; save it as .xlsx with no password, or as CSV",
        ),
        (b"\x93NUMPY", "a binary file of numpy; save it with `savetxt`"),
        (b"%PDF", "a PDF; paste its numbers into a spreadsheet"),
    ];
    match kinds.iter().find(|(magic, _)| head.starts_with(magic)) {
        Some((_, kind)) => Err(unreadable!("this is {kind}")),
        None => Ok(()),
    }
}

/// Decodes bytes as UTF-8, or as UTF-16 if they begin with its byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    refuse_packed(bytes)?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let is_faulty = |line: &str| {
        line.contains('\0') || (is_malformed && line.contains(char::REPLACEMENT_CHARACTER))
    };
    if is_faulty(&text) {
        let lines = text.lines().flat_map(|line| line.split('\r'));
        return Err(not_text().on_line(1 + lines.take_while(|line| !is_faulty(line)).count()));
    }
    Ok(text)
}

pub fn not_text() -> Error {
    Error::Unreadable(NOT_TEXT.into())
}

fn past_limit(bytes: u64) -> Error {
    unreadable!("the file is past the limit of {} MiB", bytes >> 20)
}

/// A stream of text that is decoded as by [`decode`], with every line ending converted to `\n`. Reading fails if the
/// stream or one of its lines exceeds its size limit.
pub struct Stream<'a> {
    decoded: Box<dyn Read + 'a>,
    bytes: u64,
    bytes_in_line: u64,
    follows_return: bool,
}

impl<'a> Stream<'a> {
    pub fn new(reader: impl Read + 'a) -> Self {
        let decoded =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader);
        Self { decoded: Box::new(decoded), bytes: 0, bytes_in_line: 0, follows_return: false }
    }

    /// Checks the size limits, converts line endings to `\n` in place, and returns the number of bytes that remain.
    fn mend(&mut self, bytes: &mut [u8]) -> Result<usize> {
        self.bytes += bytes.len() as u64;
        if self.bytes > MAX_STREAM {
            return Err(past_limit(MAX_STREAM));
        }
        if memchr(0, bytes).is_some() {
            return Err(not_text());
        }
        let mut kept = bytes.len();
        if self.follows_return || memchr(b'\r', bytes).is_some() {
            kept = 0;
            for place in 0..bytes.len() {
                let byte = bytes[place];
                if !(byte == b'\n' && self.follows_return) {
                    bytes[kept] = if byte == b'\r' { b'\n' } else { byte };
                    kept += 1;
                }
                self.follows_return = byte == b'\r';
            }
        }

        self.bytes_in_line = match memrchr(b'\n', &bytes[..kept]) {
            Some(end) => (kept - end) as u64,
            None => self.bytes_in_line + kept as u64,
        };
        if self.bytes_in_line > MAX_LINE {
            return Err(unreadable!("a line is past the limit of {} MiB", MAX_LINE >> 20));
        }
        Ok(kept)
    }
}

impl Read for Stream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.decoded.read(buffer)?;
            let kept = self.mend(&mut buffer[..count]).map_err(io::Error::other)?;
            if kept > 0 || count == 0 {
                return Ok(kept);
            }
        }
    }
}

/// Calls `read_line` with each line that is not blank, trimmed, and its number.
pub fn for_each_line(
    stream: Stream,
    mut read_line: impl FnMut(usize, &str) -> Result<()>,
) -> Result<()> {
    for_each_untrimmed_line(stream, |number, line| match line.trim() {
        "" => Ok(()),
        line => read_line(number, line),
    })
}

/// Calls `read_line` with every line, with its spaces but without its line end, and its number.
pub fn for_each_untrimmed_line(
    stream: Stream,
    mut read_line: impl FnMut(usize, &str) -> Result<()>,
) -> Result<()> {
    let mut reader = BufReader::new(stream);
    let mut bytes = Vec::new();
    let mut number = 0;
    while reader.read_until(b'\n', &mut bytes).map_err(|error| io_error(&error))? > 0 {
        number += 1;
        let line = str::from_utf8(&bytes).map_err(|_| not_text()).on_line(number)?;
        read_line(number, line.strip_suffix('\n').unwrap_or(line)).on_line(number)?;
        bytes.clear();
    }
    Ok(())
}
