//! Orders a column of times. One notation must fit the whole column, so no cell is interpreted on its own.

use jiff::civil::{Date, Time};
use jiff::fmt::strtime::BrokenDownTime;

use super::numbers::may_be_thousands;
use crate::number::Fraction;

/// The patterns of a date, in which `_` stands for a separator. The patterns of one entry may be mixed in a column.
const CALENDARS: [&[&str]; 13] = [
    &["%Y_%m_%d", "%Y_%m"],
    &["%d_%m_%Y"],
    &["%m_%d_%Y"],
    &["%m_%Y"],
    &["%d_%m_%y"],
    &["%m_%d_%y"],
    &["%y_%m_%d"],
    &["%d_%b_%Y", "%d_%B_%Y"],
    &["%d_%b_%y"],
    &["%b_%d,_%Y", "%B_%d,_%Y", "%b_%d_%Y", "%B_%d_%Y"],
    &["%b_%Y", "%B_%Y"],
    // A year with the number of a week, a quarter or a day.
    &["%Y_%j", "%Y_W%j", "%Y_Q%j", "%YQ%j"],
    &["%Y_%b", "%Y_%B"],
];
const SEPARATORS: [&str; 4] = ["-", "/", ".", " "];

/// The date patterns that look like plain numbers, each with its length. They never decide the order, since a number is
/// as likely to be meant. But a column that fits one must have the same order as dates and as numbers.
const LOOK_ALIKES: [(&str, usize); 7] = [
    ("%m%y", 4),
    ("%d.%m", 5),
    ("%m.%y", 5),
    ("%m%Y", 6),
    ("%d%m%y", 6),
    ("%d%m%Y", 8),
    ("%m%d%Y", 8),
];

const CLOCKS: [&str; 4] = ["%I:%M:%S%.f %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];
const OFFSETS: [&str; 2] = ["%:::z", "%z"];

/// One way to read a whole column.
pub struct Reading {
    /// The date pattern that was used, or `numbers`.
    pub notation: String,
    /// For each cell, the number of different times that come before it.
    pub ranks: Vec<usize>,
}

/// Returns every reading that fits all the `cells`. If none does, the error is the index of the first cell that does
/// not fit the notation that got furthest.
pub fn readings(cells: &[&str]) -> Result<Vec<Reading>, usize> {
    let mut readings = Vec::new();
    let mut farthest = 0;
    let mut consider = |notation: &str, ranks: Result<Vec<usize>, usize>| match ranks {
        Ok(ranks) => readings.push(Reading { notation: notation.into(), ranks }),
        Err(failure) => farthest = farthest.max(failure),
    };
    let numbers = ranks_by(cells, number);
    let are_numbers = numbers.is_ok();
    consider("numbers", numbers);
    // A spreadsheet may have taken the point of `11.2025` for a decimal mark, and written a comma.
    let pointed = |cell: &str| if are_numbers { cell.replace(',', ".") } else { cell.into() };
    for calendar in CALENDARS {
        // A space in a pattern also matches nothing, so it would cut any number into a date.
        for separator in
            SEPARATORS.into_iter().filter(|&separator| !are_numbers || separator == ".")
        {
            let patterns: Vec<String> =
                calendar.iter().map(|pattern| pattern.replace('_', separator)).collect();
            consider(&patterns[0], ranks_of_dates(cells, |cell| moment(&pointed(cell), &patterns)));
        }
    }
    if are_numbers && !begin_with_year_and_month(cells) {
        for (pattern, length) in
            LOOK_ALIKES.into_iter().filter(|&(_, length)| may_be_dates(cells, length))
        {
            // A spreadsheet drops the leading zero of a number.
            let date = |cell: &str| moment(&format!("{:0>length$}", pointed(cell)), &[pattern]);
            consider(pattern, ranks_of_dates(cells, date));
        }
    }
    if readings.is_empty() { Err(farthest) } else { Ok(readings) }
}

/// Whether every cell is a number such as `202603` or `20260314`, whose order is that of its date.
fn begin_with_year_and_month(cells: &[&str]) -> bool {
    let pattern = |cell: &str| if cell.len() == "202603".len() { "%Y%m" } else { "%Y%m%d" };
    cells.iter().all(|cell| moment(cell, &[pattern(cell)]).is_some())
}

/// Whether the cells could be dates of this length, some of which may have lost a leading zero.
fn may_be_dates(cells: &[&str], length: usize) -> bool {
    /// A short number is taken for a possible date only if some cell still has a leading zero.
    const SHORT: usize = 4;
    let is_telling =
        |cell: &&str| cell.len() == length && (length > SHORT || cell.starts_with('0'));
    cells.iter().all(|cell| (length - 1..=length).contains(&cell.len()))
        && cells.iter().any(is_telling)
}

/// Whether a cell is a time of day with no date.
pub fn is_time_of_day(cell: &str) -> bool {
    time_of_day(cell).is_some()
}

fn number(cell: &str) -> Option<Fraction> {
    if cell.contains('/') || may_be_thousands(cell, ',') {
        return None;
    }
    Fraction::from_cell(&cell.replace(',', ".")).ok()
}

fn ranks_by<Key: Ord>(
    cells: &[&str],
    mut key: impl FnMut(&str) -> Option<Key>,
) -> Result<Vec<usize>, usize> {
    let mut keyed = Vec::new();
    for (index, cell) in cells.iter().enumerate() {
        keyed.push((key(cell).ok_or(index)?, index));
    }
    keyed.sort_unstable();
    let mut ranks = vec![0; cells.len()];
    for (rank, equals) in keyed.chunk_by(|(a, _), (b, _)| a == b).enumerate() {
        equals.iter().for_each(|&(_, index)| ranks[index] = rank);
    }
    Ok(ranks)
}

/// Ranks the cells as dates. Times with and without an offset from UTC cannot be compared, so a mixture is an error.
fn ranks_of_dates(
    cells: &[&str],
    moment: impl Fn(&str) -> Option<Moment>,
) -> Result<Vec<usize>, usize> {
    let mut first_has_offset = None;
    ranks_by(cells, |cell| {
        let Moment { nanoseconds, has_offset } = moment(cell)?;
        (*first_has_offset.get_or_insert(has_offset) == has_offset).then_some(nanoseconds)
    })
}

struct Moment {
    /// The time since the year 0, in UTC if the cell has an offset.
    nanoseconds: i128,
    has_offset: bool,
}

/// Parses a date in one of the `patterns`, optionally followed by a time of day.
fn moment(cell: &str, patterns: &[impl AsRef<str>]) -> Option<Moment> {
    patterns.iter().find_map(|pattern| {
        let (fields, length) = BrokenDownTime::parse_prefix(pattern.as_ref(), cell).ok()?;
        let date = date(&fields, pattern.as_ref().starts_with("%Y-"))?;
        let (time, offset) = match &cell[length..] {
            "" => (Time::midnight(), None),
            rest => time_of_day(rest.strip_prefix(['T', ' ', ','])?.trim_start())?,
        };
        let local = date.to_datetime(time).duration_since(Date::ZERO.into());
        let utc = local - jiff::SignedDuration::from_secs(offset.unwrap_or(0).into());
        Some(Moment { nanoseconds: utc.as_nanos(), has_offset: offset.is_some() })
    })
}

/// Builds a date from parsed fields. Outside ISO 8601, a number is accepted as a year only from 1800 to 2199.
fn date(fields: &BrokenDownTime, is_iso: bool) -> Option<Date> {
    /// A date with no year is placed in a leap year, so that 29 February exists.
    const LEAP_YEAR: i16 = 2000;
    let years = if is_iso { 1000..=9999 } else { 1800..=2199 };
    let year = fields.year().unwrap_or(LEAP_YEAR);
    if !years.contains(&year) {
        return None;
    }
    if fields.day_of_year().is_some() {
        return fields.to_date().ok();
    }
    Date::new(year, fields.month()?, fields.day().unwrap_or(1)).ok()
}

/// Parses a time of day. Also returns its offset from UTC in seconds, if it has one.
fn time_of_day(text: &str) -> Option<(Time, Option<i32>)> {
    CLOCKS.iter().find_map(|clock| {
        let (fields, length) = BrokenDownTime::parse_prefix(clock, text).ok()?;
        let offset = match text[length..].trim_start() {
            "" => None,
            "Z" | "UTC" | "GMT" => Some(0),
            zone => {
                let fields = OFFSETS.iter().find_map(|form| BrokenDownTime::parse(form, zone).ok());
                Some(fields?.offset()?.seconds())
            }
        };
        Some((fields.to_time().ok()?, offset))
    })
}
