//! What the subcommands share: their flags, a progress bar, and the printing of results and errors.

mod game_flags;
mod output;
pub mod overlay;
mod report_flags;
mod work_flags;

pub use game_flags::{GameFlags, read_game, whole};
pub use output::{Outcome, STANDARD_INPUT, advice, exit, misuse, print, tell, warn};
pub use report_flags::ReportFlags;
pub use work_flags::WorkFlags;
