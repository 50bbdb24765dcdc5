//! Escapes a user's text for HTML and SVG.

use crate::number::printable;

pub(super) fn xml(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
