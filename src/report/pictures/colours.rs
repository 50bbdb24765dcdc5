//! The colours that all pictures share.

pub(super) const WHITE: &str = "#ffffff";
pub(super) const INK: &str = "#1a1a1a";
pub(super) const GREY: &str = "#666666";
// From Okabe and Ito's palette for colour-blind readers.
pub(super) const BLUE: &str = "#0072b2";
pub(super) const VERMILION: &str = "#d55e00";
pub(super) const GREEN: &str = "#009e73";
pub(super) const ORANGE: &str = "#e69f00";
pub(super) const PURPLE: &str = "#cc79a7";

/// A pale form of the colour called `name`. If the name is unknown, `number` selects a colour from the palette.
pub(super) fn named(name: &str, number: usize) -> &'static str {
    const PALE: [(&str, &str); 9] = [
        ("red", "#f58a80"),
        ("blue", "#86bdf0"),
        ("yellow", "#f7e463"),
        ("green", "#86d693"),
        ("purple", "#c5a0e8"),
        ("orange", "#fab560"),
        ("pink", "#f9b8d8"),
        ("teal", "#7fd6d0"),
        ("brown", "#c9a488"),
    ];
    PALE.iter().find(|&&(known, _)| known == name).unwrap_or(&PALE[number % PALE.len()]).1
}

/// ColorBrewer's RdBu, by Cynthia Brewer. It is red below the middle and blue above it.
pub(super) const DIVERGING: [&str; 10] = [
    "#67001f", "#b2182b", "#d6604d", "#f4a582", "#fddbc7", "#d1e5f0", "#92c5de", "#4393c3",
    "#2166ac", "#053061",
];

/// ColorBrewer's YlGnBu, by Cynthia Brewer.
const STOPS: [[u8; 3]; 5] =
    [[255, 255, 204], [161, 218, 180], [65, 182, 196], [44, 127, 184], [37, 52, 148]];

/// The colour for a `level`, from pale yellow at 0 to navy at 1. It darkens steadily, so it works in greyscale too.
pub(super) fn shade(level: f64) -> String {
    let spans = STOPS.len() - 1;
    let place = level.clamp(0.0, 1.0) * spans as f64;
    let span = (place as usize).min(spans - 1);
    let share = place - span as f64;
    let mixed = |channel: usize| {
        let from = f64::from(STOPS[span][channel]);
        let to = f64::from(STOPS[span + 1][channel]);
        (from + (to - from) * share).round() as u8
    };
    format!("#{:02x}{:02x}{:02x}", mixed(0), mixed(1), mixed(2))
}

/// `count` shades at evenly spaced levels from 0 to `darkest`.
pub(super) fn shades(count: usize, darkest: f64) -> Vec<String> {
    (0..count).map(|step| shade(darkest * step as f64 / (count - 1) as f64)).collect()
}
