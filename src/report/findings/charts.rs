//! The figures that the pictures show. Floats place the marks; every number that is printed comes
//! from a fraction or a figure.

use super::field::Note;
pub use super::shading::Shading;
use super::states::{MEANS, VISITS};
pub use super::study::PairSquares;
use super::study::{GameStudy, Study};
use crate::chain::{Chain, Length};
use crate::engine::certified::race::survival_curve;
use crate::error::{Error, Result};
use crate::figure::Figure;
use crate::game::{Board, EndRule, Game};
use crate::model::Lineup;
use crate::number::Fraction;
use crate::planner::Meter;
use crate::planner::costs::Cost;
use crate::report::request::{Request, Section};
use crate::simulate::Tally;

pub enum Chart<'a> {
    Board(&'a Board),
    TurnsNeeded(&'a Board, Shading),
    Visits(&'a Board, Shading),
    Distribution(Curves),
    Seats(Vec<Seat>),
    Pairs(Pairs),
}

/// A chart that is wanted, or the refusal of it.
pub struct Wanted<'a> {
    /// Its name in a note.
    key: &'static str,
    /// The names of the pictures that are drawn from it.
    pub pictures: &'static [&'static str],
    pub chart: Result<Chart<'a>>,
}

impl Wanted<'_> {
    pub fn note(&self) -> Option<Note> {
        let refusal = self.chart.as_ref().err()?;
        Some(Note { path: format!("pictures/{}", self.key), reason: refusal.to_string() })
    }
}

/// The charts of the sections that are wanted.
pub fn of<'a>(study: &'a Study) -> Result<Vec<Wanted<'a>>> {
    let mut list = List { request: study.request(), wanted: Vec::new() };
    match study {
        Study::Game(study) => list.add_game(study)?,
        Study::Chain { chain, .. } => list.add_chain(chain)?,
    }
    Ok(list.wanted)
}

struct List<'a> {
    request: &'a Request,
    wanted: Vec<Wanted<'a>>,
}

impl<'a> List<'a> {
    fn add(
        &mut self,
        key: &'static str,
        pictures: &'static [&'static str],
        chart: Result<Chart<'a>>,
    ) -> Result<()> {
        match chart {
            Err(error) if !self.request.tolerates(&error) => return Err(error),
            chart => self.wanted.push(Wanted { key, pictures, chart }),
        }
        Ok(())
    }

    fn add_distribution(&mut self, curves: Result<Curves>) -> Result<()> {
        self.add("distribution", &["pmf", "cdf"], curves.map(Chart::Distribution))
    }

    fn add_chain(&mut self, chain: &Chain<String>) -> Result<()> {
        let has_ended = chain.absorbing().contains(chain.start());
        if has_ended || !self.request.wants(Section::Distribution) {
            return Ok(());
        }
        let own = Span::of("exact".into(), chain.length());
        self.add_distribution(own.and_then(|own| Curves::of(&[own], Vec::new(), None)))
    }

    fn add_game(&mut self, study: &'a GameStudy) -> Result<()> {
        let board = study.game().board();
        let meter = Meter::new(&self.request.budget, "a picture of the board");
        let drawable = meter.allow(Cost::of_drawing(board.goal()));
        self.add("board", &["board"], drawable.clone().map(|()| Chart::Board(board)))?;
        if self.request.wants(Section::Squares) {
            let meter = |task: &'static str| Meter::new(&self.request.budget, task);
            let means = drawable.clone().and_then(|()| Shading::of(study.means()?, &meter(MEANS)));
            let visits = drawable.and_then(|()| Shading::of(study.visits()?, &meter(VISITS)));
            self.add(
                "turns-needed",
                &["turns-needed"],
                means.map(|means| Chart::TurnsNeeded(board, means)),
            )?;

            self.add("visits", &["visits"], visits.map(|visits| Chart::Visits(board, visits)))?;
        }
        if self.request.wants(Section::Distribution) {
            self.add_distribution(curves_of_game(study))?;
        }
        if self.request.wants(Section::Race) {
            self.add("seats", &["seats"], seats(study).map(Chart::Seats))?;
            self.add("pairs", &["pairs"], pairs(study).map(Chart::Pairs))?;
        }
        Ok(())
    }
}

/// Distributions from turn 0 to one last turn.
pub struct Curves {
    /// The first is the subject's own.
    pub curves: Vec<Curve>,
    /// The subject's mean and median, where they exist.
    pub marks: Vec<Mark>,
    pub simulated: Option<SimulatedCurve>,
    /// The names of the curves and marks that are past a limit.
    pub left_out: Vec<String>,
}

pub struct Curve {
    pub name: String,
    pub cdf: Vec<f64>,
}

pub struct Mark {
    pub turn: f64,
    pub label: String,
}

pub struct SimulatedCurve {
    pub games: u64,
    pub cdf: Vec<f64>,
}

/// A length, and the turn by which nearly all games that end have ended.
struct Span {
    name: String,
    length: Length,
    nearly_all: u64,
}

impl Span {
    fn of(name: String, length: Length) -> Result<Self> {
        let mut nearly_all = 0;
        if length.shortest().is_some() {
            let quantile = length.given_finish()?.quantile(&Fraction::new(98, 100)?)?;
            nearly_all = quantile.expect("a game that surely ends reaches every level below 1");
        }
        Ok(Self { name, length, nearly_all })
    }

    fn curve(&self, last: u64) -> Result<Curve> {
        let meter = Meter::new(&self.length.budget, "the distribution's curve");
        let survivals =
            survival_curve(&Lineup::new([self.length.stepwise(&meter)?]), last, 0.0, &meter)?;
        let mut cdf: Vec<f64> = survivals.iter().map(|survival| 1.0 - survival).collect();
        cdf.resize(last as usize + 1, cdf[cdf.len() - 1]);
        Ok(Curve { name: self.name.clone(), cdf })
    }
}

impl Curves {
    fn of(spans: &[Span], mut left_out: Vec<String>, tally: Option<Tally>) -> Result<Self> {
        const FEWEST_TURNS: u64 = 4;
        let own = &spans[0];
        let longest = spans.iter().map(|span| span.nearly_all).fold(0, u64::max);
        // A far slower end rule must not squeeze the subject into a corner.
        let last = longest.min(2 * own.nearly_all).max(FEWEST_TURNS) + 1;
        let curves = spans.iter().map(|span| span.curve(last)).collect::<Result<_>>()?;

        let mut marks = Vec::new();
        let mark = |mean: Figure| {
            Ok(Mark { turn: mean.to_f64()?, label: format!("mean {}", mean.decimal(2)?) })
        };
        match own.length.figures().mean().and_then(mark) {
            Ok(mark) => marks.push(mark),
            Err(Error::MayNeverEnd { .. }) => {}
            Err(refusal) if refusal.is_refusal() => left_out.push("mean".into()),
            Err(error) => return Err(error),
        }
        if let Some(median) = own.length.median()? {
            marks.push(Mark { turn: median as f64, label: format!("median {median}") });
        }
        let simulated = tally.map(|tally| SimulatedCurve::of(&tally, last));
        Ok(Self { curves, marks, simulated, left_out })
    }
}

impl SimulatedCurve {
    fn of(tally: &Tally, last: u64) -> Self {
        let histogram = tally.histogram();
        let mut ended = 0;
        let mut cdf = Vec::new();
        for turn in 0..=last {
            ended += histogram.get(&turn).unwrap_or(&0);
            cdf.push(ended as f64 / tally.games() as f64);
        }
        Self { games: tally.games(), cdf }
    }
}

/// The game's own end rule, the others that its board allows, and one simulated player.
fn curves_of_game(study: &GameStudy) -> Result<Curves> {
    let game = study.game();
    let own_end = game.rules().end();
    let mut spans = vec![Span::of(own_end.to_string(), study.length()?.clone())?];
    let mut left_out = Vec::new();
    for &end in EndRule::ALL.iter().filter(|&&end| end != own_end) {
        let other = Game::new(game.board().clone(), game.rules().clone().with_end(end));
        let length = other.and_then(|other| study.length_in(other));
        match length.and_then(|length| Span::of(end.to_string(), length)) {
            Ok(span) => spans.push(span),
            Err(Error::BouncePastZero { .. } | Error::EndlessTurn { .. }) => {}
            Err(refusal) if refusal.is_refusal() => left_out.push(end.to_string()),
            Err(error) => return Err(error),
        }
    }
    let mut tally = None;
    if let Some(sample) = study.request.wanted_sample() {
        tally = Some(study.simulate(1, sample)?);
    }
    Curves::of(&spans, left_out, tally)
}

/// One seat's chance of being first home.
pub struct Seat {
    pub percent: f64,
    /// The same in digits, unless there are too many seats to label.
    pub label: Option<String>,
}

fn seats(study: &GameStudy) -> Result<Vec<Seat>> {
    const MOST_LABELS: usize = 10;
    const PLACES: usize = 3;
    let wins = study.race()?.wins();
    let mut seats = Vec::new();
    for chance in &wins {
        let percent = 100.0 * chance.to_f64()?;
        let label = if wins.len() <= MOST_LABELS { Some(chance.percent(PLACES)?) } else { None };
        seats.push(Seat { percent, label });
    }
    Ok(seats)
}

pub struct Pairs {
    pub sample: PairSquares,
    /// For each square of the player to move, and then of the other, the mover's chance.
    pub chances: Vec<Vec<f64>>,
}

fn pairs(study: &GameStudy) -> Result<Pairs> {
    const PLACES: usize = 3;
    let sample = PairSquares::of(study.game());
    let table = study.pair_table(&sample, PLACES)?;
    let float = |digits: &String| digits.parse().expect("a decimal reads as a float");
    let chances = table.iter().map(|row| row.iter().map(float).collect()).collect();
    Ok(Pairs { sample, chances })
}
