//! What a report says in words is as right as its digits.

use ladderchain::{
    Budget, Chain, ChainReader, EndRule, Format, Game, MatchRules, Meet, Report, Rules, Section,
};

use crate::{family, game, rules};

fn text(report: Report) -> String {
    report.render(Format::Text).unwrap()
}

fn of_file(csv: &str, reader: ChainReader) -> String {
    text(Report::of_chain_file(&reader.read_from("chain.csv", csv.as_bytes()).unwrap()))
}

#[track_caller]
fn assert_says(page: &str, sentences: &[&str]) {
    for sentence in sentences {
        assert!(page.contains(sentence), "`{sentence}` is missing from:\n{page}");
    }
}

const WEATHER: &str = ",rain,sun\nrain,0.5,0.5\nsun,0.1,0.9\n";

#[test]
fn no_sentence_rounds_to_certainty_or_to_nothing() {
    let with_trap = |ending: u32, trapped: u32| {
        let edges = [("a", "b", ending), ("a", "t", trapped), ("t", "u", 1), ("u", "t", 1)];
        text(Report::of_markov_chain(&Chain::from_weighted_edges("a", edges).unwrap()))
    };
    assert_says(&with_trap(999_999, 1), &["is absorbed with probability over 99.99%"]);
    assert_says(&with_trap(1, 39_999), &["is absorbed with probability under 0.01%"]);

    let ends = Chain::from_weighted_edges("a", [("a", "b", 999_999), ("a", "c", 1)]).unwrap();
    assert_says(
        &text(Report::of_markov_chain(&ends)),
        &["most likely to end in b, with probability over 99.99%"],
    );

    let lead =
        Report::of_game(&game("goal 100", rules(EndRule::Overshoot, "d6"))).squares(&[60, 0]);
    assert_says(
        &text(lead),
        &["wins with probability over 99.99%, against under 0.01% for player 2"],
    );
}

#[test]
fn a_chain_with_no_end_gets_a_report_about_its_long_run() {
    let page = of_file(WEATHER, ChainReader::new());
    assert!(page.starts_with("The long run of a Markov chain"));
    assert_says(&page, &["most often in sun, for 83.33% of the time"]);
    assert!(page.contains("The chain never ends") && !page.contains("may never"), "{page}");
    assert!(page.find("0.8333").unwrap() < page.find("0.1666").unwrap());

    let circuit =
        Chain::from_fn(0, |&square| [((square + 1) % 40, 0.5), (square / 2, 0.5)]).unwrap();
    assert!(!text(Report::of_markov_chain(&circuit)).contains(" more\n"));
}

#[test]
fn the_best_and_the_worst_seats_are_named() {
    let report = Report::of_game(&game("goal 100", rules(EndRule::Overshoot, "d6")));
    assert_says(
        &text(report.squares(&[96, 99, 0, 0])),
        &["Players 1 and 2 each win with probability 50.00%, against 0.00% for players 3 and 4."],
    );
}

#[test]
fn what_if_and_jumps_say_whose_figures_they_have_and_what_they_change() {
    let report =
        Report::of_game(&game("goal 12, 2:9, 11:1", rules(EndRule::Stay, "d6"))).players(4);
    let page = text(report.only([Section::Jumps, Section::WhatIf]));
    assert_says(
        &page,
        &[
            "Jumps (one player alone)",
            "the head start is for two players",
            "none: the mean as it stands",
            "change in the mean",
        ],
    );
    let row =
        |ends: [&str; 2]| page.lines().position(|line| line.split_whitespace().take(2).eq(ends));
    assert!(row(["11", "1"]).unwrap() < row(["2", "9"]).unwrap(), "{page}");
}

#[test]
fn sentences_under_different_rules_name_them() {
    let best_of = MatchRules::best_of(99).unwrap().with_equal_turns(true);
    assert_says(
        &text(Report::of_game(&family(EndRule::Bounce)).with_match(best_of)),
        &[
            "Player 1 wins with probability 50.21% when the first to finish wins",
            "where each round is played out and player 1 starts every game, player 1 wins with probability 48.85%",
        ],
    );
}

#[test]
fn a_way_back_to_the_start_is_called_a_return() {
    let page = of_file(WEATHER, ChainReader::new().to(["rain"]));
    assert_says(
        &page,
        &["The time to return", "returns to rain after 6.0 steps", "states     2\n"],
    );
}

#[test]
fn there_is_no_command_where_there_is_no_file() {
    let chain = Chain::from_weighted_edges(0, [(0, 0, 1), (0, 1, 1)]).unwrap();
    for format in [Format::Text, Format::Markdown, Format::Csv, Format::Html, Format::Prism] {
        let page = Report::of_markov_chain(&chain).render(format).unwrap();
        assert!(!page.contains("ladderchain chain") && !page.contains("reproduce"), "{page}");
    }
}

#[test]
fn a_refused_race_leaves_one_line_of_advice_and_simulated_shares_with_their_errors() {
    let bumping = Rules::new(EndRule::Overshoot).with_meet(Meet::Bump);
    let game = Game::new(ladderchain::Board::family(), bumping).unwrap();
    let page = text(Report::of_game(&game).players(4).with_simulation(1_000, 0));
    assert_says(
        &page,
        &["To get them, add --work-limit ", "Simulated shares and means", "std. error"],
    );
    assert_eq!(page.matches("limits").count(), 1, "{page}");
}

#[test]
fn the_limit_that_a_report_advises_lets_its_figures_through() {
    let report = Report::of_game(&family(EndRule::Stay)).only([Section::Race]);
    let within = |limit: u64| text(report.clone().with_budget(&Budget::new().with_limit(limit)));
    let page = within(300_000);
    let (_, advice) = page.split_once("add --work-limit ").unwrap();
    let limit: f64 = advice.split_once(".\n").unwrap().0.parse().unwrap();
    assert!(!within(limit as u64).contains("past the limits"));
}

#[test]
fn an_export_has_a_label_for_a_seat_that_cannot_win() {
    let rules = rules(EndRule::Overshoot, "d3").with_chained(true).with_meet(Meet::Bump);
    let report =
        Report::of_game(&game("goal 8, 1:0, 3:1\nmiss 2 turns: 7", rules)).squares(&[7, 2]);
    assert_says(&report.render(Format::Prism).unwrap(), &["label \"seat2\" = false;"]);
}

#[test]
fn no_name_can_steer_a_terminal_or_turn_the_text_round() {
    let name = "a\u{1b}[2J\u{202e}\u{9b}b";
    let report = Report::of_game(&family(EndRule::Stay).with_name(name)).only([Section::Length]);
    for format in [Format::Text, Format::Json, Format::Markdown, Format::Csv, Format::Html] {
        let page = report.render(format).unwrap();
        assert!(!page.contains(['\u{1b}', '\u{202e}', '\u{9b}']), "{format}");
    }
}

#[test]
fn the_shortest_game_shows_its_squares() {
    let page = text(Report::of_game(&family(EndRule::Overshoot)).only([Section::Length]));
    assert_says(&page, &["square after each turn    6, 33, 39, 45, 51, 74, 80, 95, 100"]);
}

#[test]
fn a_limit_is_not_called_a_value() {
    // At p = 0 it takes one step, and at every other p two on average.
    let steps = "from,to,p\na,end,1-p\na,b,p\nb,end,p\nb,b,1-p\n";
    let page = of_file(steps, ChainReader::new().formulas(true));
    assert_says(&page, &["it is never below its limit as p nears 0."]);
    let waiting = of_file("from,to,p\na,end,p\na,a,1-p\n", ChainReader::new().formulas(true));
    assert_says(&waiting, &["steps is 1/p.", "never below its limit as p nears 1."]);
}

#[test]
fn a_chain_that_was_stopped_is_not_spoken_of_as_the_files_own() {
    let cohort = ",well,ill,dead\nwell,0.9,0.08,0.02\nill,0.3,0.6,0.1\n";
    let avoiding = of_file(cohort, ChainReader::new().avoid(["ill"]));
    assert_says(
        &avoiding,
        &[
            "The chain is absorbed without entering ill with probability 20.00%.",
            "first enters the avoided state ill with probability 80.00%",
        ],
    );

    let only = |csv: &str, target: &str, section: Section| {
        let file = ChainReader::new().to([target]).read_from("m.csv", csv.as_bytes()).unwrap();
        text(Report::of_chain_file(&file).only([section]).turns(2))
    };
    assert_says(&only(WEATHER, "rain", Section::Trace), &["If it stops once it returns"]);
    assert_says(&only(WEATHER, "rain", Section::Matrices), &["The start appears twice"]);
    let ratings = ",a,b,repaid,default\na,0,0.5,0.5,0\nb,0,0,0.5,0.5\n";
    assert_says(&only(ratings, "default", Section::Starts), &["ranges from 0.00% to 50.00%"]);
}

#[test]
fn a_caption_names_only_the_settings_that_its_picture_used() {
    let bumping = game("goal 9, 2:7", rules(EndRule::Stay, "d3").with_meet(Meet::Bump));
    for (name, svg) in Report::of_game(&bumping).players(3).pictures().unwrap() {
        // The image also holds the command that reproduces it.
        let svg = svg.unwrap().replace("--meet bump", "");
        assert_eq!(svg.contains("bump"), ["seats", "pairs"].contains(&name), "{name}");
        assert!(name != "pmf" || svg.contains("one player alone"));
    }
}

#[test]
fn each_closed_class_has_its_own_probability_and_long_run() {
    let steps = "from,to,p\na,b,0.25\na,d,0.75\nb,c,1\nc,b,1\nd,e,0.2\nd,d,0.8\ne,d,1\n";
    assert_says(
        &of_file(steps, ChainReader::new()),
        &[
            "in the class of b and c with probability 25.00%",
            "Within the class of b and c, the chain is periodic, with period 2",
            "Within the class of d and e, the chain is most often in d, for 83.33% of the time.",
        ],
    );
}

#[test]
fn another_absorbing_state_is_an_outcome_and_no_trap() {
    let ratings = ",a,b,repaid,default\na,0,0.5,0.5,0\nb,0,0,0.5,0.5\n";
    let file = ChainReader::new().to(["default"]).read_from("m.csv", ratings.as_bytes()).unwrap();
    let costs = file.chain().rewards(|_| 1).unwrap();
    let page = text(Report::of_chain_file(&file).with_rewards("cost", &costs));
    assert_says(
        &page,
        &["default is reached with probability 25.00%", "repaid with probability 75.00%"],
    );
    assert!(!page.contains("never end") && !page.contains("trap"), "{page}");
}

#[test]
fn a_setting_that_nothing_used_gets_a_note() {
    let file = ChainReader::new().read_from("m.csv", WEATHER.as_bytes()).unwrap();
    let notes = Report::of_chain_file(&file).horizon(3).notes(Format::Text).unwrap();
    assert!(notes[0].starts_with("--horizon has no effect"), "{notes:?}");
    let held = game("goal 9, 2:7\nhold on 2 until: 1", rules(EndRule::Stay, "d3"));
    let notes = Report::of_game(&held).notes(Format::Text).unwrap();
    assert!(notes[0].starts_with("--hold has no effect on square 2"), "{notes:?}");
}

#[test]
fn a_column_with_several_values_on_a_rounding_boundary_has_one_note() {
    // From either start, the probability of each end tends to a value that lies between two tenths.
    let csv = ",a,b,x,y\na,0.2,0,0.6,0.2\nb,0,0.2,0.6,0.2\n";
    let file = ChainReader::new().read_from("chain.csv", csv.as_bytes()).unwrap();
    let report = Report::of_chain_file(&file).only([Section::Starts]).horizon(1 << 40).places(1);
    let json = report.render(Format::Json).unwrap();
    assert_eq!(json.matches("starts/within/x").count(), 1, "{json}");
    assert_says(&json, &["too near a rounding boundary to decide 1 decimal place;"]);
}

#[test]
fn a_single_start_is_spoken_of_in_the_singular() {
    let file = ChainReader::new().read_from("chain.csv", ",a,b\na,0.5,0.5\n".as_bytes()).unwrap();
    let page = text(Report::of_chain_file(&file).only([Section::Starts]));
    assert_says(&page, &["From the only start, the mean", "From that start, the probability"]);
}
