//! Tells a caller how far a long file has been read, and lets the caller cancel.

use std::io::{self, Read};

use crate::budget::{Budget, Progress};
use crate::error::Error;

/// The bytes between two reports.
const INTERVAL: u64 = 1 << 20;

pub struct Watched<'a> {
    reader: &'a mut dyn Read,
    budget: &'a Budget,
    /// The bytes so far, and in all if that is known.
    done: u64,
    size: Option<u64>,
}

impl<'a> Watched<'a> {
    pub fn new(reader: &'a mut dyn Read, size: Option<u64>, budget: &'a Budget) -> Self {
        Self { reader, budget, done: 0, size }
    }
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        let is_due = self.done % INTERVAL + count as u64 >= INTERVAL;
        self.done += count as u64;
        if is_due && let Some(observer) = self.budget.observer() {
            let done = self.size.map_or(0.0, |size| self.done as f64 / size.max(self.done) as f64);
            if observer(Progress { task: "reading the file", done }).is_break() {
                return Err(io::Error::other(Error::Cancelled));
            }
        }
        Ok(count)
    }
}
