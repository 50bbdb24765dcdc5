//! Finds the hints for each of the checker's arguments, once, and only if the checker can follow them in about a minute.

use std::collections::HashMap;
use std::f64::consts::LN_2;

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use serde_json::{Map, Value, json};

use super::argument::Argument;
use super::problem::{Problem, table};
use super::region::{BOUND_PER_MEAN, Measure, Precision, Region, Strength, by_name};
use super::tie;
use crate::budget::{Meter, Work};
use crate::chain::Chain;
use crate::error::{Result, in_range};
use crate::figure::bits_for;
use crate::game::Game;
use crate::model::{Start, Transitions, closed_classes};
use crate::number::{Fraction, lcm, longest_bits};
use crate::report::recorder::ONE_SECOND;
use crate::report::request::Request;

/// Approximate hints determine a figure to more than this many places beyond those that are claimed.
pub const GUARD_PLACES: usize = 6;
/// The most transitions that the checker is asked to follow in all the steps of a distribution.
pub const MOST_OPERATIONS: u64 = 50_000_000;
pub const MOST_STEPS: u64 = 500_000;
const MOST_PLAYERS: u64 = 30;
/// The most states that the pieces of players who meet may have between them, before streaks are counted.
const MOST_SEATINGS: u64 = 100_000;
/// The most states for which the checker is given the first player's fraction.
const MOST_TIE_STATES: usize = 500;

/// The most work to spend on one fraction, or on one exact hint.
pub fn worth(request: &Request) -> Work {
    if request.exact { Work::ALL } else { ONE_SECOND }
}

pub struct Hints<'a> {
    problem: &'a Problem,
    request: &'a Request,
    meter: Meter,
    precision: Precision,
    /// The last step of the distribution that is claimed.
    last_step: u64,
    /// The region of the transient states, and the visits to it.
    transient: Option<(Region, Measure)>,
    given: HashMap<Argument, Option<Strength>>,
    pub found: Map<String, Value>,
}

impl<'a> Hints<'a> {
    pub fn new<'b>(
        problem: &'a Problem,
        request: &'a Request,
        arguments: impl Iterator<Item = &'b Argument>,
    ) -> Self {
        let meter = Meter::new(&request.budget, "the certificate");
        let entries = problem.chain.process().transitions.weights.entries() as u64;
        let most_steps = MOST_STEPS.min(MOST_OPERATIONS / entries);
        let steps = arguments.filter_map(Argument::steps).filter(|&steps| steps <= most_steps);
        // A reward multiplies the error of the visits.
        let rewards = request.rewards.iter().flat_map(|(_, rewards)| rewards.by_state());
        let reward_bits = rewards.map(|(_, reward)| reward.bits()).max().unwrap_or(0);
        let precision = Precision {
            bits: bits_for(request.places.max(1) + GUARD_PLACES + 3) + reward_bits,
            exact_work: request.fractions.then(|| worth(request)),
        };
        Self {
            problem,
            request,
            meter,
            precision,
            last_step: steps.max().unwrap_or(0),
            transient: None,
            given: HashMap::new(),
            found: Map::new(),
        }
    }

    /// Finds the hints for an argument. Returns `None` if they, or the check of them, would exceed a limit.
    pub fn give(&mut self, argument: &Argument) -> Result<Option<Strength>> {
        if let Some(&strength) = self.given.get(argument) {
            return Ok(strength);
        }
        let strength = self.meter.clone().attempt(Work::ALL, |_| self.find(argument))?.flatten();
        self.given.insert(argument.clone(), strength);
        Ok(strength)
    }

    fn find(&mut self, argument: &Argument) -> Result<Option<Strength>> {
        match argument {
            Argument::Visits => self.visits().map(Some),
            Argument::TimedVisits => self.timed_visits(),
            Argument::Cycles => self.cycles().map(Some),
            // `None` is less than any strength, so this is the weaker of the two.
            Argument::LongRun => {
                Ok(self.give(&Argument::Visits)?.min(self.give(&Argument::Cycles)?))
            }
            Argument::Discounted(rate) => self.discounted(rate).map(Some),
            &Argument::Steps(steps) if steps > self.last_step => Ok(None),
            &Argument::Steps(steps) if steps < self.last_step => {
                self.give(&Argument::Steps(self.last_step))
            }
            Argument::Steps(_) => Ok(Some(self.scale())),
            Argument::Quantile { level, time } => self.quantile(level, *time),
            Argument::Wins => self.wins(),
            Argument::RaceTurns => self.race_turns(),
            Argument::Optimality => unreachable!("that argument is about a decision process"),
        }
    }

    fn chain(&self) -> &'a Chain<String> {
        &self.problem.chain
    }

    fn transitions(&self) -> &'a Transitions {
        &self.chain().process().transitions
    }

    fn surely_ends(&self) -> bool {
        self.chain().process().surely_ends()
    }

    /// Finds a region and the visits to it, and records them under `key`.
    fn record_region(
        &mut self,
        key: &str,
        names: &[String],
        transitions: &Transitions,
        is_outside: &[bool],
        start: &Measure,
        precision: Precision,
    ) -> Result<(Region, Measure)> {
        let roots = Start::weighted(start.numerators.iter().cloned());
        let region =
            Region::new(transitions, is_outside, &roots, &self.request.budget, &self.meter)?;
        let visits = region.visits(start, precision, &self.meter)?;
        let hint = json!({ "bound": by_name(&region.bound, names), "visits": visits.json(names) });
        self.found.insert(key.into(), hint);
        Ok((region, visits))
    }

    /// Records the visits to the transient states of a chain.
    fn record_transient(
        &mut self,
        key: &str,
        chain: &Chain<String>,
        precision: Precision,
    ) -> Result<(Region, Measure)> {
        let process = chain.process();
        let mut is_outside = vec![true; process.transitions.states()];
        for &state in process.until_recurrent().states() {
            is_outside[state] = false;
        }
        let start = Measure::of_start(&process.start);
        self.record_region(
            key,
            chain.states(),
            &process.transitions,
            &is_outside,
            &start,
            precision,
        )
    }

    /// The precision of the transient visits. A conditional mean divides their error by the probability of finishing.
    fn transient_precision(&self) -> Result<Precision> {
        let mut precision = self.precision;
        if !self.surely_ends() && self.chain().process().until_absorbed().can_finish() {
            let finish =
                self.chain().length().finish_chance()?.scientific_within(1, &self.meter)?;
            precision.bits += 2 * finish.parse::<Fraction>()?.bits();
        }
        Ok(precision)
    }

    fn visits(&mut self) -> Result<Strength> {
        let found =
            self.record_transient("transient", self.chain(), self.transient_precision()?)?;
        Ok(self.transient.insert(found).1.strength)
    }

    fn timed_visits(&mut self) -> Result<Option<Strength>> {
        self.give(&Argument::Visits)?;
        let Some((region, visits)) = &self.transient else { return Ok(None) };
        let timed = region.visits(visits, self.transient_precision()?, &self.meter)?;
        self.found["transient"]["timed_visits"] = timed.json(self.chain().states());
        Ok(Some(timed.strength))
    }

    /// Takes the first state of each closed class as its anchor, and starts with one step from every anchor.
    fn cycles(&mut self) -> Result<Strength> {
        let names = self.chain().states();
        let transitions = self.transitions();
        let mut is_outside = vec![true; names.len()];
        let mut anchors = Vec::new();
        for class in closed_classes(transitions.graph()) {
            anchors.push(class[0]);
            for &state in &class[1..] {
                is_outside[state] = false;
            }
        }
        let denominator = anchors
            .iter()
            .fold(UBig::ONE, |common, &anchor| lcm(&common, &transitions.totals[anchor]));
        let steps = anchors.iter().flat_map(|&anchor| transitions.chances(anchor));
        let numerators = steps.map(|(state, p)| (state, p.weight_over(&denominator))).collect();
        let start = Measure { numerators, denominator, strength: Strength::Exact };
        let (_, visits) =
            self.record_region("cycles", names, transitions, &is_outside, &start, self.precision)?;
        self.found["cycles"]["anchors"] =
            anchors.iter().map(|&anchor| names[anchor].clone()).collect();
        Ok(visits.strength)
    }

    fn discounted(&mut self, rate: &Fraction) -> Result<Strength> {
        let leaking = self.transitions().leaking(
            self.transitions().states(),
            &(1 / (1 + rate)),
            &self.meter,
        )?;
        let start = Measure::of_start(&self.chain().process().start);
        let names = self.chain().states();
        let (_, visits) = self.record_region(
            "discounted",
            names,
            &leaking,
            &leaking.absorbing,
            &start,
            self.precision,
        )?;
        Ok(visits.strength)
    }

    /// The bits that the checker loses to rounding in this many steps.
    fn rounding_bits(&self, steps: u64) -> usize {
        let transitions = self.transitions();
        transitions.states().bit_len() + longest_bits(&transitions.totals) + steps.bit_len()
    }

    /// Records the scale of the integers in which the checker follows the distribution. If they stay short enough,
    /// the scale is a multiple of every denominator that arises.
    fn scale(&mut self) -> Strength {
        const MOST_EXACT_BITS: u64 = 20_000;
        const BITS_OF_ONE_OPERATION: u64 = 1000;
        let steps = self.last_step;
        let operations = steps.max(1) * self.transitions().weights.entries() as u64;
        let most_bits = MOST_EXACT_BITS.min(BITS_OF_ONE_OPERATION * MOST_OPERATIONS / operations);
        let common = self.transitions().totals.iter().try_fold(UBig::ONE, |common, total| {
            Some(lcm(&common, total))
                .filter(|common| common.bit_len() as u64 * steps.max(1) <= most_bits)
        });
        let (scale, strength) = match common {
            Some(common) => {
                (common.pow(steps as usize) * self.chain().process().start.total(), Strength::Exact)
            }
            None => {
                let bits = self.precision.bits + self.rounding_bits(steps) + steps.bit_len();
                (UBig::ONE << bits, Strength::Approximate)
            }
        };
        self.found.insert("scale".into(), scale.to_string().into());
        strength
    }

    fn quantile(&mut self, level: &Fraction, time: u64) -> Result<Option<Strength>> {
        let strength = self.give(&Argument::Steps(time))?;
        if strength == Some(Strength::Approximate) {
            // Approximate steps cannot show which side of the level a probability is on, if the two nearly agree.
            let places = self.request.places + GUARD_PLACES;
            for time in [time.saturating_sub(1), time] {
                let reached =
                    self.chain().length().cdf(time)?.decimal_within(places, &self.meter)?;
                if reached == level.rounded(places) {
                    return Ok(None);
                }
            }
        }
        Ok(strength)
    }

    fn wins(&mut self) -> Result<Option<Strength>> {
        let is_alike =
            self.problem.game.as_ref().is_none_or(|(_, squares)| squares.first() == squares.last());
        if self.problem.players == 2
            && is_alike
            && self.problem.meeting().is_none()
            && self.surely_ends()
            && self.transitions().states() <= MOST_TIE_STATES
            && let Some(work) = self.precision.exact_work
            && self.give(&Argument::Visits)?.is_some()
            && let Some(lists) =
                self.meter.attempt(work, |meter| tie::hints(&self.chain().length(), meter))?
        {
            let [d, y] = lists.map(|list| list.iter().map(ToString::to_string).collect::<Value>());
            self.found.insert("tie".into(), json!({ "D": d, "Y": y }));
            return Ok(Some(Strength::Exact));
        }
        self.race()
    }

    fn race_turns(&mut self) -> Result<Option<Strength>> {
        // For independent players, the checker bounds the last turns by the first player's.
        if self.problem.meeting().is_none() && !self.surely_ends() {
            return Ok(None);
        }
        self.race()
    }

    fn race(&mut self) -> Result<Option<Strength>> {
        if !self.has_race() {
            match self.problem.meeting() {
                Some((game, squares)) => self.table(game, squares)?,
                None => self.independent_race()?,
            }
        }
        Ok(self.has_race().then_some(Strength::Approximate))
    }

    fn has_race(&self) -> bool {
        self.found.contains_key("table") || self.found.contains_key("race")
    }

    fn table(&mut self, game: &Game, squares: &[u32]) -> Result<()> {
        let places = self.transitions().states() as u64;
        let seatings =
            places.saturating_pow(squares.len() as u32).saturating_mul(squares.len() as u64);
        in_range("the states of a certified race", seatings, 0, MOST_SEATINGS)?;
        let chain = table(game.mechanics(), squares, &self.request.budget)?;
        in_range(
            "the states of a certified race",
            chain.states().len() as u64,
            0,
            5 * MOST_SEATINGS,
        )?;
        self.record_transient("table", &chain, Precision { exact_work: None, ..self.precision })?;
        Ok(())
    }

    /// Records how small the probability of the unfinished games must become, and a scale that lets it.
    fn independent_race(&mut self) -> Result<()> {
        let players = self.problem.players as u64;
        in_range("the players of a certified race", players, 1, MOST_PLAYERS)?;
        self.give(&Argument::Visits)?;
        let Some((region, _)) = &self.transient else { return Ok(()) };
        let bits = self.precision.bits + players.bit_len() + MOST_STEPS.bit_len();
        let mean = region.longest().to_f64().value() / f64::from(BOUND_PER_MEAN);
        let finishers = if self.surely_ends() { players } else { 1 };
        let rounds = (mean * bits as f64 * LN_2 / finishers as f64) as u64;
        // In each round the checker follows the transitions, and multiplies long integers for each pair of players.
        let entries = self.transitions().weights.entries() as u64 + players.pow(3);
        in_range(
            "the rounds of a certified race",
            rounds,
            0,
            MOST_STEPS.min(MOST_OPERATIONS / entries),
        )?;

        let scale = UBig::ONE << (bits + self.rounding_bits(2 * MOST_STEPS * players));
        let tolerance = Fraction::coprime(1, UBig::ONE << bits);
        self.found
            .insert("race".into(), json!({ "scale": scale.to_string(), "tolerance": tolerance }));
        Ok(())
    }
}
