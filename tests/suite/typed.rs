//! Boards as people type them: the right board, or a message that names the cause.

use ladderchain::Board;
use proptest::prelude::*;

use crate::random::{config, specs};

#[test]
fn many_spellings_give_one_board() {
    let board = Board::new(100, [(4, 16), (12, 33), (21, 3), (99, 58)]).unwrap();
    for text in [
        "4:16, 12:33, 21:3, 99:58",
        "4:16 12:33 21:3 99:58",
        "4 16, 12 33, 21 3, 99 58",
        "4,16;12,33;21,3;99,58",
        "4,16 12,33 21,3 99,58",
        "4 16\t21 3\n12 33\t99 58",
        "4 16\r12\t33\r\n\n21  3\n99;58\n",
        "\u{feff}4 -> 16, 12 → 33, 21=>3, 99-->58.",
        "dict_sal = {21:3, 99:58,\n            4:16, 12:33}\n",
        "ladders = [(4,16), (12,33)]  # 2 ladders\nsnakes = [(21,3), (99,58)]\n",
        "ladders = [[4,16],[12,33]]; snakes = [[21,3],[99,58]]",
        "snakes_and_ladders = {\n  4: 16,  // up 12\n  12: 33, /* 1:2\n 3:4 */ 21: 3,\n  '99': \"58\",\n}",
        "const JUMPS: [(u32, u32); 4] = [(4, 16), (12, 33), (21, 3), (99, 58)];",
        "int ladders[2][2] = {{4, 16}, {12, 33}};\nint snakes[2][2] = {{21, 3}, {99, 58}};",
        "ladders.put(4, 16);\nladders.put(12, 33);\nsnakes.put(21, 3);\nsnakes.put(99, 58);",
        "[{from: 4, to: 16}, {from: 12, to: 33},\n {from: 21, to: 3}, {from: 99, to: 58}]",
        "{\"snakes\": {\"21\": 3, \"99\": 58}, \"ladders\": {\"4\": 16, \"12\": 33}, \"goal\": 100}",
        "Ladders:\n4 to 16\n12 TO 33\n\nCHUTES\n21 to 3\n99 to 58\n",
        "Board 2 of 3\n\n4 16\n12 33\n21 3\n99 58\n",
        "## Snakes\n| 21 -> 3 |\n| 99 -> 58 |\n## Ladders\n1. 4 -> 16\n2) 12 33",
        "Ladder 1: 4 to 16\nLadder 2: 12 to 33\nA snake from 21 to 3\n99 58 snake",
        "Snakes: 21 3, 99 58 Ladders: 4 16, 12 33",
        "To\tFrom\n16\t4\n33\t12\n3\t21\n58\t99",
        "Grandma's rules, 1987\n4 16\n12 33\n21 3\n99 58",
        "Final version 2\n4 16\n12 33\n21 3\n99 58",
        "4-16, 12 - 33; 21–3, 99-58",
        "heads: 21, 99\ntails: 3, 58\nLadder bottoms: 4 12\nLadder tops: 16 33",
        "List<Integer> starts = Arrays.asList(4, 12,\n21, 99);\nstatic int[] ENDS =\n{16, 33, 3, 58};",
        "4\nLadders\n4 16\n12 33\nSnakes\n21 3\n99 58",
        "[Ladder(bottom=4, top=16), Ladder(top=33, bottom=12),\n Snake(top=21, bottom=3), {color: '#f00', square: 99, to: 58}]",
        "from <- c(4, 12, 21, 99)\nto <- c(16, 33, 3, 58)",
        "| From | To |\n|---|---|\n| 4 | 16 |\n| 12 | 33 |\n| 21 | 3 |\n| 99 | 58 |",
        "snake_positions = {21: 3, 99: 58}\nladder_positions = [(4, 16), (12, 33)]",
        "goal: 100, start = 0\nGOAL 100\n4 16\n12 33\n21 3\n99 58",
    ] {
        assert_eq!(
            text.parse::<Board>().map_err(|error| error.to_string()),
            Ok(board.clone()),
            "{text}"
        );
    }
}

#[test]
fn a_form_that_only_a_guess_could_read_is_refused_with_its_line() {
    for text in [
        "let snakes = vec![(21, 3), (99, 58)];\nlet others = vec![(4, 16), (12, 33)];",
        "Snakes and Ladders, 1987 edition\nSaved 2024-01-02\n2 ladders:\n- 4: 16\n- 12: 33\nSnakes (2)\n* 21: 3\n* 99: 58",
        "4 16 (the short one)\n12 33 nice\n21 3\n99 58 ouch",
        "red: 4 16\nblue: 12 33\ngreen: 21 3\npink: 99 58",
        "Our 100 squares, season 2024-25\nL 4 16\nL 12 33\nS 21 3\nS 99 58",
        "A 10x10 board, starting from square 0\nLadders\ntop bottom\n16 4\n33 12\nSnakes\ntop bottom\n21 3\n99 58",
        "Dice night: race to the goal, again\n4 16\n12 33\n21 3\n99 58",
        "How to start\n4 16\n12 33\n21 3\n99 58",
        "Starting square: 0\nGoal square 100\nboard[4] = 16; board[12]=33;\n[21] = 3, [99] = 58",
        "snakes:\n  heads:\n  - 21\n  - 99\n  tails: [3, 58]\nladders:\n  4: 16\n  12: 33",
        "class SnakeGame {\n void init() {\n  map.put(4, 16); map.put(12, 33);\n  snakes.add(new Snake(21, 3));\n  snakes[1] = new Snake(99, 58);\n }\n}",
        "[(\"ladder\", 4, 16), (12, 33, \"ladder\"), (\"red\", 21, 3), (99, 58, \"green\")]",
        "start: 4, end: 16\nstart: 12, end: 33\nstart: 21, end: 3\nstart: 99, end: 58",
        "ladder top 16 bottom 4\nladder top 33 bottom 12\nsnake top 21 bottom 3\nhead 99 tail 58",
        "kind top bottom\nladder 16 4\nladder 33 12\nsnake 21 3\nsnake 99 58",
        "For 4 players, version 2\nData:\n4 16\n12 33\n21 3\n99 58\nPrinted 2024-01-02, page 1",
        "from 4 12 21 99\nto 16 33 3 58",
        "\"\"\"\nCreated on Jan 5 19:17:16 2025\n7 -> 14\n\"\"\"\n<!-- 8 -> 9 -->\ndata = \"\"\"\n4 16\n12 33\n\"\"\"\n21 3 -- long\n99 58",
        "interface Jump {\n from: number;\n to: number;\n}\n[{from: 4, cells: [7, [8,\n9]], to: 16}, {from: 12, to: 33}, [21, 3], [99, 58]]",
        "4,16,green\n12,33\n21,3,red\n99,58",
    ] {
        let found = text.parse::<Board>().map_err(|error| error.to_string());
        assert!(found.as_ref().is_err_and(|found| found.starts_with("line ")), "{text}: {found:?}");
    }
}

#[test]
fn doubtful_text_is_refused_with_its_line_and_cause() {
    for (text, message) in [
        ("snakes = [(3,21), (99,58)]", "line 1: the snake 3 -> 21 climbs"),
        ("Ladders\n4 16\n\n33 12", "line 4: the ladder 33 -> 12 descends"),
        ("4 16\n21 3 ladder", "line 2: the ladder 21 -> 3 descends"),
        ("4 16\n12 33\n21\n99 58", "line 3: 21 has no partner"),
        ("snakes: 21\n4 16", "line 1: 21 has no partner"),
        ("4:16, 21", "line 1: cannot tell how these 3 numbers pair up"),
        ("4 16\n12 3e", "line 2: `12 3e` fits no form of a board"),
        ("4:16, 21:-18", "line 1: -18 is not a square"),
        ("4:+12", "line 1: `4:+12` fits no form of a board"),
        ("4 16.5", "line 1: `16.5` is not"),
        ("goal 1000000000000", "line 1: `1000000000000` is not"),
        ("4 = 16\n21 3", "line 1: `4 = 16` fits no form of a board"),
        ("Square 4 goes to 16\n21 3", "line 1: `Square 4 goes to 16` fits no form of a board"),
        (
            "jumps = [4, 12, 18, 26]",
            "line 1: expected a jump such as [4, 16] or { from: 4, to: 16 }, not `4`",
        ),
        ("1,200 -> 1,300", "line 1: cannot tell how"),
        (
            "ladder_starts = [4, 12, 18]\nladder_ends = [16, 33]",
            "line 2: this list has 2 squares, but that of the other ends, on line 1, has 3",
        ),
        ("Squares 1 to 100\n4 16", "line 1: `Squares 1 to 100` fits no form of a board"),
        ("Game night 12:30\n4 16", "line 1: `Game night 12:30` fits no form of a board"),
        ("4 16\nFor 2 to 4 players", "line 2: `For 2 to 4 players` fits no form of a board"),
        ("size = 30\n4 16", "line 1: 30 could be the goal"),
        ("4 16\nend: bounce", "line 2: `end: bounce` speaks of a rule"),
        ("goal 30\ngoal 40", "line 2: the goal is given twice, as 30 and as 40"),
        ("4 16\n4 20", "line 2: square 4 has two jumps"),
        ("4 16\n120 7", "line 2: the jump 120 -> 7 leaves the board"),
        ("4 16 /* 21 3", "line 1: `4 16 /* 21 3` fits no form of a board"),
        ("4 16\nseen[3] = 1", "line 2: the numbers under `seen` may be no jumps of this board"),
        ("Rope 4-14\n21 -> 3", "line 1: `Rope 4-14` fits no form of a board"),
        ("goal 30\nStart: 3, End: 22", "line 2: this list holds one end of some jumps"),
        ("Board size: 30\n3 22", "line 1: 30 could be the goal"),
        ("30 squares\n3 22", "line 1: `30 squares` fits no form of a board"),
        ("rules: bounce back\n3 22", "line 1: `rules: bounce back` speaks of a rule"),
        (
            "3: 22\nenter_on: [1, 6]",
            "line 2: the numbers under `enter_on` may be no jumps of this board",
        ),
        ("heads: 16, 47\n6 26", "line 1: this list holds one end"),
        ("Ladders\ntop bottom\n4 14", "line 3: the ladder 14 -> 4 descends"),
        ("bottoms: 3, 5\ntops: 22, 28", "line 2: top and bottom do not say where a jump begins"),
        ("snakes_top = [27, 21]", "line 1: this list holds one end"),
        ("End rule: stay\n3 22", "line 1: `End rule: stay` speaks of a rule"),
        ("At the finish: bounce\n3 22", "line 1: `At the finish: bounce` speaks of a rule"),
        ("again on 6\n3 22", "line 1: `again on 6` speaks of a rule"),
        ("Enter-on 6\n3 22", "line 1: `Enter-on 6` fits no form of a board"),
        ("goal, start\n30, 1", "line 1: `goal, start` fits no form of a board"),
        ("Start from 1\n100 squares\n3 22", "line 1: `Start from 1` fits no form of a board"),
        ("Winning square: 64\n3 22", "line 1: `Winning square: 64` fits no form of a board"),
        ("Final square: 64\n3 22", "line 1: `Final square: 64` fits no form of a board"),
        ("Board size: 8x8\n3 22", "line 1: `Board size: 8x8` fits no form of a board"),
        ("Our 6 × 5 board\n3 22", "line 1: `Our 6 × 5 board` fits no form of a board"),
        ("top bottom\n14 4", "line 2: top and bottom do not say"),
        ("3 22\nUpdated at 10:30", "line 2: `Updated at 10:30` fits no form of a board"),
        ("My board", "found no pair"),
        (
            "| Ladders | Snakes |\n| 5 | 41 |",
            "line 1: `| Ladders | Snakes |` fits no form of a board",
        ),
        ("7, 14 are safe\n3, 22", "line 1: `7, 14 are safe` fits no form of a board"),
        ("5 23\n~~12 -> 50~~", "line 2: `~~12 -> 50~~` fits no form of a board"),
        (
            "snakes = {41: 9}\nctx.moveTo(10, 20);",
            "line 2: `ctx.moveTo(10, 20);` fits no form of a board",
        ),
        ("snakes = {41: 9}\nscreen = set_mode((80, 60))", "line 2: `set_mode` is not literal data"),
        ("ladders = dict(zip([5, 12], [23, 50]))", "line 1: `zip` is not literal data"),
        ("ladders <- cbind(c(5, 12), c(23, 50))", "line 1: `cbind` is not literal data"),
        ("[{start: [1, 4], end: [3, 7]}]", "line 1: expected a single value, not a list of 2"),
        (
            "snake_positions = [88, 41]",
            "line 1: expected a jump such as [4, 16] or { from: 4, to: 16 }, not `88`",
        ),
        ("ladder_lengths = {5: 18}", "line 1: `ladder_lengths = {5: 18}` fits no form of a board"),
        (
            "snakes:\n  41: 9\nplayers:\n  1: 0",
            "line 3: `players:` stands between jumps, and could set some apart",
        ),
        ("30 2\n5 23\n27 9", "line 1: `30 2` could be a jump, or the goal and a count"),
        ("6 5\n2\n5 23\n27 9", "line 1: these numbers stand above a count, and could be a size"),
        ("[{from: 5, to: 23}, {more: [41, 9]}]", "line 1: the field `more` could change a jump"),
        ("3 becomes 22\n27 1", "line 1: `3 becomes 22` fits no form of a board"),
        ("goal 5000\n3 becomes 2000\n27 1", "line 2: `3 becomes 2000` fits no form of a board"),
        ("3 22\nroll again: 6", "line 2: `roll again: 6` speaks of a rule"),
        ("3 22\nskip = [\n7, 14]", "line 2: `7, 14]` fits no form of a board"),
        ("3 22\n7, 14 lose a turn", "line 2: `7, 14 lose a turn` speaks of a rule"),
        (
            "3 22\nbonus = np.array([7, 14])",
            "line 2: the numbers under `bonus` may be no jumps of this board",
        ),
        ("3 22\nbonus: 7, 14\nmines: 9, 20", "line 2: `bonus: 7, 14` fits no form of a board"),
        (
            "Bonus squares:\n7, 14\nSnakes:\n21 3",
            "line 1: the numbers under `Bonus squares:` may be no jumps of this board",
        ),
        ("3:22\n7, 14 are safe", "line 2: `7, 14 are safe` fits no form of a board"),
        ("3 22\nstay", "line 2: `stay` speaks of a rule"),
        ("3 22\nuse 2d6 dice", "line 2: `use 2d6 dice` speaks of a rule"),
        ("2 1\n5 23\n12 47\n41 9", "line 1: `2 1` could be a jump, or count"),
        ("1 2\n41 9\n5 23\n12 47", "line 1: `1 2` could be a jump, or count"),
        ("3\n5 23\n12 47", "line 1: 3 has no partner, and does not count the 2 pairs"),
        ("#define SIZE 64\n5 23", "line 1: 64 could be the goal"),
        ("{size: 64, jumps: {5: 23}}", "line 1: 64 could be the goal"),
        ("start 1\nfinish 64\n5 23", "line 2: `finish 64` fits no form of a board"),
        ("Ladders:\n5 23\nstart 1\nfinish 100", "line 4: `finish 100` fits no form of a board"),
        ("NUM_SNAKES = 1\n23 5", "line 1: `NUM_SNAKES = 1` fits no form of a board"),
        ("[{start: 5, end: 23},\n{start: 41}]", "line 2: 41 has no partner"),
        ("[{start: 5, end: 23},\n{a: 41, b: 9}]", "line 2: the field `b` could change a jump"),
        ("- head: forty\n  tail: 9", "line 1: `- head: forty` fits no form of a board"),
        ("{from: 5, to: 23, type: snake}", "line 1: the snake 5 -> 23 climbs"),
        ("{from: 5, head: 23}", "line 1: 5 and 23 are named as the same end of a jump"),
        (&"(".repeat(2_000), "line 1: the depth of lists and maps would pass the limit of 16"),
    ] {
        let found = text.parse::<Board>().map_err(|error| error.to_string());
        assert!(
            found.as_ref().is_err_and(|found| found.starts_with(message)),
            "{message} => {found:?}"
        );
    }
}

/// A reader that looked back over the line for each setting would take hours.
#[test]
fn a_long_word_before_many_settings_is_read_once() {
    let text = format!("{}{}", "a".repeat(1 << 20), " goal 30".repeat(1 << 17));
    assert!(text.parse::<Board>().is_err());
    assert_eq!(text[1 << 20..].parse::<Board>(), Board::new(30, []));
}

/// Scraps of every format, to be strung together at random.
pub fn scraps() -> impl Strategy<Value = String> {
    let known = "4 16 0 1 100 -3 0.5 1/2 1e9 50% , ; : = -> to from snakes ladder goal start jumps rules die streak head top type size - x 2024 Total ( ) [ ] { } \" # // /* */ é → \u{feff} null";
    let scrap = prop::sample::select(
        known
            .split(' ')
            .chain([" ", " ", "\n", "\n", "\r", "\t", ",", ","])
            .map(String::from)
            .collect::<Vec<String>>(),
    );
    prop::collection::vec(prop_oneof![9 => scrap, 1 => "\\PC{0,3}"], 0..40)
        .prop_map(|scraps| scraps.concat())
}

proptest! {
    #![proptest_config(config(3000))]

    #[test]
    fn any_text_is_refused_or_gives_a_board_that_reads_back(text in scraps()) {
        match text.parse::<Board>() {
            Ok(board) => prop_assert_eq!(board.to_string().parse(), Ok(board)),
            Err(error) => prop_assert!(!error.to_string().contains('\n')),
        }
    }

    #[test]
    fn a_board_and_a_die_parse_back_from_their_display(spec in specs(40)) {
        let game = spec.game()?;
        prop_assert_eq!(&game.board().to_string().parse::<Board>()?, game.board());
        prop_assert_eq!(&game.rules().die().to_string().parse::<ladderchain::Die>()?, game.rules().die());
    }
}
