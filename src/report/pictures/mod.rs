//! Charts as SVG. Nothing is solved here.

mod board;
mod canvas;
mod chain;
mod colours;
mod curves;
mod heat_map;
mod lines;
mod plot;
mod race;
mod strategy;

pub(super) use chain::{cut_to, label};

use super::command;
use super::findings::charts::{Chart, Wanted};
use super::request::{Request, Subject};
use crate::error::Result;
use canvas::Caption;
use curves::Function;

/// Each picture's name, and its SVG or the refusal of its chart.
pub(super) fn draw(request: &Request, charts: Vec<Wanted>) -> Vec<(&'static str, Result<String>)> {
    let caption = caption(request);
    let mut pictures = Vec::new();
    for wanted in charts {
        let names = wanted.pictures.iter().copied();
        match wanted.chart {
            Ok(chart) => pictures.extend(names.zip(images(&caption, &chart).into_iter().map(Ok))),
            Err(refusal) => pictures.extend(names.map(|name| (name, Err(refusal.clone())))),
        }
    }
    pictures
}

fn caption(request: &Request) -> Caption {
    let mut subject = request.title();
    if let Subject::Game(game) = &request.subject {
        let board = game.board();
        subject +=
            &format!("; squares {} to {}; {}", board.start(), board.goal(), request.rules_of(game));
    }
    Caption { subject, unit: request.subject.unit(), command: command::of(request, "--pictures .") }
}

fn images(caption: &Caption, chart: &Chart) -> Vec<String> {
    match chart {
        Chart::Board(board) => vec![board::plain(caption, board)],
        Chart::Strategy(game, choices) => vec![strategy::draw(caption, game, choices)],
        Chart::TurnsNeeded(board, means) => {
            vec![heat_map::draw(caption, "Turns still needed from each square", board, means)]
        }
        Chart::Visits(board, visits) => {
            vec![heat_map::draw(caption, "Expected turns begun on each square", board, visits)]
        }
        Chart::Distribution(curves) => {
            vec![
                curves::draw(caption, curves, Function::Pmf),
                curves::draw(caption, curves, Function::Cdf),
            ]
        }
        Chart::States(chain) => vec![chain::states(caption, chain)],
        Chart::InP(plot) => vec![lines::in_p(caption, plot)],
        Chart::Trace(trace) => vec![lines::trace(caption, trace)],
        Chart::Rounds(survivals) => vec![lines::rounds(caption, survivals)],
        Chart::LongRun(shares) => vec![chain::long_run(caption, shares)],
        Chart::Seats(seats) => vec![race::seats(caption, seats)],
        Chart::Pairs(pairs) => vec![race::pairs(caption, pairs)],
    }
}
