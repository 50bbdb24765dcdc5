//! Proved intervals, from refining a solve or from stepping a chain in fixed point.

pub mod far_quantiles;
pub mod matches;
pub mod modes;
pub mod moments;
pub mod pairs;
pub mod pmf;
pub mod quantiles;
pub mod race;
pub mod race_length;
pub mod states;
pub mod survival;
