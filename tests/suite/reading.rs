//! Games as people and spreadsheets save them, and serde.

use ladderchain::{Board, Die, EndRule, Fraction, Game, GameFile, Penalty, Rules, Tally};
use proptest::prelude::*;
use serde::de::{Deserialize, Visitor, value::MapDeserializer};

use crate::random::{config, specs};
use crate::typed::scraps;
use crate::{family, fraction};

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Game, String> {
    GameFile::from_reader(name, bytes.as_ref())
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
        ("b.csv", "goal,100\nLadders,\nfrom,to\n4,16\n\nSnakes,\nto,from\n3,21\nstart,0\n"),
        ("b.csv", "square,destination\n4,16\n\"(21, 3)\"\ngoal 100\n"),
        ("b.json", "[{\"start\": 4, \"end\": 16}, {\"tail\": 3, \"head\": 21}]"),
        ("b.csv", "from,to\n4E+00,1.6E+01\n21,3.00\n"),
        ("b.tsv", "\tfrom\tto\n\t4\t16\n\t21\t3\n"),
        ("b.json", "{\"4\": 16, \"21\": \"3\", \"board_size\": 100}"),
        ("b.csv", "| from | to |\n|---|:---|\n| 4 | 16 |\n| 21 | 3 |\n"),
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
        (
            "b.csv",
            "from,to\n\n\n4,1b\n",
            "line 4: `1b` is not a whole number from 0 to 4294967295, such as 16",
        ),
        ("b.csv", "from,to\n4,16\n21,\n", "line 3: this jump has nothing under `to`"),
        ("b.csv", "kind,from,to\nsnake,3,21\n", "line 2: the snake 3 -> 21 climbs"),
        (
            "b.csv",
            "kind,from,to\nladder,4,16\nladder,12,33\nTotal,16,49\n",
            "line 4: `Total` is no part of a jump, and would be lost",
        ),
        ("b.csv", "from;to\n4;1.000\n", "line 2: `1.000` is not"),
        ("b.csv", "top,bottom\n16,4\n", "line 2: top and bottom do not say"),
        ("b.csv", "1,4,16\n2,21,3\n", "line 1: cannot tell how these 3 numbers pair up"),
        ("b.csv", "from,to\n", "found no pair"),
        (
            "b.csv",
            "Ladders,,Snakes,\nBottom,Top,Head,Tail\n3,22,27,1\n",
            "line 1: `Ladders, Snakes` fits no form of a board",
        ),
        (
            "b.csv",
            "Snake head,Snake tail,Ladder low,Ladder high\n27,1,3,22\n",
            "line 2: the column `Ladder low` could change a jump",
        ),
        (
            "b.csv",
            "from,to,from row,to row\n3,22,1,3\n",
            "line 2: the column `from row` could change a jump",
        ),
        ("b.csv", "from,to\n3,22,,27,1\n", "line 2: `27` is no part of a jump, and would be lost"),
        ("b.csv", "from,to\n1,3,22\n", "line 2: `22` is no part of a jump, and would be lost"),
        (
            "b.csv",
            "from,to\n3,22,,goal,30\n",
            "line 2: `goal` is no part of a jump, and would be lost",
        ),
        ("b.csv", "goal,start\n30,1\nfrom,to\n3,22\n", "line 1: cannot tell from the header"),
        (
            "b.csv",
            "End rule,bounce\nfrom,to\n3,22\n",
            "line 1: `End rule, bounce` speaks of a rule",
        ),
        ("b.json", "{\"jumps\": {\"4\": 16, \"4\": 20}}", "line 1: square 4 has two jumps"),
        ("b.json", "{\n\"snakes\": [\n[3, 21]]}", "line 3: the snake 3 -> 21 climbs"),
        (
            "b.json",
            "{\"goal\": 30,\n\"Goal\": 40}",
            "line 2: the goal is given twice, as 30 and as 40",
        ),
        ("b.json", "{\"jumps\": [[4]]}", "line 1: 4 has no partner"),
        (
            "b.json",
            "{\"goal\": 1000000000000}",
            "line 1: `1000000000000` is not a whole number from 0 to 4294967295, such as 16",
        ),
        (
            "b.json",
            "{\"rules\": {\"die\": {\"1\": 0.3333333333333333}}}",
            "line 1: the die's chances sum to 0.3333333333333333, not 1",
        ),
        (
            "b.json",
            "{\"rules\": {\"die\": {\"1\": \"1e-999999999\"}}}",
            "line 1: `1e-999999999` is past the limit for a typed number: 10000 characters in a die or matrix, 500000 elsewhere, and an exponent of 1000",
        ),
        ("b.json", "{\"size\": 10, \"4\": 16}", "line 1: 10 could be the goal"),
        ("b.json", "{}", "line 1: found no jumps"),
        ("b.json", &"[".repeat(100_000), "line 1: EOF while parsing a list"),
        (
            "b.json",
            &format!("{}{}", "[".repeat(99), "]".repeat(99)),
            "the depth of lists and maps would pass",
        ),
        ("b.json", "{\n// ours\n\"4\": 16}", "line 2: key must be a string, in `// ours`"),
        ("b.json", "```json\n{\"4\": 16}\n```", "line 1: expected value, in ````json`"),
        (
            "b.json",
            "{\"goal\": 30.000000000000000001}",
            "line 1: `30.000000000000000001` is not a whole number from 0 to 4294967295, such as 16",
        ),
        ("b.json", "{\"jumps\": [], \"colour\": \"red\"}", "line 1: unknown key `colour`"),
        (
            "b.json",
            "[{\"from\": 3, \"to\": 21, \"type\": \"snake\"}]",
            "line 1: the snake 3 -> 21 climbs",
        ),
        (
            "b.json",
            "{\"snakes\": [{\"top\": 21, \"bottom\": 3, \"type\": \"ladder\"}]}",
            "line 1: this jump is called both",
        ),
        (
            "b.json",
            "[{\"from\": 3, \"to\": 21,\n\"missTurn\": true}]",
            "line 2: the field `missTurn` could change a jump",
        ),
        ("b.json", "[{\"from\": 3, \"start\": 4, \"to\": 21}]", "line 1: a jump names two ends"),
        (
            "b.toml",
            &format!("jumps=[{}]", "[3,22],".repeat(2_300_000)),
            "the number of lines, commas",
        ),
        (
            "b.csv",
            "from,to,note\n4,16,\"the long one\n21,3,snake\n",
            "line 2: a quotation mark on this line is never closed",
        ),
        (
            "b.csv",
            "from,to,note\n\n4,16,a\n8,30,\"\n12,40,\"\n21,3,b\n",
            "line 4: a quotation mark on this line takes in",
        ),
        ("b.csv", "NaN,16\n21,3\n", "line 1: `NaN, 16` fits no form of a board"),
        ("b.csv", "type,from,to\nmiss,7,14\n", "line 2: expected `snake` or `ladder`, not `miss`"),
        (
            "b.csv",
            "from,to\n4,16\n3 becomes 22\n",
            "line 3: `3 becomes 22` fits no form of a board",
        ),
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
            "{message} => {found:?}"
        );
    }
    assert_eq!(
        read("b.txt", b"4 16\nCaf\xe9\n").unwrap_err(),
        "b.txt: line 2: this is not UTF-8 text; save the file as UTF-8"
    );
}

#[test]
fn what_was_skipped_or_assumed_is_told_with_its_lines() {
    for (name, text, told) in [
        ("b.txt", "Snakes\n# ours\n1\n21 3\n\nLadders\n1\n4 16\ngoal 100\nSIZE = 100", &[][..]),
        (
            "b.txt",
            "Board 2 of 3\n4 16\n21 3\nno hopping",
            &["line 1: skipped `Board 2 of 3`", "line 4: skipped `no hopping`"],
        ),
        (
            "b.js",
            "[{id: 1, from: 4, to: 16},\n{id: 2, from: 21, to: 3}]",
            &["lines 1, 2: skipped the field `id`"],
        ),
        (
            "b.json",
            "[{\"id\": 1, \"from\": 4, \"to\": 16},\n{\"from\": 21, \"to\": 3,\n\"id\": [2]}]",
            &["lines 1, 3: skipped the field `id`"],
        ),
        (
            "b.toml",
            "[[jumps]]\nfrom = 4\nto = 0x10\nid = 1\n[[jumps]]\nfrom = 21\nto = 3",
            &["line 4: skipped the field `id`"],
        ),
        (
            "b.csv",
            "Ours,,\nfrom,to,note\n4,16,\"two\nlines\"\n21,3,long",
            &["line 1: skipped `Ours`", "lines 3, 5: skipped the column `note`"],
        ),
    ] {
        let file = GameFile::from_reader(name, text.as_bytes()).unwrap();
        assert_eq!(
            file.remarks().iter().map(ToString::to_string).collect::<Vec<String>>(),
            told,
            "{text}"
        );
        assert_eq!(file.game().unwrap().board(), &Board::new(100, [(4, 16), (21, 3)]).unwrap());
    }
}

#[test]
fn a_grid_winds_from_the_bottom_left() {
    let board = Board::new(9, [(2, 7), (6, 3)]).unwrap().with_start(1).unwrap();
    for (name, text) in [
        ("b.json", "[[-1,-1,-1],[3,-1,-1],[-1,7,-1]]"),
        ("b.csv", "-1,-1,-1\n3,-1,-1\n-1,7.0e+00,-1"),
    ] {
        assert_eq!(read(name, text).unwrap().board(), &board, "{text}");
    }
}

#[test]
fn bare_numbers_are_read_as_typed() {
    let tiny = format!("0.{}", "9".repeat(400));
    for [one, two] in [
        ["0.50000000000000001", "0.49999999999999999"],
        ["1e-400", &tiny],
        ["1e-23", "0.99999999999999999999999"],
    ] {
        let die = Die::loaded([(1, fraction(one)), (2, fraction(two))]).unwrap();
        let json = format!(r#"{{"rules": {{"die": {{"1": {one}, "2": {two}}}}}}}"#);
        let toml = format!("rules.die = {{ 1 = {one}, 2 = {two} }}");
        for (name, text) in [("g.json", json), ("g.toml", toml)] {
            assert_eq!(read(name, text).unwrap().rules().die(), &die);
        }
    }
}

#[test]
fn a_size_must_be_the_goal_in_force() {
    let file =
        GameFile::from_reader("b.py", b"BOARD_SIZE = 64\njumps = {4: 16}".as_slice()).unwrap();
    assert_eq!(file.clone().with_goal(64).game().unwrap().board().goal(), 64);
    assert!(file.game().unwrap_err().to_string().contains("line 1: 64 could be the goal"));
}

/// A format that, like bincode, can only give what it is asked for.
struct OnlyStrings(&'static str);

impl<'de> serde::Deserializer<'de> for OnlyStrings {
    type Error = serde::de::value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(serde::de::Error::custom("this format does not describe itself"))
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        visitor.visit_str(self.0)
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

#[test]
fn serde_reads_fractions_in_each_way_that_a_format_hands_them_over() {
    assert_eq!(Fraction::deserialize(OnlyStrings("1/3")), Ok(fraction("1/3")));
    assert_eq!(serde_json::from_str::<Fraction>("1e-23").unwrap(), fraction("1e-23"));
    assert_eq!(
        serde_json::from_str::<Fraction>("0.50000000000000001").unwrap(),
        fraction("0.50000000000000001")
    );
    assert!(toml::from_str::<Rules>("die = { 1 = 0.5, 2 = 0.5 }").is_err());
    // This is how serde_json hands over a number under `arbitrary_precision`.
    let long = [("$serde_json::private::Number", "0.50000000000000001")];
    let long = MapDeserializer::<_, serde::de::value::Error>::new(long.into_iter());
    assert_eq!(Fraction::deserialize(long), Ok(fraction("0.50000000000000001")));
    // serde could not tell of a skipped field.
    assert!(serde_json::from_str::<Board>(r#"[{"from": 4, "to": 16, "id": 1}]"#).is_err());
}

/// Were every row as large as the header, this would take 80 GB.
#[test]
fn a_wide_header_does_not_widen_the_rows_below_it() {
    let text = format!("from,to{}\n{}", ",".repeat(200_000), "4,16\n".repeat(50_000));
    assert_eq!(read("b.csv", text).unwrap().board(), &Board::new(100, [(4, 16)]).unwrap());
}

#[test]
fn settings_are_overridden_before_anything_is_checked() {
    let file = GameFile::from_reader("b.json", br#"{"jumps": {"120": 7}, "start": 200, "rules": {"end": "exact", "die": {"1": "1/2"}, "again_on": [9]}}"#.as_slice()).unwrap();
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

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn any_file_is_refused_or_reads_back(text in scraps()) {
        for game in ["b.csv", "b.json", "b.toml"].iter().filter_map(|name| read(name, &text).ok()) {
            prop_assert_eq!(read("b.json", serde_json::to_string(&game)?), Ok(game));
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
