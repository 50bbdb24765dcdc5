//! The columns of a table of actions that hold the reward of each transition.

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use num_traits::Zero;

use super::amounts::amounts;
use super::steps::Steps;
use crate::error::Result;
use crate::model::Earnings;
use crate::number::Fraction;

pub struct RewardColumn {
    pub column: usize,
    name: String,
    /// Each distinct cell, with the first line that has it.
    cells: IndexMap<String, usize, RandomState>,
    /// The index in `cells` of each transition's reward.
    of_step: Vec<u32>,
}

impl RewardColumn {
    pub fn new(column: usize, name: &str) -> Self {
        Self { column, name: name.into(), cells: IndexMap::default(), of_step: Vec::new() }
    }

    /// Records the reward of the transition that was pushed last.
    pub fn record(&mut self, cell: &str, line: usize, steps: &Steps) {
        let index = self
            .cells
            .get_index_of(cell)
            .unwrap_or_else(|| self.cells.insert_full(cell.into(), line).0);
        self.of_step.resize(steps.steps.len(), index as u32);
    }

    /// Adds the expected reward of each option to the `steps`.
    pub fn finish(self, steps: &mut Steps) -> Result<()> {
        let cells = self.cells.iter().map(|(cell, &line)| (cell.as_str(), line));
        let values = amounts(&self.name, cells, steps)?;
        let options = steps.options.offers.len();
        let transitions =
            || steps.options.of_step.iter().map(|&option| option as usize).zip(&self.of_step);

        // Most options earn the same on every transition, and need no arithmetic.
        let mut shared_cells = vec![None; options];
        let mut is_mixed = vec![false; options];
        for (option, &cell) in transitions() {
            is_mixed[option] |= *shared_cells[option].get_or_insert(cell) != cell;
        }
        let mut sums: IndexMap<usize, [Fraction; 2], RandomState> = IndexMap::default();
        for ((option, &cell), step) in
            transitions().zip(&steps.steps).filter(|((option, _), _)| is_mixed[*option])
        {
            let weight = steps.chance(step).fraction();
            let [earned, total] = sums.entry(option).or_default();
            *earned += &weight * &values[cell as usize];
            *total += weight;
        }

        let mut earnings = Earnings::none(0);
        let codes: Vec<u32> = values.into_iter().map(|value| earnings.code_for(value)).collect();
        for (option, cell) in shared_cells.into_iter().enumerate() {
            let code = match (sums.get(&option), cell) {
                // A row whose weights sum to 0 is reported when the rows are checked.
                (Some([_, total]), _) if total.is_zero() => 0,
                (Some([earned, total]), _) => earnings.code_for(earned / total),
                (None, Some(cell)) => codes[cell as usize],
                (None, None) => 0,
            };
            earnings.push_code(code);
        }
        steps.rewards.push((self.name, earnings));
        Ok(())
    }
}
