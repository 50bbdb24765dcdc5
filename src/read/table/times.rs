//! Orders a column of times. One notation must fit the whole column, so no cell is interpreted on its own.

use jiff::civil::{Date, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::fmt::temporal::Pieces;

use super::cells::Column;
use crate::number::Fraction;
use crate::read::numbers::may_be_thousands;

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

/// The name of the notation in which every time is a plain number.
const NUMBERS: &str = "numbers";

/// One way to read a whole column.
pub struct Reading {
    /// The pattern of its dates, or `numbers`.
    pub notation: String,
    /// For each cell, a number that is in the order of the times.
    pub keys: Vec<i128>,
}

impl Reading {
    /// Whether the notation has a month or a day but no year, so that it cannot show the turn of a year.
    pub fn lacks_year(&self) -> bool {
        let has_any = |letters: &str| {
            let directives = self.notation.split('%').skip(1);
            let mut names =
                directives.filter_map(|rest| rest.chars().find(char::is_ascii_alphabetic));
            names.any(|name| letters.contains(name))
        };
        has_any("mbBhde") && !has_any("YyGgFDs")
    }
}

/// Tries each notation on a whole column, or only the `format` if one is given. A notation that does not fit gives
/// the index of the first cell that it cannot read.
pub fn readings<'a>(
    cells: &'a Column,
    format: Option<&str>,
) -> impl Iterator<Item = Result<Reading, usize>> + use<'a> {
    let numbers = format.is_none_or(|format| format == NUMBERS).then(|| keys_of_numbers(cells));
    let are_numbers = matches!(numbers, Some(Ok(_)));
    // Each notation is some patterns, and the length to which a cell is filled with leading zeros.
    let mut notations: Vec<(Vec<String>, usize)> = Vec::new();
    if let Some(format) = format {
        notations.extend((format != NUMBERS).then(|| (vec![format.into()], 0)));
    } else {
        // A space in a pattern also matches nothing, so it would cut any number into a date.
        for separator in
            SEPARATORS.into_iter().filter(|&separator| !are_numbers || separator == ".")
        {
            let patterns = |calendar: &[&str]| {
                calendar.iter().map(|pattern| pattern.replace('_', separator)).collect()
            };
            notations.extend(CALENDARS.map(|calendar| (patterns(calendar), 0)));
        }
        if are_numbers && !begin_with_year_and_month(cells) {
            let fitting =
                LOOK_ALIKES.into_iter().filter(|&(_, length)| may_be_dates(cells, length));
            notations.extend(fitting.map(|(pattern, length)| (vec![pattern.into()], length)));
        }
    }
    let is_stated = format.is_some();
    let dates = notations.into_iter().map(move |(patterns, length)| {
        // A spreadsheet may have taken the point of `11.2025` for a decimal mark and written a comma, or dropped a leading zero.
        let restored = |cell: &str| format!("{:0>length$}", cell.replace(',', "."));
        let date = |cell: &str| {
            if are_numbers {
                moment(&restored(cell), &patterns, is_stated)
            } else {
                moment(cell, &patterns, is_stated)
            }
        };
        Ok(Reading { keys: keys_of_dates(cells, date)?, notation: patterns[0].clone() })
    });
    numbers
        .map(|keys| Ok(Reading { notation: NUMBERS.into(), keys: keys? }))
        .into_iter()
        .chain(dates)
}

/// Whether every cell is a number such as `202603` or `20260314`, whose order is that of its date.
fn begin_with_year_and_month(cells: &Column) -> bool {
    let pattern = |cell: &str| if cell.len() == "202603".len() { "%Y%m" } else { "%Y%m%d" };
    cells.cells().all(|cell| moment(cell, &[pattern(cell)], false).is_some())
}

/// Whether the cells could be dates of this length, some of which may have lost a leading zero.
fn may_be_dates(cells: &Column, length: usize) -> bool {
    /// A short number is taken for a possible date only if some cell still has a leading zero.
    const SHORT: usize = 4;
    let is_telling = |cell: &str| cell.len() == length && (length > SHORT || cell.starts_with('0'));
    cells.cells().all(|cell| (length - 1..=length).contains(&cell.len()))
        && cells.cells().any(is_telling)
}

/// Whether a header is the name of a month or of a day of the week.
pub fn is_name_of_time(name: &str) -> bool {
    ["%b", "%B", "%a", "%A"].iter().any(|pattern| BrokenDownTime::parse(pattern, name).is_ok())
}

/// Whether `names` are all months, or all weekdays, and are out of order. They may pass the end of a year or a week
/// once, by a short step.
pub fn are_names_out_of_order(names: &[&str]) -> bool {
    let parsed = |patterns: [&str; 2], name: &str| {
        patterns.iter().find_map(|pattern| BrokenDownTime::parse(pattern, name).ok())
    };
    let months = names.iter().map(|name| parsed(["%b", "%B"], name)?.month());
    let weekdays = names
        .iter()
        .map(|name| Some(parsed(["%a", "%A"], name)?.weekday()?.to_monday_one_offset()));
    let is_out_of_order = |places: Option<Vec<i8>>, cycle: i32| {
        let Some(places) = places.filter(|places| !places.is_sorted()) else { return false };
        let steps = || places.windows(2).map(|pair| i32::from(pair[1] - pair[0]).rem_euclid(cycle));
        steps().sum::<i32>() >= cycle || steps().any(|step| 2 * step > cycle)
    };
    is_out_of_order(months.collect(), 12) || is_out_of_order(weekdays.collect(), 7)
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

/// Whole numbers are their own keys. Any other numbers are ranked.
fn keys_of_numbers(cells: &Column) -> Result<Vec<i128>, usize> {
    if let Ok(keys) = cells.cells().map(str::parse).collect() {
        return Ok(keys);
    }
    let numbered =
        cells.cells().enumerate().map(|(index, cell)| Ok((number(cell).ok_or(index)?, index)));
    let mut numbers = numbered.collect::<Result<Vec<(Fraction, usize)>, usize>>()?;
    numbers.sort_unstable();
    let mut ranks = vec![0; numbers.len()];
    for (rank, equals) in (0..).zip(numbers.chunk_by(|(a, _), (b, _)| a == b)) {
        equals.iter().for_each(|&(_, index)| ranks[index] = rank);
    }
    Ok(ranks)
}

/// Times with an offset from UTC cannot be ordered among times without one.
fn keys_of_dates(
    cells: &Column,
    moment: impl Fn(&str) -> Option<Moment>,
) -> Result<Vec<i128>, usize> {
    let mut first_has_offset = None;
    let key = |(index, cell): (usize, &str)| {
        let Moment { nanoseconds, has_offset } = moment(cell).ok_or(index)?;
        if *first_has_offset.get_or_insert(has_offset) == has_offset {
            Ok(nanoseconds)
        } else {
            Err(index)
        }
    };
    cells.cells().enumerate().map(key).collect()
}

struct Moment {
    /// The time since the year 0, in UTC if the cell has an offset.
    nanoseconds: i128,
    has_offset: bool,
}

impl Moment {
    fn new(date: Date, time: Time, offset: Option<i32>) -> Self {
        let local = date.to_datetime(time).duration_since(Date::ZERO.into());
        let utc = local - jiff::SignedDuration::from_secs(offset.unwrap_or(0).into());
        Self { nanoseconds: utc.as_nanos(), has_offset: offset.is_some() }
    }
}

/// A date in one of the `patterns`, with any time of day after it. A pattern that the caller has stated may
/// include the time of day, and may lack any part of the date.
fn moment(cell: &str, patterns: &[impl AsRef<str>], is_stated: bool) -> Option<Moment> {
    const ISO: &str = "%Y-%m-%d";
    // jiff's own parser for ISO 8601 is many times faster than a pattern.
    if patterns[0].as_ref() == ISO
        && cell.as_bytes().get(4) == Some(&b'-')
        && let Ok(pieces) = Pieces::parse(cell)
        && pieces.time_zone_annotation().is_none()
    {
        let offset = pieces.to_numeric_offset().map(|offset| offset.seconds());
        return Some(Moment::new(pieces.date(), pieces.time().unwrap_or_default(), offset));
    }
    patterns.iter().find_map(|pattern| {
        let (fields, length) = BrokenDownTime::parse_prefix(pattern.as_ref(), cell).ok()?;
        let date = if is_stated {
            stated_date(&fields)
        } else {
            date(&fields, pattern.as_ref().starts_with("%Y-"))
        }?;
        let (time, offset) = match &cell[length..] {
            "" if fields.hour().is_none() => (Time::midnight(), None),
            "" => (fields.to_time().ok()?, fields.offset().map(|offset| offset.seconds())),
            _ if fields.hour().is_some() => return None,
            rest => time_of_day(rest.strip_prefix(['T', ' ', ','])?.trim_start())?,
        };
        Some(Moment::new(date, time, offset))
    })
}

/// A date with no year is placed in a leap year, so that 29 February exists.
const LEAP_YEAR: i16 = 2000;

/// The date in a pattern that the caller has stated. A weekday or a week that fixes no date gives `None`, since it
/// would have no part in the order.
fn stated_date(fields: &BrokenDownTime) -> Option<Date> {
    if let Ok(date) = fields.to_date() {
        return Some(date);
    }
    let year = fields.year().unwrap_or(LEAP_YEAR);
    if let Some(day) = fields.day_of_year() {
        return Date::new(year, 1, 1).ok()?.with().day_of_year(day).build().ok();
    }
    let has_week = fields.weekday().is_some()
        || fields.iso_week().is_some()
        || fields.iso_week_year().is_some()
        || fields.monday_based_week().is_some()
        || fields.sunday_based_week().is_some();
    if has_week && fields.day().is_none() {
        return None;
    }
    Date::new(year, fields.month().unwrap_or(1), fields.day().unwrap_or(1)).ok()
}

/// Outside ISO 8601, only a recent year shows that a number is a year at all.
fn date(fields: &BrokenDownTime, is_iso: bool) -> Option<Date> {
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
