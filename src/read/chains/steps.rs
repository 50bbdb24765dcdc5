//! The transitions of a chain as a file gives them, before any row is checked. Each takes twelve bytes.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::Read;

use super::chance::Chance;
use super::options::Options;
use super::settings::Settings;
use crate::budget::{Meter, integer_bytes};
use crate::chain::Names;
use crate::chain::Shares;
use crate::error::{Result, check_count};
use crate::model::Earnings;
use crate::number::{Fraction, ShortDecimal, cell_parts, excerpt};
use crate::polynomial::Polynomial;
use crate::read::numbers::{FORMULA_MARK, may_be_thousands};
use crate::read::remark::Remarks;
use crate::read::sheet::Row;
use crate::read::source;
use crate::read::text::unreadable;

/// The maximum number of distinct probability texts that are cached to avoid parsing them again.
const MOST_REMEMBERED: usize = 1 << 16;
/// The cache of short decimals has 2 to this power slots.
const SLOT_BITS: u32 = 10;

/// The states that have each label, in order.
pub type Labelled = HashMap<String, Vec<usize>>;

#[derive(Clone, Copy, Default)]
pub struct Step {
    pub from: u32,
    pub to: u32,
    /// The index of the transition's probability in `Steps::chances`.
    pub chance: u32,
}

/// The start that a file gives.
pub enum Given {
    State(String),
    Distribution(Vec<(String, Fraction)>, Shares),
}

pub struct Steps {
    /// The transitions. None has the probability 0.
    pub steps: Vec<Step>,
    /// An entry that depends on `p` is `None` until [`substitute`](Self::substitute) gives `p` a value.
    chances: Vec<Option<Chance>>,
    /// The entries that depend on `p`, by their indices in `chances`.
    pub polynomials: BTreeMap<u32, Polynomial>,
    /// For each state, the first line of its row; `None` if the file gives it none.
    row_lines: Vec<Option<u32>>,
    /// The greatest number of states that a destination has been checked for.
    checked_states: usize,
    pub settings: Settings,
    /// The start state, if the file names one.
    pub start: Option<Given>,
    /// Whether some line of a `.tra` file names an action.
    pub has_action_labels: bool,
    pub absorbing: Option<Vec<String>>,
    pub labels: Option<Labelled>,
    /// The rewards that the file itself has, by name. They are for each state, or for each option if there are any.
    pub rewards: Vec<(String, Earnings)>,
    /// Whether the file could as well hold the rates of a continuous-time chain.
    pub may_be_rates: bool,
    /// Whether each line names both the source and the destination of its transition.
    pub has_named_ends: bool,
    pub options: Options,
    /// The header of each table with roles that has been read.
    pub headers: Vec<Row>,
    pub remarks: Remarks,
    pub meter: Meter,
    /// The memory that the transitions and their probabilities take, including spare capacity.
    pub bytes: u64,
    /// The index in `chances` of each text that is not a short decimal.
    codes: foldhash::HashMap<Box<str>, u32>,
    /// For each hash of a short decimal, the index in `chances` of the latest decimal that had it.
    recent_codes: Vec<u32>,
    /// How the cells use the point and the comma, in that order.
    marks: [Mark; 2],
}

/// The evidence on whether a point or a comma is a decimal mark or a thousands separator.
#[derive(Default)]
struct Mark {
    /// Whether the mark can only be a decimal mark in some cell, such as `0.5`.
    is_decimal: bool,
    /// The first cell, such as `1,234`, in which the mark could separate thousands, and its line.
    doubtful: Option<(String, usize)>,
}

impl Steps {
    pub fn new(settings: &Settings, meter: &Meter) -> Self {
        Self {
            settings: settings.clone(),
            start: None,
            has_action_labels: false,
            absorbing: None,
            labels: None,
            rewards: Vec::new(),
            may_be_rates: false,
            has_named_ends: false,
            headers: Vec::new(),
            options: Options::default(),
            steps: Vec::new(),
            chances: Vec::new(),
            polynomials: BTreeMap::new(),
            row_lines: Vec::new(),
            checked_states: 0,
            remarks: Remarks::default(),
            meter: meter.clone(),
            bytes: 0,
            codes: HashMap::default(),
            recent_codes: vec![0; 1 << SLOT_BITS],
            marks: Default::default(),
        }
    }

    /// Returns an error if `count` states, with the transitions so far, would exceed the limit on states or on memory.
    fn check_states(&self, count: usize) -> Result<()> {
        const MAX_STATES: u64 = 1 << 31;
        /// The memory for one state: its name in a list and in a hash table, and its line number.
        const STATE_BYTES: u64 = 150;
        check_count("the number of states", count, 1, MAX_STATES)?;
        self.meter.room_for(self.bytes + STATE_BYTES * count as u64)
    }

    /// Reads a whole text of at most `most` bytes, and reserves `growth` bytes of memory for each. It stops reading as
    /// soon as that would exceed the memory limit.
    pub fn read_whole(&self, text: impl Read, most: u64, growth: u64) -> Result<Vec<u8>> {
        let bytes = source::whole(text.take(self.meter.bytes_left() / growth + 1), most)?;
        self.meter.reserve(growth * bytes.len() as u64)?;
        Ok(bytes)
    }

    /// Records that a state has a row, even if that row is all zeros.
    #[inline(always)]
    pub fn begin_row(&mut self, state: usize, line: usize) -> Result<()> {
        if state >= self.row_lines.len() {
            self.check_states(state + 1)?;
            self.row_lines.resize(state + 1, None);
        }
        self.row_lines[state].get_or_insert(
            u32::try_from(line).expect("a file of 4 GiB has no step on so late a line"),
        );
        Ok(())
    }

    pub fn row_line(&self, state: usize) -> Option<usize> {
        Some((*self.row_lines.get(state)?)? as usize)
    }

    /// Adds a transition whose probability is written as a program would write it, with no decimal comma.
    pub fn push(&mut self, from: usize, to: usize, chance: &str, line: usize) -> Result<()> {
        let code = match ShortDecimal::parse(chance.as_bytes()) {
            Some(decimal) => self.code_of_short(decimal),
            None => self.code_of_text(chance)?,
        };
        self.push_code(from, to, code, line)
    }

    #[inline]
    fn push_code(&mut self, from: usize, to: usize, code: u32, line: usize) -> Result<()> {
        let (from, to) = if self.settings.is_by_columns() { (to, from) } else { (from, to) };
        self.begin_row(from, line)?;
        if to >= self.row_lines.len() && to >= self.checked_states {
            self.check_states(to + 1)?;
            self.checked_states = to + 1;
        }
        if !self.chances[code as usize].as_ref().is_some_and(Chance::is_zero) {
            if self.steps.len() == self.steps.capacity() {
                self.bytes += (self.steps.len() * size_of::<Step>()) as u64;
                self.check_states(self.row_lines.len())?;
            }
            self.steps.push(Step { from: from as u32, to: to as u32, chance: code });
        }
        Ok(())
    }

    /// Adds a transition from a cell of a spreadsheet, which may have a decimal comma.
    pub fn push_cell(&mut self, from: usize, to: usize, cell: &str, line: usize) -> Result<()> {
        // A short decimal has no comma, so it tells nothing new once the point is known to be a decimal mark.
        if let Some(decimal) = ShortDecimal::parse(cell.as_bytes())
            && (self.has_decimal_point() || !decimal.has_point)
        {
            let code = self.code_of_short(decimal);
            return self.push_code(from, to, code, line);
        }
        for (sign, mark) in ['.', ','].into_iter().zip(&mut self.marks) {
            if !mark.is_decimal && cell.as_bytes().contains(&(sign as u8)) {
                mark.is_decimal = !may_be_thousands(cell, sign);
                mark.doubtful.get_or_insert_with(|| (cell.into(), line));
            }
        }
        if cell.as_bytes().contains(&b',') && cell.matches(',').count() == 1 && !cell.contains('.')
        {
            return self.push(from, to, &cell.replace(',', "."), line);
        }
        self.push(from, to, cell, line)
    }

    /// Settles that a point is a decimal mark, even in a cell such as `1.234`.
    pub fn take_point_as_decimal(&mut self) {
        self.marks[0].is_decimal = true;
    }

    /// Whether some cell shows that a point is a decimal mark.
    pub fn has_decimal_point(&self) -> bool {
        self.marks[0].is_decimal
    }

    /// Records the option of the transition that was pushed last.
    pub fn name_option(&mut self, option: usize) {
        self.options.of_step.resize(self.steps.len(), option as u32);
    }

    /// Moves the transitions of each option to a row of its own, numbered from `first`, and returns the options.
    pub fn give_options_rows(&mut self, first: usize) -> Result<Options> {
        let options = std::mem::take(&mut self.options);
        for (step, option) in self.steps.iter_mut().zip(&options.of_step) {
            step.from = first as u32 + option;
        }
        self.check_states(first + options.offers.len())?;
        let lines = options.offers.iter().map(|offer| Some(offer.line as u32));
        self.row_lines = std::iter::repeat_n(None, first).chain(lines).collect();
        Ok(options)
    }

    /// Sorts the transitions by their sources, which are less than `states`, and then by their destinations.
    pub fn sort(&mut self, states: usize) -> Result<()> {
        if !self.steps.is_sorted_by_key(|step| step.from) {
            // This is a counting sort.
            self.meter.room_for(self.bytes + size_of_val(&self.steps[..]) as u64)?;
            let mut places = vec![0; states + 1];
            self.steps.iter().for_each(|step| places[step.from as usize + 1] += 1);
            (1..states).for_each(|state| places[state] += places[state - 1]);
            let mut sorted = vec![Step::default(); self.steps.len()];
            for &step in &self.steps {
                sorted[places[step.from as usize]] = step;
                places[step.from as usize] += 1;
            }
            self.steps = sorted;
        }
        for row in self.steps.chunk_by_mut(|a, b| a.from == b.from) {
            row.sort_unstable_by_key(|step| step.to);
        }
        Ok(())
    }

    /// The probability or weight of a transition.
    #[inline]
    pub fn chance(&self, step: &Step) -> &Chance {
        self.chances[step.chance as usize].as_ref().expect("p is given its value first")
    }

    /// The probability or weight of a transition as a polynomial, which may be a constant.
    pub fn polynomial(&self, step: &Step) -> Polynomial {
        match self.polynomials.get(&step.chance) {
            Some(polynomial) => polynomial.clone(),
            None => self.chance(step).fraction().into(),
        }
    }

    /// The probability or weight of a transition as a float.
    #[inline]
    pub fn value(&self, step: &Step) -> f64 {
        self.chance(step).approximate()
    }

    /// The transitions that the file lists more than once, each as `[from, to]`.
    pub fn repeated_transitions(&self) -> HashSet<[usize; 2]> {
        let mut all: Vec<[u32; 2]> = self.steps.iter().map(|step| [step.from, step.to]).collect();
        all.sort_unstable();
        let repeats = all.windows(2).filter(|pair| pair[0] == pair[1]);
        repeats.map(|pair| pair[0].map(|state| state as usize)).collect()
    }

    /// The approximate row sums and column sums: the total weight out of each state, and the total weight into each.
    pub fn sums(&self, states: usize) -> [Vec<f64>; 2] {
        let mut sums = [vec![0.0; states], vec![0.0; states]];
        for step in &self.steps {
            let value = self.value(step);
            sums[0][step.from as usize] += value;
            sums[1][step.to as usize] += value;
        }
        sums
    }

    /// Returns an error if a cell such as `1,234` could have a decimal mark or a thousands separator. Weights may be of
    /// any size, so their sums cannot show which is meant.
    pub fn refuse_thousands(&self) -> Result<()> {
        for mark in self.marks.iter().filter(|mark| !mark.is_decimal) {
            if let Some((cell, line)) = &mark.doubtful {
                let fault = unreadable!(
                    "`{}` could have decimal places or thousands; write it with no separator of thousands, or with a fourth decimal place",
                    excerpt(cell)
                );
                return Err(fault.on_line(*line));
            }
        }
        Ok(())
    }

    /// Names `count` states with the numbers from `first` on. Returns an error if there are far more states than the
    /// transitions could reach.
    pub fn numbered_states(&self, first: usize, count: usize) -> Result<Names<String>> {
        const SPARE_STATES: usize = 1_000;
        self.check_states(count)?;
        if count > 2 * self.steps.len() + SPARE_STATES {
            return Err(unreadable!(
                "there would be {count} states but only {} transitions; number the states without gaps",
                self.steps.len()
            ));
        }
        Ok(Names::numbered(first..first + count))
    }

    /// Evaluates the entries that depend on `p`, and removes the transitions whose probability becomes 0.
    pub fn substitute(&mut self, p: &Fraction) -> Result<()> {
        for (&code, polynomial) in &self.polynomials {
            self.meter.room_for(integer_bytes(
                self.polynomials.len(),
                p.bits().saturating_mul(polynomial.degree()),
            ))?;
            let (numer, denom) = polynomial.at(p).parts();
            self.chances[code as usize] = Some(Chance::long(numer, denom, false));
        }
        let mut steps = std::mem::take(&mut self.steps);
        steps.retain(|step| !self.chance(step).is_zero());
        self.steps = steps;
        Ok(())
    }

    #[inline(always)]
    fn code_of_short(&mut self, decimal: ShortDecimal) -> u32 {
        let key = decimal.digits ^ u64::from(decimal.places) << u32::BITS;
        let code = &mut self.recent_codes[spread(key, SLOT_BITS) as usize];
        let known = self.chances.get(*code as usize).and_then(|chance| chance.as_ref()?.short());
        if known != Some(decimal) {
            *code = self.chances.len() as u32;
            self.chances.push(Some(Chance::Short(decimal)));
            self.bytes += 2 * size_of::<Chance>() as u64;
        }
        *code
    }

    fn code_of_text(&mut self, text: &str) -> Result<u32> {
        // If the cache is full and hardly any text has been repeated, a lookup is not worth the cost of hashing.
        let repeats = self.codes.len() < MOST_REMEMBERED
            || self.steps.len() > self.chances.len() + self.chances.len() / 8;
        if repeats && let Some(&code) = self.codes.get(text) {
            return Ok(code);
        }
        let code = self.chances.len() as u32;
        match cell_parts(text) {
            Ok((numer, denom)) => {
                let is_decimal = text.contains(['.', 'e', 'E']) && !text.as_bytes().contains(&b'/');
                self.chances.push(Some(Chance::long(numer, denom, is_decimal)));
            }
            Err(_) if has_no_letter_but_p(text) => {
                let polynomial: Polynomial = text.trim_start_matches(FORMULA_MARK).parse()?;
                self.bytes += integer_bytes(polynomial.degree() + 4, polynomial.numer.bits());
                self.polynomials.insert(code, polynomial);
                self.chances.push(None);
            }
            Err(fault) => return Err(fault.into()),
        }
        self.bytes += integer_bytes(6, 0) + text.len() as u64;
        if self.codes.len() < MOST_REMEMBERED {
            self.codes.insert(text.into(), code);
        }
        Ok(code)
    }
}

/// A hash of `key` that has this many `bits`.
#[inline]
pub fn spread(key: u64, bits: u32) -> u64 {
    /// Multiplying by `2^64` over the golden ratio spreads nearby numbers over the leading bits.
    const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;
    key.wrapping_mul(GOLDEN) >> (u64::BITS - bits)
}

fn has_no_letter_but_p(text: &str) -> bool {
    let is_p = |letter: char| letter.eq_ignore_ascii_case(&'p');
    text.contains(is_p) && text.chars().all(|letter| is_p(letter) || !letter.is_alphabetic())
}
