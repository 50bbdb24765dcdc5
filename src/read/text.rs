//! The size limit and the error helpers that all readers of text share.

use crate::error::Result;

/// The maximum size in bytes of a board's text, and of one line of any file.
pub const MAX_TEXT: u64 = 16 << 20;

/// An [`Error::Unreadable`](crate::Error::Unreadable), with the arguments of `format!`.
macro_rules! unreadable {
    ($($argument:tt)*) => {
        $crate::error::Error::Unreadable(format!($($argument)*))
    };
}
pub(super) use unreadable;

/// Attaches a line number to the error of a result.
pub trait OnLine {
    fn on_line(self, line: usize) -> Self;
}

impl<T> OnLine for Result<T> {
    #[inline]
    fn on_line(self, line: usize) -> Self {
        self.map_err(|error| error.on_line(line))
    }
}
