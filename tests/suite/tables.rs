//! Logs, counted paths and rewards, in the forms in which people keep them.

use ladderchain::{Aim, Chain, ChainReader, Result};
use proptest::prelude::*;

use crate::observations::{folder, totals};
use crate::random::config;

fn observed(reader: ChainReader, text: &str) -> Result<Chain<String>> {
    Ok(reader.sequences(true).read_from("log.csv", text.as_bytes())?.chain().clone())
}

/// The start and every transition, in an order that does not depend on the order of the file.
fn described(chain: &Chain<String>) -> String {
    let matrix = chain.matrix().unwrap();
    let mut parts: Vec<String> = chain
        .start_distribution()
        .iter()
        .map(|(state, share)| format!("{state} {share}"))
        .collect();
    for (row, from) in chain.states().iter().enumerate() {
        let entries = chain
            .states()
            .iter()
            .enumerate()
            .map(|(column, to)| (to, &matrix.exact()[(row, column)]));
        parts.extend(
            entries
                .filter(|(_, entry)| entry.to_string() != "0")
                .map(|(to, entry)| format!("{from}>{to} {entry}")),
        );
    }
    parts.sort();
    parts.join(", ")
}

#[track_caller]
fn assert_same(reader: ChainReader, text: &str, paths: &str) {
    assert_eq!(
        described(&observed(reader, text).unwrap()),
        described(&observed(ChainReader::new(), paths).unwrap()),
        "{text}"
    );
}

#[track_caller]
fn assert_refused(reader: ChainReader, text: &str, cause: &str) {
    let message = observed(reader, text).expect_err(text).to_string();
    assert!(message.contains(cause), "expected `{cause}`, not `{message}`");
}

/// The day with this number, from 25 November 2025 on, in one of several notations.
fn spelt(day: usize, notation: usize) -> String {
    const MONTHS: [(u32, usize, &str); 4] =
        [(2025, 11, "Nov"), (2025, 12, "Dec"), (2026, 1, "Jan"), (2026, 2, "Feb")];
    let (year, month, name) = MONTHS[(day + 24) / 28];
    let date = (day + 24) % 28 + 1;
    match notation {
        0 => format!("{year}-{month:02}-{date:02}"),
        1 => format!("{date}/{month}/{year}"),
        2 => format!("{month}/{date}/{year} 9:05 PM"),
        3 => format!("{date:02}.{month:02}.{}", year % 100),
        4 => format!("{name} {date}, {year}"),
        5 => format!("{year}{month:02}{date:02}"),
        6 => format!("{date}{month:02}{year}"),
        7 => format!("{year}-{month:02}-{date:02}T23:30:00.25+01:00"),
        _ => day.to_string(),
    }
}

type Observation = (usize, usize, usize);

/// The rows of a log in a random order, each as its case, its day and its state.
fn logs() -> impl Strategy<Value = Vec<Observation>> {
    let case = prop::collection::btree_map(0..80_usize, 0..4_usize, 2..6);
    let rows = |cases: Vec<std::collections::BTreeMap<usize, usize>>| -> Vec<Observation> {
        cases
            .iter()
            .enumerate()
            .flat_map(|(case, days)| days.iter().map(move |(&day, &state)| (case, day, state)))
            .collect()
    };
    prop::collection::vec(case, 1..5).prop_map(rows).prop_shuffle()
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn a_log_that_is_shuffled_and_respelt_gives_the_same_chain_or_an_error(
        rows in logs(),
        columns in Just(vec![0, 1, 2, 3]).prop_shuffle(),
        notation in 0..9_usize,
        separator in prop::sample::select(vec![",", ";", "\t", "|"]),
    ) {
        const STATES: [&str; 4] = ["home page", "s1", "basket", "2"];
        let line = |cells: [String; 4]| {
            let quoted = |cell: &String| if cell.contains(separator) { format!("\"{cell}\"") } else { cell.clone() };
            columns.iter().map(|&column| quoted(&cells[column])).collect::<Vec<String>>().join(separator) + "\n"
        };
        let mut text = "Visits, as exported\n".to_owned() + &line(["case_id", "timestamp", "activity", "source"].map(String::from));
        for &(case, day, state) in &rows {
            text += &line([case.to_string(), spelt(day, notation), STATES[state].into(), "web, or app".into()]);
        }
        let mut sorted = rows.clone();
        sorted.sort_unstable();
        let path = |case: &[Observation]| case.iter().map(|&(.., state)| STATES[state]).collect::<Vec<&str>>().join(" > ");
        let paths: Vec<String> = sorted.chunk_by(|a, b| a.0 == b.0).map(path).collect();
        let expected = described(&observed(ChainReader::new(), &paths.join("\n"))?);
        match observed(ChainReader::new(), &text) {
            Ok(chain) => prop_assert_eq!(described(&chain), expected),
            Err(error) => prop_assert!([1, 2, 3, 6].contains(&notation) && error.to_string().contains("time_format"), "{}", error),
        }
    }
}

#[test]
fn any_header_can_be_given_a_role() {
    let log = "timestamp;customer_no;location;spent\n2026-02-02 08:01;1;till;12\n2026-02-02 08:00;1;door;0\n";
    assert_refused(
        ChainReader::new(),
        log,
        "the headers are `timestamp`, `customer_no`, `location`",
    );
    let reader =
        ChainReader::new().with_flag("columns", &["id=customer_no,state=Location"]).unwrap();
    assert_refused(reader.clone(), log, "skip=spent");
    assert_same(reader.clone().column("skip", "spent").unwrap(), log, "door > till");
    assert_refused(
        reader.column("skip", "spent").unwrap().column("time", "when").unwrap(),
        log,
        "no column `when`",
    );
    assert!(ChainReader::new().column("colour", "x").is_err());

    let table = "a,b,c,to\nx,y,1,z\n";
    let reader = ChainReader::new().with_flag("columns", &["from=a,to=b,probability=c"]).unwrap();
    assert_eq!(reader.read_from("m.csv", table.as_bytes()).unwrap().chain().states(), ["x", "y"]);
}

#[test]
fn a_time_format_settles_the_order() {
    let log = "id,time,state\n1,1/2/2026,a\n1,2/1/2026,c\n1,1/3/2026,b\n";
    assert_refused(ChainReader::new(), log, "time_format");
    assert_same(ChainReader::new().time_format("%m/%d/%Y"), log, "a > b > c");
    assert_same(ChainReader::new().time_format("%d/%m/%Y"), log, "c > a > b");
    assert_refused(ChainReader::new().time_format("%Y"), log, "does not fit the time format");
    assert_same(
        ChainReader::new().time_format("%Hh%M"),
        "id,time,state\n1,10h05,b\n1,9h30,a\n",
        "a > b",
    );
    assert_same(
        ChainReader::new().time_format("numbers"),
        "id,time,state\n1,2019.5,b\n1,2019.25,a\n",
        "a > b",
    );
}

#[test]
fn a_path_counts_as_often_as_its_row_says() {
    assert_same(
        ChainReader::new(),
        "count;path\n2;a > b\n0;a > z\n1;a > c > b\n",
        "a > b\na > b\na > c > b",
    );
    let attribution =
        "path,total_conversions,total_conversion_value,total_null\na > b,1,9.5,0\na,0,0,2\n";
    assert_same(ChainReader::new(), attribution, "a > b > conversion\na > null\na > null");
    assert_refused(
        ChainReader::new(),
        "path,bought\na > b,yes\na > c,no\n",
        "`bought` has no role",
    );
    assert_refused(ChainReader::new(), "path,count\na > b,\"1,234\"\n", "not a count");
    assert_refused(ChainReader::new(), "route,n\na > b,2\n", "path=HEADER");
}

#[test]
fn a_wide_table_has_a_column_for_each_time() {
    let wide = || ChainReader::new().wide(true);
    assert_same(wide(), "Cohort\n,t9,t10,t11\n1,a,a,b\n2,,a,\n3,a,b,\n", "a > a > b\na > b");
    assert_refused(wide(), "id,sex,Sep,Oct\n1,f,a,b\n", "skip=sex");
    assert_refused(wide(), "id,t1,t10,t2\n1,a,c,b\n", "not in order");
    assert_refused(wide(), "1,a,a,b\n2,a,b,b\n", "must be a header");
    assert_refused(wide(), "t1,t2,t3\na,a,b\na,b,b\n", "a different id");
}

#[test]
fn money_has_one_convention_for_its_sheet() {
    let total = |rewards: &str| {
        let folder =
            folder("money", &[("m.csv", "from,to,p\ns0,s1,1\ns1,s2,1\n"), ("r.csv", rewards)]);
        totals(ChainReader::new().rewards(folder.join("r.csv")).read(folder.join("m.csv")))
    };
    for (rewards, expected) in [
        ("state,cost,source\ns0,$500,a tariff\ns1,\"$8,000\",\n", "cost 8500"),
        ("state;cost\ns0;1.250,50 €\ns1;-1.000 €\n", "cost 501/2"),
        ("state\tcost\ns0\t1,250.50\ns1\t1,000\n", "cost 4501/2"),
        ("state,cost\ns0,£1.250\n", "cost 5/4"),
        ("from,to,cost\ns0,s1,5\n", "cost 5"),
        ("state,cost\ns0,($50)\ns1, $-  \n", "cost -50"),
    ] {
        assert_eq!(total(rewards).unwrap(), expected, "{rewards}");
    }
    for rewards in [
        "state;cost\ns0;1,234\n",
        "state;cost\ns0;€1.234\n",
        "state;cost\ns0;$5\ns1;€5\n",
        "state;cost\ns0;$0,5\n",
        "state,then,cost\ns0,s1,5\n",
        "state;cost\ns0;$ 1.250\ns1;$ 20\n",
        "state,cost,years\ns0,CHF 100,1\n",
        "state,cost,years\ns0,R$ 100,1\n",
    ] {
        assert!(total(rewards).is_err(), "{rewards}");
    }
}

#[test]
fn only_the_actions_that_are_played_earn_their_rewards() {
    let actions = "from,action,to,probability\na,slow,a,0.5\na,slow,goal,0.5\na,quick,goal,1\n";
    let total = |rewards: &str| {
        let folder = folder("played", &[("m.csv", actions), ("r.csv", rewards)]);
        totals(
            ChainReader::new()
                .aim(Aim::Fastest)
                .rewards(folder.join("r.csv"))
                .read(folder.join("m.csv")),
        )
    };
    for rewards in [
        "state,action,cost\na,slow,1\na,quick,10\n",
        "from,to,cost\na,a,1\na,goal,10\n",
        "from,action,to,cost\na,slow,goal,1\na,quick,goal,10\n",
    ] {
        assert_eq!(total(rewards).unwrap(), "cost 10", "{rewards}");
    }
    assert!(total("state,action,cost\na,quik,10\n").is_err());
    assert!(
        total("state,slow,quick\na,1,10\n")
            .unwrap_err()
            .to_string()
            .contains("named after actions")
    );
}

#[test]
fn a_row_with_no_column_is_a_start_unless_it_could_be_a_misspelt_column() {
    let read = |text: &str| ChainReader::new().normalize(true).read_from("m.csv", text.as_bytes());
    assert_eq!(
        read(",bread,checkout\nentrance,3,1\nbread,2,6\n").unwrap().chain().absorbing(),
        ["checkout"]
    );
    assert!(read(",well,ill\nwell,3,1\nsick,2,6\n").is_err());
    assert!(read(",bread,entrnce\nentrance,3,1\nbread,2,6\n").is_err());
}

#[test]
fn times_that_do_not_fix_an_order_are_refused() {
    let log = |times: [&str; 3]| {
        format!("id,time,state\nu,{},a\nu,{},b\nu,{},c\n", times[0], times[1], times[2])
    };
    let stated = |format: &str| ChainReader::new().time_format(format);
    assert_refused(
        stated("%a %H:%M"),
        &log(["Mon 14:00", "Tue 09:00", "Wed 10:00"]),
        "fixes no date",
    );
    assert_refused(
        stated("%Y week %W"),
        &log(["2026 week 1", "2026 week 2", "2026 week 3"]),
        "fixes no date",
    );
    assert_same(
        stated("Day %j %H:%M"),
        &log(["Day 1 14:00", "Day 2 09:00", "Day 3 08:00"]),
        "a > b > c",
    );
    assert_refused(ChainReader::new(), &log(["30.12", "31.12", "02.01"]), "no year");
    assert_refused(stated("%b"), &log(["Nov", "Dec", "Jan"]), "no year");
    assert_same(stated("%b"), &log(["Oct", "Nov", "Dec"]), "a > b > c");
    assert_refused(
        ChainReader::new(),
        "id,time,state\n1.23457E+15,1,a\n1.23457E+15,2,b\n",
        "rounded",
    );
}

#[test]
fn a_wide_table_has_only_times_and_they_are_in_order() {
    let wide = || ChainReader::new().wide(true);
    for header in ["Feb,Jan,Mar", "Apr,Aug,Jun", "Fri,Mon,Sun", "Mar-26,Feb-26,Jan-26"] {
        assert_refused(wide(), &format!("id,{header}\nu,a,b,c\n"), "not in order");
    }
    for header in ["Nov,Dec,Jan", "Jan,Feb,Dec", "Sat,Sun,Mon", "Nov-25,Dec-25,Jan-26"] {
        assert_same(wide(), &format!("id,{header}\nu,a,b,c\n"), "a > b > c");
    }
    assert_same(wide(), ",id,before,after\n0,u1,a,b\n1,u2,a,c\n", "a > b\na > c");
    assert_refused(wide(), "id,sex,before,after\n1,M,a,b\n2,F,b,a\n", "`sex`");
    assert_refused(wide(), "id,t1,t2,t3\n1,a,-,b\n", "leave the cell empty");
    assert_refused(
        ChainReader::new(),
        "path,total_conversions,total_null\nemail|search,3,1\n",
        "several states",
    );
}
