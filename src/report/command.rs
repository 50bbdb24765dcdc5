//! The command line that reproduces a report.

use super::request::{Request, Subject};
use crate::game::{Board, Game};
use crate::work::Budget;

/// A board with more jumps than this is named by its file.
const MOST_JUMPS: usize = 60;

/// The command, for a POSIX shell, ending in `output`.
pub(super) fn of(request: &Request, output: &str) -> String {
    let mut words = Words(Vec::new());
    let file = |default: &str| quoted(request.source.as_deref().unwrap_or(default));
    let example = match &request.subject {
        Subject::Game(game) => {
            words.game(game, file("game.json"));
            words.contest(request);
            "report"
        }
        Subject::Chain(chain) => {
            words.0.push(file("chain.csv"));
            words.flag("from", Some(chain.start()));
            "chain"
        }
    };
    words.flag("turns", Some(request.turns).filter(|&turns| turns != Request::TURNS));
    words.flag("digits", Some(request.digits).filter(|&digits| digits != Request::DIGITS));
    words.switch("exact", request.exact);
    words.list("only", request.only.as_deref().unwrap_or_default());
    words.flag(
        "work-limit",
        Some(request.budget.limit()).filter(|&limit| limit != Budget::DEFAULT_LIMIT),
    );
    format!("cargo run --release --example {example} -- {} {output}", words.0.join(" "))
}

struct Words(Vec<String>);

impl Words {
    fn flag(&mut self, name: &str, value: Option<impl ToString>) {
        // A value that begins with a dash would be taken for a flag if it stood apart.
        let word = |value: String| {
            format!("--{name}{}{}", if value.starts_with('-') { '=' } else { ' ' }, quoted(&value))
        };
        self.0.extend(value.map(|value| word(value.to_string())));
    }

    fn switch(&mut self, name: &str, on: bool) {
        self.0.extend(on.then(|| format!("--{name}")));
    }

    fn list(&mut self, name: &str, items: &[impl ToString]) {
        let items: Vec<String> = items.iter().map(ToString::to_string).collect();
        self.flag(name, Some(items.join(",")).filter(|_| !items.is_empty()));
    }

    fn game(&mut self, game: &Game, file: String) {
        let (board, rules) = (game.board(), game.rules());
        let preset = Board::presets()
            .map(|(name, preset)| (name, preset.jumps().eq(board.jumps())))
            .find(|&(_, same)| same)
            .map(|(name, _)| name);
        let in_file = preset.is_none() && board.jumps().len() > MOST_JUMPS;
        match preset {
            Some(name) => self.0.push(name.into()),
            None if in_file => self.0.push(file),
            None => {
                let pairs = board.jumps().map(|(from, to)| format!("{from}:{to}"));
                self.flag(
                    "board",
                    Some(
                        std::iter::once(format!("goal {}", board.goal()))
                            .chain(pairs)
                            .collect::<Vec<String>>()
                            .join(", "),
                    ),
                );
            }
        }
        self.flag("name", game.name().filter(|&name| Some(name) != preset));
        self.flag(
            "goal",
            Some(board.goal()).filter(|&goal| in_file || (preset.is_some() && goal != 100)),
        );
        self.flag("start", Some(board.start()).filter(|&start| in_file || start != 0));
        self.flag("end", Some(rules.end()));
        self.flag("die", Some(rules.die()));
        self.switch("no-house-rules", in_file);
        self.switch("chained", rules.chained());
        self.list("enter-on", rules.enter_on());
        self.list("again-on", rules.again_on());
        self.flag("streak", rules.streak().map(|(rolls, then)| format!("{rolls}:{then}")));
    }

    fn contest(&mut self, request: &Request) {
        self.flag(
            "players",
            Some(request.players)
                .filter(|&players| players != Request::PLAYERS && request.squares.is_empty()),
        );
        self.list("from", &request.squares);
        if let Some(rules) = request.contest {
            self.flag("best-of", Some(rules.games()));
            self.switch("equal-turns", rules.equal_turns());
            self.switch("alternate", rules.alternate());
        }
        self.flag("games", request.simulation.map(|(games, _)| games));
        self.flag("seed", request.simulation.map(|(_, seed)| seed));
    }
}

fn quoted(word: &str) -> String {
    let plain =
        !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "_-.,:/".contains(c));
    if plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
