//! The public reader of chains, which also reports what it skipped, assumed or rescaled.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::contents::read_steps;
use super::decision_file::DecisionFile;
use super::file::ChainFile;
use super::format::Format;
use super::formulas::{self, InP};
use super::rewards::{self, Earner, Ledger};
use super::settings::{Direction, FLAGS, Settings, Wanted};
use super::steps::{Given, Labelled, Steps};
use super::targets::stops;
use super::{labels, row_sums};
use crate::budget::{Budget, Meter};
use crate::chain::{Aim, Chain, Family, Names, ValidRange};
use crate::error::Result;
use crate::flag::{self, Flag};
use crate::graph::marked;
use crate::model::{Parametric, Start};
use crate::number::{Fraction, excerpt};
use crate::read::source;
use crate::read::text::unreadable;
use crate::read::watched::Watched;

/// What a file says, before its rows are checked.
struct Contents {
    states: Names<String>,
    steps: Steps,
    parametric: Option<InP>,
    /// Whether the file is an explicit one on disk, which may have files of rewards beside it.
    has_files_beside: bool,
}

/// Reads a Markov chain as other tools save it. The file may hold a matrix or a table of transitions, in a spreadsheet,
/// JSON, YAML or code. It may also be an export of PRISM or Storm, or a Matrix Market file.
/// [The manual](crate::manual::chain_files) shows each format.
///
/// Numbers are read exactly as typed. An ambiguous file causes an error, which is [`Error::Unsettled`](crate::Error::Unsettled) if one of the
/// reader's settings would resolve the ambiguity.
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
    settings: Settings,
    budget: Budget,
}

impl ChainReader {
    /// Creates a reader that expects probabilities. The chain starts where the file says, or else in its first state.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets whether each row is divided by its sum, as counts and rounded tables need. A row of
    /// zeros is then absorbing.
    #[must_use]
    pub fn normalize(self, normalize: bool) -> Self {
        Self { settings: Settings { normalize, ..self.settings }, ..self }
    }

    /// Sets whether each column, and not each row, holds the transitions out of a state.
    #[must_use]
    pub fn by_columns(self, by_columns: bool) -> Self {
        self.with_direction(Direction::Columns, by_columns)
    }

    /// States that each row, or each outer key of a map, holds the transitions out of a state. That is
    /// the default, but a map that pandas could have written by columns is read only if this is stated.
    #[must_use]
    pub fn by_rows(self, by_rows: bool) -> Self {
        self.with_direction(Direction::Rows, by_rows)
    }

    fn with_direction(mut self, direction: Direction, is_stated: bool) -> Self {
        if is_stated {
            self.settings.direction = Some(direction);
        } else if self.settings.direction == Some(direction) {
            self.settings.direction = None;
        }
        self
    }

    /// Names the column that holds the probabilities or counts in a table of transitions.
    #[must_use]
    pub fn weight(self, column: impl Into<String>) -> Self {
        Self { settings: Settings { weight: Some(column.into()), ..self.settings }, ..self }
    }

    /// Assigns the column with this `header` to a `role`, in the chain's table or in a table of rewards.
    ///
    /// The roles are `from`, `to`, `action`, `probability`, `count`, `id`, `time`, `state`, `path`, `conversions`,
    /// `null` and `skip`.
    ///
    /// # Errors
    /// Returns an error for an unknown role, or if the role or the header is already assigned.
    ///
    /// ```
    /// let reader = ladderchain::ChainReader::new().sequences(true).column("id", "badge")?.column("state", "room")?;
    /// let file = reader.read_from("log.csv", "badge,time,room\n7,2,lab\n7,1,hall\n".as_bytes())?;
    /// assert_eq!(file.chain().states(), ["hall", "lab"]);
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    pub fn column(mut self, role: &str, header: &str) -> Result<Self> {
        self.settings.columns.assign(role, header)?;
        Ok(self)
    }

    /// Sets whether the [observations](Self::sequences) have a row for each case, with its id first and then a column
    /// for each time.
    #[must_use]
    pub fn wide(self, wide: bool) -> Self {
        Self { settings: Settings { wide, ..self.settings }, ..self }
    }

    /// Reads the times of a log by this `strftime` pattern, such as `%d/%m/%Y`, or as plain `numbers`.
    #[must_use]
    pub fn time_format(self, pattern: impl Into<String>) -> Self {
        Self { settings: Settings { time_format: Some(pattern.into()), ..self.settings }, ..self }
    }

    /// Reads this sheet of a workbook of [rewards](Self::rewards), which may be the chain's own file.
    #[must_use]
    pub fn rewards_sheet(self, name: impl Into<String>) -> Self {
        Self { settings: Settings { rewards_sheet: Some(name.into()), ..self.settings }, ..self }
    }

    /// Reads this sheet of a workbook that has several.
    #[must_use]
    pub fn sheet(self, name: impl Into<String>) -> Self {
        Self { settings: Settings { sheet: Some(name.into()), ..self.settings }, ..self }
    }

    /// Sets whether the file holds observations, whose transitions are counted. They are either a path such as
    /// `a > b > c` on each line, or a table with the header `id,time,state`. The start distribution is that
    /// of their first states.
    pub fn sequences(self, sequences: bool) -> Self {
        Self { settings: Settings { sequences, ..self.settings }, ..self }
    }

    /// Sets what the policy of a Markov decision process optimizes. The file is then a DRN file, or a table such as
    /// `from,action,to,probability`, and [`read`](Self::read) gives the chain of the optimal policy. The targets are the
    /// states given to [`to`](Self::to), or else the states that cannot be left.
    pub fn aim(self, aim: Aim) -> Self {
        self.wanting(Wanted::Aim(aim))
    }

    /// Sets the [aim](Self::aim) to the least expected total of the reward with this name.
    #[must_use]
    pub fn minimize(self, reward: impl Into<String>) -> Self {
        self.wanting(Wanted::Least(reward.into()))
    }

    /// Sets the [aim](Self::aim) to the greatest expected total of the reward with this name.
    #[must_use]
    pub fn maximize(self, reward: impl Into<String>) -> Self {
        self.wanting(Wanted::Greatest(reward.into()))
    }

    fn wanting(self, wanted: Wanted) -> Self {
        Self { settings: Settings { aim: Some(wanted), ..self.settings }, ..self }
    }

    /// Sets the value of `p`, for a file whose probabilities are polynomials in `p`.
    pub fn p(self, p: Fraction) -> Self {
        Self { settings: Settings { p: Some(p), ..self.settings }, ..self }
    }

    /// Sets whether a file whose probabilities depend on `p` may be read without a value of `p`. The parametric chain
    /// is then available from [`ChainFile::family`].
    pub fn formulas(self, formulas: bool) -> Self {
        Self { settings: Settings { formulas, ..self.settings }, ..self }
    }

    /// Adds a file of rewards. It is either a `.srew` or `.trew` file, or a spreadsheet with a column for each reward.
    /// The spreadsheet names states in one column, or transitions in two.
    pub fn rewards(mut self, path: impl Into<PathBuf>) -> Self {
        self.settings.reward_files.push(path.into());
        self
    }

    /// Adds a file of [`rewards`](Self::rewards) that is already in memory. `name` is used to detect the format and in
    /// error messages.
    #[must_use]
    pub fn rewards_from(mut self, name: impl Into<PathBuf>, contents: &[u8]) -> Self {
        let name = name.into();
        self.settings.reward_contents.insert(name.clone(), contents.into());
        self.rewards(name)
    }

    /// Makes it a failure to enter these states, or those with these labels, as in [`Chain::avoiding`].
    pub fn avoid(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let avoided = names.into_iter().map(Into::into).collect();
        Self { settings: Settings { avoided, ..self.settings }, ..self }
    }

    /// Starts the chain in this state, or with a start distribution such as `well:900,ill:100` or `a:0.5,b:1/2`.
    ///
    /// Whole numbers are weights, and any other numbers must sum to 1. A text that is a state's name means that state.
    #[must_use]
    pub fn start(self, state: impl Into<String>) -> Self {
        Self { settings: Settings { start: Some(state.into()), ..self.settings }, ..self }
    }

    /// Makes these states, or the states with these labels, the chain's only absorbing states, as in
    /// [`Chain::with_ends`]. If the start is among them, the chain starts from a copy of it, which is the last state.
    /// With no names, the chain keeps its own absorbing states. A name that matches no state or label is read as a
    /// comma-separated list of names.
    #[must_use]
    pub fn to(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let targets = names.into_iter().map(Into::into).collect();
        Self { settings: Settings { targets, ..self.settings }, ..self }
    }

    /// The settings that [`with_flag`](Self::with_flag) takes, which are the flags of `ladderchain chain` for its file.
    pub fn flags() -> Vec<Flag> {
        FLAGS.iter().map(|described| described.flag).collect()
    }

    /// Applies one of the [`flags`](Self::flags), with its values as they were typed. A switch has no value.
    ///
    /// # Errors
    /// Returns an error if there is no such flag, or if a value cannot be read.
    pub fn with_flag(mut self, name: &str, values: &[&str]) -> Result<Self> {
        let described = FLAGS.iter().find(|described| described.flag.name == name);
        let described = described.ok_or_else(|| flag::unknown(name))?;
        (described.set)(&mut self.settings, described.flag.checked(values)?)?;
        Ok(self)
    }

    /// Sets the budget for reading the file and for later computations on the chain. The work limit does not apply to
    /// the reading, because the size of the file bounds that work.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
    }

    /// Reads a file, in time proportional to its size. For an explicit (`.tra`) file, it also reads any `.lab`, `.srew`
    /// and `.trew` files beside it. The size limit is 256 MiB for code, JSON, YAML, workbooks and observations, and 4
    /// GiB for the other formats.
    ///
    /// # Errors
    /// Returns [`Error::InFile`](crate::Error::InFile) if the file cannot be read or does not describe a valid chain. It wraps the cause,
    /// such as [`Error::RowSum`](crate::Error::RowSum), with an [`Error::OnLine`](crate::Error::OnLine) in between if one line is at fault.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<ChainFile> {
        let path = path.as_ref();
        self.open(path)
            .and_then(|contents| self.chain(path, contents))
            .map_err(|error| error.in_file(path))
    }

    /// Reads a chain from any reader, such as standard input. `name` is used to detect the format and in error
    /// messages. Unlike [`read`](Self::read), this does not look for label or reward files beside it.
    ///
    /// # Errors
    /// Returns [`Error::InFile`](crate::Error::InFile), which wraps the cause, if the reader fails or the input does not describe a valid
    /// chain.
    pub fn read_from(&self, name: impl AsRef<Path>, mut reader: impl Read) -> Result<ChainFile> {
        let name = name.as_ref();
        let contents = self.parse(name, &mut reader, None);
        contents
            .and_then(|contents| self.chain(name, contents))
            .map_err(|error| error.in_file(name))
    }

    /// Reads a Markov decision process from a DRN file or from a table such as `from,action,to,probability`, and solves
    /// nothing. The reader needs no [`aim`](Self::aim).
    ///
    /// # Errors
    /// Returns the errors of [`read`](Self::read), and an error if the file has no actions.
    pub fn read_decisions(&self, path: impl AsRef<Path>) -> Result<DecisionFile> {
        let path = path.as_ref();
        let contents = self.expecting_actions().open(path);
        contents.and_then(|contents| self.decisions(contents)).map_err(|error| error.in_file(path))
    }

    /// Reads a Markov decision process from any reader. `name` is used to detect the format and in error messages.
    ///
    /// # Errors
    /// Returns the errors of [`read_decisions`](Self::read_decisions).
    pub fn read_decisions_from(
        &self,
        name: impl AsRef<Path>,
        mut reader: impl Read,
    ) -> Result<DecisionFile> {
        let name = name.as_ref();
        let contents = self.expecting_actions().parse(name, &mut reader, None);
        contents.and_then(|contents| self.decisions(contents)).map_err(|error| error.in_file(name))
    }

    fn expecting_actions(&self) -> Self {
        let mut reader = self.clone();
        reader.settings.has_actions = true;
        reader
    }

    fn open(&self, path: &Path) -> Result<Contents> {
        let mut file = source::open(path)?;
        let size = file.metadata().ok().map(|metadata| metadata.len());
        self.parse(path, &mut file, size)
    }

    /// Parses the text of `reader`. `size` is given only for a file on disk, and only then are the labels beside it read.
    fn parse(&self, name: &Path, reader: &mut dyn Read, size: Option<u64>) -> Result<Contents> {
        // The size of a file bounds the work of reading it.
        let meter = Meter::new(&self.budget.clone().with_limit(u64::MAX), "reading the file");
        let mut reader = Watched::new(reader, size, &meter);
        let head = source::head(&mut reader, Format::HEAD_BYTES)?;
        let mut steps = Steps::new(&self.settings, &meter);
        let states = meter.scoped(|| read_steps(name, &head, &mut reader, &mut steps))?;
        if self.settings.weight.is_some() && !steps.has_named_ends {
            return Err(unreadable!(
                "a column of weights is named, but this is not a table of transitions under `from,to`"
            ));
        }
        let parametric = formulas::settle(&states, &mut steps)?;
        if size.is_some() && steps.labels.as_ref().is_some_and(Labelled::is_empty) {
            steps.labels = Some(labels::beside(name, states.len())?);
        }
        let has_files_beside = size.is_some()
            && Format::of(name, &head, &self.settings.columns) == Ok(Format::Explicit);
        Ok(Contents { states, steps, parametric, has_files_beside })
    }

    fn decisions(&self, contents: Contents) -> Result<DecisionFile> {
        DecisionFile::new(contents.states, contents.steps, &self.budget)
    }

    fn chain(&self, name: &Path, contents: Contents) -> Result<ChainFile> {
        if self.settings.aim.is_some() {
            return self.decisions(contents)?.under_policy();
        }
        let Contents { states, mut steps, parametric, has_files_beside } = contents;
        let meter = steps.meter.clone();
        let shared_transitions =
            if steps.has_action_labels { steps.repeated_transitions() } else { HashSet::new() };
        let mut transitions = meter.scoped(|| {
            row_sums::transitions(states.len(), &|state| states.get(state), &mut steps)
        })?;
        match &parametric {
            // A state that cannot be left at just this value of `p` is not absorbing.
            Some(parametric) => transitions.absorbing.clone_from(&parametric.chain.is_end),
            None => transitions.absorb_loops(),
        }
        let mut chain = Chain::from_parts(states, 0, transitions).with_budget(&self.budget);
        let Steps { start, absorbing, labels, rewards, headers, mut remarks, .. } = { steps };
        let labels = labels.unwrap_or_default();
        if let Some(absorbing) = absorbing {
            chain = chain.ending_only_in(&absorbing)?;
        }
        let start = Given::chosen(&self.settings, start, &labels, chain.names(), &meter)?;
        let is_start_assumed = start.is_none();
        chain = chain.with_start(start.unwrap_or(Start::at(0)));
        let first_state = chain.process().start.first();

        let mut ledger =
            Ledger::new(Earner::Chain(&chain), rewards, &self.settings, &mut remarks, &meter);
        ledger.shared_transitions = shared_transitions;
        ledger.read_all(&self.reward_paths(has_files_beside.then_some(name)), headers)?;
        if self.settings.p.is_some() && parametric.is_none() && !ledger.uses_p {
            return Err(unreadable!("p has a value, but no probability or reward depends on it"));
        }
        let earnings = ledger.rewards;
        let family = match parametric {
            Some(InP { chain: parametric, range: Some(range) }) => {
                Some(self.family(parametric, range, &chain, &labels)?)
            }
            _ => None,
        };
        let [is_target, is_avoided] = stops(&self.settings, chain.names(), &labels)?;
        let avoided = marked(&is_avoided).map(|state| chain.names().get(state)).collect();
        let is_stopped = self.stop(&mut chain, &is_target, &is_avoided)?;
        let origins = || {
            let own = is_stopped
                .iter()
                .enumerate()
                .map(|(state, &is_stopped)| (!is_stopped).then_some(state));
            own.chain([Some(first_state)]).take(chain.names().len())
        };
        let rewards = earnings
            .into_iter()
            .map(|(name, earnings)| (name, chain.earning(earnings.taken_from(origins()))))
            .collect();
        let process = chain.process();
        if is_start_assumed && process.transitions.absorbing[process.start.first()] {
            remarks.assume(
                [],
                format!("the start, `{}`, is already absorbing", excerpt(chain.start())),
            )?;
        }
        Ok(ChainFile {
            chain,
            remarks: remarks.sorted(),
            labels,
            rewards,
            choices: Vec::new(),
            avoided,
            family,
            settings: self.settings.clone(),
            is_start_assumed,
        })
    }

    /// Builds the parametric chain, with the reader's targets and avoided states. `sample` is the same chain at one
    /// value of `p`, and supplies the start and the names of the states.
    fn family(
        &self,
        mut chain: Parametric,
        range: ValidRange,
        sample: &Chain<String>,
        labels: &Labelled,
    ) -> Result<Family<String>> {
        let [is_target, is_avoided] = stops(&self.settings, sample.names(), labels)?;
        chain.start = sample.process().start.clone();
        if chain.start.state().is_some_and(|start| is_target[start] || is_avoided[start]) {
            return Err(unreadable!(
                "a chain that depends on p cannot start in `{}`, where it stops",
                excerpt(sample.start())
            )
            .settled_by("for the return time at one value of p", "p"));
        }
        for state in 0..chain.rows.len() {
            let was_end = chain.is_end[state] && sample.process().transitions.absorbing[state];
            chain.is_end[state] = if self.settings.targets.is_empty() {
                was_end && !is_avoided[state]
            } else {
                is_target[state]
            };
            if is_target[state] || is_avoided[state] {
                chain.rows[state].clear();
            }
        }
        Ok(Family::from_parts(sample.states().to_vec(), chain, range).with_budget(&self.budget))
    }

    /// The files of rewards that lie `beside` an explicit chain, and then the files that the caller named.
    fn reward_paths(&self, beside: Option<&Path>) -> Vec<PathBuf> {
        let is_named = |path: &Path| {
            self.settings
                .reward_files
                .iter()
                .any(|named| named.canonicalize().ok() == path.canonicalize().ok())
        };
        beside
            .into_iter()
            .flat_map(|path| rewards::EXTENSIONS.map(|extension| path.with_extension(extension)))
            .filter(|path| path.exists() && !is_named(path))
            .chain(self.settings.reward_files.iter().cloned())
            .collect()
    }

    /// Stops the chain at the reader's targets and avoided states. Returns, for each state, whether it is one of those.
    fn stop(
        &self,
        chain: &mut Chain<String>,
        is_target: &[bool],
        is_avoided: &[bool],
    ) -> Result<Vec<bool>> {
        let states = 0..is_target.len();
        let is_stopped: Vec<bool> =
            states.clone().map(|state| is_target[state] || is_avoided[state]).collect();
        if !self.settings.targets.is_empty() {
            *chain = chain.stopped(is_target, &is_stopped)?.with_chosen_ends(true);
        } else if !self.settings.avoided.is_empty() {
            let absorbing = &chain.process().transitions.absorbing;
            *chain = chain.stopped(
                &states.map(|state| absorbing[state] && !is_avoided[state]).collect::<Vec<bool>>(),
                &is_stopped,
            )?;
        }
        Ok(is_stopped)
    }
}
