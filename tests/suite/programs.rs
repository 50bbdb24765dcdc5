//! The command and the examples: what they print, and how they exit.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::snapshots::{EXAMPLES, FORMATS, MATRIX, assert_snapshot, without_noise};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Run {
    status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// An empty folder to run programs in.
pub struct Folder(PathBuf);

impl Folder {
    pub fn new(name: &str) -> Self {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::remove_dir_all(&path).ok();
        fs::create_dir_all(&path).unwrap();
        Self(path)
    }

    pub fn with(self, file: &str, text: &str) -> Self {
        fs::write(self.0.join(file), text).unwrap();
        self
    }

    /// Runs a line such as `report family --end stay` or `example design`, which is split as a POSIX shell would.
    pub fn pipe(&self, line: &str, input: &str) -> Run {
        let words = shlex::split(line).unwrap();
        let (program, arguments) = match &words[0][..] {
            "example" => (EXAMPLES.join(&words[1]), &words[2..]),
            _ => (env!("CARGO_BIN_EXE_ladderchain").into(), &words[..]),
        };
        let mut child = Command::new(program)
            .args(arguments)
            .current_dir(&self.0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        Run {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    fn output(&self, line: &str) -> String {
        let run = self.pipe(line, "");
        assert_eq!((run.status, &run.stderr[..]), (Some(0), ""), "{line}");
        run.stdout
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.output(&format!("{line} --format json"))).unwrap()
    }
}

#[test]
fn a_game_prints_as_before_in_every_format() {
    let folder = Folder::new("game");
    let line = "report --board 'goal 8, 2:5, 7:1' --end bounce --die d3 --turns 4 --best-of 3 \
        --games 200 --only length,distribution,squares,race,match,simulation,jumps,what_if";
    for format in FORMATS {
        let page = folder.pipe(&format!("{line} --format {format}"), "").stdout;
        assert_snapshot(&format!("game.{format}"), &without_noise(&page));
    }
}

#[test]
fn a_chain_prints_as_before_in_every_format() {
    let folder = Folder::new("chain").with("m.csv", MATRIX);
    for format in FORMATS {
        let page = folder.pipe(&format!("chain m.csv --turns 3 --format {format}"), "").stdout;
        assert_snapshot(&format!("chain.{format}"), &page);
    }
}

#[test]
fn what_a_reader_did_is_told_and_stands_in_the_report() {
    let folder = Folder::new("remarks");
    for (line, input, told) in [
        ("report - --only game", "Our board\nto,from\n22,3\n", "line 1: skipped `Our board`"),
        (
            "chain - --normalize --only length",
            ",a,b\na,1,3\nb,0,1\n",
            "line 2: divided a row by its sum",
        ),
    ] {
        let (place, words) = told.split_once(": ").unwrap();
        let word = words.split(' ').next().unwrap();
        for format in FORMATS {
            let run = folder.pipe(&format!("{line} --format {format}"), input);
            assert!(
                run.status == Some(0) && run.stderr.starts_with(&format!("note: -: {told}")),
                "{}",
                run.stderr
            );
            assert!(
                run.stdout.contains(word) && (format == "json" || run.stdout.contains(place)),
                "{}",
                run.stdout
            );
        }
    }
    let run = folder.pipe("first-mover -", "Our board\ngoal 8\n");
    assert_eq!((run.status, &run.stderr[..]), (Some(0), "note: -: line 1: skipped `Our board`\n"));
}

#[test]
fn the_command_of_a_normalized_chain_reproduces_its_report() {
    let folder = Folder::new("normalized").with("m.csv", "from,to,count\na,a,1\na,b,3\n");
    let report = |line: &str| serde_json::from_str::<Value>(&folder.pipe(line, "").stdout).unwrap();
    let first = report("chain m.csv --normalize --format json");
    let command = first["about"]["command"].as_str().unwrap();
    assert_eq!(report(command.strip_prefix("ladderchain ").unwrap()), first);
    assert_eq!(first["length"]["mean"]["exact"], "4/3");
    assert_eq!(first["remarks"][0]["lines"], serde_json::json!([2]));
}

#[test]
fn a_chain_ends_on_the_named_states_or_labels() {
    let folder = Folder::new("passage")
        .with("m.tra", "3 5\n0 0 0.5\n0 1 0.5\n1 0 0.25\n1 2 0.75\n2 0 1\n")
        .with("m.lab", "0=\"init\" 1=\"away\" 2=\"never\"\n0: 0\n1: 1\n2: 1\n");
    let length = |flags: &str, key: &str| {
        folder.json(&format!("chain m.tra {flags}"))["length"][key]["exact"].clone()
    };
    assert_eq!(length("--to away", "mean"), "2");
    assert_eq!(length("--to 2", "mean"), "4");
    assert_eq!(length("--to 0", "mean"), "15/8");
    assert_eq!(length("--to never", "finish"), "0");
    assert_eq!(folder.json("chain m.tra")["long_run"]["0"]["exact"], "8/15");
    assert!(
        folder.json("chain m.tra --to away")["about"]["command"]
            .as_str()
            .unwrap()
            .contains("--to away")
    );
    assert_eq!(
        folder.pipe("chain m.tra --to home", "").stderr,
        "error: m.tra: the chain has no state \"home\"\n"
    );
}

#[test]
fn without_fractions_a_report_has_the_same_digits() {
    fn decimals(report: &Value) -> Vec<&Value> {
        let length =
            ["finish", "mean", "variance", "standard_deviation"].map(|key| &report["length"][key]);
        let pmf = report["distribution"]["pmf"].as_array().unwrap();
        length.into_iter().chain(pmf).map(|figure| &figure["decimal"]).collect()
    }
    // The coin's pmf has a tie at twelve places.
    let folder = Folder::new("digits").with("coin.csv", "0.5,0.5\n0,1\n");
    for line in ["report --board 'goal 900, 850:3' --turns 300", "chain coin.csv"] {
        let [with, without] = ["", "--no-fractions"]
            .map(|flag| folder.json(&format!("{line} --only length,distribution {flag}")));
        assert_eq!(decimals(&with), decimals(&without));
        assert!(without["length"]["mean"]["exact"].is_null());
        assert!(with["length"]["mean"]["exact"].is_string());
    }
}

#[test]
fn traps_house_rules_and_whole_fractions_print_as_before() {
    let folder = Folder::new("unusual");
    let traps = "report --board 'goal 7, 5:1' --end stay --die 2,3 --turns 3 --best-of 3 \
        --from 0,2 --games 50";
    let house = "report --board 'goal 9, 2:5, 5:7, 8:1' --die d3 --chained --enter-on 1,2 \
        --again-on 3 --streak 2:undo --turns 2 --players 3 --exact --only length,race,jumps";
    for (name, line) in [("traps", traps), ("house", house)] {
        for format in ["text", "json"] {
            let page = folder.output(&format!("{line} --format {format}"));
            assert_snapshot(&format!("{name}.{format}"), &without_noise(&page));
        }
    }
}

#[test]
fn the_short_programs_print_as_before() {
    let folder = Folder::new("short");
    assert_snapshot("first_mover.text", &folder.output("first-mover"));
    let lone_flag = folder.pipe("report --equal-turns --only game", "");
    assert!(lone_flag.status == Some(0) && lone_flag.stderr.contains("without --best-of"));
    assert_eq!(
        folder.output("first-mover --board 'goal 10, 9:2' --end bounce --exact"),
        "bounce: 1371882/2590969\n"
    );
}

#[test]
fn a_piped_game_plays_as_before() {
    let folder = Folder::new("play");
    let line = "play --board 'goal 20, 3:12, 17:4' --seed 7 --delay 0";
    let whole = folder.pipe(&format!("{line} --best-of 2"), &" \n".repeat(100));
    let stopped = folder.pipe(line, " q");
    let silent = folder.pipe(&format!("{line} --silent --best-of 9 --no-equal-turns"), "");
    assert_eq!([whole.status, stopped.status, silent.status], [Some(0); 3]);
    assert_snapshot("play.text", &[whole.stdout, stopped.stdout, silent.stdout].join("\n"));
}

#[test]
fn a_piped_game_tells_of_bumps_and_missed_turns() {
    let line = "play --board 'goal 12' --die d3 --meet bump --miss 5:2 --again 7 --seed 1 --delay 0 --players 0";
    assert_snapshot("play-bump.text", &Folder::new("play-bump").output(line));
}

#[test]
fn each_refusal_has_its_exit_status_and_one_plain_message() {
    let folder = Folder::new("refusals")
        .with("m.csv", MATRIX)
        .with("counts.csv", "5,4\n0,3\n")
        .with("short.csv", "0.5,0.4\n0,1\n")
        .with("key.json", r#"{"gaol": 30}"#)
        .with("lone.txt", "4 -> 16\n21\n");
    // Status 2 is for a command line that the argument parser refuses, and 1 for all else.
    for (line, status, message) in [
        ("report nowhere", 1, "nowhere is neither a file nor a preset"),
        ("report key.json", 1, "key.json: line 1: unknown key `gaol`"),
        ("report lone.txt", 1, "lone.txt: line 2: 21 has no partner"),
        ("report --goal 50", 1, "the jump 42 -> 61 leaves the board"),
        ("report --start 100", 1, "must be short of the goal"),
        ("report --again-on 7", 1, "again_on names the face 7"),
        ("report --streak 3:undo", 1, "a streak needs at least one again_on face"),
        ("report --from 1,100", 1, "a turn on square 100"),
        ("report --from 1,2 --players 3", 1, "--from seats 2 players"),
        ("report --players 0", 1, "the number of players must be from 1 to 1000, not 0"),
        ("report --players 3 --best-of 3", 1, "players in a match must be 2"),
        ("report --only match", 1, "use --best-of"),
        ("report --only simulation", 1, "use --games"),
        ("report --games 0", 1, "the number of simulated games"),
        ("report --digits 1000001", 1, "past the limit of 1000000"),
        ("report --players 6 --only race --exact", 1, "more work than any limit allows"),
        ("report --end exact", 1, "unknown end rule `exact`"),
        ("report --die 1:0.5,2:0.4", 1, "sum to 9/10"),
        ("report --format pdf", 2, "unknown format `pdf`"),
        ("report --only mean", 1, "unknown section `mean`"),
        ("report --threads 0", 2, "--threads"),
        ("report --work-limit none", 2, "a positive number"),
        ("chain", 2, "<FILE>"),
        ("chain nowhere.csv", 1, "nowhere.csv: "),
        ("chain short.csv", 1, "sums to 9/10 (0.9), not 1"),
        ("chain counts.csv", 1, "--normalize"),
        ("report --players 3 --meet bump --timeout 0", 1, "the timeout of 0ns ran out"),
        ("report --board 'goal 9000' --exact --memory-limit 1e5", 1, "; add --memory-limit"),
        ("chain m.csv --from gone", 1, "no state \"gone\""),
        ("chain m.csv --only jumps", 1, "unknown section of a chain `jumps`"),
        ("first-mover --players 1", 2, "--players"),
        ("first-mover --players 6 --exact", 1, "more work than any limit allows"),
        ("play --best-of 0", 1, "the number of games in a match"),
        ("play --players 3", 2, "--players"),
    ] {
        let run = folder.pipe(line, "");
        assert_eq!((run.status, &run.stdout[..]), (Some(status), ""), "{line}");
        assert!(run.stderr.starts_with("error: "), "{line}: {}", run.stderr);
        assert!(run.stderr.contains(message), "{line}: {}", run.stderr);
        assert!(status == 2 || run.stderr.lines().count() == 1, "{line}: {}", run.stderr);
    }
}

#[test]
fn the_printed_command_reproduces_its_report() {
    let jumps: String = (1..70).map(|i| format!("{} = {}\n", 2 * i, 2 * i + 3)).collect();
    let large = format!("goal = 150\n[rules]\nend = 'stay'\nagain_on = [6]\n[jumps]\n{jumps}");
    let saved = fs::read_to_string(Path::new(ROOT).join("tests/data/saved-game.toml")).unwrap();
    let folder = Folder::new("reproduce")
        .with("my matrix.csv", MATRIX)
        .with("-m.csv", MATRIX)
        .with("large.toml", &format!("miss = [5]\n{large}"))
        .with("saved.toml", &saved);
    for line in [
        "report milton-bradley --end stay --goal 110 --start 1 --players 3 --only length,race",
        "report saved.toml --name=\"-it's 50% & more\" --turns 3 --only length,distribution",
        "report large.toml --no-house-rules --enter-on 1 --only length --digits 5",
        "report --board 'goal 9, 7:2' --die 1:0.4,2:3/5 --from 3,0 --best-of 4 --alternate \
            --equal-turns --games 100 --seed 5 --exact --work-limit 1e9",
        "chain 'my matrix.csv' --from stuck --turns 2 --digits 3",
        "chain ./-m.csv --games 10 --seed 3",
        "report large.toml --miss 7:2 --again 9 --only length",
        "report --board 'goal 9, 7:2' --meet swap --miss 3 --only race",
    ] {
        let first = folder.json(line);
        let command = first["about"]["command"].as_str().unwrap();
        let second = folder.output(command.strip_prefix("ladderchain ").unwrap());
        assert_eq!(serde_json::from_str::<Value>(&second).unwrap(), first, "{line}");
    }
}

#[test]
fn a_refused_picture_is_told_of_and_no_other_boards_is_left_in_its_place() {
    let folder = Folder::new("refused-pictures");
    assert_eq!(folder.output("report family --pictures out").lines().count(), 7);
    let run = folder.pipe("report --board 'goal 1000' --memory-limit 3e6 --pictures out", "");
    assert_eq!(run.status, Some(0));
    assert!(
        run.stderr.contains("board.svg is not drawn, and the earlier one is removed: a picture")
    );
    assert_eq!(run.stdout.lines().count() + run.stderr.lines().count(), 7);
    assert_eq!(fs::read_dir(folder.0.join("out")).unwrap().count(), run.stdout.lines().count());
}

#[test]
fn no_name_steers_the_terminal() {
    let name = "a\u{1b}[31m\u{202e}\u{9b}b";
    let folder = Folder::new("escapes").with("m.csv", &format!("from,to,p\n{name},end,1\n"));
    let mut lines = vec![
        format!("chain '{name}.csv'"),
        format!("report '{name}'"),
        format!("report --end '{name}'"),
        format!("chain m.csv --from 'x{name}'"),
    ];
    lines.extend(FORMATS.map(|format| format!("chain m.csv --format {format}")));
    lines.extend(
        FORMATS.map(|format| format!("report --only game --name '{name}' --format {format}")),
    );
    for line in lines {
        let run = folder.pipe(&line, "");
        let printed = run.stdout + &run.stderr;
        assert!(printed.contains("31m") || run.status == Some(2), "{line:?}");
        assert!(!printed.contains(['\u{1b}', '\u{202e}', '\u{9b}']), "{line:?}");
    }
}

#[test]
fn a_section_may_be_spelt_with_a_dash() {
    let folder = Folder::new("dash");
    let [dashed, plain] = ["what-if", "what_if"]
        .map(|name| folder.output(&format!("report --board 'goal 5' --only {name}")));
    assert_eq!(dashed, plain);
}

#[test]
fn the_flags_that_a_refusal_advises_let_it_through() {
    let folder = Folder::new("advice");
    let line = "report --board 'goal 40, 35:3' --players 3 --meet bump --games 1000";
    let refused = folder.output(&format!("{line} --work-limit 1e6 --memory-limit 1e6"));
    let advice: Vec<&str> = refused
        .lines()
        .filter_map(|line| line.split_once("To get them, add "))
        .map(|(_, flags)| flags)
        .collect();
    assert!(
        advice.len() == 1
            && refused.contains("Simulated shares and means")
            && !refused.contains("Notes"),
        "{refused}"
    );
    let allowed = folder.output(&format!("{line} {}", advice[0].trim_end_matches('.')));
    assert!(allowed.contains("Player 1 wins") && !allowed.contains("past the limits"), "{allowed}");
}

#[test]
fn the_first_example_takes_a_file() {
    let folder = Folder::new("first-example").with("b.txt", "goal 10\n9 -> 2\n");
    assert!(folder.output("example first_mover b.txt").contains("needs 9.903225806452 turns"));
    assert_eq!(folder.pipe("example first_mover nowhere", "").status, Some(1));
}

#[test]
fn a_whole_number_may_have_an_exponent() {
    let report = Folder::new("exponent").json("report --goal 1e2 --turns 1e1 --only distribution");
    assert_eq!(report["distribution"]["pmf"].as_array().unwrap().len(), 10);
}

#[test]
fn a_face_off_the_board_is_told_with_the_last_square() {
    let run = Folder::new("face").pipe("report --board 'goal 10' --die '1,to 12'", "");
    assert!(run.stderr.contains("whose last square is 10"), "{}", run.stderr);
}
