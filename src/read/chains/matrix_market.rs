//! The Matrix Market exchange format of NIST, whose states count from 1.
//!
//! After the banner and the size, `coordinate` has a line `row column value` for each entry, and
//! `array` has every value, column by column. A `symmetric` file gives only the lower triangle.

use super::explicit::index;
use super::steps::Steps;
use crate::chain::Names;
use crate::error::{Error, Result};
use crate::number::excerpt;
use crate::read::source::{Stream, for_each_line};
use crate::read::text::unreadable;

const BANNER: &str = "%%matrixmarket";

pub fn begins(head: &str) -> bool {
    head.trim_start().get(..BANNER.len()).is_some_and(|start| start.eq_ignore_ascii_case(BANNER))
}

#[derive(Clone, Copy)]
struct Banner {
    is_array: bool,
    /// Whether the entries have no values, and so are all 1.
    is_pattern: bool,
    is_symmetric: bool,
}

#[derive(Clone, Copy)]
struct Size {
    states: usize,
    entries: u64,
    line: usize,
}

struct File<'a> {
    banner: Option<Banner>,
    size: Option<Size>,
    entries: u64,
    /// The row and column of an array's next value.
    next: [usize; 2],
    steps: &'a mut Steps,
}

pub fn read(stream: Stream, steps: &mut Steps) -> Result<Names<String>> {
    let mut file = File { banner: None, size: None, entries: 0, next: [0, 0], steps };
    for_each_line(stream, |number, line| file.read_line(number, line))?;
    let Some(size) = file.size else {
        return Err(unreadable!("the file gives no size of a matrix"));
    };
    if size.entries != file.entries {
        let fault = unreadable!(
            "this line promises {} entries, but the file has {}",
            size.entries,
            file.entries
        );
        return Err(fault.on_line(size.line));
    }
    let states = steps.numbered_states(1, size.states)?;
    for state in 0..size.states {
        steps.begin_row(state, size.line)?;
    }
    Ok(states)
}

impl File<'_> {
    fn read_line(&mut self, number: usize, line: &str) -> Result<()> {
        match (self.banner, self.size) {
            (None, _) => self.banner = Some(read_banner(line)?),
            _ if line.starts_with('%') => {}
            (Some(banner), None) => self.size = Some(read_size(banner, number, line)?),
            (Some(banner), Some(size)) => self.read_entry(banner, size, number, line)?,
        }
        Ok(())
    }

    fn read_entry(&mut self, banner: Banner, size: Size, number: usize, line: &str) -> Result<()> {
        self.entries += 1;
        if self.entries > size.entries {
            return Err(unreadable!(
                "this is past the {} entries that line {} promises",
                size.entries,
                size.line
            ));
        }
        let state = |field: &str| match index(field)? {
            state if (1..=size.states).contains(&state) => Ok(state - 1),
            state => Err(unreadable!(
                "rows and columns count from 1 to {}, so there is no {state}",
                size.states
            )),
        };
        let mut fields = line.split_ascii_whitespace();
        let ([row, column], value) =
            match (std::array::from_fn(|_| fields.next()), banner.is_array, banner.is_pattern) {
                ([Some(value), None, _, _], true, _) => (self.advance(banner, size), value),
                ([Some(row), Some(column), None, _], false, true) => {
                    ([state(row)?, state(column)?], "1")
                }
                ([Some(row), Some(column), Some(value), None], false, false) => {
                    ([state(row)?, state(column)?], value)
                }
                _ => {
                    return Err(unreadable!(
                        "`{}` is not an entry of the kind that the banner names",
                        excerpt(line)
                    ));
                }
            };

        if banner.is_symmetric && row < column {
            return Err(unreadable!(
                "a symmetric matrix gives no entry above its diagonal; call it `general`"
            ));
        }
        if banner.is_symmetric && row > column {
            self.steps.push(column, row, value, number)?;
        }
        self.steps.push(row, column, value, number)
    }

    /// Returns the row and column of an array's next value, and moves on to the one after it.
    fn advance(&mut self, banner: Banner, size: Size) -> [usize; 2] {
        let [row, column] = self.next;
        let top = if banner.is_symmetric { column + 1 } else { 0 };
        self.next = if row + 1 < size.states { [row + 1, column] } else { [top, column + 1] };
        [row, column]
    }
}

fn read_banner(line: &str) -> Result<Banner> {
    let lower = line.to_lowercase();
    let [BANNER, "matrix", layout, field, symmetry] =
        lower.split_whitespace().take(6).collect::<Vec<&str>>()[..]
    else {
        return Err(unreadable!(
            "expected a banner such as `%%MatrixMarket matrix coordinate real general`, not `{}`",
            excerpt(line)
        ));
    };
    let check = |what: &'static str, word: &str, expected: &'static str| {
        if expected.split([',', ' ']).any(|known| known == word && known != "or") {
            return Ok(());
        }
        Err(Error::Unknown { what, found: excerpt(word), expected })
    };
    check("layout", layout, "coordinate or array")?;
    check("field for a chain", field, "real, double, integer or pattern")?;
    check("symmetry for a chain", symmetry, "general or symmetric")?;
    Ok(Banner {
        is_array: layout == "array",
        is_pattern: field == "pattern",
        is_symmetric: symmetry == "symmetric",
    })
}

fn read_size(banner: Banner, number: usize, line: &str) -> Result<Size> {
    let counts: Result<Vec<usize>> = line.split_ascii_whitespace().take(4).map(index).collect();
    let (rows, columns, entries) = match (counts.as_deref(), banner.is_array) {
        (Ok(&[rows, columns]), true) => {
            let side = rows as u64;
            (rows, columns, if banner.is_symmetric { side * (side + 1) / 2 } else { side * side })
        }
        (Ok(&[rows, columns, entries]), false) => (rows, columns, entries as u64),
        _ => return Err(unreadable!("expected the size of the matrix, not `{}`", excerpt(line))),
    };
    if rows != columns {
        return Err(unreadable!(
            "the matrix has {rows} rows but {columns} columns; it must be square"
        ));
    }
    Ok(Size { states: rows, entries, line: number })
}
