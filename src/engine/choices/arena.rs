//! Graph analysis of a decision process: which outcomes each side can bring about, whatever the probabilities are.

use std::sync::Arc;

use dashu_int::{IBig, UBig};

use super::goal::Goal;
use crate::budget::Meter;
use crate::error::Result;
use crate::graph::marked;
use crate::model::{Decisions, Start};

/// What the graph alone says about the value of a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    /// The probability of reaching a target is 0, or the total reward is infinite.
    Lost,
    Open,
    /// The probability of reaching a target is 1, or the state is a target and has the total reward 0.
    Won,
}

/// A decision process and its objective, after graph analysis.
#[derive(Clone, Debug)]
pub(crate) struct Arena {
    pub decisions: Arc<Decisions>,
    pub goal: Arc<Goal>,
    pub standings: Vec<Standing>,
    /// Marks the options that may be optimal. A stopped state has none. Outside the open states, all of them are
    /// equally good, provided that the seeker's policy arrives.
    pub(super) is_allowed: Vec<bool>,
    /// A policy with which the seeker arrives: an option for each state that is neither lost nor a target. Each may
    /// lead to a target, or to a state whose option comes earlier in the list.
    pub(super) ways: Vec<u32>,
}

impl Arena {
    /// Unless every policy surely arrives, the goal must have no negative reward outside its stopped states.
    pub fn new(decisions: Arc<Decisions>, goal: Arc<Goal>, meter: &Meter) -> Result<Self> {
        /// The memory of the reversed graph and of the searches, by option and by transition.
        const OPTION_BYTES: usize = 32;
        const TRANSITION_BYTES: usize = 8;
        let bytes = OPTION_BYTES * decisions.option_count()
            + TRANSITION_BYTES * decisions.rows.weights.entries();
        meter.room_for(bytes as u64)?;
        let search = Search { decisions: &decisions, meter };
        let is_seeker = |state: usize| goal.is_seeker(state) && decisions.chooses_freely(state);
        let is_spoiler = |state: usize| !goal.is_seeker(state) && decisions.chooses_freely(state);
        let options = 0..decisions.option_count();
        let is_playable = |option: usize| {
            let state = decisions.owner(option);
            !(goal.is_stopped[state] || is_seeker(state) && decisions.is_loop(option))
        };
        let is_playable: Vec<bool> = options.clone().map(is_playable).collect();

        let possible = search.attractor(&goal.is_target, &is_playable, is_spoiler)?;
        let mut sure = possible.clone();
        let mut is_safe = is_playable.clone();
        // The seeker arrives surely if it can arrive by options that never lead to a state where it cannot.
        while sure.states.contains(&false) {
            let is_hopeless: Vec<bool> = sure.states.iter().map(|&is_sure| !is_sure).collect();
            let doomed = search.attractor(&is_hopeless, &is_safe, is_seeker)?;
            let mut has_changed = false;
            for option in options.clone() {
                let state = decisions.owner(option);
                has_changed |= doomed.options[option] && sure.states[state];
                is_safe[option] &= !doomed.options[option] && !doomed.states[state];
            }
            if !has_changed {
                break;
            }
            sure = search.attractor(&goal.is_target, &is_safe, is_spoiler)?;
        }

        let is_probability = goal.rewards.is_none();
        let standing = |state: usize| match is_probability {
            true if sure.states[state] => Standing::Won,
            true if possible.states[state] => Standing::Open,
            false if goal.is_target[state] => Standing::Won,
            false if sure.states[state] => Standing::Open,
            _ => Standing::Lost,
        };
        let standings: Vec<Standing> = (0..decisions.states()).map(standing).collect();
        let is_allowed = |option: usize| {
            let state = decisions.owner(option);
            match standings[state] {
                _ if sure.states[state] => is_safe[option],
                Standing::Lost if is_probability && is_spoiler(state) => {
                    is_playable[option] && !possible.options[option]
                }
                Standing::Lost => !goal.is_stopped[state],
                _ => is_playable[option],
            }
        };
        let is_allowed = options.map(is_allowed).collect();
        let is_unsure = |&option: &u32| {
            let state = decisions.owner(option as usize);
            !sure.states[state] && standings[state] == Standing::Open
        };
        let later_ways = possible.ways.iter().copied().filter(is_unsure);
        let ways = sure.ways.iter().copied().chain(later_ways).collect();
        Ok(Self { decisions, goal, standings, is_allowed, ways })
    }

    #[inline]
    pub fn is_open(&self, state: usize) -> bool {
        self.standings[state] == Standing::Open
    }

    /// The options of a state that may be optimal.
    #[inline]
    pub(super) fn allowed(&self, state: usize) -> impl Iterator<Item = usize> + Clone {
        self.decisions.options(state).filter(|&option| self.is_allowed[option])
    }

    /// The open states that play can reach from `roots` through open states, by options that may be optimal.
    pub(super) fn open_from(&self, roots: &[usize]) -> Vec<usize> {
        let mut is_seen = vec![false; self.standings.len()];
        let mut pending = roots.to_vec();
        while let Some(state) = pending.pop() {
            if self.is_open(state) && !std::mem::replace(&mut is_seen[state], true) {
                pending.extend(
                    self.allowed(state).flat_map(|option| self.decisions.successors(option)),
                );
            }
        }
        marked(&is_seen).collect()
    }

    /// Whether some pair of policies reaches a target from the `start`, if both sides want that.
    pub fn can_be_reached_from(&self, start: &Start) -> bool {
        let is_playable = |option: usize| !self.goal.is_stopped[self.decisions.owner(option)];
        let is_playable: Vec<bool> = (0..self.is_allowed.len()).map(is_playable).collect();
        let is_reached = self.decisions.graph_of(&is_playable).reachable_from(start.states());
        marked(&is_reached).any(|state| self.goal.is_target[state])
    }

    /// The values that the graph determines, over the denominator `unit`, with 0 for every other state.
    pub(super) fn known_values(&self, unit: &UBig) -> Vec<IBig> {
        let won = if self.goal.rewards.is_none() { unit.clone().into() } else { IBig::ZERO };
        let value =
            |&standing: &Standing| if standing == Standing::Won { won.clone() } else { IBig::ZERO };
        self.standings.iter().map(value).collect()
    }

    /// Changes the policy `ranks` so that each state plays the first of its options that `is_chosen` marks, if it has one.
    pub(super) fn prefer_first(&self, ranks: &mut [usize], is_chosen: &[bool]) {
        for state in 0..self.standings.len() {
            if let Some(option) = self.decisions.options(state).find(|&option| is_chosen[option]) {
                self.prefer(ranks, option);
            }
        }
    }

    /// Changes the policy `ranks` so that it plays `option`, unless its state's options are drawn.
    #[inline]
    pub(super) fn prefer(&self, ranks: &mut [usize], option: usize) {
        let state = self.decisions.owner(option);
        if self.decisions.chooses_freely(state) {
            let own = &mut ranks[self.decisions.options(state)];
            let place =
                own.iter().position(|&ranked| ranked == option).expect("it is the state's option");
            own.swap(0, place);
        }
    }

    /// Changes the seeker's policy wherever it might never arrive although it could, to options that `is_usable` marks.
    pub(super) fn repair(
        &self,
        ranks: &mut [usize],
        is_usable: &[bool],
        meter: &Meter,
    ) -> Result<()> {
        let Self { decisions, goal, .. } = self;
        let search = Search { decisions, meter };
        let is_spoiler = |state: usize| !goal.is_seeker(state) && decisions.chooses_freely(state);
        let is_seeker = |state: usize| goal.is_seeker(state) && decisions.chooses_freely(state);
        let with_seeker = |is_its_own: &dyn Fn(usize) -> bool| -> Vec<bool> {
            let is_played = |option: usize| {
                self.is_allowed[option]
                    && (!is_seeker(decisions.owner(option)) || is_its_own(option))
            };
            (0..ranks.len()).map(is_played).collect()
        };
        let is_played = with_seeker(&|option| {
            ranks[decisions.options(decisions.owner(option)).start] == option
        });
        let arriving = search.attractor(&goal.is_target, &is_played, is_spoiler)?;
        if arriving.ways.len() == self.ways.len() {
            return Ok(());
        }
        let is_usable = with_seeker(&|option| is_usable[option]);
        for option in search.attractor(&arriving.states, &is_usable, is_spoiler)?.ways {
            if is_seeker(decisions.owner(option as usize)) {
                self.prefer(ranks, option as usize);
            }
        }
        Ok(())
    }
}

/// Backward searches in a decision process.
pub(super) struct Search<'a> {
    pub decisions: &'a Decisions,
    pub meter: &'a Meter,
}

/// The states and the usable options that may lead to some seed states.
#[derive(Clone)]
pub(super) struct Attractor {
    pub states: Vec<bool>,
    pub options: Vec<bool>,
    /// For each member that is not a seed, the option by which it joined, in the order of joining.
    ways: Vec<u32>,
}

impl Search<'_> {
    /// Searches backward from the `seeds`. A state joins the attractor when one of its usable options may lead to a
    /// member. A state for which `needs_all` is true joins only when all of its usable options may do so.
    pub fn attractor(
        &self,
        seeds: &[bool],
        is_usable: &[bool],
        needs_all: impl Fn(usize) -> bool,
    ) -> Result<Attractor> {
        let Self { decisions, meter } = *self;
        meter.spend(decisions.pass())?;
        let needed = |state: usize| match needs_all(state) {
            true => decisions.options(state).filter(|&option| is_usable[option]).count() as u32,
            false => 1,
        };
        let mut needed: Vec<u32> = (0..seeds.len()).map(needed).collect();
        let mut found = Attractor {
            states: seeds.to_vec(),
            options: vec![false; is_usable.len()],
            ways: Vec::new(),
        };
        let sources = decisions.sources();
        let mut members: Vec<u32> = marked(seeds).map(|seed| seed as u32).collect();
        let mut visited = 0;
        while let Some(&member) = members.get(visited) {
            visited += 1;
            for option in sources.targets(member as usize) {
                if !is_usable[option] || std::mem::replace(&mut found.options[option], true) {
                    continue;
                }
                let state = decisions.owner(option);
                if found.states[state] {
                    continue;
                }
                needed[state] -= 1;
                if needed[state] == 0 {
                    found.states[state] = true;
                    found.ways.push(option as u32);
                    members.push(state as u32);
                }
            }
        }
        Ok(found)
    }
}

/// Marks the states whose total reward is undefined: some policy may meet a negative reward, and some policy may never
/// arrive.
pub(crate) fn undefined_states(
    decisions: &Decisions,
    goal: &Goal,
    meter: &Meter,
) -> Result<Vec<bool>> {
    let mut is_negative = vec![false; decisions.states()];
    let Some(rewards) = goal.rewards.as_ref().filter(|rewards| rewards.has_negative()) else {
        return Ok(is_negative);
    };
    let is_playable = |option: usize| !goal.is_stopped[decisions.owner(option)];
    let is_playable: Vec<bool> = (0..decisions.option_count()).map(is_playable).collect();
    for option in marked(&is_playable).filter(|&option| rewards.of(option).is_negative()) {
        is_negative[decisions.owner(option)] = true;
    }
    let search = Search { decisions, meter };
    let may_be_negative = search.attractor(&is_negative, &is_playable, |_| false)?.states;
    let always_may_arrive = search.attractor(&goal.is_target, &is_playable, |_| true)?.states;
    let can_stay_away: Vec<bool> = always_may_arrive.iter().map(|&arrives| !arrives).collect();
    let may_not_arrive = search.attractor(&can_stay_away, &is_playable, |_| false)?.states;
    Ok(may_be_negative
        .iter()
        .zip(may_not_arrive)
        .map(|(&negative, lost)| negative && lost)
        .collect())
}
