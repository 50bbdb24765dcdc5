//! Every sample of `docs/board-files.md` and `docs/chain-files.md` reads as its page says.

use std::fs;
use std::path::Path;

use ladderchain::{Board, ChainReader, GameFile};

const BOARDS: &str = include_str!("../../docs/board-files.md");
const CHAINS: &str = include_str!("../../docs/chain-files.md");

/// The words after each opening fence, which are a language, a file's name and any flag, and the text.
fn samples(section: &str) -> Vec<(Vec<&str>, &str)> {
    let blocks =
        section.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap());
    blocks.map(|(info, text)| (info.split_whitespace().collect(), text)).collect()
}

#[test]
fn each_sample_of_a_game_has_the_stated_jumps() {
    let samples = samples(BOARDS);
    assert_eq!(samples.len(), 9);
    for (info, text) in samples {
        for name in [info[1], "-"] {
            let game = GameFile::from_reader(name, text.as_bytes()).and_then(GameFile::game);
            assert_eq!(
                game.and_then(|game| Board::new(game.board().goal(), game.board().jumps())),
                Board::new(100, [(5, 23), (41, 9)]),
                "{text}"
            );
        }
    }
}

#[test]
fn each_line_that_is_said_to_be_refused_is() {
    let (_, table) =
        BOARDS.split_once("These lines are errors, since each could mean two things:").unwrap();
    let rows = table.trim_start().lines().skip(2).take_while(|row| row.starts_with('|'));
    let lines: Vec<&str> = rows.map(|row| row.split('`').nth(1).unwrap()).collect();
    assert_eq!(lines.len(), 5);
    for line in lines {
        for (text, place) in
            [(format!("{line}\n5 23"), "line 1"), (format!("5 23\n{line}"), "line 2")]
        {
            let found = text.parse::<Board>().map_err(|error| error.to_string());
            assert!(
                found.as_ref().is_err_and(|found| found.starts_with(place)),
                "{text}: {found:?}"
            );
        }
    }
}

#[test]
fn each_sample_of_a_chain_is_the_same_chain() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("formats");
    fs::create_dir_all(&folder).unwrap();
    let samples = samples(CHAINS.split("## Actions").next().unwrap());
    assert_eq!(samples.len(), 15);
    for (info, text) in &samples {
        fs::write(folder.join(info[1]), text).unwrap();
    }
    for (info, text) in samples.iter().filter(|(info, _)| !info[1].ends_with(".lab")) {
        let reader = ChainReader::new().normalize(info.contains(&"--normalize"));
        for file in [reader.read(folder.join(info[1])), reader.read_from("-", text.as_bytes())] {
            let matrix = file.unwrap().chain().matrix().unwrap().exact().transpose();
            let chances: Vec<String> = matrix.iter().map(ToString::to_string).collect();
            assert_eq!(chances, ["1/5", "1/2", "3/10", "0", "1", "0", "0", "0", "1"], "{text}");
        }
    }
}
