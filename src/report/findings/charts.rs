//! The figures that the pictures show. Floats place the marks; every number that is printed comes
//! from a fraction or a figure.

use super::curves::curves_of_game;
pub use super::curves::{Curves, Mark};
use super::field::Note;
pub use super::formulas::InP;
use super::lesson::is_drawable;
use super::questions::positions;
pub use super::shading::Shading;

pub use super::study::PairSquares;
use super::study::{GameStudy, Study};
use crate::analysis::Choice;
use crate::budget::Meter;
use crate::chain::Chain;
use crate::error::{Error, Result, in_range};
use crate::figure::Figure;
use crate::game::{Board, Game};
use crate::report::request::{Biased, Request, Section};

pub enum Chart<'a> {
    Board(&'a Board),
    Strategy(&'a Game, Vec<(u32, Choice)>),
    TurnsNeeded(&'a Board, Shading),
    Visits(&'a Board, Shading),
    Distribution(Curves),
    Seats(Vec<Seat>),
    Pairs(Pairs),
    States(Chain<String>),
    Trace(Trace),
    InP(InP),
    /// The chance that a race is still open after each round.
    Rounds(Vec<f64>),
    LongRun(Vec<Share>),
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
        Some(Note { path: format!("pictures/{}", self.key), reason: refusal.clone() })
    }
}

/// The charts of the sections that are wanted.
pub fn of<'a>(study: &'a Study) -> Result<Vec<Wanted<'a>>> {
    let mut list = List { request: study.request(), wanted: Vec::new() };
    match study {
        _ if study.request().biased.is_some() => list.add_formulas(study)?,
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

    fn add_formulas(&mut self, study: &'a Study) -> Result<()> {
        let request = self.request;
        if let Study::Game(study) = study {
            self.add_game(study)?;
        }
        match InP::of_mean(request) {
            Err(Error::MayNeverEnd { .. }) => {}
            chart => self.add("formula", &["formula"], chart.map(Chart::InP))?,
        }
        match &request.biased {
            Some(Biased::Game(game)) if request.players > 1 => self.add(
                "first-seat",
                &["first-seat"],
                InP::of_first_seat(game, request).map(Chart::InP),
            ),
            Some(Biased::Chain(_)) => {
                self.add("ends", &["ends"], InP::of_ends(request).map(Chart::InP))
            }
            _ => Ok(()),
        }
    }

    fn add_chain(&mut self, chain: &'a Chain<String>) -> Result<()> {
        if is_drawable(chain) {
            self.add("states", &["states"], Ok(Chart::States(chain.clone())))?;
        }
        if self.request.wants(Section::Trace) {
            self.add("trace", &["trace"], Trace::of(chain, self.request).map(Chart::Trace))?;
        }
        if !self.request.wants(Section::Distribution) {
            return Ok(());
        }
        if chain.length().minimum()?.is_none_or(|steps| steps == 0) {
            return self.add("long-run", &["long-run"], greatest_shares(chain).map(Chart::LongRun));
        }
        self.add_distribution(Curves::of_chain(chain))
    }

    fn add_game(&mut self, study: &'a GameStudy) -> Result<()> {
        let board = study.game().board();
        /// The text of a square, in its picture and in the page.
        const SQUARE_BYTES: u64 = 5_000;
        /// No browser shows more, and none could be told apart.
        const MOST_SQUARES: u64 = 50_000;
        let meter = Meter::new(&self.request.budget, "a picture of the board");
        let drawable = in_range("the squares in a picture", board.goal(), 1, MOST_SQUARES)
            .and_then(|()| meter.room_for(SQUARE_BYTES * u64::from(board.goal())));
        self.add("board", &["board"], drawable.clone().map(|()| Chart::Board(board)))?;
        if self.request.wants(Section::Strategy) {
            let game = study.game();
            let chart = drawable
                .clone()
                .map(|()| Chart::Strategy(game, game.strategy_from(&self.request.seats(game))));
            self.add("strategy", &["strategy"], chart)?;
        }
        if self.request.wants(Section::Matrices)
            && let Ok(chain) = study.named_chain()
            && is_drawable(&chain)
        {
            self.add("states", &["states"], Ok(Chart::States(chain)))?;
        }
        if self.request.wants(Section::Squares) {
            let means = drawable.clone().and_then(|()| Shading::of(study.means()?, &meter));
            let visits = drawable.and_then(|()| Shading::of(study.visits()?, &meter));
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
        if self.request.wants(Section::Story) {
            self.add("rounds", &["rounds"], rounds(study).map(Chart::Rounds))?;
        }
        Ok(())
    }
}

/// The chances of the states that are ever likeliest, after each step.
pub struct Trace {
    pub lines: Vec<(String, Vec<f64>)>,
    pub states_left_out: usize,
}

impl Trace {
    fn of(chain: &Chain<String>, request: &Request) -> Result<Self> {
        const MOST_LINES: usize = 6;
        let meter = chain.meter("the trace");
        let mut lines = Vec::new();
        for (state, chances) in positions(chain, request)? {
            lines.push((
                state,
                chances
                    .iter()
                    .map(|chance| chance.approximation(&meter))
                    .collect::<Result<Vec<f64>>>()?,
            ));
        }
        let states_left_out = lines.len().saturating_sub(MOST_LINES);
        if states_left_out > 0 {
            let peak = |chances: &[f64]| chances.iter().copied().fold(0.0, f64::max);
            lines.sort_by(|(_, a), (_, b)| peak(b).total_cmp(&peak(a)));
            lines.truncate(MOST_LINES);
        }
        Ok(Self { lines, states_left_out })
    }
}

/// A state's share of the long run.
pub struct Share {
    pub state: String,
    pub share: f64,
    pub percent: String,
}

fn greatest_shares(chain: &Chain<String>) -> Result<Vec<Share>> {
    const MOST_BARS: usize = 20;
    let mut shares = Vec::new();
    for (state, figure) in chain.long_run()? {
        shares.push((figure.approximation(&chain.meter("the long run"))?, state, figure));
    }
    shares.sort_by(|(a, ..), (b, ..)| b.total_cmp(a));
    let share = |(share, state, figure): (f64, String, Figure)| {
        Ok(Share { state, share, percent: figure.percent_in_words(2)? })
    };
    shares.into_iter().take(MOST_BARS).map(share).collect()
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
        let percent =
            100.0 * chance.approximation(&Meter::new(&study.request.budget, "the race"))?;
        let label =
            if wins.len() <= MOST_LABELS { Some(chance.percent_in_words(PLACES)?) } else { None };
        seats.push(Seat { percent, label });
    }
    Ok(seats)
}

fn rounds(study: &GameStudy) -> Result<Vec<f64>> {
    /// The curve ends once so few of the games that end are left.
    const NEGLIGIBLE: f64 = 0.005;
    study.race()?.players.survival_curve(
        u32::MAX.into(),
        NEGLIGIBLE,
        &Meter::new(&study.request.budget, "the rounds of the race"),
    )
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
