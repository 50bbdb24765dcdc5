//! Faces that are moves, held against a twin that reads their text.

use ladderchain::{Board, Die, EndRule, Event, Face, Game, GameFile, Meet, Penalty, Rules};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::naive::{self, Matrix, q};
use crate::questions::assert_are;
use crate::random::config;
use crate::{game, rules};

const FACES: [&str; 10] =
    ["0", "1", "2", "5", "-1", "-4", "to 0", "to 6", "next red", "next 2 red"];

#[derive(Clone, Debug)]
struct Twin {
    goal: u32,
    start: u32,
    jump: (u32, u32),
    reds: Vec<u32>,
    held: u32,
    faces: Vec<&'static str>,
    end: EndRule,
}

impl Twin {
    /// The held square is left only on the first face.
    fn after(&self, square: u32, face: &str) -> u32 {
        let mut at = square;
        let words: Vec<&str> = face.split(' ').collect();
        match (words[0], face.parse::<i32>()) {
            _ if square == self.held && face != self.faces[0] => return square,
            ("to", _) => at = words[1].parse().unwrap(),
            ("next", _) => (1..words.len()).for_each(|_| {
                at = (at + 1..self.goal)
                    .find(|square| self.reds.contains(square))
                    .unwrap_or(self.goal)
            }),
            (_, Ok(back @ ..0)) => (back..0).for_each(|_| at -= u32::from(at > self.start)),
            (_, squares) => at += squares.unwrap() as u32,
        }
        let landing = match self.end {
            _ if at == square => return square,
            EndRule::Stay if at > self.goal => return square,
            EndRule::Bounce if at > self.goal => 2 * self.goal - at,
            _ => at.min(self.goal),
        };
        if landing == self.jump.0 { self.jump.1 } else { landing }
    }

    fn steps(&self) -> Matrix {
        let row = |square: u32| {
            let mut row = vec![q(0, 1); self.goal as usize + 1];
            for face in &self.faces {
                row[if square == self.goal { square } else { self.after(square, face) }
                    as usize] += q(1, self.faces.len() as i64);
            }
            row
        };
        (0..=self.goal).map(row).collect()
    }

    fn game(&self) -> ladderchain::Result<Game> {
        let faces: Vec<Face> = self.faces.iter().map(|face| face.parse().unwrap()).collect();
        let board = Board::new(self.goal, [self.jump])?
            .with_start(self.start)?
            .with_colour("red", self.reds.clone())?;
        Game::new(
            board.with_hold(self.held, [faces[0]])?,
            Rules::new(self.end).with_die(Die::from_faces(faces)?),
        )
    }
}

fn twins() -> impl Strategy<Value = Twin> {
    let squares = (
        7..11_u32,
        0..3_u32,
        (0..7_u32, 0..8_u32),
        subsequence(Vec::from_iter(0..8), 1..4),
        0..7_u32,
    );
    (squares, subsequence(&FACES[..], 2..7).prop_shuffle(), select(EndRule::ALL))
        .prop_map(|((goal, start, jump, reds, held), faces, end)| Twin {
            goal,
            start,
            jump,
            reds,
            held,
            faces,
            end,
        })
        .prop_filter("the jump goes nowhere", |twin| twin.jump.0 != twin.jump.1)
}

proptest! {
    #![proptest_config(config(120))]

    #[test]
    fn the_chain_and_the_simulator_play_each_face_as_the_twin_does(twin in twins(), seed: u64) {
        let game = twin.game()?;
        let ended = naive::positions(&twin.steps(), twin.start as usize, 8).into_iter().map(|now| now[twin.goal as usize].clone());
        assert_are(&game.length()?.cdf_through(8)?, &Vec::from_iter(ended));

        let simulation = game.simulation().seed(seed).cap(40);
        let mut play = simulation.play(0)?;
        let mut square = twin.start;
        while play.outcome().is_none() {
            let Event::Roll { face, .. } = play.roll()[0] else { panic!("every roll begins with its face") };
            square = twin.after(square, &face.to_string());
            prop_assert_eq!(play.squares(), [square]);
        }
        prop_assert_eq!(simulation.run(1)?.histogram().into_keys().next(), (square == twin.goal).then_some(play.round()));
    }

    #[test]
    fn such_a_game_is_saved_whole(twin in twins()) {
        let game = twin.game()?;
        prop_assert_eq!(&serde_json::from_str::<Game>(&serde_json::to_string(&game)?)?, &game);
        prop_assert_eq!(&GameFile::from_reader("game.toml", toml::to_string(&game)?.as_bytes())?.game()?, &game);
        prop_assert_eq!(&game.board().to_string().parse::<Board>()?, game.board());
        prop_assert_eq!(&game.rules().die().to_string().parse::<Die>()?, game.rules().die());
    }
}

#[test]
fn dice_are_read_as_people_write_them() {
    let pairs = |a: i32, b: i32| (1..=a).flat_map(move |x| (1..=b).map(move |y| (x, y)));
    let cases: [(&str, Vec<i32>); 7] = [
        ("d6+d4", pairs(6, 4).map(|(x, y)| x + y).collect()),
        ("D6 - 2", (-1..=4).collect()),
        ("d6-d4+1", pairs(6, 4).map(|(x, y)| x - y + 1).collect()),
        ("max(2d6)", pairs(6, 6).map(|(x, y)| x.max(y)).collect()),
        (
            "min(3d4)",
            pairs(4, 4).flat_map(|(x, y)| (1..=4).map(move |z| x.min(y).min(z))).collect(),
        ),
        ("5-max(2d3)", pairs(3, 3).map(|(x, y)| 5 - x.max(y)).collect()),
        ("1:1,6:2", vec![1, 6, 6]),
    ];
    for (text, faces) in cases {
        assert_eq!(text.parse(), Die::from_faces(faces), "{text}");
    }
    for text in
        ["d6+", "3+4", "max(6)", "1,next", "1,next 0 red", "1,doubles", "1:1,2:1/2", "60d2+60d2"]
    {
        assert!(text.parse::<Die>().is_err(), "{text}");
    }
}

#[test]
fn doubles_roll_again() {
    let doubles =
        rules(EndRule::Stay, "2d2").with_again_on([Face::Doubles]).with_streak(3, Penalty::Restart);
    let game = game("goal 7", doubles.clone());
    // One turn wins with 4 and 3, with 2, 2 and 3, or with 4, a 4 that stays, and 3.
    assert_eq!(game.length().unwrap().pmf(1).unwrap().to_string(), "3/16");
    let bumping = Game::new(
        game.board().clone(),
        doubles.clone().with_end(EndRule::Bounce).with_meet(Meet::Bump),
    )
    .unwrap();
    let check = bumping
        .simulation()
        .players(2)
        .run(20_000)
        .unwrap()
        .check_against(&bumping.race(2).unwrap())
        .unwrap();
    assert!(check.wins()[0].z().abs() < 4.0 && check.turns().unwrap().z().abs() < 4.0);
    let refusal = Game::new(game.board().clone(), doubles.with_die(Die::default())).unwrap_err();
    assert_eq!(refusal.to_string(), "doubles need a die that is the sum of two dice, such as 2d6");
}

#[test]
fn a_face_or_a_hold_that_names_nothing_is_refused() {
    let refusal = |board: &str, die: &str| {
        Game::new(board.parse().unwrap(), rules(EndRule::Stay, die)).unwrap_err().to_string()
    };
    assert_eq!(
        refusal("goal 9", "1,next blue"),
        "the die has the face `next blue`, but the board, whose last square is 9, has no such colour"
    );
    assert_eq!(
        refusal("goal 9", "1,to 10"),
        "the die has the face `to 10`, but the board, whose last square is 9, has no such square"
    );
    assert_eq!(
        refusal("goal 9\nhold on 4 until: 7", "d6"),
        "square 4 holds a piece until the face 7, which the die lacks"
    );
}
