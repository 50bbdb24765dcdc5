//! How a report was made: by which version, and the command line that reproduces it.

use super::request::{Biased, Request, Subject};
use crate::budget::Budget;
use crate::game::{Board, Game, Meet, Rules, joined};
use crate::read::Origin;

pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");
pub(super) const GENERATOR: &str = concat!("ladderchain ", env!("CARGO_PKG_VERSION"));

/// The command, for a POSIX shell, ending in `output`. `None` if it would need a file, and there is none.
pub(super) fn of(request: &Request, output: &str) -> Option<String> {
    let mut line = Arguments::default();

    let subcommand = match &request.subject {
        Subject::Game(game) => {
            line.game(game, request)?;
            line.contest(request);
            "report"
        }
        Subject::Chain(chain) => {
            line.positional(request.source.as_deref().filter(|_| !request.has_own_rewards)?);
            let Origin { settings, ends, avoided, reward_files, is_start_assumed } =
                &request.origin;
            if !is_start_assumed {
                line.flag("from", chain.start());
            }
            ends.iter().for_each(|end| line.flag("to", end));
            avoided.iter().for_each(|state| line.flag("avoid", state));
            reward_files.iter().for_each(|path| line.flag("rewards", path.display()));
            request.horizon.iter().for_each(|steps| line.flag("horizon", steps));
            request.discount.iter().for_each(|rate| line.flag("discount", rate));
            if request.has_players {
                line.flag("players", request.players);
            }
            settings.aim.iter().for_each(|aim| line.flag("aim", aim));
            settings.p.iter().for_each(|p| line.flag("p", p));
            line.switch("sequences", settings.sequences);
            line.switch("normalize", settings.normalize);
            line.switch("by-columns", settings.is_by_columns());
            line.switch("by-rows", settings.direction.is_some() && !settings.is_by_columns());
            settings.weight.iter().for_each(|column| line.flag("weight", column));
            settings.sheet.iter().for_each(|sheet| line.flag("sheet", sheet));
            "chain"
        }
    };
    if let Some(sample) = request.sample {
        line.flag("games", sample.games);
        line.flag("seed", sample.seed);
    }
    if let Some(turns) = request.turns {
        line.flag("turns", turns);
    }
    line.flag_unless_default("digits", request.places, Request::DEFAULT_PLACES);
    line.switch("exact", request.exact);
    line.switch("full", request.full);
    line.switch("no-fractions", !request.fractions && !request.exact);
    if let Some(only) = &request.only {
        line.list("only", only);
    }
    line.limits(&request.budget, &Budget::new());
    Some(format!("ladderchain {subcommand} {} {output}", line.words.join(" ")))
}

/// The flags that turn one budget into another.
pub(super) fn limits(wanted: &Budget, present: &Budget) -> String {
    let mut line = Arguments::default();
    line.limits(wanted, present);
    line.words.join(" ")
}

/// How a command gives its board.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BoardSource {
    Preset(&'static str),
    Typed,
    File,
}

impl BoardSource {
    fn of(board: &Board) -> Self {
        const MOST_TYPED_JUMPS: usize = 60;
        match Board::presets().find(|(_, preset)| preset.jumps().eq(board.jumps())) {
            Some((name, _)) => Self::Preset(name),
            None if board.jumps().len() <= MOST_TYPED_JUMPS => Self::Typed,
            None => Self::File,
        }
    }
}

#[derive(Default)]
struct Arguments {
    words: Vec<String>,
}

impl Arguments {
    fn positional(&mut self, value: &str) {
        let looks_like_a_flag = value.starts_with('-') && value != "-";
        let folder = if looks_like_a_flag { "./" } else { "" };
        self.words.push(quoted(&format!("{folder}{value}")));
    }

    fn flag(&mut self, name: &str, value: impl ToString) {
        let value = value.to_string();
        // A value that begins with a dash would be taken for a flag if it stood apart.
        let separator = if value.starts_with('-') { '=' } else { ' ' };
        self.words.push(format!("--{name}{separator}{}", quoted(&value)));
    }

    fn flag_unless_default<T: ToString + PartialEq>(&mut self, name: &str, value: T, default: T) {
        if value != default {
            self.flag(name, value);
        }
    }

    fn switch(&mut self, name: &str, is_on: bool) {
        if is_on {
            self.words.push(format!("--{name}"));
        }
    }

    fn list(&mut self, name: &str, items: &[impl ToString]) {
        if !items.is_empty() {
            let items: Vec<String> = items.iter().map(ToString::to_string).collect();
            self.flag(name, items.join(","));
        }
    }

    fn limits(&mut self, wanted: &Budget, present: &Budget) {
        let short = |limit: u64| {
            [limit.to_string(), format!("{limit:e}")]
                .into_iter()
                .min_by_key(String::len)
                .expect("there are two")
        };
        self.flag_unless_default("work-limit", short(wanted.limit()), short(present.limit()));
        self.flag_unless_default(
            "memory-limit",
            short(wanted.memory_limit()),
            short(present.memory_limit()),
        );
    }

    /// What was assumed is left unsaid, so that the command gives the same sentences.
    fn game(&mut self, game: &Game, request: &Request) -> Option<()> {
        const PRESET_GOAL: u32 = 100;
        let board = game.board();
        let source = BoardSource::of(board);
        match source {
            BoardSource::Preset(name) => self.positional(name),
            BoardSource::Typed => self.flag("board", typed(board, request.is_goal_assumed)),
            BoardSource::File => self.positional(request.source.as_deref()?),
        }
        if let Some(name) = game.name()
            && !matches!(source, BoardSource::Preset(preset) if preset == name)
        {
            self.flag("name", name);
        }

        // Flags may have overridden a file, so none of its settings is relied on.
        match source {
            BoardSource::Preset(_) => self.flag_unless_default("goal", board.goal(), PRESET_GOAL),
            BoardSource::Typed => {}
            BoardSource::File if request.is_goal_assumed => {}
            BoardSource::File => self.flag("goal", board.goal()),
        }
        if source == BoardSource::File || board.start() != 0 {
            self.flag("start", board.start());
        }
        if !request.is_end_assumed {
            self.flag("end", game.rules().end());
        }
        self.rules(game, source, request.biased.as_ref());
        let miss = |(square, turns): (u32, u32)| format!("{square}:{turns}");
        self.list("miss", &board.miss_squares().map(miss).collect::<Vec<String>>());
        self.list("again", &board.again_squares().collect::<Vec<u32>>());
        for (colour, squares) in board.colours() {
            self.flag(
                "colour",
                format!(
                    "{colour}:{}",
                    squares.iter().map(u32::to_string).collect::<Vec<String>>().join(",")
                ),
            );
        }
        for (square, faces) in board.holds() {
            self.flag("hold", format!("{square}:{}", joined(faces, ",")));
        }
        Some(())
    }

    fn rules(&mut self, game: &Game, source: BoardSource, biased: Option<&Biased>) {
        let Rules { end: _, dice, pick, chained, enter_on, again_on, streak, meet } = game.rules();

        let name = if dice.len() == 1 { "die" } else { "choose" };
        match biased {
            Some(Biased::Game(game)) => self.flag(name, &game.die),
            _ => dice.iter().for_each(|die| self.flag(name, die)),
        }
        self.flag_unless_default("pick", *pick, 1);
        self.switch("no-house-rules", source == BoardSource::File);
        self.switch("chained", *chained);
        self.list("enter-on", enter_on);
        self.list("again-on", again_on);
        if let Some((rolls, penalty)) = streak {
            self.flag("streak", format!("{rolls}:{penalty}"));
        }
        self.flag_unless_default("meet", *meet, Meet::Share);
    }

    fn contest(&mut self, request: &Request) {
        if request.squares.is_empty() {
            self.flag_unless_default("players", request.players, Request::DEFAULT_PLAYERS);
        }
        self.list("from", &request.squares);
        if let Some(rules) = request.match_rules {
            self.flag("best-of", rules.games());
            self.switch("equal-turns", rules.equal_turns());
            self.switch("alternate", rules.alternate());
        }
    }
}

fn typed(board: &Board, is_goal_assumed: bool) -> String {
    let mut parts = Vec::new();
    if !is_goal_assumed || board.jumps().len() == 0 {
        parts.push(format!("goal {}", board.goal()));
    }
    parts.extend(board.jumps().map(|(from, to)| format!("{from}:{to}")));
    parts.join(", ")
}

fn quoted(word: &str) -> String {
    let is_safe = |letter: char| letter.is_ascii_alphanumeric() || "_-.,:/".contains(letter);
    if !word.is_empty() && word.chars().all(is_safe) {
        return word.into();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}
