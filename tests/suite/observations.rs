//! Observed sequences, labels and rewards, as they are read from files.

use std::fs;
use std::path::{Path, PathBuf};

use ladderchain::{ChainFile, ChainReader, Result};

const CHAIN: &str = "3 4\n0 1 1/4\n0 2 3/4\n1 2 1\n2 2 1\n";

fn paths(text: &str) -> Result<String> {
    let file = ChainReader::new().sequences(true).read_from("paths.csv", text.as_bytes())?;
    Ok(format!("{} {}", file.chain().start(), file.chain().length().mean()?))
}

#[test]
fn paths_read_alike_however_they_are_saved() {
    for text in [
        "a > b > end\na > end\n",
        "\u{feff}Visits in May\r\npath\r\n\"a>b>end\";;\r\n\r\na > end\r\n",
        "a -> b -> end\n# a > a\na -> end",
        "id,time,state\n7,10,end\n7,9,b\n8,1,a\n7,-1,a\n8,1.5,end\n",
        "Visits\n\nState;User ID;Date;note\nb;x;2026-9-30;\na;x;2026-01-31 08:00;hm\nend;x;2026-10-01;\na;y;2026-01;\nend;y;2026-02;\n",
        "id time state\nx 1 a\nx 2 b\nx 3 end\ny 1 a\ny 2 end\n",
    ] {
        assert_eq!(paths(text).as_deref(), Ok("a 3/2"), "{text}");
    }
}

#[test]
fn doubtful_observations_are_refused() {
    for (text, cause) in [
        ("a > b,5\n", "line 1: `a > b,5` is not just one path"),
        ("a > > b", "line 1: `a > > b` is not just one path"),
        ("a > b\na,b,c\n", "line 2: `a,b,c` is not just one path"),
        ("id,time,state\nx,1,a\nx,1.0,b\n", "line 3: `x` is also seen at this time on line 2"),
        ("id,time,state\nx,soon,a\n", "line 2: `soon` is no time"),
        ("id,time,state\nx,2026-01-01,a\nx,5,b\n", "line 3: `5` is no time"),
        ("id,time,state\nx,1,\n", "line 2: `x, 1` does not fit"),
        ("a\nb\n", "found no step"),
    ] {
        let message = paths(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let unasked = ChainReader::new().read_from("paths.txt", "a > b > c\n".as_bytes());
    assert!(unasked.unwrap_err().to_string().ends_with("setting `sequences`"));
}

pub fn folder(name: &str, files: &[(&str, &str)]) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::remove_dir_all(&folder).ok();
    fs::create_dir_all(&folder).unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
    folder
}

pub fn totals(file: Result<ChainFile>) -> Result<String> {
    let total = |(name, rewards): &(String, ladderchain::Rewards)| {
        Ok(format!("{name} {}", rewards.total()?))
    };
    Ok(file?.rewards().iter().map(total).collect::<Result<Vec<String>>>()?.join(", "))
}

fn with_rewards(test: &str, name: &str, text: &str) -> Result<String> {
    let path = folder(test, &[(name, text)]).join(name);
    totals(ChainReader::new().rewards(path).read_from("m.tra", CHAIN.as_bytes()))
}

#[test]
fn rewards_read_alike_however_they_are_saved() {
    for (name, text, expected) in [
        ("r.csv", "state,cost\n0,1.5\n1,-2\n", "cost 1"),
        ("r.csv", "Costs in 2026\n\nCost;State;note\n-2;1;refund\n1,5;0;\n;2;\n", "Cost 1"),
        ("r.csv", ",cost,2026\n0,3/2,1\n1,-2,0\n", "cost 1, 2026 1"),
        ("r.tsv", "0\t1.5\n1\t-2\n", "reward 1"),
        ("r.csv", "from,to,toll\n0,1,2\n1,2,2\n", "toll 1"),
        ("r.srew", "# Reward structure \"cost\"\n# State rewards\n3 2\n0 1.5\n1 -2\n", "cost 1"),
        ("r.srew", "0 1.5\n1 -2\n", "reward 1"),
        ("r.trew", "3 2\n0 1 2\n1 2 2\n", "reward 1"),
    ] {
        assert_eq!(with_rewards("alike", name, text).as_deref(), Ok(expected), "{text}");
    }
}

#[test]
fn doubtful_rewards_are_refused() {
    for (name, text, cause) in [
        ("r.csv", "state,cost\n0,1\n7,2\n", "line 3: the chain has no state \"7\""),
        ("r.csv", "state,cost\n0,1\n0,2\n", "line 3: an earlier line has this reward too"),
        ("r.csv", "state,cost\n0,2,000\n1,5\n", "line 2: `000` is under no column's name"),
        (
            "r.csv",
            "state,cost\n0,\"2,000\"\n",
            "line 2: `2,000` could have decimal places or thousands",
        ),
        ("r.csv", "state,cost,cost\n0,1,2\n", "the reward `cost` is given twice"),
        ("r.csv", "0,1,2\n1,1,2\n", "found no rewards"),
        ("r.csv", "state,cost\n0,500 EUR\n1,8000\n", "500 EUR"),
        ("r.csv", "state,0,1,2\n0,0,100,5\n1,0,0,7\n", "the columns are named after states"),
        ("r.csv", ",1\n0,100\n", "the columns are named after states"),
        ("r.trew", "1 0 5\n", "line 1: the chain has no step from `1` to `0`"),
        ("r.srew", "3 2\n0 1\n", "the file promises 2 rewards, but has 1"),
        ("r.srew", "9 1\n0 1\n", "line 1: the chain has no state \"9\""),
    ] {
        let message = with_rewards("doubtful", name, text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn rewards_beside_a_chain_count_once_and_stop_on_arrival() {
    let files = [
        ("m.tra", CHAIN),
        ("m.lab", "0=\"init\" 1=\"half\"\n0: 0\n1: 1\n"),
        ("m.srew", "0 1\n1 40\n"),
        ("m.trew", "0 2 4\n"),
    ];
    let folder = folder("beside", &files);
    let read = |reader: ChainReader| reader.read(folder.join("m.tra"));
    assert_eq!(totals(read(ChainReader::new())).as_deref(), Ok("reward 14"));
    assert_eq!(
        totals(read(ChainReader::new().rewards(folder.join("m.srew")))).as_deref(),
        Ok("reward 14")
    );
    assert_eq!(totals(read(ChainReader::new().to(["half"]))).as_deref(), Ok("reward 4"));
    let file = read(ChainReader::new()).unwrap();
    assert_eq!(file.labels(), ["half", "init"]);
    assert_eq!(
        file.chain().reach_chance(&file.labelled("half").unwrap()).unwrap().to_string(),
        "1/4"
    );
}

#[test]
fn storms_export_has_rewards_on_states_and_on_actions() {
    let text = "@type: DTMC\n@reward_models\ntime cost\n@nr_states\n2\n@model\n\
        state 0 [1, 2] init\naction 0 [0, 1/3]\n0 : 1/2\n1 : 1/2\nstate 1 [0, 0]\naction 0 [0, 0]\n1 : 1\n";
    assert_eq!(
        totals(ChainReader::new().read_from("m.drn", text.as_bytes())).as_deref(),
        Ok("time 2, cost 14/3")
    );
}
