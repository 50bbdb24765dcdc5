//! Certificates, held against their checker, which needs `python3`. Also comparisons, citations and head starts.

use std::io::Write;
use std::process::{Command, Stdio};

use ladderchain::{
    Board, Certificate, Chain, Citation, Comparison, EndRule, Format, Fraction, Game, Meet,
    Penalty, Report, Rules, Section,
};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::decisions::{models, objective, optimum};
use crate::naive::{self, Q, Spec};
use crate::random::{config, specs};
use crate::{family, fraction, game, rules};

/// Runs the checker on each line of its input, and prints `ok` or the reason for rejecting it.
const DRIVER: &str = "
import sys
sys.dont_write_bytecode = True
sys.path.insert(0, sys.argv[1])
import check_certificate as checker
for line in sys.stdin.buffer.readlines():
    try:
        checker.verdict(line)
        print('ok')
    except checker.Rejected as reason:
        print(ascii(str(reason)))
";

fn verdicts(files: &[Value]) -> Vec<String> {
    let mut python = Command::new("python3")
        .args(["-c", DRIVER, concat!(env!("CARGO_MANIFEST_DIR"), "/examples")])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("these tests need python3");
    let lines: String = files.iter().map(|file| format!("{file}\n")).collect();
    python.stdin.take().unwrap().write_all(lines.as_bytes()).unwrap();
    let output = String::from_utf8(python.wait_with_output().unwrap().stdout).unwrap();
    let verdicts: Vec<String> = output.lines().map(String::from).collect();
    assert_eq!(verdicts.len(), files.len());
    verdicts
}

fn assert_accepted(files: &[Value]) {
    for (file, verdict) in files.iter().zip(verdicts(files)) {
        assert_eq!(verdict, "ok", "{} {} {}", file["game"], file["squares"], file["chain"]);
    }
}

fn certified(report: Report) -> Value {
    serde_json::from_str(report.certificate().unwrap().json()).unwrap()
}

fn samples<T>(strategy: impl Strategy<Value = T>, count: usize) -> Vec<T> {
    let mut runner = TestRunner::new(config(1));
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

#[test]
fn the_results_page_is_certified() {
    let page = include_str!("../../docs/results.md");
    let tables =
        [(Meet::Share, 2), (Meet::Share, 3), (Meet::Share, 4), (Meet::Bump, 2), (Meet::Swap, 2)];
    let mut files = Vec::new();
    for (_, board) in Board::presets() {
        for &end in EndRule::ALL {
            for (meet, players) in tables {
                let game = Game::new(board.clone(), Rules::new(end).with_meet(meet)).unwrap();
                let sections = [Section::Length, Section::Race, Section::Distribution];
                let report = Report::of_game(&game).only(sections).players(players).turns(1);
                let file = certified(report.fractions(false));
                let claim = |path: &str| file["claims"][path].as_str().unwrap().to_owned();
                let wins: Vec<String> =
                    (0..players).map(|n| claim(&format!("race/wins/{n}"))).collect();
                let row = page.lines().find(|line| line.contains(&wins.join(" | "))).unwrap();
                assert!(row.ends_with(&format!("| {} |", claim("race/turns"))), "{row}");
                let row = page.lines().find(|line| line.contains(&claim("length/mean"))).unwrap();
                assert_eq!(row.split(" | ").nth(3).unwrap(), claim("distribution/quantiles/0.5"));
                files.push(file);
            }
        }
    }
    let (first, second) = files.split_at(files.len() / 2);
    std::thread::scope(|scope| {
        scope.spawn(|| assert_accepted(first));
        assert_accepted(second);
    });
}

#[test]
fn the_first_players_fraction_is_certified() {
    let game = family(EndRule::Overshoot);
    let file = certified(Report::of_game(&game));
    let fraction = game.race(2).unwrap().wins()[0].exact().unwrap();
    assert_eq!(file["claims"]["race/wins/0"], fraction.to_string());
    assert!(file.to_string().len() < 1_000_000);
    assert_accepted(&[file]);
}

#[test]
fn a_stored_certificate_of_the_first_format_is_accepted() {
    assert_accepted(&[serde_json::from_str(include_str!("../data/certificate-1.json")).unwrap()]);
}

#[test]
fn random_games_are_certified() {
    let extras = (0..40_u32, 0..40_u32, 0..40_u32, 0..3_usize, 1..4_usize, any::<[bool; 2]>());
    let mut files = Vec::new();
    for (spec, (miss, again, hold, meet, players, [exact, apart])) in
        samples((specs(8), extras), 150)
    {
        let plain = spec.game().unwrap();
        let mut saved = serde_json::to_value(&plain).unwrap();
        saved["rules"]["meet"] = ["share", "bump", "swap"][meet].into();
        let face = spec.die.keys().next_back().unwrap();
        let changes = [
            ("miss", json!({ (miss % 10).to_string(): 1 + miss / 20 })),
            ("again", json!([again % 10])),
            ("hold", json!({ (hold % 20).to_string(): [face] })),
        ];
        for (key, value) in changes {
            let mut changed = saved.clone();
            changed[key] = value;
            if serde_json::from_value::<Game>(changed.clone()).is_ok() {
                saved = changed;
            }
        }
        let game: Game = serde_json::from_value(saved).unwrap();
        let report = Report::of_game(&game).players(players).turns(6).fractions(exact);
        let from_two = report.clone().squares(&[spec.goal - 1, spec.start]);
        let is_valid = from_two.render(Format::Text).is_ok();
        let file = certified(if apart && is_valid { from_two } else { report });
        assert!(file["claims"]["length/finish"].is_string(), "{spec:?}");
        files.push(file);
    }
    assert!(files.iter().filter(|file| file["claims"]["race/wins/0"].is_string()).count() > 140);
    assert_accepted(&files);
}

#[test]
fn every_kind_of_face_and_board_is_certified() {
    let games = [
        json!({"goal": 12, "jumps": {"3": 8, "10": 2}, "hold": {"5": ["doubles"]},
               "rules": {"end": "bounce", "die": "d2+d3", "again_on": ["doubles"], "enter_on": [2, 4]}}),
        json!({"goal": 20, "jumps": {"7": 1}, "rules": {"die": "2d3", "end": "stay", "again_on": ["doubles"],
               "streak": {"rolls": 3, "then": "restart"}, "meet": "bump"}}),
        json!({"goal": 12, "start": 2, "jumps": {"9": 1}, "colours": {"red": [3, 6, 9], "deep blue": [5]},
               "rules": {"die": "next red:3,next 2 red:1,next deep blue:1,to 4:1,-2:2,0:1", "meet": "swap"}}),
        json!({"goal": 9, "last": 12, "jumps": {"12": 3}, "rules": {"end": "stay", "die": "d3"}}),
        json!({"goal": 9, "last": 12, "jumps": {"4": 11}, "rules": {"end": "bounce", "die": "d4"}}),
    ];
    let files = games
        .map(|saved| certified(Report::of_game(&serde_json::from_value(saved).unwrap()).turns(5)));
    assert!(files.iter().all(|file| file["claims"]["race/wins/1"].is_string()));
    assert_accepted(&files);
}

/// A report on a chain of six states with rewards. `variant` chooses its start, its targets and its terms.
fn chain_report(edges: &[(u8, u8, u8)], variant: usize) -> Report {
    let loops = (0..6)
        .filter(|state| edges.iter().all(|edge| edge.0 != *state))
        .map(|state| (state, state, 1));
    let mut chain = Chain::from_weighted_edges(0_u8, edges.iter().copied().chain(loops)).unwrap();
    match variant % 3 {
        1 => chain = chain.with_start_weights([(0, 2), (1, 5)]).unwrap(),
        2 => chain = chain.with_ends(&[edges[0].1]).unwrap(),
        _ => {}
    }
    let costs = chain.rewards(|&state| Fraction::new(i32::from(state) - 2, 3).unwrap()).unwrap();
    let report = Report::of_markov_chain(&chain).turns(4).fractions(variant % 5 < 3);
    let report = report
        .with_rewards("all/of them", &costs)
        .with_rewards("early", &costs.clone().until_absorbed());
    let mut sections =
        vec![Section::Length, Section::Squares, Section::Distribution, Section::Rewards];
    sections.extend((variant % 3 < 2).then_some(Section::Classes));
    match variant % 4 {
        0 => report.horizon(5).discount(fraction("1/10")),
        1 => report.discount(fraction("1/4")),
        _ => report,
    }
    .only(sections)
}

fn chains() -> impl Strategy<Value = Vec<(u8, u8, u8)>> {
    prop::collection::vec((0..6_u8, 0..6_u8, 1..5_u8), 3..12)
}

#[test]
fn random_chains_are_certified() {
    let mut files: Vec<Value> = (0..)
        .zip(samples(chains(), 180))
        .map(|(variant, edges)| certified(chain_report(&edges, variant)))
        .collect();
    for kind in [
        "absorbed/",
        "long_run/",
        "/stationary/",
        "/total",
        "/per_step",
        "mean_given_finish",
        "variance",
    ] {
        assert!(files.iter().any(|file| file["claims"].to_string().contains(kind)), "{kind}");
    }
    let walk = Chain::from_weighted_edges(0, [(0, 0, 1), (0, 1, 2), (1, 0, 1), (1, 2, 1)]).unwrap();
    files.extend([2, 3].map(|players| certified(Report::of_markov_chain(&walk).players(players))));
    files.push(certified(Report::of_markov_chain(&walk).only([Section::Race])));
    assert_accepted(&files);
}

/// The JSON pointer of every leaf under `pointer`.
fn leaves(file: &Value, pointer: &str) -> Vec<String> {
    let keys: Vec<String> = match file.pointer(pointer).unwrap() {
        Value::Object(map) => map.keys().map(|key| key.replace('/', "~1")).collect(),
        Value::Array(list) => (0..list.len()).map(|index| index.to_string()).collect(),
        _ => return vec![pointer.into()],
    };
    keys.iter().flat_map(|key| leaves(file, &format!("{pointer}/{key}"))).collect()
}

fn with(file: &Value, pointer: &str, value: impl Into<Value>) -> Value {
    let mut file = file.clone();
    *file.pointer_mut(pointer).unwrap() = value.into();
    file
}

/// The nearest claims of the same form, on both sides.
fn neighbours(claim: &str) -> [String; 2] {
    let value = fraction(claim);
    [1, -1].map(|side| match claim.split_once('.') {
        Some((_, places)) => (&value + side * fraction(&format!("1e-{}", places.len())))
            .decimal(places.len())
            .unwrap(),
        None => (&value + Fraction::new(side, value.denom().clone()).unwrap()).to_string(),
    })
}

fn small_spec() -> Spec {
    Spec {
        goal: 6,
        last: 6,
        start: 0,
        jumps: [(1, 3), (3, 4), (5, 2)].into(),
        end: EndRule::Bounce,
        die: [(1, 1), (2, 1), (3, 2)].into(),
        chained: false,
        enter_on: vec![1, 2],
        again_on: vec![2],
        streak: Some((2, Penalty::Undo)),
    }
}

fn choosing(end: EndRule) -> Rules {
    Rules::new(end).with_choose(["d3", "2d2"].map(|die| die.parse().unwrap()))
}

/// Reports on the finite optima of random processes, for every kind of objective, with and without fractions.
fn optimum_reports(count: usize) -> Vec<Report> {
    let mut reports = Vec::new();
    for (index, model) in
        [samples(models(0), count), samples(models(-2), count / 3)].concat().iter().enumerate()
    {
        let discounted = objective(model, false).with_discount(fraction("1/7")).unwrap();
        for objective in [objective(model, true), objective(model, false), discounted] {
            let objective = if index % 5 == 4 { objective.with_horizon(3) } else { objective };
            let optimum = optimum(objective, index % 2 == 0);
            if optimum.value().is_ok() {
                reports.push(
                    Report::of_optimum(&optimum).only([Section::Optimum]).fractions(index % 3 > 0),
                );
            }
        }
    }
    reports
}

#[test]
fn the_optimal_values_of_random_processes_are_verified() {
    let files: Vec<Value> = optimum_reports(150).into_iter().map(certified).collect();
    assert!(
        files.len() > 400 && files.iter().all(|file| file["claims"]["optimum/value"].is_string())
    );
    assert_accepted(&files);
}

#[test]
fn the_least_mean_of_a_game_with_choices_is_verified() {
    let picking =
        rules(EndRule::Bounce, "d4").with_pick(3).with_again_on([4]).with_streak(2, Penalty::Undo);
    let doubling = choosing(EndRule::Stay)
        .with_again_on([ladderchain::Face::Doubles])
        .with_streak(3, Penalty::Restart);
    let mut files = Vec::new();
    for rules in [picking, doubling, choosing(EndRule::Overshoot)] {
        let report = Report::of_game(&game("goal 20\n3:15, 17:2\nmiss a turn: 9", rules));
        files.extend([report.clone(), report.fractions(false)].map(certified));
    }
    assert!(files.iter().all(|file| file["claims"]["strategy/mean"].is_string()));
    assert_accepted(&files);
}

#[test]
fn a_loop_that_never_arrives_proves_no_optimum() {
    let forged = |aim: &str, objective: &str, claim: &str| {
        let reward = |entry: Value, reward: &str| match objective {
            "reward" => json!({"steps": entry, "reward": reward}),
            _ => json!({"steps": entry}),
        };
        let actions = [reward(json!([["a", "1"]]), "0"), reward(json!([["won", "1"]]), "5")];
        json!({
            "certificate": 1,
            "decisions": {"aim": aim, "objective": objective, "start": [["a", "1"]], "targets": ["won"], "avoided": [], "actions": {"a": actions}},
            "claims": {"optimum/value": claim},
            "hints": {"optimum": {"denominator": "1", "values": {"a": claim}, "bound": {"a": "9"}}},
        })
    };
    assert_accepted(&[
        forged("min", "reward", "5"),
        forged("max", "probability", "1"),
        forged("min", "probability", "0"),
    ]);
    let false_ones = [
        ("min", "reward", "0"),
        ("max", "reward", "5"),
        ("max", "probability", "2"),
        ("min", "probability", "1"),
    ];
    assert!(
        !verdicts(&false_ones.map(|(aim, objective, claim)| forged(aim, objective, claim)))
            .contains(&"ok".into())
    );
}

#[test]
fn no_hint_proves_a_false_claim() {
    let bumping = game("goal 4, 3:1", rules(EndRule::Stay, "d2").with_meet(Meet::Bump));
    let edges = [(0, 1, 1), (0, 2, 1), (0, 0, 2), (1, 3, 1), (3, 1, 1), (3, 3, 2)];
    let small = Report::of_game(&small_spec().game().unwrap()).turns(2).places(3);
    let mut reports = vec![
        small.clone(),
        small.fractions(false),
        Report::of_game(&bumping).only([Section::Race]),
    ];
    reports.extend([0, 3, 6, 9].map(|variant| chain_report(&edges, variant)));
    reports.extend(optimum_reports(6));
    for rules in [rules(EndRule::Stay, "d3").with_pick(2), choosing(EndRule::Stay)] {
        reports.push(Report::of_game(&game("goal 5, 4:1", rules)));
    }
    let mut forged = Vec::new();
    for file in reports.into_iter().map(certified) {
        assert_accepted(std::slice::from_ref(&file));
        let hints = leaves(&file, "/hints");
        for (turn, (path, claim)) in file["claims"].as_object().unwrap().iter().enumerate() {
            let false_claims = neighbours(claim.as_str().unwrap())
                .map(|claim| with(&file, "/claims", json!({ path: claim })));
            for (index, hint) in hints.iter().enumerate() {
                let (parent, key) = hint.rsplit_once('/').unwrap();
                let mut altered = false_claims[index % 2].clone();
                let old = file.pointer(hint).unwrap().as_str().unwrap();
                match (turn + index) % 4 {
                    0 => altered = with(&altered, hint, "0"),
                    1 => altered = with(&altered, hint, format!("-{old}")),
                    2 => altered = with(&altered, hint, format!("{old}0")),
                    _ => match altered.pointer_mut(parent).unwrap() {
                        Value::Object(map) => drop(map.remove(key)),
                        list => drop(list.as_array_mut().unwrap().pop()),
                    },
                }
                forged.push(altered);
            }
            forged.extend(false_claims);
        }
    }
    for (file, verdict) in forged.iter().zip(verdicts(&forged)) {
        assert_ne!(verdict, "ok", "{file}");
    }
}

#[test]
fn a_claim_survives_an_altered_rule_only_if_it_is_still_true() {
    let changes: [fn(&mut Spec); 14] = [
        |spec| (spec.goal, spec.last) = (7, 7),
        |spec| spec.start = 2,
        |spec| spec.jumps.extend([(5, 0)]),
        |spec| spec.jumps.extend([(3, 0)]),
        |spec| spec.jumps.extend([(0, 4)]),
        |spec| spec.end = EndRule::Stay,
        |spec| spec.end = EndRule::Overshoot,
        |spec| spec.die.extend([(3, 1)]),
        |spec| spec.chained = true,
        |spec| spec.enter_on.clear(),
        |spec| spec.again_on = vec![1],
        |spec| spec.streak = None,
        |spec| spec.streak = Some((3, Penalty::Undo)),
        |spec| spec.streak = Some((2, Penalty::Skip)),
    ];
    let file = certified(Report::of_game(&small_spec().game().unwrap()));
    let (mut files, mut truths) = (Vec::new(), Vec::new());
    for change in changes {
        let mut spec = small_spec();
        change(&mut spec);
        let altered = with(&file, "/game", serde_json::to_value(spec.game().unwrap()).unwrap());
        let player = (spec.turns(), 0);
        let mean = naive::moments(&player.0, spec.goal as usize, 1)[1][0].clone();
        let first_wins = naive::race(&[player.clone(), player]).wins[0].clone();
        for (path, truth) in [("length/mean", mean), ("race/wins/0", first_wins)] {
            let claim = &file["claims"][path];
            files.push(with(&altered, "/claims", json!({ path: claim })));
            truths.push(Q::from(fraction(claim.as_str().unwrap())) == truth);
        }
    }
    let verdicts = verdicts(&files);
    assert!(truths.contains(&true) && truths.contains(&false));
    for ((file, verdict), is_true) in files.iter().zip(verdicts).zip(truths) {
        assert!(is_true || verdict != "ok", "{}", file["game"]);
    }
}

#[test]
fn damaged_and_unsupported_files_are_rejected_with_a_reason() {
    let file = certified(Report::of_game(&small_spec().game().unwrap()));
    let chain = certified(chain_report(&[(0, 1, 1), (0, 2, 1), (0, 0, 2)], 3));
    let adding = |pointer: &str, key: &str| {
        let mut file = file.clone();
        file.pointer_mut(pointer).unwrap()[key] = 2.into();
        file
    };
    let cases = [
        (adding("", "note"), "note"),
        (adding("/game/rules", "pick"), "pick"),
        (with(&file, "/certificate", 2), "version"),
        (with(&file, "/claims", json!({})), "no claims"),
        (with(&file, "/claims", json!({"race/tie": "1/2"})), "not supported"),
        (with(&file, "/claims", json!({"length/finish": "2/2"})), "lowest terms"),
        (with(&file, "/game/goal", 1_000_000_000), "is not in"),
        (with(&file, "/game/goal", 6.5), "not an integer"),
        (with(&file, "/game/rules/die", json!({"1": "3/2", "2": "-1/2"})), "distribution"),
        (
            with(&with(&file, "/game/jumps", json!({"1": 3, "3": 1})), "/game/rules/chained", true),
            "cycle",
        ),
        (with(&file, "/hints", json!({})), "missing"),
        (with(&chain, "/chain/steps/0/probability", "1/7"), "sum to 1"),
        (with(&chain, "/chain/absorbing", json!(["0"])), "can be left"),
        (with(&chain, "/chain/absorbing", "12"), "not a list"),
        (with(&file, "/squares", "00"), "not a list"),
        (with(&file, "/game/rules/again_on", json!({"2": false})), "not a list"),
        (with(&file, "/game/rules/die", "20d1000"), "too large"),
        (with(&file, "/hints/race/tolerance", "-1"), "not positive"),
        (json!([]), "damaged"),
    ];
    let (files, reasons): (Vec<Value>, Vec<&str>) = cases.into_iter().unzip();
    for (verdict, reason) in verdicts(&files).iter().zip(reasons) {
        assert!(verdict.contains(reason), "{verdict} lacks {reason}");
    }
}

#[test]
fn what_is_not_covered_is_named() {
    let game = game("goal 6", rules(EndRule::Stay, "d6"));
    let certificate = Report::of_game(&game).with_simulation(10, 0).certificate().unwrap();
    for path in
        ["simulation", "squares", "race/tie", "length/standard_deviation", "distribution/modes"]
    {
        assert!(certificate.uncovered().contains(&path.to_owned()), "{path}");
    }
    assert!(Report::of_game(&game).only([Section::Jumps]).certificate().is_err());
    assert!(Certificate::CHECKER.starts_with("#!/usr/bin/env python3"));
}

#[test]
fn a_comparison_has_the_figures_of_each_game() {
    let games = [
        game("goal 6", rules(EndRule::Stay, "d6")).with_name("<b>"),
        game("goal 3", rules(EndRule::Stay, "2,4")),
    ];
    let comparison = Comparison::new(games).players([1, 2, 3, 4]);
    let report: Value = serde_json::from_str(&comparison.render(Format::Json).unwrap()).unwrap();
    assert_eq!(report["rows"][1]["wins"][0]["exact"], "6/11");
    assert_eq!(report["rows"][2]["turns"]["exact"], "6");
    assert_eq!(
        (&report["rows"][5]["mean"], &report["rows"][5]["players"]),
        (&Value::Null, &json!(2))
    );
    for format in [Format::Text, Format::Markdown, Format::Latex, Format::Csv, Format::Html] {
        assert!(comparison.render(format).unwrap().contains("0.545454545455"), "{format}");
    }
    assert!(!comparison.render(Format::Html).unwrap().contains("<b>"));
    let names: Vec<String> = comparison
        .pictures()
        .unwrap()
        .into_iter()
        .map(|(name, svg)| svg.map(|_| name).unwrap())
        .collect();
    assert_eq!(names, ["pmf", "cdf", "pmf-2", "cdf-2"]);
    assert!(comparison.render(Format::Prism).is_err() && Comparison::new([]).rows().is_err());
}

#[test]
fn a_citation_has_the_board_the_rules_the_value_and_the_version() {
    let citation = Citation::of_mean(&family(EndRule::Bounce), 3).unwrap().to_string();
    for part in ["4 to 16", "bounce, d6", "128.376 turns", ladderchain::VERSION, "@misc{"] {
        assert!(citation.contains(part), "{part}");
    }
    let trapped = Citation::of_mean(&game("goal 3", rules(EndRule::Stay, "2,4")), 2).unwrap();
    assert!(trapped.sentence().contains("finishes with probability 0.00"));
}

#[test]
fn a_head_start_is_the_nearest_of_all_squares() {
    let spec = small_spec();
    let game = spec.game().unwrap();
    for target in ["0", "0.55", "0.6", "1"].map(fraction) {
        let second_wins = |square: u32| {
            Fraction::from(
                naive::race(&[(spec.turns(), 0), (spec.turns(), square as usize)]).wins[1].clone(),
            )
        };
        let nearest = [0, 2, 4]
            .into_iter()
            .min_by_key(|&square| (second_wins(square) - &target).abs())
            .unwrap();
        let (square, wins) = game.what_if().head_start_for(target).unwrap().unwrap();
        assert_eq!((square, wins.exact().unwrap()), (nearest, second_wins(nearest)));
    }
    assert!(game.what_if().head_start_for(60).is_err());
}
