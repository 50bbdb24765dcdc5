//! The tables whose columns depend on the chain: listings, and the worked matrices.

use super::table::{Cell, Table};
use crate::chain::{Matrix, Worked};
use crate::number::Fraction;
use crate::report::findings::Basis;
use crate::report::findings::lesson::Lesson;
use crate::report::findings::listing::Listing;
use crate::report::request::Request;

/// A page has room for so many columns of figures, or for half as many with their bases.
const MOST_COLUMNS: usize = 6;

pub(super) fn listing(listing: Listing, is_for_people: bool) -> Vec<Table> {
    let headings: Vec<&str> = listing.columns.iter().map(|column| &column.heading[..]).collect();
    let mut table = Table::new(&listing.title, listing.corner, &headings);
    for (row, label) in listing.labels.iter().enumerate() {
        table.push(
            label,
            listing
                .columns
                .iter()
                .map(|column| Cell::field(column.fields[row].clone()))
                .collect::<Vec<Cell>>(),
        );
    }
    if !is_for_people || headings.len() <= MOST_COLUMNS / 2 {
        return vec![table];
    }
    Table { is_compact: true, ..table.with_subtitle("every place is proved") }
        .in_parts(MOST_COLUMNS)
}

pub(super) fn lesson(lesson: &Lesson, request: &Request, is_for_people: bool) -> Vec<Table> {
    let Worked { q, r, n, t, b } = &lesson.worked;
    let unit = request.subject.unit();
    let rows_of = |matrix: &Matrix<String>| {
        matrix
            .exact()
            .row_iter()
            .map(|row| row.iter().cloned().collect())
            .collect::<Vec<Vec<Fraction>>>()
    };
    let steps = [format!("{unit}s")];
    let matrices = [
        (
            "Q",
            "Q",
            format!("the chance of one {unit} from a transient state to another"),
            q.columns(),
            rows_of(q),
        ),
        (
            "R",
            "R",
            format!("the chance of one {unit} from a transient state to an absorbing one"),
            r.columns(),
            rows_of(r),
        ),
        (
            "N, the inverse of I - Q",
            "N = (I - Q)^{-1}",
            format!("the expected {unit}s begun in the column's state, from the row's"),
            n.columns(),
            rows_of(n),
        ),
        (
            "t = N 1",
            r"t = N\mathbf{1}",
            format!("the expected {unit}s among the transient states: the sums of the rows of N"),
            &steps[..],
            t.iter().map(|sum| vec![sum.clone()]).collect(),
        ),
        (
            "B = N R",
            "B = NR",
            "the chance of ending in the column's state, from the row's".into(),
            b.columns(),
            rows_of(b),
        ),
    ];
    let mut tables = Vec::new();
    for (title, equation, mut meaning, columns, rows) in matrices {
        /// People see a matrix in decimals if any of its fractions has more digits.
        const MOST_DIGITS: usize = 6;
        const PLACES: usize = 4;
        let is_rounded =
            is_for_people && rows.iter().flatten().any(|entry| entry.digits() > MOST_DIGITS);
        let places = if is_for_people { PLACES.min(request.places) } else { request.places };
        if is_rounded {
            meaning += &format!("; rounded to {places} places");
        }
        let cell = |entry: &Fraction| {
            let text = if is_rounded || !is_for_people {
                entry.rounded(places)
            } else {
                entry.to_string()
            };
            Cell { fraction: Some(entry.clone()), ..Cell::figure(Basis::Exact, text) }
        };
        let headings: Vec<&str> = columns.iter().map(String::as_str).collect();
        let mut table = Table {
            is_compact: true,
            equation: Some(equation),
            ..Table::new(title, "from", &headings).with_subtitle(meaning)
        };
        for (state, entries) in q.rows().iter().zip(&rows) {
            table.push(state, entries.iter().map(cell).collect::<Vec<Cell>>());
        }
        tables.push(table);
    }
    tables
}
