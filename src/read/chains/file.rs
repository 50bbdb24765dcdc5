//! A chain that has been read, with all else that its files said.

use super::settings::Settings;
use super::steps::Labelled;
use crate::chain::{Chain, Family, Rewards};
use crate::read::remark::Remark;

/// States, each with its best action.
pub(super) type Choices = Vec<(String, String)>;

/// A chain that a [`ChainReader`](crate::ChainReader) has read, and what was done to get it.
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
    pub(super) family: Option<Family<String>>,
    #[cfg_attr(not(feature = "report"), allow(dead_code, reason = "only a report tells it"))]
    pub(crate) settings: Settings,
    /// Whether neither the file nor the caller gave the start.
    #[cfg_attr(not(feature = "report"), allow(dead_code, reason = "only a report tells it"))]
    pub(crate) is_start_assumed: bool,
}

impl ChainFile {
    /// The chain. Its states have the file's names or numbers; those of a bare matrix count from 0.
    pub fn chain(&self) -> &Chain<String> {
        &self.chain
    }

    /// The labels of a `.lab` or DRN file, in order.
    pub fn labels(&self) -> Vec<&str> {
        let mut labels: Vec<&str> = self.labels.keys().map(String::as_str).collect();
        labels.sort_unstable();
        labels
    }

    /// The states that have a label, if there is such a label. The list serves as [`Targets`](crate::Targets).
    pub fn labelled(&self, label: &str) -> Option<Vec<String>> {
        Some(self.labels.get(label)?.iter().map(|&state| self.chain.names().get(state)).collect())
    }

    /// The rewards of the file, of any `.srew` and `.trew` beside it, and of those that the reader
    /// was given, by name. Nothing is earned in a state that was made an end, or is avoided.
    pub fn rewards(&self) -> &[(String, Rewards)] {
        &self.rewards
    }

    /// If the reader had an [`aim`](crate::ChainReader::aim), each state that has a best action, with that action.
    pub fn choices(&self) -> &[(String, String)] {
        &self.choices
    }

    /// The chain for every `p`, if the reader allows [`formulas`](crate::ChainReader::formulas) and the file
    /// has some. The [`chain`](Self::chain) is then that at `p = 1/2`.
    pub fn family(&self) -> Option<&Family<String>> {
        self.family.as_ref()
    }

    /// What was skipped, assumed or rescaled, in the order of the file.
    pub fn remarks(&self) -> &[Remark] {
        &self.remarks
    }
}
