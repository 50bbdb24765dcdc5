//! Inputs that could be taken for a different model. Each gives the right result, or an error that names the cause.

use ladderchain::{Aim, Board, ChainFile, ChainReader, Result};

use crate::fraction;
use crate::observations::{folder, totals};

const IN_P: &str = "from,to,probability\nidle,try,p\nidle,off,1-p\ntry,try,p\ntry,done,1-p\n";
const NUMBERED: &str = "0.9,0.08,0.02\n0.3,0.6,0.1\n0,0,1\n";
const ACTIONS: &str = "state,action,next_state,probability\n0,0,0,0.5\n0,0,1,0.5\n0,1,1,1\n";

fn assert_refused<T>(result: Result<T>, cause: &str) {
    let message = result.err().unwrap_or_else(|| panic!("expected `{cause}`")).to_string();
    assert!(message.contains(cause), "expected `{cause}`, not `{message}`");
}

fn read(reader: ChainReader, text: &str) -> Result<ChainFile> {
    reader.read_from("-", text.as_bytes())
}

fn rewarded(test: &str, reader: ChainReader, chain: &str, rewards: &str) -> Result<String> {
    let path = folder(test, &[("r.csv", rewards)]).join("r.csv");
    totals(read(reader.rewards(path), chain))
}

/// The transitions of an observed chain, such as `a>b 1/2`.
fn observed(text: &str) -> Result<String> {
    let file = read(ChainReader::new().sequences(true), text)?;
    let matrix = file.chain().matrix()?;
    let mut transitions = Vec::new();
    for (row, from) in matrix.rows().iter().enumerate() {
        for (column, to) in matrix.columns().iter().enumerate().filter(|&(column, _)| column != row)
        {
            let chance = &matrix.exact()[(row, column)];
            if *chance != fraction("0") {
                transitions.push(format!("{from}>{to} {chance}"));
            }
        }
    }
    Ok(transitions.join(", "))
}

#[test]
fn a_reward_in_p_takes_the_value_of_p_or_is_refused() {
    let rewards = "state,cost\nidle,2\ntry,3*p\n";
    let at_half = ChainReader::new().p(fraction("1/2"));
    assert_eq!(rewarded("in-p", at_half, IN_P, rewards).as_deref(), Ok("cost 7/2"));
    assert_refused(rewarded("in-p", ChainReader::new().formulas(true), IN_P, rewards), "line 3");
    let pence = rewarded("in-p", ChainReader::new(), NUMBERED, "state,cost\n0,50p\n");
    assert_refused(pence, "line 2: the reward `50p` depends on p");
}

#[test]
fn the_absorbing_states_are_the_same_for_every_p() {
    for (p, text) in
        [("0", "from,to,probability\na,b,p\na,a,1-p\n"), ("1", ",a,b\na,p,1-p\nb,0,1\n")]
    {
        let file = read(ChainReader::new().p(fraction(p)), text).unwrap();
        assert_eq!(file.chain().absorbing(), ["b"]);
        assert_eq!(file.chain().length().finish_chance().unwrap().to_string(), "0");
    }
}

#[test]
fn an_unnamed_reward_of_a_drn_file_keeps_its_column() {
    let drn = |names: &str| {
        let model = "state 0 [1, 2, 3] init\naction 0 [0, 0, 0]\n1 : 1\nstate 1 [0, 0, 0]\naction 0\n1 : 1\n";
        let text = format!("@type: DTMC\n@reward_models\n{names}\n@nr_states\n2\n@model\n{model}");
        totals(read(ChainReader::new(), &text))
    };
    for (names, expected) in [
        ("z a ", "z 1, a 2, reward 3"),
        ("z  a", "z 1, reward 2, a 3"),
        (" z a", "reward 1, z 2, a 3"),
        ("z a m", "z 1, a 2, m 3"),
    ] {
        assert_eq!(drn(names).as_deref(), Ok(expected), "as PRISM writes it");
        assert_eq!(drn(&format!("{names} ")).as_deref(), Ok(expected), "as Storm writes it");
    }
    for names in ["z a", "z  ", "z a a"] {
        assert_refused(drn(names), "do not fit the names");
    }
}

#[test]
fn explicit_rewards_need_one_action_and_numbered_states() {
    let files = [
        ("m.tra", "2 3\n0 1 0.5 a\n0 1 0.5 b\n1 1 1\n"),
        ("m.trew", "2 1\n0 1 4\n"),
        ("r.srew", "0 5\n"),
    ];
    let folder = folder("explicit-rewards", &files);
    assert_refused(
        ChainReader::new().read(folder.join("m.tra")),
        "m.trew: line 2: several actions",
    );
    let reader = ChainReader::new().rewards(folder.join("r.srew"));
    let shuffled = read(reader.clone(), "from,to,probability\n1,0,1/2\n1,2,1/2\n0,2,1\n");
    assert_eq!(totals(shuffled).as_deref(), Ok("reward 5/2"));
    assert_refused(read(reader, "from,to,probability\na,b,1\n"), "have other names");
}

#[test]
fn rewards_need_a_column_of_states_and_belong_to_their_actions() {
    let plain = |rewards| rewarded("columns", ChainReader::new(), NUMBERED, rewards);
    for rewards in ["cost,utility\n2,1\n1,0.5\n0,0\n", "state_cost,utility\n2,1\n1,0.5\n"] {
        assert_refused(plain(rewards), "the role `state`");
    }
    for rewards in ["cost,health state\n2,0\n1,1\n", "cost,id\n2,0\n1,1\n", ",cost\n0,2\n1,1\n"] {
        assert_eq!(plain(rewards).as_deref(), Ok("cost 55"), "{rewards}");
    }
    assert_refused(plain("state,action,cost\n0,0,7\n"), "for each action");
    for rewards in ["state,action,cost\n0,0,7\n", "from,choice,to,cost\n0,0,1,7\n"] {
        let reader = ChainReader::new().aim(Aim::Fastest);
        assert_eq!(rewarded("columns", reader, ACTIONS, rewards).as_deref(), Ok("cost 0"));
    }
}

#[test]
#[cfg(feature = "report")]
fn best_play_takes_no_horizon() {
    use ladderchain::{Format, Report};
    let file = read(ChainReader::new().aim(Aim::Likeliest), ACTIONS).unwrap();
    assert_refused(Report::of_chain_file(&file).horizon(2).render(Format::Json), "horizon");
}

#[test]
fn a_log_is_put_in_order_of_its_whole_times() {
    for times in [
        ["2025-11-30", "2025-12-01", "2026-01-01"],
        ["2026-03-14T09:30:00+01:00", "2026-03-14 08:45:00.5Z", "2026-03-14 11:00+0100"],
        ["28/11/2025", "30/12/2025", "15/01/2026"],
        ["11/28/2025 9:00 AM", "11/28/2025 1:00 PM", "1/15/2026 8:00 AM"],
        ["28 Nov 2025", "3 December 2025", "15 Jan 2026"],
        ["11-2025", "12-2025", "01-2026"],
        ["2025-9", "2025-52", "2026-1"],
        ["0.5", "1.25", "10"],
        ["20251130", "20251201", "20260101"],
    ] {
        let [a, b, c] = times;
        let text = format!("id,time,state\n1,{c},c\n1,{a},a\n1,{b},b\n");
        assert_eq!(observed(&text).as_deref(), Ok("a>b 1, b>c 1"), "{text}");
    }
    let split =
        "time,id,state,date\n08:00,1,c,2026-01-02\n09:00,1,a,2026-01-01\n17:30,1,b,2026-01-01\n";
    assert_eq!(observed(split).as_deref(), Ok("a>b 1, b>c 1"));
}

#[test]
fn a_log_whose_order_or_counts_are_in_doubt_is_refused() {
    for (text, cause) in [
        ("id,time,state\n1,11.2025,a\n1,01.2026,b\n", "but not if they are %m.%Y"),
        ("id;time;state\n1;11,2025;a\n1;01,2026;b\n", "but not if they are %m.%Y"),
        ("id,time,state\n1,2025.9,a\n1,2025.10,b\n", "but not if they are %Y.%m"),
        ("id,time,state\n1,28.11,a\n1,03.12,b\n", "but not if they are %d.%m"),
        ("id,time,state\n1,28112025,a\n1,15012026,b\n", "but not if they are %d%m%Y"),
        ("id,time,state\n1,1/2/2026,a\n1,2/1/2026,b\n", "but not if they are %m/%d/%Y"),
        ("id,time,state\n1,2026-01-01 09:00+05:00,a\n1,2026-01-01 08:00,b\n", "line 3"),
        ("id,time,state\n1,23:00,a\n1,01:00,b\n", "times of day with no date"),
        ("id,time,state,year\n1,12,a,2025\n1,1,b,2026\n", "both `time` and `year` hold times"),
        ("id,time,state,created\n1,9,a,2025-01-01\n1,8,b,2025-01-02\n", "the column `created`"),
        ("id,time,state,count\n1,1,a,9\n1,2,b,9\n2,1,a,1\n2,2,c,1\n", "the column `count`"),
        ("id,time,state\n#N/A,1,a\n#N/A,2,b\n", "`#N/A` is a spreadsheet's error value"),
    ] {
        assert_refused(observed(text), cause);
    }
    let harmless = "event_id,id,time,state,year,note\n7,1,1,a,2026,new\n8,1,2,b,2026,\n";
    assert_eq!(observed(harmless).as_deref(), Ok("a>b 1"));
}

#[test]
fn quotes_counts_and_labels_are_no_part_of_a_name() {
    for text in ["\"a\" > \"b\"\n", "'a' -> 'b'\n", "\"\"\"a\"\" > \"\"b\"\"\"\n", "“a” → b\n"]
    {
        assert_eq!(observed(text).as_deref(), Ok("a>b 1"), "{text}");
    }
    for text in [
        "a > b (12)",
        "a > b x3",
        "a > b: 12",
        "12 a > b",
        "u1: a > b",
        "u1|a > b",
        "1. a > b (2)",
        "- a > b",
        "a > step 1 > b 7",
    ] {
        assert_refused(observed(text), "may hold a count or a label");
    }
    for text in [
        "Level 1 > Level 2",
        "a > step 1 > step 2",
        "a > \"error 404\"",
        "1 > 2",
        "s1 > s2",
        "utm:a > utm:b",
    ] {
        assert!(observed(text).is_ok(), "{text}");
    }
}

#[test]
fn paths_that_begin_in_different_states_give_a_start_distribution() {
    for text in ["a > b\nb > c\n", "id,time,state\n1,1,a\n1,2,b\n2,1,b\n"] {
        let file = read(ChainReader::new().sequences(true), text).unwrap();
        assert_eq!(
            format!("{:?}", file.chain().start_distribution()),
            r#"[("a", 1/2), ("b", 1/2)]"#
        );
    }
}

#[test]
fn a_map_that_pandas_could_have_written_needs_its_direction() {
    let counts = ChainReader::new().normalize(true);
    let from_a_to_b =
        |file: Result<ChainFile>| file?.chain().matrix().map(|p| p.exact()[(0, 1)].to_string());
    for text in [r#"{"a":{"a":1,"b":3},"b":{"a":9,"b":4}}"#, r#"{"a":[1,3],"b":[9,4]}"#] {
        assert_refused(read(counts.clone(), text), "by_columns");
        assert_eq!(from_a_to_b(read(counts.clone().by_rows(true), text)).as_deref(), Ok("3/4"));
        assert_eq!(from_a_to_b(read(counts.clone().by_columns(true), text)).as_deref(), Ok("9/10"));
    }
    let doubly_stochastic = r#"{"a":[0,1,0],"b":[0,0,1],"c":[1,0,0]}"#;
    assert_refused(read(ChainReader::new(), doubly_stochastic), "by_rows");
    for settled in [
        r#"{"a":{"a":1,"b":3},"b":{"a":3,"b":4}}"#,
        r#"{"a":{"a":0.25,"b":0.75},"b":{"a":0,"b":1}}"#,
    ] {
        assert_eq!(from_a_to_b(read(counts.clone(), settled)).as_deref(), Ok("3/4"));
    }
}

#[test]
fn an_error_value_or_a_slip_of_typing_is_no_new_state() {
    let counts = |text: &str| read(ChainReader::new().normalize(true), text);
    for text in [
        "from,to,count\na,#N/A,3\n",
        "from,to\na,b\n#REF!,b\n",
        ",a,#DIV/0!\na,1,1\n",
        "from,to\na,Err:502\n",
    ] {
        assert_refused(counts(text), "a spreadsheet's error value");
    }
    assert_refused(observed("a > b\n#N/A > b\n"), "a spreadsheet's error value");
    for slip in ["trail", "rtial", "tral", "triel", "trials"] {
        assert_refused(
            counts(&format!("from,to\nvisit,{slip}\ntrial,paid\n")),
            "could be one state",
        );
    }
    assert!(counts("from,to\nlead,dead\nlead,hired\nlead,fired\nlead,HTTH\nlead,HTHT\n").is_ok());
}

#[test]
fn code_that_is_switched_off_is_not_read() {
    let mean = |text: &str| {
        read(ChainReader::new(), text)?.chain().length().mean().map(|mean| mean.to_string())
    };
    for (open, close) in
        [("%{", "%}"), ("%{\n%{\n%}", "%}"), ("#=", "=#"), ("=begin", "=end"), ("--[[", "--]]")]
    {
        let hidden = format!("{open}\nP = [0.5 0.5; 0 1];\n{close}\n");
        assert_refused(mean(&hidden), "found no list of rows");
        assert_eq!(mean(&format!("{hidden}P = [0.9 0.1; 0 1];\n")).as_deref(), Ok("10"));
    }
    for text in [
        "#if 0\njump[5] = 23;\n#endif\n",
        "if False:\n    jump[5] = 23\n",
        "#= old\njump[5] = 23\n=#\n",
    ] {
        assert_refused(text.parse::<Board>(), "line ");
    }
}

#[test]
fn floor_division_is_no_comment() {
    for text in ["jump[5] = 46//2", "jump[5] = 46 // 2  # half", "jumps = {\n5: 46 // 2,\n}"] {
        assert_refused(text.parse::<Board>(), "line ");
    }
    for text in ["jump[5] = 23 // a ladder", "jump[5] = 23; // 2", "jump[5] = 23 // 5 to 23"] {
        assert_eq!(text.parse::<Board>(), Board::new(100, [(5, 23)]), "{text}");
    }
}

#[test]
fn data_keeps_the_name_on_the_line_above_it() {
    for name in [
        "ladderSteps = new Dictionary<int, int>()",
        "ladderSteps = new Dictionary<int, int>",
        "var ladders = new Dictionary<int, int>",
        "std::map<int, int> ladderLengths",
    ] {
        assert_refused(
            format!("{name}\n{{\n    {{12, 3}}, {{40, 2}}\n}};\n").parse::<Board>(),
            "line ",
        );
    }
    let snakes = "var snakes = new Dictionary<int, int>\n{\n    {12, 3}\n};\n";
    assert_eq!(snakes.parse::<Board>(), Board::new(100, [(12, 3)]));
}

#[test]
fn an_error_shows_a_number_as_it_was_typed() {
    let negative = read(ChainReader::new(), "1,-2.220446049250313e-16\n0,1\n");
    assert_refused(negative, "the negative chance -2.220446049250313e-16");
}

#[test]
fn code_that_is_switched_off_or_names_its_ends_backwards_is_refused() {
    for code in [
        "#if false\njump[4] = 16;\n#endif\njump[8] = 30;",
        "#if defined(EASY)\njump[4] = 16;\n#endif",
        "List<(int To, int From)> jumps = new() { (16, 4) };",
        "var jumps = new List<(int to, int from)>\n{\n (16, 4)\n};",
        "static int[,] Ladders =>\nnew int[,]\n{\n {16,4},{30,8}\n};",
    ] {
        assert!(code.parse::<Board>().is_err(), "{code}");
    }
    let plain = "var ladders = new List<(int from, int to)>\n{\n (4, 16), (8, 30)\n};";
    assert_eq!(plain.parse::<Board>(), Board::new(100, [(4, 16), (8, 30)]));
}

#[test]
fn a_date_that_lost_its_leading_zero_is_not_taken_for_a_number() {
    let log = |times: [&str; 3]| {
        let [first, second, third] = times;
        let text = format!("id,time,state\n1,{first},a\n1,{second},b\n1,{third},c\n");
        read(ChainReader::new().sequences(true), &text)
    };
    for times in [
        ["28112025", "5122025", "15012026"],
        ["112025", "122025", "12026"],
        ["1125", "1225", "0126"],
    ] {
        assert_refused(log(times), "comes after");
    }
    for times in [["201101", "201102", "201201"], ["900", "1005", "1100"]] {
        assert_eq!(log(times).unwrap().chain().absorbing(), ["c"]);
    }
}

#[test]
fn names_that_differ_only_in_their_gaps_or_accents_are_not_two_states() {
    for [one, other] in
        [["sign up", "sign_up"], ["sign up", "sign  up"], ["café", "cafe"], ["ab", "a\u{200b}b"]]
    {
        let text = format!("from,to,p\nhome,{one},1\n{other},paid,1\n");
        assert_refused(read(ChainReader::new(), &text), "could be one state");
    }
    let grades = "from,to,p\nGrade I,Grade II,1\nGrade II,Grade III,1\n";
    assert_eq!(read(ChainReader::new(), grades).unwrap().chain().absorbing(), ["Grade III"]);
    for path in ["a > b # ok", "a > b // ok", "a > b 2026-01-01"] {
        assert_refused(read(ChainReader::new().sequences(true), path), "count or a label");
    }
}

#[test]
fn a_misspelt_end_does_not_turn_rewards_on_transitions_into_rewards_on_states() {
    let chain = "from,to,p\nwell,well,0.5\nwell,dead,0.5\n";
    let total = |rewards: &str| rewarded("misspelt-end", ChainReader::new(), chain, rewards);
    assert_eq!(total("from,to,cost\nwell,dead,5\n").as_deref(), Ok("cost 5"));
    for header in ["from,to", "source,target", "state,next_state"] {
        assert_refused(total(&format!("{header},cost\nwell,gone,5\n")), "gone");
        assert_refused(total(&format!("{header},cost\nfit,dead,5\n")), "fit");
    }
    assert_refused(total("from,to,cost\nwell,10,5\n"), "10");
    assert_eq!(total("state,source,cost\nwell,Smith,5\n").as_deref(), Ok("cost 10"));
}

#[test]
fn an_integer_with_zeros_after_its_point_is_not_a_second_state() {
    for whole in ["7", "18446744073709551616"] {
        let chain = format!("from,to,p\n6,{whole}.00,1\n{whole},8,1\n");
        assert_refused(read(ChainReader::new(), &chain), "could be one state");
    }
}
