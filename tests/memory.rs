//! The real peak of the heap stays under the memory limit. This is a program of its own, with one
//! test, since the allocator counts for the whole process.

use ladderchain::{Board, Budget, Chain, EndRule, ErrorKind, Game, Meet, Result, Rules};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

type Question = fn(&Budget) -> Result<String>;

fn game(goal: u32, meet: Meet, budget: &Budget) -> Result<Game> {
    let board = Board::new(goal, (1..goal / 10).map(|tens| (10 * tens, 10 * tens - 7)))?;
    Ok(Game::new(board, Rules::new(EndRule::Bounce).with_meet(meet))?.with_budget(budget))
}

fn grid(budget: &Budget) -> Result<Chain<(i32, i32)>> {
    let step = |&(x, y): &(i32, i32)| {
        let is_inside = x.abs().max(y.abs()) < 40;
        let neighbours = [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)];
        neighbours.into_iter().filter(move |_| is_inside).map(|next| (next, 0.25))
    };
    Chain::within(budget, || Chain::from_fn((0, 0), step))
}

/// A walk without cycles, whose fractions grow longer at each of its steps.
fn walk(budget: &Budget) -> Result<Chain<(i32, i32)>> {
    let step = |&(time, height): &(i32, i32)| {
        let next = [((time + 1, height + 1), 0.123_456_789), ((time + 1, height), 0.876_543_211)];
        next.into_iter().filter(move |_| time < 90)
    };
    Chain::within(budget, || Chain::from_fn((0, 0), step))
}

#[test]
fn a_question_is_answered_or_refused_within_its_memory_limit() {
    let questions: [(&str, Question); 8] = [
        ("digits", |budget| game(50_000, Meet::Share, budget)?.length()?.variance()?.decimal(12)),
        ("a fraction", |budget| {
            Ok(game(3_000, Meet::Share, budget)?.length()?.mean()?.exact()?.to_string())
        }),
        ("two solves", |budget| {
            let is_high = |&(time, height): &(i32, i32)| time == 90 && height >= 12;
            let length = walk(budget)?.first_passage(is_high)?;
            Ok(length.given_finish()?.mean()?.exact()?.to_string())
        }),
        ("a pmf", |budget| {
            game(100, Meet::Share, budget)?.length()?.pmf_through(20_000)?[99].decimal(12)
        }),
        ("a meeting", |budget| game(50, Meet::Bump, budget)?.race(3)?.wins()[0].decimal(4)),
        ("removal effects", |budget| {
            let is_high = |&(time, height): &(i32, i32)| time == 90 && height >= 12;
            walk(budget)?.removal_effects(is_high)?[0].effect.decimal(12)
        }),
        ("a grid", |budget| grid(budget)?.length().mean()?.decimal(12)),
        ("its ends", |budget| grid(budget)?.absorption()?[0].1.decimal(12)),
    ];
    for (name, question) in questions {
        let mut limit = 1_000_000;
        loop {
            HEAP.reset_peak_usage();
            let before = HEAP.current_usage();
            let answer = question(&Budget::new().with_memory_limit(limit));
            let peak = HEAP.peak_usage() - before;
            assert!(peak as u64 <= limit, "{name} took {peak} bytes of {limit}");
            match answer {
                Ok(_) => break,
                Err(error) => assert_eq!(error.kind(), ErrorKind::TooCostly, "{name}"),
            }
            limit += limit / 2;
            assert!(limit < 200_000_000, "{name} is never answered");
        }
    }
}
