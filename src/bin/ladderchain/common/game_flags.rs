//! The flags that give a board and its rules.

use std::error::Error;
use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use ladderchain::{
    BiasedDie, Board, Colour, Die, EndRule, Face, Fraction, GameFile, Meet, Penalty, Rules,
};

use super::output::{Outcome, STANDARD_INPUT, tell};

/// What a typed board is called in messages.
const TYPED_BOARD: &str = "--board";

/// A board and its rules. Flags override the file.
#[derive(clap::Args)]
pub struct GameFlags {
    /// A game file, - for standard input, or a preset: family (the default), milton-bradley or milton-bradley-48
    #[arg(value_name = "FILE | PRESET")]
    pub file: Option<PathBuf>,
    /// A board typed out in place of a file, such as 'goal 30, 3:22, 27:1'
    #[arg(long, value_name = "PAIRS", conflicts_with = "file", help_heading = "The board")]
    board: Option<String>,
    /// The sheet to read, of a workbook that has several
    #[arg(long, value_name = "NAME", requires = "file", help_heading = "The board")]
    sheet: Option<String>,
    /// The game's name
    #[arg(long, help_heading = "The board")]
    name: Option<String>,
    /// The last square [default: 100]
    #[arg(long, value_name = "N", help_heading = "The board", value_parser = whole::<u32>)]
    goal: Option<u32>,
    /// The square that pieces start on [default: 0]
    #[arg(long, value_name = "N", help_heading = "The board", value_parser = whole::<u32>)]
    start: Option<u32>,
    /// What a roll past the goal does
    #[arg(long, value_name = "overshoot|bounce|stay", help_heading = "The rules")]
    pub end: Option<EndRule>,
    /// d6 (the default), 2d6, d6+d4, max(2d6), faces such as '1,1,-2,to 0,next red', or chances or weights such as 1:0.4,2:3/5
    #[arg(long, allow_hyphen_values = true, value_parser = die, help_heading = "The rules")]
    die: Option<TypedDie>,
    /// Give this face the chance p, and let the others share the rest
    #[arg(long, value_name = "FACE", allow_hyphen_values = true, help_heading = "The rules")]
    load: Option<Face>,
    /// The value of p, for a load or a die such as 1:p,2:1-p; without it a report is the formula
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true, help_heading = "The rules")]
    p: Option<Fraction>,
    /// A die that a player may choose before each roll; give it once for each die
    #[arg(
        long,
        value_name = "DIE",
        allow_hyphen_values = true,
        conflicts_with = "die",
        help_heading = "The rules"
    )]
    choose: Vec<Die>,
    /// Throw the die so many times for each roll, and play the best face
    #[arg(long, value_name = "THROWS", help_heading = "The rules", value_parser = whole::<u32>)]
    pick: Option<u32>,
    /// Drop the file's house rules and effects, before any flag adds one
    #[arg(long, help_heading = "The rules")]
    no_house_rules: bool,
    /// A jump that ends where another begins takes that one too
    #[arg(long, help_heading = "The rules")]
    chained: bool,
    /// Only these faces move a piece off the start
    #[arg(
        long,
        value_name = "FACE,...",
        value_delimiter = ',',
        allow_hyphen_values = true,
        help_heading = "The rules"
    )]
    enter_on: Option<Vec<Face>>,
    /// These faces, or doubles, earn another roll
    #[arg(
        long,
        value_name = "FACE,...",
        value_delimiter = ',',
        allow_hyphen_values = true,
        help_heading = "The rules"
    )]
    again_on: Option<Vec<Face>>,
    /// The most rolls in a turn, and what the last does if it would earn another
    #[arg(long, value_name = "ROLLS:stop|skip|undo|restart", value_parser = streak, help_heading = "The rules")]
    streak: Option<(u32, Penalty)>,
    /// Squares that cost a turn, or so many
    #[arg(long, value_name = "SQUARE[:TURNS],...", value_delimiter = ',', value_parser = miss, help_heading = "The board")]
    miss: Option<Vec<(u32, u32)>>,
    /// Squares that give another roll
    #[arg(long, value_name = "SQUARE,...", value_delimiter = ',', value_parser = whole::<u32>, help_heading = "The board")]
    again: Option<Vec<u32>>,
    /// The squares of a colour, for faces such as 'next red'; give it once for each colour
    #[arg(long, alias = "color", value_name = "NAME:SQUARE,...", value_parser = colour, help_heading = "The board")]
    colour: Vec<(Colour, Vec<u32>)>,
    /// A square from which a piece moves only on these faces; give it once for each square
    #[arg(long, value_name = "SQUARE:FACE,...", value_parser = hold, help_heading = "The board")]
    hold: Vec<(u32, Vec<Face>)>,
    /// What happens to a piece that is landed on: it stays, goes to the start, or goes where the mover was
    #[arg(long, value_name = "share|bump|swap", help_heading = "The rules")]
    meet: Option<Meet>,
}

/// A whole number, which may be written like `1e6`.
pub fn whole<T: FromStr>(text: &str) -> Result<T, &'static str> {
    const COMPLAINT: &str = "this is no whole number, or is out of range";
    let number: Fraction = text.parse().map_err(|_| COMPLAINT)?;
    number.to_string().parse().map_err(|_| COMPLAINT)
}

#[derive(Clone)]
enum TypedDie {
    Plain(Die),
    Biased(BiasedDie),
}

fn die(text: &str) -> ladderchain::Result<TypedDie> {
    if BiasedDie::is_in(text) {
        text.parse().map(TypedDie::Biased)
    } else {
        text.parse().map(TypedDie::Plain)
    }
}

fn streak(text: &str) -> Result<(u32, Penalty), Box<dyn Error + Send + Sync>> {
    let (rolls, then) = text.split_once(':').ok_or("write a streak like 3:undo")?;
    Ok((rolls.trim().parse()?, then.parse()?))
}

fn miss(text: &str) -> Result<(u32, u32), &'static str> {
    let (square, turns) = text.split_once(':').unwrap_or((text, "1"));
    Ok((whole(square)?, whole(turns)?))
}

fn colour(text: &str) -> Result<(Colour, Vec<u32>), Box<dyn Error + Send + Sync>> {
    let (name, squares) = text.split_once(':').ok_or("write a colour like red:1,7,14")?;
    Ok((name.parse()?, squares.split(',').map(whole).collect::<Result<_, _>>()?))
}

fn hold(text: &str) -> Result<(u32, Vec<Face>), Box<dyn Error + Send + Sync>> {
    let (square, faces) = text.split_once(':').ok_or("write a hold like 10:1,6")?;
    Ok((whole(square)?, faces.split(',').map(str::parse).collect::<Result<_, _>>()?))
}

impl GameFlags {
    /// Reads the file, says on standard error what was skipped or assumed, and lets the flags override it.
    pub fn read(&self) -> Outcome<GameFile> {
        let file = self.game_file()?;
        tell(self.file.as_deref().unwrap_or(Path::new(TYPED_BOARD)), &file.remarks());
        Ok(self.overridden(file))
    }

    /// The same, with a bare board of 100 squares unless another is given.
    pub fn read_or_bare(&self) -> Outcome<GameFile> {
        const SQUARES: u32 = 100;
        if self.file.is_some() || self.board.is_some() {
            self.read()
        } else {
            Ok(self.overridden(GameFile::from(&Board::new(SQUARES, [])?)))
        }
    }

    fn overridden(&self, mut file: GameFile) -> GameFile {
        if let Some(name) = &self.name {
            file = file.with_name(name);
        }
        if let Some(goal) = self.goal {
            file = file.with_goal(goal);
        }
        if let Some(start) = self.start {
            file = file.with_start(start);
        }
        if let Some(end) = self.end {
            file = file.with_end(end);
        }
        file = match self.die.clone() {
            Some(TypedDie::Plain(die)) => file.with_die(die),
            Some(TypedDie::Biased(die)) => file.with_biased_die(die),
            None => file,
        };
        if let Some(face) = self.load {
            file = file.with_load(face);
        }
        if let Some(p) = &self.p {
            file = file.with_p(p.clone());
        }
        if !self.choose.is_empty() {
            file = file.with_choose(self.choose.clone());
        }
        if self.no_house_rules {
            file = file.with_miss_squares([]).with_again_squares([]);
        }
        if self.no_house_rules || !self.hold.is_empty() {
            file = file.with_holds(self.hold.clone());
        }
        for (colour, squares) in &self.colour {
            file = file.with_colour(*colour, squares.clone());
        }
        if let Some(squares) = &self.miss {
            file = file.with_miss_squares(squares.clone());
        }
        if let Some(squares) = &self.again {
            file = file.with_again_squares(squares.clone());
        }
        file.with_house_rules(|rules| self.house_rules(rules))
    }

    fn game_file(&self) -> Outcome<GameFile> {
        if let Some(pairs) = &self.board {
            return Ok(GameFile::from_reader(TYPED_BOARD, pairs.as_bytes())?);
        }
        let path = self.file.as_deref().unwrap_or(Path::new("family"));
        for (name, board) in Board::presets() {
            if path.as_os_str().eq_ignore_ascii_case(name) {
                return Ok(GameFile::from(&board).with_name(name));
            }
        }
        if path == Path::new(STANDARD_INPUT) {
            return Ok(GameFile::from_reader(path, io::stdin())?);
        }
        if !path.exists() {
            let names: Vec<&str> = Board::presets().map(|(name, _)| name).collect();
            let names = names.join(", ");
            return Err(
                format!("{} is neither a file nor a preset ({names})", path.display()).into()
            );
        }
        Ok(self
            .sheet
            .as_ref()
            .map_or_else(|| GameFile::read(path), |sheet| GameFile::read_sheet(path, sheet))?)
    }

    fn house_rules(&self, mut rules: Rules) -> Rules {
        if self.no_house_rules {
            rules = Rules::new(rules.end());
        }
        if let Some(throws) = self.pick {
            rules = rules.with_pick(throws);
        }
        if self.chained {
            rules = rules.with_chained(true);
        }
        if let Some(faces) = &self.enter_on {
            rules = rules.with_enter_on(faces.clone());
        }
        if let Some(faces) = &self.again_on {
            rules = rules.with_again_on(faces.clone());
        }
        if let Some((rolls, penalty)) = self.streak {
            rules = rules.with_streak(rolls, penalty);
        }
        if let Some(meet) = self.meet {
            rules = rules.with_meet(meet);
        }
        rules
    }
}
