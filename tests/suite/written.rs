//! Random boards and chains, written in every form with titles and comments about them. Each comes
//! back whole. With a doubtful line among them, each comes back whole or is refused.

use std::collections::BTreeMap;

use ladderchain::{Board, ChainReader, Fraction, GameFile};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::random::config;

type Jumps = Vec<(u32, u32)>;
type Naming = fn(usize) -> String;

/// Lines that any reader should pass over.
const TITLES: [&str; 6] = [
    "",
    "Our favourite",
    "Saved 2024-01-02",
    "Board 2 of 3",
    "Made in 1987",
    "Draft for the club night",
];

/// Lines that hold no jump and no step, and could be taken for one.
const DOUBTFUL: [&str; 25] = [
    "removed: 41 -> 9",
    "We use two dice",
    "P = P.T",
    "P[0][1] = 0.9",
    "np.fill_diagonal(P, 0)",
    "del jumps[4]",
    "snakes.clear()",
    "old = [(7, 14)]",
    "ladderIn <- c(6, 17)",
    "go back: 7, 14",
    "skip = [7, 14]",
    "bonus: 7, 14",
    "safe = (7, 14)",
    "Ages 3 to 8",
    "For 2-4 players",
    "Updated at 10:30",
    "Season 2024-25",
    "3 becomes 22",
    "Pages 7, 14",
    "7",
    "window = np.array([7, 14])",
    "Total,7,14",
    "seen[7] = 14",
    "Notes on 0.5 and 1",
    "\"",
];

fn jumps() -> impl Strategy<Value = Jumps> {
    let pairs = prop::collection::btree_map(1..100_u32, 1..100_u32, 1..8);
    let moving = pairs
        .prop_map(|pairs| pairs.into_iter().filter(|(from, to)| from != to).collect::<Jumps>());
    moving.prop_filter("some jump", |jumps| !jumps.is_empty()).prop_shuffle()
}

/// Fills `{a}` and `{b}` with the ends, `{t}` and `{u}` with the upper and lower one, and `{k}` with the kind.
fn each(jumps: &[(u32, u32)], pattern: &str, between: &str) -> String {
    let one = |&(from, to): &(u32, u32)| {
        let numbers = [("{a}", from), ("{b}", to), ("{t}", from.max(to)), ("{u}", from.min(to))];
        let text = pattern.replace("{k}", if from < to { "ladder" } else { "snake" });
        numbers.iter().fold(text, |text, (slot, number)| text.replace(slot, &number.to_string()))
    };
    jumps.iter().map(one).collect::<Vec<String>>().join(between)
}

/// Each form with its file's name.
fn board_forms(jumps: &Jumps) -> Vec<(&'static str, String)> {
    let (ladders, snakes): (Jumps, Jumps) = jumps.iter().partition(|(from, to)| from < to);
    let all = |pattern: &str, between: &str| each(jumps, pattern, between);
    let by_kind = |write: &dyn Fn(&str, &Jumps) -> String| {
        let kinds = [("snake", &snakes), ("ladder", &ladders)];
        let written = kinds
            .iter()
            .filter(|(_, jumps)| !jumps.is_empty())
            .map(|(kind, jumps)| write(kind, jumps));
        written.collect::<Vec<String>>().join("\n")
    };
    vec![
        ("b.txt", all("{a} -> {b}", "\n")),
        ("b.txt", all("{a}:{b}", ", ")),
        ("b.txt", all("A {k} from {a} to {b}", "\n")),
        ("b.txt", format!("to\tfrom\n{}", all("{b}\t{a}", "\n"))),
        ("b.txt", by_kind(&|kind, jumps| format!("{kind}s: {}", each(jumps, "{a}-{b}", ", ")))),
        (
            "b.txt",
            by_kind(&|_, jumps| format!("{}\n{}", jumps.len(), each(jumps, "{a} {b}", "\n"))),
        ),
        ("b.py", format!("jumps = {{\n{}\n}}", all("  {a}: {b},  # {k} of {t}", "\n"))),
        (
            "b.py",
            by_kind(&|kind, jumps| format!("{kind}s = [{}]", each(jumps, "({a}, {b})", ", "))),
        ),
        ("b.py", format!("starts = [{}]\nends = [\n{}\n]", all("{a}", ", "), all("{b}", ",\n"))),
        (
            "b.java",
            by_kind(&|kind, jumps| {
                let [tops, bottoms] = ["{t}", "{u}"].map(|end| each(jumps, end, ", "));
                format!(
                    "int[] {kind}Tops = {{{tops}}};\nint[] {kind}Bottoms = new int[]{{{bottoms}}};"
                )
            }),
        ),
        ("b.java", format!("final int SIZE = 100;\n{}", all("jump[{a}] = {b}; // {k}", "\n"))),
        (
            "b.ts",
            format!(
                "const all = [\n{}\n];",
                all("{ id: {t}, colour: '#4caf50', end: {b}, start: {a} }", ",\n")
            ),
        ),
        (
            "b.ts",
            format!("[\n{}\n]", all("{\n top: {t},\n type: \"{k}\",\n bottom: {u}\n}", ",\n")),
        ),
        (
            "b.yaml",
            by_kind(&|kind, jumps| {
                format!("{kind}s:\n{}", each(jumps, "- id: {a}\n  bottom: {u}\n  top: {t}", "\n"))
            }),
        ),
        ("b.csv", format!("from,to,note\n{}", all("{a},{b},\"two\nlines\"", "\n"))),
        ("b.csv", format!("Kind;Top;Bottom\n{}", all("{k};{t};{u}", "\n"))),
        (
            "b.json",
            format!("[{}]", all(r#"{"id": {t}, "to": {b}, "from": {a}, "kind": "{k}"}"#, ",\n")),
        ),
        ("b.toml", all("[[jumps]]\nhead = {a}\ntail = {b}\ncolour = \"red\"", "\n")),
    ]
}

/// The text with a line put in, where that breaks into no quoted cell.
fn with_line(text: &str, line: &str, place: Index) -> String {
    let mut lines: Vec<&str> = text.lines().collect();
    let place = place.index(lines.len() + 1);
    let is_in_quotes = lines[..place].concat().matches('"').count() % 2 == 1;
    lines.insert(if is_in_quotes { 0 } else { place }, line);
    lines.join("\n")
}

/// Whole weights. The last state is absorbing, and every other has a step.
fn weights() -> impl Strategy<Value = Vec<Vec<u32>>> {
    (2..6_usize).prop_flat_map(|states| {
        let row = prop::collection::vec(prop_oneof![Just(0), 1..40_u32], states);
        let row = row.prop_filter("some step", |row| row.iter().any(|&weight| weight > 0));
        prop::collection::vec(row, states - 1).prop_map(move |mut rows| {
            rows.push((0..states).map(|to| u32::from(to == states - 1)).collect());
            rows
        })
    })
}

/// Each form with its file's name, and the name that it gives to each state.
fn chain_forms(cells: &[Vec<String>]) -> Vec<(&'static str, String, Naming)> {
    let named: Naming = |state| format!("s{state}");
    let from_zero: Naming = |state| state.to_string();
    let from_one: Naming = |state| (state + 1).to_string();
    let states = cells.len();
    let rows = |write: &dyn Fn(usize, &[String]) -> String| {
        cells
            .iter()
            .enumerate()
            .map(|(state, row)| write(state, row))
            .collect::<Vec<String>>()
            .join("\n")
    };
    let header = |name: &dyn Fn(usize) -> String, between: &str| {
        (0..states).map(name).collect::<Vec<String>>().join(between)
    };
    let steps = |write: &dyn Fn(usize, usize, &str) -> String| {
        let places = (0..states).flat_map(|from| (0..states).map(move |to| (from, to)));
        let filled = places.filter(|&(from, to)| cells[from][to] != "0");
        filled.map(|(from, to)| write(from, to, &cells[from][to])).collect::<Vec<String>>()
    };
    let triples = steps(&|from, to, cell| format!("{from} {to} {cell}"));
    let entries = steps(&|from, to, cell| format!("{} {} {cell}", from + 1, to + 1));
    let by_columns =
        (0..states).flat_map(|to| cells.iter().map(move |row| &row[to][..])).collect::<Vec<&str>>();
    let banner = "%%MatrixMarket matrix";
    vec![
        ("m.csv", rows(&|_, row| row.join(",")), from_zero),
        ("m.txt", rows(&|_, row| row.join("  ")), from_zero),
        (
            "m.csv",
            format!(
                ",{}\n{}",
                header(&named, ","),
                rows(&|state, row| format!("s{state},{}", row.join(",")))
            ),
            named,
        ),
        (
            "m.csv",
            format!(
                ",{}\n{}",
                header(&from_zero, ","),
                rows(&|state, row| format!("{state},{}", row.join(",")))
            ),
            from_zero,
        ),
        (
            "m.csv",
            format!(
                "x;{}\n{}",
                header(&|state| format!("to_s{state}"), ";"),
                rows(&|state, row| format!("s{state};{}", row.join(";").replace('.', ",")))
            ),
            named,
        ),
        (
            "m.txt",
            format!(
                "{}\n{}",
                header(&named, " "),
                rows(&|state, row| format!("\"s{state}\" {}", row.join(" ")))
            ),
            named,
        ),
        (
            "m.py",
            format!("P = [\n{}\n]", rows(&|_, row| format!("[{}],  # a row", row.join(", ")))),
            from_zero,
        ),
        (
            "m.csv",
            format!(
                "from,to,weight\n{}",
                steps(&|from, to, cell| format!("s{from},s{to},{cell}")).join("\n")
            ),
            named,
        ),
        (
            "m.tra",
            format!("# Transitions (DTMC)\n{states} {}\n{}", triples.len(), triples.join("\n")),
            from_zero,
        ),
        ("m.R", format!("P <- matrix(c({}), nrow = {states})", by_columns.join(", ")), from_zero),
        (
            "m.R",
            format!(
                "P <- rbind(\n{})",
                rows(&|_, row| format!("c({}),", row.join(", "))).trim_end_matches(',')
            ),
            from_zero,
        ),
        (
            "m.py",
            format!(
                "P = {{\n{}\n}}",
                rows(&|state, row| format!(
                    "'s{state}': {{{}}},",
                    header(&|to| format!("'s{to}': {}", row[to]), ", ")
                ))
            ),
            named,
        ),
        (
            "m.json",
            format!(
                "[{}]",
                steps(&|from, to, cell| format!(
                    r#"{{"to": "s{to}", "from": "s{from}", "p": "{cell}"}}"#
                ))
                .join(",\n")
            ),
            named,
        ),
        (
            "m.yaml",
            format!(
                "states: [{}]\nmatrix:\n{}",
                header(&named, ", "),
                rows(&|_, row| format!("- [{}]", row.join(", ")))
            ),
            named,
        ),
        (
            "m.drn",
            format!(
                "@type: DTMC\n@nr_states\n{states}\n@model\n{}",
                rows(&|state, row| format!(
                    "state {state}\naction 0\n{}",
                    header(&|to| format!("{to} : {}", row[to]), "\n")
                ))
            ),
            from_zero,
        ),
        ("m.tra", format!("dtmc\n{}", triples.join("\n")), from_zero),
        (
            "m.mtx",
            format!(
                "{banner} coordinate real general\n% a comment\n{states} {states} {}\n{}",
                entries.len(),
                entries.join("\n")
            ),
            from_one,
        ),
        (
            "m.mtx",
            format!("{banner} array real general\n{states} {states}\n{}", by_columns.join("\n")),
            from_one,
        ),
    ]
}

type Chances = BTreeMap<(String, String), Fraction>;

fn read_chances(name: &str, text: &str, normalize: bool) -> Result<Chances, String> {
    let is_sheet = name.ends_with(".csv") || name.ends_with(".txt");
    let reader = ChainReader::new().normalize(normalize).by_rows(!is_sheet);
    let file = reader.read_from(name, text.as_bytes()).map_err(|error| error.to_string())?;
    // A title of as many cells as there are states passes for their names, and changes no chance.
    let is_title = |line: &&str| file.chain().states().iter().all(|name| line.contains(name));
    let is_title_taken =
        TITLES.iter().chain(&DOUBTFUL).any(is_title) && file.chain().start().len() > 1;
    let name = |(place, name): (usize, &String)| {
        if is_title_taken { place.to_string() } else { name.clone() }
    };
    let states: Vec<String> = file.chain().states().iter().enumerate().map(name).collect();
    let matrix = file.chain().matrix().unwrap();
    let places = (0..states.len()).flat_map(|from| (0..states.len()).map(move |to| (from, to)));
    Ok(places
        .map(|(from, to)| {
            ((states[from].clone(), states[to].clone()), matrix.exact()[(from, to)].clone())
        })
        .collect())
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn a_board_comes_back_from_every_form(
        jumps in jumps(), title in select(&TITLES[..]), doubtful in select(&DOUBTFUL[..]), place: Index,
    ) {
        let board = Board::new(100, jumps.clone())?;
        for (name, text) in board_forms(&jumps) {
            let read = |text: &str| GameFile::from_reader(name, text.as_bytes()).and_then(GameFile::game);
            let titled = match name {
                "b.json" => text.clone(),
                "b.toml" | "b.yaml" => format!("# {title}\n{text}"),
                _ => format!("{title}\n# 7 -> 14 was removed\n{text}"),
            };
            prop_assert_eq!(read(&titled).map(|game| game.board().clone()), Ok(board.clone()), "{}", titled);

            let spoilt = with_line(&text, doubtful, place);
            if let Ok(game) = read(&spoilt) {
                prop_assert_eq!(game.board(), &board, "{}", spoilt);
            }
        }
    }

    #[test]
    fn a_chain_comes_back_from_every_form(
        weights in weights(), as_counts: bool, title in select(&TITLES[..]), doubtful in select(&DOUBTFUL[..]), place: Index,
    ) {
        let chance = |from: usize, to: usize| Fraction::from(weights[from][to]) / Fraction::from(weights[from].iter().sum::<u32>());
        let states = weights.len();
        let cell = |from: usize, to: usize| if as_counts { weights[from][to].to_string() } else { chance(from, to).to_string() };
        let cells: Vec<Vec<String>> = (0..states).map(|from| (0..states).map(|to| cell(from, to)).collect()).collect();

        for (name, text, state) in chain_forms(&cells) {
            let places = (0..states).flat_map(|from| (0..states).map(move |to| (from, to)));
            let expected: Chances = places.map(|(from, to)| ((state(from), state(to)), chance(from, to))).collect();
            let has_titles = ["m.csv", "m.txt", "m.py", "m.R"].contains(&name);
            let titled = if has_titles { format!("{title}\n{text}") } else { text.clone() };
            let found = read_chances(name, &titled, as_counts);
            // Bare counts whose first row equals their first column could as well be names.
            if !found.as_ref().is_err_and(|refusal| as_counts && refusal.contains("could be the names")) {
                prop_assert_eq!(found, Ok(expected.clone()), "{}", titled);
            }


            let spoilt = with_line(&text, doubtful, place);
            if let Ok(mut found) = read_chances(name, &spoilt, as_counts) {
                // A name and a number are a row. Its state is never entered, and a remark says so.
                let is_that_row = |state: &str| state.starts_with(char::is_alphabetic) && doubtful.starts_with(state);
 found.retain(|(from, to), _| !is_that_row(from) && !is_that_row(to));
                prop_assert_eq!(found, expected, "{}", spoilt);
            }
        }
    }
}
