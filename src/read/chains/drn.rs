//! Reads discrete-time chains and Markov decision processes in DRN, the export format of the Storm model checker.
//!
//! Keys such as `@type: DTMC` come first. After `@model`, each state has a line `state 0 [rewards] labels`. Each of its
//! actions has a line `action 0 [rewards]`, and then a line `target : probability` for each transition.

use std::collections::HashSet;

use foldhash::HashMap;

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
    /// Whether the file holds a Markov decision process.
    has_choices: bool,
    promised_choices: Option<usize>,
    promised_states: Option<usize>,
    /// The values that the file refers to by a name, such as `$0`.
    placeholders: HashMap<String, String>,
    /// The number of states so far, including the one that is being read.
    states: usize,
    /// The number of actions so far of the state that is being read.
    actions: usize,
    labels: Labelled,
    /// The untrimmed line that names the rewards. Its spaces show where a reward has no name.
    reward_line: String,
    reward_names: Vec<String>,
    /// Each distinct list of rewards, and its index by its text. The index `NO_REWARDS` stands for a missing list.
    lists: Vec<Vec<Fraction>>,
    list_indices: HashMap<Box<str>, u32>,
    /// The index of the list of the state that is being read.
    state_list: u32,
    /// The lists of the state and of the action, for each state of a chain or for each option of a decision process.
    row_lists: Vec<[u32; 2]>,
}

const NO_REWARDS: u32 = u32::MAX;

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
            file.read_head(line, steps)
        }
    })?;
    if !file.has_type || file.promised_states != Some(file.states) {
        return Err(unreadable!(
            "the file has {} states, and no `@type` and `@nr_states` that agree; export it again",
            file.states
        ));
    }
    if file.has_choices {
        file.check_state_has_action()?;
        let choices = steps.options.offers.len();
        if let Some(promised) = file.promised_choices.filter(|&promised| promised != choices) {
            return Err(unreadable!(
                "the file promises {promised} choices, but has {choices}; export it again"
            ));
        }
    }
    if let Some(step) = steps.steps.iter().find(|step| step.to as usize >= file.states) {
        let fault = unreadable!(
            "a transition leads to state {}, which the file lacks; export it again",
            step.to
        );
        return Err(fault.on_line(steps.row_line(step.from as usize).expect("it has a row")));
    }
    steps.rewards = file.rewards();
    steps.labels = Some(file.labels);
    steps.numbered_states(0, file.states)
}

impl File {
    fn read_head(&mut self, line: &str, steps: &Steps) -> Result<()> {
        let mut value = line;
        if let Some(rest) = line.strip_prefix('@') {
            let (key, rest) = rest.split_once(':').unwrap_or((rest, ""));
            self.key = key.trim().into();
            value = rest.trim();
        }
        match &self.key[..] {
            _ if value.is_empty() => {}
            "type" if value.eq_ignore_ascii_case("mdp") => {
                if !steps.settings.expects_actions() {
                    let fault =
                        unreadable!("this is a Markov decision process (MDP), which has actions");
                    return Err(fault.settled_by("to find an optimal policy", "aim"));
                }
                self.has_type = true;
                self.has_choices = true;
            }
            "nr_choices" => self.promised_choices = Some(index(value)?),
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
            "value_type" => {}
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
        if self.states > 0
            && let Some(rest) = line.strip_prefix("action ")
        {
            return self.begin_action(number, rest, steps);
        }
        match (line.split_once(':'), self.actions > 0) {
            (Some((to, chance)), true) => {
                let chance = self.value(chance.trim());
                steps.push(self.states - 1, index(to.trim())?, chance, number)?;
                if self.has_choices {
                    steps.name_option(steps.options.offers.len() - 1);
                }
                Ok(())
            }
            _ => Err(unreadable!(
                "expected a state, an action or a transition such as `1 : 0.5`, not `{}`",
                excerpt(line)
            )),
        }
    }

    /// The text of a number, which may be given by a placeholder.
    fn value<'a>(&'a self, text: &'a str) -> &'a str {
        if self.placeholders.is_empty() {
            return text;
        }
        self.placeholders.get(text).map_or(text, |value| value.trim())
    }

    /// Reads the list of rewards in brackets that the text may begin with. Returns its index and the rest of the text.
    fn read_rewards<'a>(&mut self, text: &'a str) -> Result<(u32, &'a str)> {
        let Some((list, rest)) = text.strip_prefix('[').and_then(|rest| rest.split_once(']'))
        else {
            return Ok((NO_REWARDS, text));
        };
        if list.is_empty() {
            return Ok((NO_REWARDS, rest));
        }
        if let Some(&index) = self.list_indices.get(list) {
            return Ok((index, rest));
        }
        let count = list.split(',').count();
        if self.lists.is_empty() {
            self.reward_names = reward_names(&self.reward_line, count).unwrap_or_default();
        }
        if count != self.reward_names.len() {
            return Err(unreadable!(
                "these {count} rewards do not fit the names under `@reward_models`; give each reward a name of its own, and export the file again"
            ));
        }
        let rewards = list.split(',').map(|reward| Fraction::from_cell(self.value(reward.trim())));
        self.lists.push(rewards.collect::<Result<_, _>>()?);
        let index = self.lists.len() as u32 - 1;
        self.list_indices.insert(list.into(), index);
        Ok((index, rest))
    }

    /// Each reward by its name. A step earns the reward of its state and that of its action.
    fn rewards(&self) -> Vec<(String, Earnings)> {
        let mut rewards = Vec::new();
        for (place, name) in self.reward_names.iter().enumerate() {
            let mut earnings = Earnings::none(0);
            let mut codes = HashMap::default();
            for indices in &self.row_lists {
                let lists = indices.iter().filter_map(|&index| self.lists.get(index as usize));
                let code = *codes
                    .entry(indices)
                    .or_insert_with(|| earnings.code_for(lists.map(|list| &list[place]).sum()));
                earnings.push_code(code);
            }
            rewards.push((name.clone(), earnings));
        }
        rewards
    }

    fn begin_action(&mut self, number: usize, text: &str, steps: &mut Steps) -> Result<()> {
        let (name, rewards) = text.split_at(text.find('[').unwrap_or(text.len()));
        let (action_list, _) = self.read_rewards(rewards)?;
        if self.has_choices {
            steps.options.add(self.states - 1, self.actions, name.trim(), number);
            self.row_lists.push([self.state_list, action_list]);
        } else if self.actions == 0 {
            self.row_lists[self.states - 1] = [self.state_list, action_list];
        } else {
            return Err(unreadable!(
                "this state has several actions, as in a Markov decision process (MDP), but the file's type is DTMC"
            ));
        }
        self.actions += 1;
        Ok(())
    }

    fn check_state_has_action(&self) -> Result<()> {
        if self.states > 0 && self.actions == 0 {
            return Err(unreadable!(
                "state {} has no action; export the file again",
                self.states - 1
            ));
        }
        Ok(())
    }

    fn begin_state(&mut self, number: usize, text: &str, steps: &mut Steps) -> Result<()> {
        let (state, rest) = text.split_once(' ').unwrap_or((text, ""));
        if index(state)? != self.states {
            return Err(unreadable!("expected state {} next; export the file again", self.states));
        }
        let (state_list, labels) = self.read_rewards(rest.trim_start())?;
        if self.has_choices {
            self.check_state_has_action()?;
        } else {
            self.row_lists.push([state_list, NO_REWARDS]);
        }
        self.state_list = state_list;
        self.states += 1;
        // Every second part stands in quotation marks, and is one label.
        for (place, part) in labels.split('"').enumerate() {
            let names = if place % 2 == 1 { vec![part] } else { part.split_whitespace().collect() };
            for name in names {
                self.labels.entry(name.into()).or_default().push(self.states - 1);
            }
        }
        steps.begin_row(self.states - 1, number)?;
        self.actions = 0;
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
