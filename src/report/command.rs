//! How a report was made: by which version, and the command line that reproduces it.

use super::request::{Request, Subject};
use crate::budget::Budget;
use crate::game::{Board, Game, Meet};
use crate::read::{Remark, RemarkKind};

pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");
pub(super) const GENERATOR: &str = concat!("ladderchain ", env!("CARGO_PKG_VERSION"));

/// The command, for a POSIX shell, ending in `output`.
pub(super) fn of(request: &Request, output: &str) -> String {
    let mut line = Arguments::default();
    let source = request.source.as_deref();
    let subcommand = match &request.subject {
        Subject::Game(game) => {
            line.game(game, source.unwrap_or("game.json"));
            line.contest(request);
            "report"
        }
        Subject::Chain(chain) => {
            line.positional(source.unwrap_or("chain.csv"));
            line.flag("from", chain.start());
            line.list("to", &request.ends);
            let is_normalized = |remark: &Remark| remark.kind() == RemarkKind::Normalized;
            line.switch("normalize", request.remarks.iter().any(is_normalized));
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
    line.flag_unless_default("work-limit", request.budget.limit(), Budget::DEFAULT_LIMIT);
    format!("ladderchain {subcommand} {} {output}", line.words.join(" "))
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

    fn game(&mut self, game: &Game, file: &str) {
        const PRESET_GOAL: u32 = 100;
        let board = game.board();
        let source = BoardSource::of(board);
        match source {
            BoardSource::Preset(name) => self.positional(name),
            BoardSource::Typed => self.flag("board", typed(board)),
            BoardSource::File => self.positional(file),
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
            BoardSource::File => self.flag("goal", board.goal()),
        }
        if source == BoardSource::File || board.start() != 0 {
            self.flag("start", board.start());
        }
        self.rules(game, source);
        let miss = |(square, turns): (u32, u32)| format!("{square}:{turns}");
        self.list("miss", &board.miss_squares().map(miss).collect::<Vec<String>>());
        self.list("again", &board.again_squares().collect::<Vec<u32>>());
    }

    fn rules(&mut self, game: &Game, source: BoardSource) {
        let rules = game.rules();
        self.flag("end", rules.end());
        self.flag("die", rules.die());
        self.switch("no-house-rules", source == BoardSource::File);
        self.switch("chained", rules.chained());
        self.list("enter-on", rules.enter_on());
        self.list("again-on", rules.again_on());
        if let Some((rolls, penalty)) = rules.streak() {
            self.flag("streak", format!("{rolls}:{penalty}"));
        }
        self.flag_unless_default("meet", rules.meet(), Meet::Share);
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

fn typed(board: &Board) -> String {
    let mut parts = vec![format!("goal {}", board.goal())];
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
