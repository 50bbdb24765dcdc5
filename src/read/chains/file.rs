//! A chain that has been read, with the labels, rewards and other contents of its files.

use super::settings::Settings;
use super::steps::Labelled;
use crate::chain::{Chain, Family, Rewards};
use crate::read::remark::Remark;
use crate::sorting::Arrange;

/// A policy, as pairs of a state and its optimal action.
pub(super) type Choices = Vec<(String, String)>;

/// A chain that a [`ChainReader`](crate::ChainReader) has read, with its labels, its rewards and the reader's remarks.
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
    pub(super) chain: Chain<String>,
    pub(super) remarks: Vec<Remark>,
    pub(super) labels: Labelled,
    pub(super) rewards: Vec<(String, Rewards)>,
    pub(super) choices: Choices,
    #[cfg_attr(not(feature = "report"), allow(dead_code, reason = "only a report tells it"))]
    pub(crate) avoided: Vec<String>,
    pub(super) family: Option<Family<String>>,
    #[cfg_attr(not(feature = "report"), allow(dead_code, reason = "only a report tells it"))]
    pub(crate) settings: Settings,
    /// Whether neither the file nor the caller gave the start.
    #[cfg_attr(not(feature = "report"), allow(dead_code, reason = "only a report tells it"))]
    pub(crate) is_start_assumed: bool,
}

impl ChainFile {
    /// The chain. Its states have the names or numbers that the file gives them. The states of a matrix without names
    /// are numbered from 0.
    pub fn chain(&self) -> &Chain<String> {
        &self.chain
    }

    /// The labels of a `.lab` or DRN file, sorted by name.
    pub fn labels(&self) -> Vec<&str> {
        let mut labels: Vec<&str> = self.labels.keys().map(String::as_str).collect();
        labels.arrange_by(Ord::cmp);
        labels
    }

    /// The states that have this label, or `None` if there is no such label. The list can be passed as
    /// [`Targets`](crate::Targets).
    pub fn labelled(&self, label: &str) -> Option<Vec<String>> {
        Some(self.labels.get(label)?.iter().map(|&state| self.chain.names().get(state)).collect())
    }

    /// The rewards, each with its name. They come from the file itself, from any `.srew` and `.trew` files beside it,
    /// and from the reward files that the reader was given. Nothing is earned in a state that the reader was told to
    /// treat as a target or to avoid.
    pub fn rewards(&self) -> &[(String, Rewards)] {
        &self.rewards
    }

    /// The optimal policy, if the reader had an [`aim`](crate::ChainReader::aim). It lists each state that has an
    /// optimal action, with that action.
    pub fn choices(&self) -> &[(String, String)] {
        &self.choices
    }

    /// The parametric chain, if the reader allows [`formulas`](crate::ChainReader::formulas), the file's probabilities
    /// depend on `p`, and `p` has no value. In that case [`chain`](Self::chain) returns the chain at `p = 1/2`.
    pub fn family(&self) -> Option<&Family<String>> {
        self.family.as_ref()
    }

    /// The remarks on what was skipped, assumed or rescaled, in the order of the file.
    pub fn remarks(&self) -> &[Remark] {
        &self.remarks
    }
}
