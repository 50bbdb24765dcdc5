//! Reads discrete-time chains in DRN, the export format of the Storm model checker.
//!
//! Keys such as `@type: DTMC` come first. After `@model`, each state has a line `state 0 [rewards] labels`, one line
//! `action 0 [rewards]`, and a line `target : probability` for each transition.

use std::collections::{HashMap, HashSet};

use super::explicit::{check_model, index};
use super::reward_sheet::UNNAMED;

use super::steps::{Labelled, Steps};
use crate::chain::Names;
use crate::error::Result;
use crate::model::Earnings;
use crate::number::{Fraction, excerpt};
use crate::read::source::{Stream, for_each_untrimmed_line};
use crate::read::text::unreadable;

pub fn begins(head: &str) -> bool {
    head.lines().any(|line| line.starts_with("@type"))
}

#[derive(Default)]
struct File {
    /// The key whose values follow.
    key: String,
    has_type: bool,
    promised_states: Option<usize>,
    /// The values that the file refers to by a name, such as `$0`.
    placeholders: HashMap<String, String>,
    /// The number of states so far, including the one that is being read.
    states: usize,
    has_action: bool,
    labels: Labelled,
    /// The untrimmed line that names the rewards. Its spaces show where a reward has no name.
    reward_line: String,
    reward_names: Vec<String>,
    rewards: Vec<Earnings>,
}

pub fn read(stream: Stream, steps: &mut Steps) -> Result<Names<String>> {
    let mut file = File::default();
    steps.has_named_ends = true;
    for_each_untrimmed_line(stream, |number, untrimmed| {
        let line = untrimmed.trim();
        if line.is_empty() || line.starts_with("//") {
            Ok(())
        } else if file.key == "reward_models" && !line.starts_with('@') {
            file.reward_line = untrimmed.into();
            Ok(())
        } else if file.key == "model" {
            file.read_model(number, line, steps)
        } else {
            file.read_head(line)
        }
    })?;
    if !file.has_type || file.promised_states != Some(file.states) {
        return Err(unreadable!(
            "the file has {} states, and no `@type` and `@nr_states` that agree; export it again",
            file.states
        ));
    }
    if let Some(step) = steps.steps.iter().find(|step| step.to as usize >= file.states) {
        let fault = unreadable!(
            "a transition leads to state {}, which the file lacks; export it again",
            step.to
        );
        return Err(fault.on_line(steps.row_line(step.from as usize).expect("it has a row")));
    }
    steps.labels = Some(file.labels);
    steps.rewards = file.reward_names.into_iter().zip(file.rewards).collect();
    steps.numbered_states(0, file.states)
}

impl File {
    fn read_head(&mut self, line: &str) -> Result<()> {
        let mut value = line;
        if let Some(rest) = line.strip_prefix('@') {
            let (key, rest) = rest.split_once(':').unwrap_or((rest, ""));
            self.key = key.trim().into();
            value = rest.trim();
        }
        match &self.key[..] {
            _ if value.is_empty() => {}
            "type" => self.has_type = check_model(value).map(|()| true)?,
            "nr_states" => self.promised_states = Some(index(value)?),
            "parameters" => {
                return Err(unreadable!(
                    "the chain has the parameters `{}`; export it with values for them",
                    excerpt(value)
                ));
            }
            "placeholders" if value.contains(':') => {
                self.placeholders.extend(
                    value.split_once(':').map(|(name, chance)| (name.trim().into(), chance.into())),
                );
            }
            "reward_models" => self.reward_line = value.into(),
            "value_type" | "nr_choices" => {}
            _ => {
                return Err(unreadable!(
                    "expected a key of DRN such as `@type: DTMC`, not `{}`",
                    excerpt(line)
                ));
            }
        }
        Ok(())
    }

    fn read_model(&mut self, number: usize, line: &str, steps: &mut Steps) -> Result<()> {
        if let Some(rest) = line.strip_prefix("state ") {
            return self.begin_state(number, rest.trim(), steps);
        }
        if line.starts_with("action ") {
            return if std::mem::replace(&mut self.has_action, true) {
                check_model("mdp")
            } else {
                line.find('[').map_or(Ok(()), |at| self.read_rewards(&line[at..]).map(drop))
            };
        }
        match (line.split_once(':'), self.has_action && self.states > 0) {
            (Some((to, chance)), true) => {
                let chance = self.placeholders.get(chance.trim()).map_or(chance, String::as_str);
                steps.push(self.states - 1, index(to.trim())?, chance.trim(), number)
            }
            _ => Err(unreadable!(
                "expected a state, an action or a transition such as `1 : 0.5`, not `{}`",
                excerpt(line)
            )),
        }
    }

    /// If the text begins with rewards in brackets, adds them to the current state. Returns the rest of the text.
    fn read_rewards<'a>(&mut self, text: &'a str) -> Result<&'a str> {
        let Some((list, rest)) = text.strip_prefix('[').and_then(|rest| rest.split_once(']'))
        else {
            return Ok(text);
        };
        if list.is_empty() {
            return Ok(rest);
        }
        let count = list.split(',').count();
        if self.rewards.is_empty() {
            self.reward_names = reward_names(&self.reward_line, count).unwrap_or_default();
            self.rewards = vec![Earnings::none(self.states); self.reward_names.len()];
        }
        if count != self.rewards.len() || self.states == 0 {
            return Err(unreadable!(
                "these {count} rewards do not fit the names under `@reward_models`; give each reward a name of its own, and export the file again"
            ));
        }
        for (reward, earnings) in list.split(',').map(str::trim).zip(&mut self.rewards) {
            if reward != "0" {
                let reward = self.placeholders.get(reward).map_or(reward, String::as_str);
                earnings.add(self.states - 1, Fraction::from_cell(reward)?);
            }
        }
        Ok(rest)
    }

    fn begin_state(&mut self, number: usize, text: &str, steps: &mut Steps) -> Result<()> {
        let (state, rest) = text.split_once(' ').unwrap_or((text, ""));
        if index(state)? != self.states {
            return Err(unreadable!("expected state {} next; export the file again", self.states));
        }
        self.states += 1;
        self.rewards.iter_mut().for_each(Earnings::push_state);
        let labels = self.read_rewards(rest.trim_start())?;
        // Every second part stands in quotation marks, and is one label.
        for (place, part) in labels.split('"').enumerate() {
            let names = if place % 2 == 1 { vec![part] } else { part.split_whitespace().collect() };
            for name in names {
                self.labels.entry(name.into()).or_default().push(self.states - 1);
            }
        }
        steps.begin_row(self.states - 1, number)?;
        self.has_action = false;
        Ok(())
    }
}

/// The names of `count` rewards, or `None` if the line does not tell them apart.
///
/// Storm ends each name with a space, and PRISM joins the names with one. In both, a reward with no
/// name is an empty field, which may stand anywhere.
fn reward_names(line: &str, count: usize) -> Option<Vec<String>> {
    let mut fields: Vec<&str> = line.split_whitespace().collect();
    if fields.len() != count {
        fields = line.split(' ').collect();
    }
    if fields.len() == count + 1 && fields[count].is_empty() {
        fields.pop();
    }
    let name = |field: &str| String::from(if field.is_empty() { UNNAMED } else { field });
    let names: Vec<String> = fields.into_iter().map(name).collect();
    let are_distinct = names.iter().collect::<HashSet<&String>>().len() == names.len();
    (names.len() == count && are_distinct).then_some(names)
}
