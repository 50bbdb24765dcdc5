//! Results as documents, pictures and models for other tools.
//!
//! Each module of `sections` declares the settings that it reads (see `setting`), and records its values, tables and
//! sentences (see `tree`). The `plan` chooses the sections, and derives captions, errors and notes from their
//! declarations. Each of the `formats` renders the resulting `document`, without depending on any particular section.

mod builder;
mod certificate;
mod citation;
mod command;
mod comparison;
mod declaration;
mod document;
mod escape;
mod flags;
mod formats;
mod pictures;
mod plan;
mod prism;
mod recorder;
mod render;
mod request;
mod sections;
mod setting;
mod study;
mod table;
mod tree;
mod value;
mod words;

pub use builder::Report;
pub use certificate::Certificate;
pub use citation::Citation;
pub use comparison::{Comparison, ComparisonRow};
pub use pictures::drawing::{BoardDrawing, DrawnJump, DrawnSquare};
pub use render::Format;
pub use sections::Section;

const GENERATOR: &str = concat!("ladderchain ", env!("CARGO_PKG_VERSION"));
