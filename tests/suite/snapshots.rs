//! What reports and the examples print. `programs` holds the command to the same snapshots.
//!
//! `tests/snapshots` holds the expected output. After a deliberate change of a layout, run the
//! tests with `RENEW_SNAPSHOTS=1` and read the difference. JSON and CSV may only gain keys and rows.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use ladderchain::{ChainReader, EndRule, GameFile, MatchRules, Penalty, Report, Section};
use serde_json::Value;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const SHORT_EXAMPLES: [&str; 4] = ["classroom", "design", "first_mover", "miss_a_turn"];
pub const FORMATS: [&str; 7] = ["text", "json", "markdown", "latex", "csv", "html", "prism"];
pub const MATRIX: &str = ",trial,paid,left,stuck,lost\n\
    trial,0.1,1/2,30%,0.1,\npaid,,1,,,\nleft,,,1,,\nstuck,,,,,1\nlost,,,,1,\n";

/// The folder of the example programs, which are built first so that none is stale.
pub static EXAMPLES: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(ROOT).args(["build", "--message-format", "json"]);
    if cfg!(feature = "cli") {
        cargo.args(["--features", "cli"]);
    }
    for example in SHORT_EXAMPLES {
        cargo.args(["--example", example]);
    }
    cargo.args(["--profile", if cfg!(debug_assertions) { "test" } else { "release" }]);
    let built = cargo.output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter::<Value>();
    let program = messages
        .filter_map(|message| message.unwrap()["executable"].as_str().map(PathBuf::from))
        .next();
    program.unwrap().parent().unwrap().to_owned()
});

pub fn assert_snapshot(name: &str, found: &str) {
    let path = Path::new(ROOT).join("tests/snapshots").join(name);
    let found = found.replace(env!("CARGO_PKG_VERSION"), "VERSION");
    if std::env::var_os("RENEW_SNAPSHOTS").is_some() {
        fs::write(&path, &found).unwrap();
    }
    let saved = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    for (number, (found, saved)) in (1..).zip(found.lines().zip(saved.lines())) {
        assert_eq!(found, saved, "line {number} of {name}");
    }
    assert_eq!(found.lines().count(), saved.lines().count(), "the lines of {name}");
}

/// The last digits of a statistic depend on the platform's logarithm, so ten are kept.
pub fn without_noise(json: &str) -> String {
    let line = |line: &str| match line.split_once("\"p_value\": ") {
        Some((before, value)) => {
            format!("{before}\"p_value\": {:.10}\n", value.parse::<f64>().unwrap())
        }
        None => format!("{line}\n"),
    };
    json.lines().map(line).collect()
}

fn assert_report(name: &str, report: &Report, formats: &[&str]) {
    for format in formats {
        let page = report.render(format.parse().unwrap()).unwrap();
        assert_snapshot(&format!("{name}.{format}"), &without_noise(&page));
    }
}

fn typed(board: &str, die: &str) -> GameFile {
    GameFile::from_reader("board", board.as_bytes()).unwrap().with_die(die.parse().unwrap())
}

fn sections(names: &str) -> Vec<Section> {
    names.split(',').map(|name| name.parse().unwrap()).collect()
}

#[test]
fn a_report_on_a_game_is_unchanged_in_every_format() {
    let file = typed("goal 8, 2:5, 7:1", "d3").with_end(EndRule::Bounce);
    let report = Report::of_game_file(&file)
        .unwrap()
        .turns(4)
        .with_match(MatchRules::best_of(3).unwrap())
        .with_simulation(200, 0)
        .only(sections("length,distribution,squares,race,match,simulation,jumps,what_if"));
    assert_report("game", &report, &FORMATS);
}

#[test]
fn a_report_on_a_chain_is_unchanged_in_every_format() {
    let file = ChainReader::new().read_from("m.csv", MATRIX.as_bytes()).unwrap();
    assert_report("chain", &Report::of_chain_file(&file).source("m.csv").turns(3), &FORMATS);
}

#[test]
fn reports_with_traps_house_rules_and_whole_fractions_are_unchanged() {
    let traps = Report::of_game_file(&typed("goal 7, 5:1", "2,3").with_end(EndRule::Stay))
        .unwrap()
        .turns(3)
        .with_match(MatchRules::best_of(3).unwrap())
        .squares(&[0, 2])
        .with_simulation(50, 0);
    assert_report("traps", &traps, &["text", "json"]);

    let file = typed("goal 9, 2:5, 5:7, 8:1", "d3").with_house_rules(|rules| {
        rules
            .with_chained(true)
            .with_enter_on([1, 2])
            .with_again_on([3])
            .with_streak(2, Penalty::Undo)
    });
    let house = Report::of_game_file(&file).unwrap().turns(2).players(3).exact(true);
    assert_report("house", &house.only(sections("length,race,jumps")), &["text", "json"]);
}

#[test]
fn the_short_examples_print_as_before() {
    for example in SHORT_EXAMPLES {
        let run = Command::new(EXAMPLES.join(example)).output().unwrap();
        assert!(run.status.success() && run.stderr.is_empty(), "{example}");
        assert_snapshot(
            &format!("example-{example}.text"),
            &String::from_utf8(run.stdout).unwrap(),
        );
    }
}
