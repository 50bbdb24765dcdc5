//! Each player's probability of winning from the current position.

use ladderchain::{Budget, Error, ErrorKind, Figure, Game, Play, Result};

/// The work limit for the probabilities. It is about half a second, so that play does not stall.
const WORK_LIMIT: u64 = 500_000_000;

pub struct Odds {
    game: Game,
    equal_turns: bool,
}

struct Chances {
    red: Figure,
    blue: Figure,
    draw: Figure,
}

impl Chances {
    /// The probabilities once the player `leader` has reached the goal, and so wins unless the game is drawn.
    fn settled(leader: usize, draw: Figure) -> Self {
        let mut wins = [0, 0].map(Figure::from);
        wins[leader] = 1 - &draw;
        let [red, blue] = wins;
        Self { red, blue, draw }
    }
}

impl Odds {
    pub fn new(game: &Game, equal_turns: bool) -> Self {
        Self { game: game.clone().with_budget(&Budget::new().with_limit(WORK_LIMIT)), equal_turns }
    }

    /// The probabilities at the start of a turn, as a line of text.
    pub fn line(&self, play: &Play) -> Result<String> {
        match self.percentages(play) {
            Err(error) if error.kind() == ErrorKind::TooCostly => {
                Ok("(chances too slow to compute)".into())
            }
            Err(Error::NoStrategy { .. }) => Ok("(a piece may never finish)".into()),
            line => line,
        }
    }

    fn percentages(&self, play: &Play) -> Result<String> {
        let Chances { red, blue, draw } = self.chances(play)?;
        let mut line =
            format!("Red {:>5} Blue {:>5}", red.percent_in_words(1)?, blue.percent_in_words(1)?);
        if self.equal_turns {
            line += &format!(" draw {}", draw.percent_in_words(1)?);
        }
        Ok(line)
    }

    fn chances(&self, play: &Play) -> Result<Chances> {
        let goal = self.game.board().goal();
        let pieces: Vec<(u32, u32)> =
            play.squares().into_iter().zip(play.turns_to_miss()).collect();
        let (red, red_to_miss) = pieces[0];
        let (blue, _) = pieces[1];
        let blue_has_last_turn = self.equal_turns && play.seat() == 1;
        Ok(match (red == goal, blue == goal) {
            (true, true) => Chances::settled(0, 1.into()),
            (true, false) if blue_has_last_turn => {
                Chances::settled(0, self.game.chain_from(blue)?.length().pmf(1)?)
            }
            (true, false) => Chances::settled(0, 0.into()),
            (false, true) => Chances::settled(1, 0.into()),
            (false, false) => {
                // If Blue is next, Red has already moved in this round. That is modelled as one more turn for Red to
                // miss.
                let race =
                    self.game.race_from(&[(red, red_to_miss + play.seat() as u32), pieces[1]])?;
                let sides = if self.equal_turns { race.outright() } else { race.wins() };
                Chances { red: sides[0].clone(), blue: sides[1].clone(), draw: race.tie() }
            }
        })
    }
}
