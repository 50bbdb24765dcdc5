//! Keeps a user's text as text, in pages and pictures.

use crate::number::printable;

pub(super) fn xml(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
