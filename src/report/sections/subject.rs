//! The section `game`, which states what was analysed.

use std::fmt::Display;

use crate::chain::{Choices, Family};
use crate::error::{Result, listed};
use crate::game::{EndRule, check_players};
use crate::graph::marked;
use crate::number::Fraction;
use crate::report::declaration::{Declaration, Declarations, Pictures, Shown};
use crate::report::pictures::board;
use crate::report::pictures::diagram::Diagram;
use crate::report::recorder::Recorder;
use crate::report::request::{Request, Subject};
use crate::report::setting::Setting;
use crate::report::setting::rules;
use crate::report::study::{ChainStudy, Ending};
use crate::report::table::{Cell, Table};
use crate::report::tree::Node;
use crate::report::words::with_commas;

pub static SECTION: Declarations = Declarations {
    game: Some(Declaration {
        shown: Shown::Always,
        pictures: &[board_picture()],
        ..Declaration::new(&[], |_, out| game(out))
    }),
    biased_game: Some(Declaration {
        shown: Shown::Always,
        pictures: &[board_picture()],
        ..Declaration::new(&[], |subject, out| {
            check_players(out.request.player_count())?;
            subject.mechanics().check_squares(&out.request.squares)?;
            game(out)
        })
    }),
    chain: Some(Declaration {
        shown: Shown::Always,
        pictures: &[Pictures {
            names: &["states"],
            reads: &[Setting::Model],
            draw: |study, _, caption| {
                Ok(Diagram::of(&study.chain).iter().map(|diagram| diagram.draw(caption)).collect())
            },
        }],
        ..Declaration::new(&[], chain)
    }),
    family: Some(Declaration { shown: Shown::Always, ..Declaration::new(&[], family) }),
    decisions: Some(Declaration { shown: Shown::Always, ..Declaration::new(&[], decisions) }),
};

/// A chain with more transitions than this does not have them listed in the report.
const MOST_LISTED: usize = 200;

const fn board_picture<S>() -> Pictures<S> {
    Pictures {
        names: &["board"],
        reads: &[Setting::Model],
        draw: |_, request, caption| {
            let game = request.subject.game().expect("only a game has this picture");
            board::check_size(game.board, &request.budget)?;
            Ok(vec![board::plain(caption, game.board)])
        },
    }
}

pub fn title(request: &Request) -> String {
    let study = match &request.subject {
        Subject::Decisions(_) => return "A Markov decision process".into(),
        Subject::Chain(_) if request.problem.is_some() => {
            return "A Markov decision process under an optimal policy".into();
        }
        Subject::Chain(chain) => ChainStudy::new(chain, request),
        Subject::Family(_) => return "A Markov chain in p".into(),
        Subject::Game(_) | Subject::BiasedGame(_) => {
            let name = request.subject.game().and_then(|game| game.name);
            return name
                .map_or("Snakes and Ladders".into(), |name| format!("Snakes and Ladders: {name}"));
        }
    };
    String::from(match study.ending {
        Ending::Return => "The time to return in a Markov chain",
        Ending::Target => "The way to a target in a Markov chain",
        Ending::Never => "The long run of a Markov chain",
        Ending::Absorption if !study.avoiding.is_empty() => "A Markov chain with states to avoid",
        Ending::Absorption if study.surely_ends() => "An absorbing Markov chain",
        Ending::Absorption => "A Markov chain that may never end",
    })
}

/// A note for each hold on a square where no piece can come to rest, since a jump begins there.
pub fn idle_holds(request: &Request) -> Vec<String> {
    let Some(game) = request.subject.game() else { return Vec::new() };
    let can_rest_on = |square: u32| {
        game.board.jump(square).is_none()
            || square == game.board.start()
            || request.squares.contains(&square)
            || (!game.rules.chained() && game.board.jumps().any(|(_, to)| to == square))
    };
    let idle = game.board.holds().filter(|&(square, _)| !can_rest_on(square));
    idle.map(|(square, _)| {
        format!(
            "--hold has no effect on square {square}, since a piece that lands there takes its jump"
        )
    })
    .collect()
}

fn game(out: &mut Recorder) -> Result<()> {
    let request = out.request;
    let game = request.subject.game().expect("the subject is a game");
    let board = game.board;
    let mut squares = format!("start on {}, goal {}", board.start(), board.goal());
    let mut edge = "the goal";
    if board.has_squares_beyond_goal() {
        squares += &format!(", last square {}", board.last());
        edge = "the last square";
    }
    let end = match game.rules.end() {
        EndRule::Overshoot => "wins",
        EndRule::Bounce => "walks back the excess",
        EndRule::Stay => "does not move",
    };
    let mut table = Table::new("The game", "setting", ["value"]);
    let mut row = |label: &str, words: String| {
        table.push(label, [Cell::words(if words.is_empty() { "none" } else { &words })]);
    };
    row("squares", squares);
    row("ladders", board.listed_ladders());
    row("snakes", board.listed_snakes());
    for (effect, squares) in board.listed_effects() {
        row(&effect, squares);
    }
    row("rules", format!("{} (a roll past {edge} {end})", rules(game, game.rules.meet())));
    if !request.squares.is_empty() {
        row("players now on", with_commas(&request.squares));
    }
    out.data("game", &game);
    add_tables(out, table);
    Ok(())
}

fn chain(study: &ChainStudy, out: &mut Recorder) -> Result<()> {
    let chain = &study.chain;
    out.put("chain/states", || Node::Names(chain.names().clone(), study.state_count()));
    let mut table = outline(out, study.state_count(), &chain.absorbing());
    let transitions = &chain.process().transitions;
    if transitions.weights.entries() <= MOST_LISTED
        && out.has_room_for(table.rows.len() + transitions.states())
    {
        // An avoided state has lost its transitions, except in the copy of it that the chain starts in.
        let avoided = &out.request.avoided;
        let is_avoided =
            |state: usize| state < study.state_count() && avoided.contains(&chain.states()[state]);
        for from in (0..transitions.states())
            .filter(|&from| !transitions.absorbing[from] && !is_avoided(from))
        {
            push_transitions(&mut table, chain.states(), from, transitions.chances(from));
        }
    }
    add_tables(out, table);
    Ok(())
}

fn family(family: &Family<String>, out: &mut Recorder) -> Result<()> {
    let states = family.states();
    let chain = &family.chain;
    out.data("chain/states", states);
    let ends: Vec<String> = marked(&chain.is_end).map(|end| states[end].clone()).collect();
    let mut table = outline(out, states.len(), &ends);
    if chain.rows.iter().map(|row| row.len().max(1)).sum::<usize>() <= MOST_LISTED {
        for (from, row) in chain.rows.iter().enumerate().filter(|&(from, _)| !chain.is_end[from]) {
            if row.is_empty() {
                push_transitions(&mut table, states, from, [(from, 1)].into_iter());
            } else {
                push_transitions(
                    &mut table,
                    states,
                    from,
                    row.iter().map(|(&to, chance)| (to, chance)),
                );
            }
        }
    }
    add_tables(out, table);
    Ok(())
}

fn decisions(process: &Choices<String, String>, out: &mut Recorder) -> Result<()> {
    out.put("chain/states", || Node::Names(process.states.clone(), process.states.len()));
    let is_target = out.request.optimum()?.targets()?;
    let targets: Vec<String> = marked(&is_target).map(|state| process.states.get(state)).collect();
    let mut table = outline(out, is_target.len(), &targets);
    table.title = "The decision process".into();
    let options = 0..process.decisions.option_count();
    table.push(
        "pairs of a state and an action",
        [Cell::words(options.filter_map(|option| process.action(option)).count())],
    );
    add_tables(out, table);
    Ok(())
}

/// Records the start and the absorbing states, and begins the table of a chain.
fn outline(out: &mut Recorder, states: usize, absorbing: &[String]) -> Table {
    let request = out.request;
    let starts = request.subject.starts();
    out.data("chain/start", &request.subject.start());
    let start = request.subject.start().unwrap_or_else(|| {
        let share =
            |(state, probability): &(String, Fraction)| (state[..].into(), Node::data(probability));
        out.put("chain/start_distribution", || Node::Map(starts.iter().map(share).collect()));
        let shares =
            starts.iter().map(|(state, probability)| format!("{state} with {probability}"));
        listed(&shares.collect::<Vec<String>>())
    });
    out.data("chain/absorbing", absorbing);
    let mut table = Table::new("The chain", "setting", ["value"]);
    table.push("states", [Cell::words(states)]);
    table.push("start", [Cell::words(start)]);
    if !absorbing.is_empty() {
        let label = if request.reader.targets.is_empty() { "absorbing" } else { "targets" };
        table.push(label, [Cell::words(listed(absorbing))]);
    }
    if !request.reader.avoided.is_empty() {
        table.push("avoided", [Cell::words(listed(&request.reader.avoided))]);
    }
    table
}

fn push_transitions(
    table: &mut Table,
    states: &[String],
    from: usize,
    row: impl Iterator<Item = (usize, impl Display)>,
) {
    let transitions = row.map(|(to, chance)| format!("to {} with {chance}", states[to]));
    table.push(format!("from {}", states[from]), [Cell::words(with_commas(transitions))]);
}

/// Adds the table that describes the subject, and then the table of remarks from reading its file.
fn add_tables(out: &mut Recorder, subject: Table) {
    let mut remarks = Table::new("Reading the file", "where", ["what was done"]);
    for remark in &out.request.remarks {
        remarks.push(remark.place(), [Cell::words(remark.message())]);
    }
    out.table(subject);
    out.table(remarks);
}
