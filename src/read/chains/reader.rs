//! The public reader of chains, which says what it did.

use std::collections::HashSet;
use std::io::Read;
use std::path::Path;

use super::format::Format;
use super::labels::Labelled;
use super::row_sums::{self, Policy};
use super::steps::Steps;
use super::{explicit, labels, matrix, matrix_market, row_lists, step_table};
use crate::budget::{Budget, Meter};
use crate::chain::Chain;
use crate::error::{Error, Result};
use crate::number::excerpt;
use crate::read::remark::Remark;
use crate::read::source::{self, Stream};
use crate::read::text::unreadable;
use crate::read::watched::Watched;

/// Reads a chain as other tools save it: a matrix, a list of rows, a table of steps, the explicit
/// files of PRISM or Storm, or Matrix Market. `docs/formats.md` shows each.
///
/// Numbers are read as typed. A row of decimals within 10^-12 of 1 is divided by its sum, and
/// [`ChainFile::remarks`] says so.
///
/// ```
/// use ladderchain::ChainReader;
///
/// let counts = "from,to,count\ntrial,trial,2\ntrial,paid,5\ntrial,left,3\n";
/// let file = ChainReader::new().normalize(true).read_from("funnel.csv", counts.as_bytes())?;
/// assert_eq!(file.chain().length().mean()?.to_string(), "5/4");
/// assert_eq!(file.remarks().len(), 2);
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ChainReader {
    normalize: bool,
    start: Option<String>,
    ends: Vec<String>,
    budget: Budget,
}

/// A chain that a [`ChainReader`] has read, and what was done to get it.
///
/// ```
/// # use ladderchain::*;
/// let counts = "from,to,count\ntrial,trial,20\ntrial,paid,50\ntrial,left,30\n";
/// let file = ChainReader::new().normalize(true).read_from("funnel.csv", counts.as_bytes())?;
/// assert_eq!(file.chain().length().mean()?.to_string(), "5/4");
/// assert!(file.remarks().iter().any(|remark| remark.kind() == RemarkKind::Normalized));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ChainFile {
    chain: Chain<String>,
    remarks: Vec<Remark>,
    #[cfg_attr(
        not(feature = "report"),
        allow(dead_code, reason = "a report's command names them")
    )]
    pub(crate) ends: Vec<String>,
}

impl ChainFile {
    /// The chain. Its states have the file's names or numbers; those of a bare matrix count from 0.
    pub fn chain(&self) -> &Chain<String> {
        &self.chain
    }

    /// What was skipped, assumed or rescaled, in the order of the file.
    pub fn remarks(&self) -> &[Remark] {
        &self.remarks
    }
}

impl ChainReader {
    /// A reader of chances, which starts the chain where the file says, or else in its first state.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets whether each row is divided by its sum, as counts and rounded tables need. A row of
    /// zeros is then absorbing.
    #[must_use]
    pub fn normalize(self, normalize: bool) -> Self {
        Self { normalize, ..self }
    }

    /// Starts the chain in this state.
    #[must_use]
    pub fn start(self, state: impl Into<String>) -> Self {
        Self { start: Some(state.into()), ..self }
    }

    /// Makes these states, or those with these labels in a `.lab` file, the chain's only ends, as in
    /// [`Chain::first_passage`]. If the start is among them, the piece sets out from a copy of it,
    /// which is the last state. With no names the chain keeps its own ends.
    #[must_use]
    pub fn to(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { ends: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Sets the budget of the reading, and of the chain. The work limit is not for the reading, which
    /// the file's size bounds.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
    }

    /// Reads a file, and the `.lab` file beside an explicit one, in time proportional to its size.
    /// A matrix or a list of rows may have 16 MiB. The other formats are streamed, up to 4 GiB.
    ///
    /// # Errors
    /// [`Error::InFile`] around the cause, such as
    /// [`Error::RowSum`], and [`Error::OnLine`] inside
    /// that where there is a line to blame.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<ChainFile> {
        let path = path.as_ref();
        let read = source::open(path).and_then(|mut file| {
            let size = file.metadata().ok().map(|metadata| metadata.len());
            self.parse(path, &mut file, size)
        });
        read.map_err(|error| error.in_file(path))
    }

    /// As [`read`](Self::read), from any reader, such as standard input. No `.lab` file is looked for.
    ///
    /// # Errors
    /// As [`read`](Self::read).
    pub fn read_from(&self, name: impl AsRef<Path>, mut reader: impl Read) -> Result<ChainFile> {
        let name = name.as_ref();

        self.parse(name, &mut reader, None).map_err(|error| error.in_file(name))
    }

    /// Only a file on disk has a `size`.
    fn parse(&self, name: &Path, reader: &mut dyn Read, size: Option<u64>) -> Result<ChainFile> {
        // The size of a file bounds the work of reading it.
        let meter = Meter::new(&self.budget.clone().with_limit(u64::MAX), "reading the file");
        let mut reader = Watched::new(reader, size, &meter);
        let head = source::head(&mut reader, Format::HEAD_BYTES)?;
        let format = Format::of(name, &head);
        let bytes = head.chain(reader);
        let mut steps = Steps::new(&meter);
        let states = match format {
            Format::Explicit => explicit::read(Stream::new(bytes), &mut steps)?,
            Format::MatrixMarket => matrix_market::read(Stream::new(bytes), &mut steps)?,
            Format::StepTable { separator } => {
                step_table::read(Stream::new(bytes), separator, &mut steps)?
            }
            Format::RowLists => {
                row_lists::read(&source::decode(&source::whole(bytes)?)?, &mut steps)?
            }
            Format::Matrix => matrix::read(&source::decode(&source::whole(bytes)?)?, &mut steps)
                .map_err(suggest_steps)?,
        };

        let policy = if self.normalize { Policy::Normalize } else { Policy::Floats };
        let (chain, mut remarks) = meter.scoped(|| row_sums::chain(states, steps, policy))?;
        let has_labels = format == Format::Explicit;
        let labels = if has_labels && size.is_some() {
            labels::beside(name, chain.states().len())?
        } else {
            Labelled::new()
        };
        let chain = chain.with_budget(&self.budget);
        let mut chain = match &self.start {
            Some(state) => chain.starting_at(state)?,
            None if has_labels => chain.starting_at_index(labels::start(&labels, &mut remarks)?),
            None => chain,
        };
        if !self.ends.is_empty() {
            chain = chain.with_ends(&self.marked_ends(chain.states(), &labels)?)?;
        }
        let process = chain.process();
        if self.start.is_none() && process.transitions.absorbing[process.start] {
            let start = excerpt(chain.start());
            remarks.assume([], format!("the start, `{start}`, is already absorbing"))?;
        }
        Ok(ChainFile { chain, remarks: remarks.sorted(), ends: self.ends.clone() })
    }

    fn marked_ends(&self, states: &[String], labels: &Labelled) -> Result<Vec<bool>> {
        let mut unseen: HashSet<&String> = self.ends.iter().collect();
        let mut is_end: Vec<bool> = states.iter().map(|state| unseen.remove(state)).collect();
        for name in self.ends.iter().filter(|name| unseen.contains(name)) {
            let labelled = labels
                .get(name)
                .ok_or_else(|| Error::UnknownState { state: format!("{name:?}") })?;
            for &state in labelled {
                is_end[state] = true;
            }
        }
        Ok(is_end)
    }
}

/// A table of steps under a header that is not known looks like a matrix that repeats its rows.
fn suggest_steps(error: Error) -> Error {
    match error {
        Error::RepeatedState { .. } => {
            unreadable!("{error}; if this is a table of steps, head it with `from,to,probability`")
        }
        _ => error,
    }
}
