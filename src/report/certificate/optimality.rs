//! The statement of a decision process, and the hints that show that a value is its optimum.

use std::collections::HashSet;

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use num_traits::Zero;
use serde_json::{Map, Value, json};

use super::hints::{GUARD_PLACES, MOST_OPERATIONS, MOST_STEPS, worth};
use super::problem::piece_name;
use super::region::{MOST_BITS, MOST_HINT_BITS, Region, Strength, by_name};
use crate::budget::{Meter, Work, size_of_count};
use crate::chain::{Optimum, Quantity};
use crate::engine::choices::{Arena, Estimate, Evidence, Standing};
use crate::error::{Error, Result};
use crate::figure::bits_for;
use crate::graph::marked;
use crate::model::Start;
use crate::number::{lcm, power_bits};
use crate::questions::fastest_arena;
use crate::report::request::{Request, Subject};

pub struct Optimality {
    /// The decision process and its objective, unless they follow from the rules of a game.
    pub process: Option<Value>,
    pub hint: Value,
    pub strength: Strength,
}

impl Optimality {
    /// Returns `None` if the hints, or the check of them, would exceed a limit, or if the checker has no argument for
    /// this objective.
    pub fn of(request: &Request) -> Result<Option<Self>> {
        let meter = Meter::new(&request.budget, "the certificate");
        let find = |meter: &Meter| match &request.subject {
            Subject::Game(game) => {
                let (turns, arena) = fastest_arena(game.mechanics(), meter)?;
                let names: Vec<String> =
                    turns.iter().map(|turn| piece_name(game.mechanics(), turn)).collect();
                let start = Start::at(request.seats(game.board().start())[0] as usize);
                unbounded(&arena, &start, &names, request, meter)
            }
            _ => Self::of_process(&request.optimum()?, request, meter),
        };
        Ok(meter.attempt(Work::ALL, find)?.flatten())
    }

    fn of_process(
        optimum: &Optimum<String, String>,
        request: &Request,
        meter: &Meter,
    ) -> Result<Option<Self>> {
        let Optimum { process, terms, .. } = optimum;
        if terms.is_opponent.contains(&true) || terms.discount.is_negative() {
            return Ok(None);
        }
        let mut seen = HashSet::new();
        if let Some(state) = process.states().iter().find(|&name| !seen.insert(name)) {
            return Err(Error::RepeatedState { state: state.clone() });
        }
        let found = match terms.horizon {
            Some(steps) => bounded(optimum, steps, request, meter)?,
            None => {
                unbounded(&optimum.arena(meter)?, &process.start, process.states(), request, meter)?
            }
        };
        let process = Some(statement(optimum)?);
        Ok(found.map(|found| Self { process, ..found }))
    }
}

/// The bits after the point to which an approximate hint determines the value.
fn wanted_bits(request: &Request) -> usize {
    bits_for(request.places.max(1) + GUARD_PLACES + 3)
}

/// The hint for a horizon, which is only the denominator with which the checker does backward induction.
fn bounded(
    optimum: &Optimum<String, String>,
    steps: u64,
    request: &Request,
    meter: &Meter,
) -> Result<Option<Optimality>> {
    /// An operation of the checker takes about twice as long on integers of this many bits as on short ones.
    const LONG_BITS: usize = 1_000;
    let rows = &optimum.process.decisions.rows;
    let operations = steps.saturating_mul((rows.weights.entries() + rows.states()) as u64);
    if operations > MOST_OPERATIONS || steps > MOST_STEPS {
        return Ok(None);
    }
    let mut base = UBig::ONE;
    for total in &rows.totals {
        meter.spend(Work::product(base.bit_len(), total.bit_len()) * 2)?;
        base = lcm(&base, total);
    }
    base *= (1 + &optimum.terms.discount).magnitudes().0;
    let bits = power_bits(&base, size_of_count(steps));
    let is_short =
        bits <= MOST_BITS / 2 && operations * (1 + bits / LONG_BITS) as u64 <= MOST_OPERATIONS;
    let (scale, strength) = if request.fractions && is_short {
        let rewards = optimum
            .goal()?
            .rewards
            .map_or(Ok(UBig::ONE), |rewards| rewards.common_denominator(meter))?;
        (base.pow(steps as usize) * rewards, Strength::Exact)
    } else {
        (UBig::ONE << (wanted_bits(request) + steps.bit_len()), Strength::Approximate)
    };
    Ok(Some(Optimality { process: None, hint: json!({ "scale": scale.to_string() }), strength }))
}

/// The hints with no horizon: a value for each state, and a bound on the time that some optimal policy takes. States
/// beyond those that have `names` are left out.
fn unbounded(
    arena: &Arena,
    start: &Start,
    names: &[String],
    request: &Request,
    meter: &Meter,
) -> Result<Option<Optimality>> {
    let states: Vec<usize> = (0..names.len()).collect();
    let mut exact = None;
    if request.fractions || arena.decisions.draws.is_some() {
        exact = meter.attempt(worth(request), |meter| arena.exact_evidence(&states, meter))?;
    }
    let most_bits = MOST_BITS.min(MOST_HINT_BITS / names.len());
    let (evidence, strength) = match exact {
        Some(exact) if exact.values.unit.bit_len() <= most_bits => (exact, Strength::Exact),
        _ => {
            // The checker multiplies the error of a step by its bound on the time, for which these bits allow.
            const TIME_BITS: usize = 40;
            let Some(certified) =
                arena.certified_evidence(&states, wanted_bits(request) + TIME_BITS, meter)?
            else {
                return Ok(None);
            };
            (certified, Strength::Approximate)
        }
    };
    let Evidence { values: Estimate { values, unit, .. }, ranks } = evidence;
    let is_over =
        |state: usize| arena.goal.is_stopped[state] || arena.standings[state] == Standing::Lost;
    let is_over: Vec<bool> = (0..arena.standings.len()).map(is_over).collect();
    let chain = arena.decisions.chain_under(&ranks, &is_over, &is_over, meter)?;
    let region = Region::new(&chain, &is_over, start, &request.budget, meter)?;
    let numerator =
        |state: usize| (names[state].clone(), Value::from(values.entry(state).to_string()));
    let numerators: Map<String, Value> =
        states.into_iter().filter(|&state| !is_over[state]).map(numerator).collect();
    let hint = json!({ "denominator": unit.to_string(), "values": numerators, "bound": by_name(&region.bound, names) });
    Ok(Some(Optimality { process: None, hint, strength }))
}

fn statement(optimum: &Optimum<String, String>) -> Result<Value> {
    let Optimum { process, terms, maximizes } = optimum;
    let goal = optimum.goal()?;
    let names = process.states();
    let option = |option: usize| {
        let steps: Vec<Value> = process
            .decisions
            .rows
            .chances(option)
            .map(|(to, chance)| json!([names[to], chance]))
            .collect();
        let mut entry = json!({ "action": process.action(option), "steps": steps });
        if let Some(rewards) = &goal.rewards {
            entry["reward"] = json!(rewards.of(option));
        }
        entry
    };
    let actions = |state: usize| {
        (names[state].clone(), process.decisions.options(state).map(option).collect())
    };
    let actions: Map<String, Value> =
        (0..names.len()).filter(|&state| !goal.is_stopped[state]).map(actions).collect();
    let avoided = marked(&goal.is_stopped).filter(|&state| !goal.is_target[state]);
    let mut statement = json!({
        "aim": if *maximizes { "max" } else { "min" },
        "objective": if matches!(terms.quantity, Quantity::Probability) { "probability" } else { "reward" },
        "start": Vec::from_iter(process.start.probabilities().map(|(state, chance)| json!([names[state], chance]))),
        "targets": Vec::from_iter(marked(&goal.is_target).map(|state| &names[state])),
        "avoided": Vec::from_iter(avoided.map(|state| &names[state])),
        "actions": actions,
    });
    if let Some(steps) = terms.horizon {
        statement["horizon"] = steps.into();
    }
    if !terms.discount.is_zero() {
        statement["discount"] = json!(terms.discount);
    }
    Ok(statement)
}
