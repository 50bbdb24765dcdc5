//! Tells a caller how far a long file has been read, and lets the caller cancel.

use crate::budget::Meter;

use std::io::{self, Read};

/// The number of bytes between two progress reports.
const INTERVAL: u64 = 1 << 20;

pub struct Watched<'a> {
    reader: &'a mut dyn Read,
    meter: &'a Meter,
    /// The number of bytes read so far, out of `size` if the total is known.
    done: u64,
    size: Option<u64>,
}

impl<'a> Watched<'a> {
    pub fn new(reader: &'a mut dyn Read, size: Option<u64>, meter: &'a Meter) -> Self {
        Self { reader, meter, done: 0, size }
    }
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        let is_due = self.done % INTERVAL + count as u64 >= INTERVAL;
        self.done += count as u64;
        if is_due {
            let done = self.size.map_or(0.0, |size| self.done as f64 / size.max(self.done) as f64);
            self.meter.report_share(done).map_err(io::Error::other)?;
        }
        Ok(count)
    }
}
