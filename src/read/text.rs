//! What every reader of text shares: its size limit, and how a fault is worded.

use crate::error::Result;

/// The most bytes of a board's text, and of any line.
pub const MAX_TEXT: u64 = 16 << 20;

/// An [`Error::Unreadable`](crate::Error::Unreadable), with the arguments of `format!`.
macro_rules! unreadable {
    ($($argument:tt)*) => {
        $crate::error::Error::Unreadable(format!($($argument)*))
    };
}
pub(super) use unreadable;

/// Puts a line's number on the error of a result.
pub trait OnLine {
    fn on_line(self, line: usize) -> Self;
}

impl<T> OnLine for Result<T> {
    fn on_line(self, line: usize) -> Self {
        self.map_err(|error| error.on_line(line))
    }
}
