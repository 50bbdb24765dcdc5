//! Files as people and spreadsheets save them, and serde.

use ladderchain::{Board, Chain, Die, EndRule, Game, GameFile, Penalty, Rules, Tally};
use proptest::prelude::*;

use crate::random::{config, specs};
use crate::typed::scraps;
use crate::{family, fraction};

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Game, String> {
    GameFile::from_bytes(name, bytes.as_ref())
        .and_then(GameFile::game)
        .map_err(|error| error.to_string())
}

#[test]
fn each_format_in_each_saved_form_gives_one_board() {
    let board = Board::new(100, [(4, 16), (21, 3)]).unwrap();
    for (name, text) in [
        ("b.txt", "Ladders\n4 16\nSnakes\n21 3\n"),
        ("b.csv", "from,to\n4,16\n21,3\n"),
        ("b.csv", "4,16\n21,3\n"),
        ("b.csv", "ladder;4;16\nsnake;21;3\n"),
        ("b.csv", "4,16,,21,3\n"),
        ("b.csv", "To , From\n16, 4\n\"3\",\"21\"\n"),
        ("B.CSV", "Grandma's board, 1987;;\n;;\nType;Start;End\nLadder;4;16\nSnake;21,0;3\n;;\n"),
        ("b.csv", "sep=;\nid;from square;to square;note\n1;4;16.0;\"short, 12 up\"\n2;21;3;\n"),
        ("b.csv", "Ladder start,Ladder end,Snake head,Snake tail\n4,16,,\n,,21,3\n"),
        ("b.csv", "Snake Head,Snake Tail,Ladder Bottom,Ladder Top\n21,3,4,16\n"),
        ("b.csv", "snake_bottom,snake_top,ladder_bottom,ladder_top\n3,21,4,16\n"),
        ("b.csv", ",from,to,length,row\n0,4,16,12,1\n1,21,3,-18,3\n"),
        ("b.csv", "from,to\n4,16,,count,2\n21,3\n"),
        ("b.csv", "goal,100\nLadders,\nfrom,to\n4,16\n\nSnakes,\nto,from\n3,21\nstart,0\n"),
        ("b.csv", "square,destination\n4,16\n\"(21, 3)\"\ngoal 100\n"),
        ("b.json", "[{\"start\": 4, \"end\": 16}, {\"tail\": 3, \"head\": 21}]"),
        ("b.csv", "from,to\n4E+00,1.6E+01\n21,3.00\n"),
        ("b.tsv", "\tfrom\tto\n\t4\t16\n\t21\t3\n"),
        ("b.json", "{\"4\": 16, \"21\": \"3\"}"),
        ("b.json", "[[4, 16.0], {\"to\": 3, \"from\": 21}]"),
        ("b.json", "{\"snakes\": [[21, 3]],\n\"ladders\": {\"4\": 16}}"),
        ("b.toml", "ladders = { 4 = 16 }\n[snakes]\n21 = 3\n"),
        ("b.toml", "[[jumps]]\nfrom = 4\nto = 16\n[[jumps]]\nfrom = 21\nto = 3\n"),
    ] {
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [
            text.into(),
            text.to_uppercase().into_bytes(),
            text.replace('\n', "\r\n").into(),
            format!("\u{feff}\n{text}\n\n").into(),
            utf16,
        ] {
            assert_eq!(
                read(name, &bytes).map(|game| game.board().clone()),
                Ok(board.clone()),
                "{}",
                String::from_utf8_lossy(&bytes)
            );
        }
    }
}

#[test]
fn a_faulty_file_is_refused_with_its_line_and_cause() {
    for (name, text, message) in [
        ("b.csv", "from,to\n\n\n4,1b\n", "line 4: `1b` is not the number of a square"),
        ("b.csv", "from,to\n4,16\n21,\n", "line 3: `21` has no partner"),
        ("b.csv", "kind,from,to\nsnake,3,21\n", "line 2: the snake 3 -> 21 climbs"),
        (
            "b.csv",
            "kind,from,to\nladder,4,16\nladder,12,33\nTotal,16,49\n",
            "line 4: a row marked `Total` is no jump",
        ),
        ("b.csv", "from;to\n4;1.000\n", "line 2: `1.000` is not"),
        ("b.csv", "top,bottom\n16,4\n", "line 1: cannot tell from the header `top, bottom`"),
        ("b.csv", "1,4,16\n2,21,3\n", "line 1: 3 numbers stand together"),
        ("b.csv", "from,to\n", "found no pair"),
        (
            "b.csv",
            "Ladders,,Snakes,\nBottom,Top,Head,Tail\n3,22,27,1\n",
            "line 3: `22` is under no",
        ),
        (
            "b.csv",
            "Snake head,Snake tail,Ladder low,Ladder high\n27,1,3,22\n",
            "line 2: `22` is under no",
        ),
        ("b.csv", "from,to,from row,to row\n3,22,1,3\n", "line 2: `3` is under no"),
        ("b.csv", "from,to\n3,22,,27,1\n", "line 2: `1` is under no"),
        ("b.csv", "from,to\n1,3,22\n", "line 2: `22` is under no"),
        ("b.csv", "from,to\n3,22,,goal,30\n", "line 2: `30` is under no"),
        ("b.csv", "goal,start\n30,1\nfrom,to\n3,22\n", "line 1: cannot tell from the header"),
        ("b.csv", "End rule,bounce\nfrom,to\n3,22\n", "line 1: `End rule, bounce` is no setting"),
        ("b.json", "{\"jumps\": {\"4\": 16, \"4\": 20}}", "square 4 has two jumps"),
        ("b.json", "{\n\"snakes\": [\n[3, 21]]}", "line 3: the snake 3 -> 21 climbs"),
        ("b.json", "{\"goal\": 30,\n\"Goal\": 40}", "line 2: the key `goal` is given twice"),
        ("b.json", "{\"jumps\": [[4]]}", "line 1: 4 has no partner"),
        ("b.json", "{\"goal\": 1000000000000}", "line 1: expected a whole number"),
        (
            "b.json",
            "{\"rules\": {\"die\": {\"1\": 0.3333333333333333}}}",
            "line 1: 0.3333333333333333 has too many digits",
        ),
        (
            "b.json",
            "{\"rules\": {\"die\": {\"1\": \"1e-999999999\"}}}",
            "`1e-999999999` is past the limit",
        ),
        ("b.json", "{}", "line 1: found no jumps"),
        ("b.json", &"[".repeat(100_000), "line 1: expected a single value, not a list"),
        (
            "b.toml",
            "jumps = { 4 = 16 }\n[rules]\nends = \"bounce\"\n",
            "line 3: unknown key `ends`",
        ),
        ("b.toml", "[snakes]\n21 = 3\n5 = 9\n", "line 3: the snake 5 -> 9 climbs"),
        ("b.toml", &format!("a = {}", "[".repeat(100_000)), "line 1: "),
        ("b.txt", &" ".repeat(17 << 20), "the file is past the limit of 16 MiB"),
    ] {
        let found = read(name, text);
        assert!(
            found.as_ref().is_err_and(|found| found.starts_with(&format!("{name}: {message}"))),
            "{message}: {found:?}"
        );
    }
    assert_eq!(
        read("b.txt", b"4 16\nCaf\xe9\n").unwrap_err(),
        "b.txt: line 2: this is not UTF-8 text; save the file as UTF-8"
    );
}

/// Were every row as large as the header, this would take 80 GB.
#[test]
fn a_wide_header_does_not_widen_the_rows_below_it() {
    let text = format!("from,to{}\n{}", ",".repeat(200_000), "4,16\n".repeat(50_000));
    assert_eq!(read("b.csv", text).unwrap().board(), &Board::new(100, [(4, 16)]).unwrap());
}

#[test]
fn settings_are_overridden_before_anything_is_checked() {
    let file = GameFile::from_bytes("b.json", br#"{"jumps": {"120": 7}, "start": 200, "rules": {"end": "exact", "die": {"1": "1/2"}, "again_on": [9]}}"#).unwrap();
    let mended = file
        .clone()
        .with_goal(144)
        .with_start(1)
        .with_end(EndRule::Stay)
        .with_die(Die::default())
        .with_house_rules(|rules| rules.with_again_on([6]));
    assert_eq!(
        mended.with_default_end(EndRule::Bounce).game().unwrap().rules(),
        &Rules::new(EndRule::Stay).with_again_on([6])
    );
    assert!(file.game().is_err());
}

/// Files of the first release. Each must open, whole, in every later one.
#[test]
fn saved_games_still_open() {
    let die =
        Die::loaded([(1, fraction("0.32")), (2, fraction("17/25")), (3, fraction("0"))]).unwrap();
    let rules = Rules::new(EndRule::Bounce)
        .with_die(die)
        .with_chained(true)
        .with_enter_on([1])
        .with_again_on([2])
        .with_streak(3, Penalty::Undo);
    let game = Game::new(Board::new(30, [(4, 16), (21, 3)]).unwrap().with_start(1).unwrap(), rules)
        .unwrap()
        .with_name("Sunday rules");
    assert_eq!(read("saved.json", include_str!("../data/saved-game.json")), Ok(game.clone()));
    assert_eq!(read("saved.toml", include_str!("../data/saved-game.toml")), Ok(game));
}

#[test]
fn a_tally_travels_and_is_checked_on_arrival() {
    let tally = family(EndRule::Bounce).simulation().players(2).seed(7).run_range(5..105).unwrap();
    let text = serde_json::to_string(&tally).unwrap();
    assert_eq!(serde_json::from_str::<Tally>(&text).unwrap(), tally);
    assert!(serde_json::from_str::<Tally>(&text.replace("\"end\":105", "\"end\":50")).is_err());
    assert!(
        serde_json::from_str::<Rules>(r#"{"again_on": [7]}"#).is_err()
            && serde_json::from_str::<Board>(r#"{"rules": {}}"#).is_err()
    );
}

fn matrix(text: &str) -> Result<(Vec<String>, Vec<String>), String> {
    let chain = Chain::from_csv(text).map_err(|error| error.to_string())?;
    Ok((
        chain.states().to_vec(),
        chain.matrix().unwrap().exact().transpose().iter().map(ToString::to_string).collect(),
    ))
}

#[test]
fn a_matrix_in_many_layouts_gives_one_chain() {
    let chances = ["0", "1/4", "3/4", "0", "1/2", "1/2", "0", "0", "1"].map(String::from).to_vec();
    for (names, text) in [
        ("0 1 2", "0,1/4,3/4\n0,0.5,.5\n0,0,1\n"),
        ("0 1 2", ",25%,75 %\r,5e-1,0.5\r,,1"),
        ("0 1 2", "Transitions, 2024\n\n0;0,25;0,75;\n0;0,5;0,5;\n;;;\n0;0;1;\n"),
        ("0 1 2", "0,\"0,25\",\"0,75\"\n0,\"0,5\",\"0,5\"\n0,0,1\n"),
        ("0 1 2", "0,1,2\n0,1/4,3/4\n0,1/2,1/2\n0,0,1\n"),
        ("0 1 2", ",0,1,2\n0,0,1/4,3/4\n1,0,1/2,1/2\n2,0,0,1\n"),
        ("1 2 3", "state\t1\t2\t3\n1\t\t1/4\t3/4\n2\t\t1/2\t1/2\n3\t\t\t1\n"),
        ("0 1 3+", ",0,1,3+\n0,0,1/4,3/4\n1,0,1/2,1/2\n3+,0,0,1\n"),
        ("V1 V2 V3", ",V1,V2,V3\n1,0,1/4,3/4\n2,0,1/2,1/2\n3,0,0,1\n"),
        ("a b c", "a,b,c\n,1/4,3/4\n,1/2,1/2\n,,1\n"),
        ("a b c", "a,0,1/4,3/4\nb,0,1/2,1/2\nc,0,0,1\n"),
        ("a b c", "\u{feff}My chain;;;\n;A;B;C\na;;0,25;0,75\nb;;0,5;0,5\nc;;;1\n;;;\n"),
        ("a b c", "from/to,c,a,b\na,3/4,0,1/4\nb,1/2,0,1/2\nc,1,0,0\n"),
        ("a b c", ",,a,b,c\n,a,0,1/4,3/4\n,b,0,1/2,1/2\n,c,0,0,1\n"),
        ("a b c", "a,b,c\na,0,1/4,3/4\nb,0,1/2,1/2\nc,0,0,1\n"),
    ] {
        assert_eq!(
            matrix(text),
            Ok((names.split(' ').map(String::from).collect(), chances.clone())),
            "{text}"
        );
    }
}

#[test]
fn numbered_names_do_not_outvote_the_separator_of_a_sparse_matrix() {
    let row = |i: usize| format!("S{i},{}1{}\n", ",".repeat(i), ",".repeat(299 - i));
    let text = (0..300).map(|i| format!(",S{i}")).collect::<String>()
        + "\n"
        + &(0..300).map(row).collect::<String>();
    assert_eq!(Chain::from_csv(&text).unwrap().absorbing().len(), 300);
}

#[test]
fn a_faulty_matrix_is_refused_with_its_cause() {
    for (text, message) in [
        ("0,1/3,1/3\n0,1,0\n0,0,1\n", "the row of state \"0\" sums to 2/3, not 1"),
        ("0.5,0\n0.5,1\n", "the row of state \"0\" sums to 1/2, not 1; the columns do"),
        ("0,1\n\n0,l\n", "line 3: `l` is not a number"),
        ("0,1,0\n0,1,0\n", "the matrix has 2 rows but 3 columns"),
        (",a,b\na,0,1\nc,0,1\n", "line 1: the column `b` has no row"),
        ("a,0,1\na,0,1\n", "the state \"a\" is listed twice"),
        ("0,1e-999999999\n0,1\n", "line 1: `1e-999999999` is past the limit"),
        ("0.5,0.5\n0.25,0.75\n0,1\n", "the matrix has 3 rows but 2 columns"),
        ("no numbers", "found no matrix"),
        (
            ",A,B,C\nA,50,30,20\nB,10,60,30\nC,0,0,100\n",
            "the matrix has 1 rows but 3 columns; line 2 was left out, as it holds no chances",
        ),
    ] {
        assert!(
            matrix(text).is_err_and(|found| found.starts_with(message)),
            "{text}: {:?}",
            matrix(text)
        );
    }
}

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn any_file_is_refused_or_reads_back(text in scraps()) {
        for game in ["b.csv", "b.json", "b.toml"].iter().filter_map(|name| read(name, &text).ok()) {
            prop_assert_eq!(read("b.json", serde_json::to_string(&game)?), Ok(game));
        }
        if let Ok((states, chances)) = matrix(&text) {
            prop_assert_eq!(chances.iter().map(|chance| fraction(chance)).sum::<ladderchain::Fraction>(), states.len().into());
        }
    }

    #[test]
    fn what_is_written_reads_back_equal(spec in specs(20), name in prop::option::of("\\PC*")) {
        let game = name.into_iter().fold(spec.game()?, Game::with_name);
        prop_assert_eq!(&serde_json::from_str::<Game>(&serde_json::to_string(&game)?)?, &game);
        prop_assert_eq!(&toml::from_str::<Game>(&toml::to_string(&game)?)?, &game);
        prop_assert_eq!(&toml::from_str::<Board>(&toml::to_string(game.board())?)?, game.board());
        prop_assert_eq!(&serde_json::from_str::<Rules>(&serde_json::to_string(game.rules())?)?, game.rules());
        prop_assert_eq!(&serde_json::from_str::<Die>(&serde_json::to_string(game.rules().die())?)?, game.rules().die());
    }
}
