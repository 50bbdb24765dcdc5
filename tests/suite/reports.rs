//! Reports in each format.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use ladderchain::{
    Board, Budget, Chain, EndRule, Error, Format, Game, MatchRules, Meet, Report, Section,
};
use serde_json::{Value, json};

use crate::exact::Exactly;
use crate::{family, fraction, game, rules};

const DOCUMENTS: [Format; 6] =
    [Format::Text, Format::Json, Format::Markdown, Format::Latex, Format::Csv, Format::Html];

fn small() -> Game {
    game("goal 10\n9 2", rules(EndRule::Bounce, "d6"))
}

fn json_of(report: Report) -> Value {
    serde_json::from_str(&report.render(Format::Json).unwrap()).unwrap()
}

fn pictures(report: &Report) -> Vec<(&'static str, String)> {
    report.pictures().unwrap().into_iter().map(|(name, svg)| (name, svg.unwrap())).collect()
}

#[test]
fn the_json_has_every_promised_key() {
    let all =
        ["length", "distribution", "squares", "race", "match", "simulation", "jumps", "what_if"]
            .map(|name| name.parse::<Section>().unwrap());
    let found = json_of(
        Report::of_game(&small())
            .turns(2)
            .with_match(MatchRules::best_of(3).unwrap())
            .with_simulation(100, 1)
            .only(all),
    );
    assert_eq!(
        found["length"]["mean"],
        json!({ "decimal": "9.903225806452", "exact": "307/31", "kind": "exact" })
    );
    assert_eq!(found["race"]["wins"][0]["exact"], "1371882/2590969");
    assert_eq!(serde_json::from_value::<Game>(found["game"].clone()).unwrap(), small());
    let paths = "length/finish/exact length/variance/exact length/standard_deviation/decimal length/shortest length/shortest_rolls/0/0 length/traps \
        distribution/pmf/1/exact distribution/modes/0 distribution/quantiles/0.975 squares/8/mean/exact squares/8/visits/exact squares/8/reached/exact \
        race/outright/1/exact race/tie/exact race/nobody/exact race/turns/exact race/advantage/exact match/wins/1/exact match/drawn/exact \
        race/round_quantiles/0.9 simulation/games simulation/seed simulation/wins/1 simulation/ties simulation/cut_off simulation/turns simulation/check/wins/0/z \
        jumps/9/to jumps/9/taken/exact jumps/9/mean_without/exact what_if/best_die/sides what_if/best_die/mean/exact what_if/worst_ladder/from \
        what_if/best_snake/to what_if/best_snake/mean/exact what_if/head_start/square what_if/head_start/first_wins/exact notes about/version about/command";
    for path in paths.split_whitespace() {
        assert!(found.pointer(&format!("/{path}")).is_some_and(|value| !value.is_null()), "{path}");
    }
}

#[test]
fn every_format_states_the_game_the_version_the_command_and_each_basis() {
    let report = Report::of_game(&small()).turns(1).with_simulation(100, 0);
    for format in DOCUMENTS {
        let page =
            report.render(format).unwrap().replace("{}", "").replace(r"\textquotesingle", "'");
        let command = format!(
            "--board 'goal 10, 9:2' --end bounce --die d6 --games 100 --turns 1 --format {format}"
        );
        for wanted in [env!("CARGO_PKG_VERSION"), &command, "bounce"] {
            assert!(page.contains(wanted), "{format} lacks {wanted}");
        }
        if format == Format::Json {
            continue;
        }
        // The legend names every basis, so each is looked for on the line of its figure.
        for (figure, basis) in [
            ("9.903225806452", "307/31"),
            ("standard deviation", "certified"),
            ("games cut off", "simulated"),
            ("snakes", "9 to 2"),
        ] {
            let line = page
                .lines()
                .find(|line| line.contains(figure) && !line.starts_with("<text"))
                .unwrap();
            assert!(line.contains(basis), "{format}: {line}");
        }
    }
}

#[test]
fn a_long_fraction_is_counted_and_is_printed_whole_on_request() {
    let game = family(EndRule::Overshoot);
    let (report, mean) = (
        Report::of_game(&game).only([Section::Length]),
        game.length().unwrap().mean().exactly().unwrap(),
    );
    let page = report.render(Format::Text).unwrap();
    assert!(page.contains("exact, 59 digits") && !page.contains(&mean.to_string()));
    for format in DOCUMENTS {
        assert!(
            report.clone().exact(true).render(format).unwrap().contains(&mean.numer().to_string()),
            "{format}"
        );
    }
}

#[test]
fn a_users_names_stay_text() {
    let edges = [("<b>", "50%_&"), ("50%_&", "=1+1"), ("=1+1", "a|b\nc")]
        .map(|(from, to)| (from, to, fraction("1")));
    let of_chain = Report::of_markov_chain(&Chain::from_edges("<b>", edges).unwrap());
    for report in [of_chain.clone(), Report::of_game(&small().with_name("<b>50%_&"))] {
        let page = |format| report.render(format).unwrap();
        assert!(!page(Format::Html).contains("<b>") && page(Format::Html).contains("&lt;b&gt;"));
        let pictures = pictures(&report);
        assert!(pictures.len() >= 2);
        assert!(pictures.iter().all(|(_, svg)| !svg.contains("<b>")));
        assert!(pictures[0].1.contains("&lt;b&gt;"));
        assert!(page(Format::Latex).contains(r"50\%\_\&") && !page(Format::Latex).contains("50%"));
        assert!(
            page(Format::Markdown).contains(r"\<b\>")
                && page(Format::Markdown).contains(r"50%\_\&")
        );
    }
    let csv = of_chain.render(Format::Csv).unwrap();
    assert!(csv.contains(",'=1+1,") && !csv.contains(",=1+1"));
    assert!(of_chain.render(Format::Markdown).unwrap().contains(r"| a\|b c |"));
    assert!(of_chain.render(Format::Prism).unwrap().contains("// a|b c\n"));
}

#[test]
fn a_refused_field_is_null_with_a_note_and_the_rest_prints() {
    let slow = Chain::from_edges(
        "a",
        [("a", "b", fraction("1e-130")), ("a", "a", fraction("1") - fraction("1e-130"))],
    )
    .unwrap();
    let found = json_of(Report::of_markov_chain(&slow).turns(2));
    assert_eq!(
        (&found["distribution"]["quantiles"], &found["absorbed"]["b"]["exact"]),
        (&Value::Null, &json!("1"))
    );
    assert!(found["notes"]["distribution/quantiles"].as_str().unwrap().contains("limit"));
    assert!(matches!(
        Report::of_markov_chain(&slow).exact(true).render(Format::Json),
        Err(Error::TooCostly { .. })
    ));

    let three =
        json_of(Report::of_game(&family(EndRule::Overshoot)).players(3).turns(1_000_000_000));
    assert_eq!(
        three["race"]["wins"][0],
        json!({ "decimal": "0.340023161537", "exact": null, "kind": "certified" })
    );
    assert!(
        three["distribution"]["pmf"].is_null() && three["notes"]["distribution/pmf"].is_string()
    );
    assert!(
        json_of(Report::of_game(&small()).with_budget(&Budget::new().with_limit(1)))["length"]["mean"]
            .is_null()
    );
}

#[test]
fn work_that_only_the_report_would_do_is_refused_too() {
    let endless_turns =
        game("goal 100", rules(EndRule::Overshoot, "0:0.99999,1:0.00001").with_again_on([0]));
    let slow_second_seat = game("goal 10", rules(EndRule::Stay, "0:0.999999999,2:0.000000001"));
    for report in
        [Report::of_game(&endless_turns), Report::of_game(&slow_second_seat).squares(&[9, 8])]
    {
        assert!(json_of(report.with_simulation(1_000_000, 0).only([Section::Simulation]))["notes"]["simulation"].is_string());
    }
    let crowd = Report::of_game(&game("goal 1", rules(EndRule::Overshoot, "d6")))
        .players(1_000)
        .places(1_000_000);
    assert!(json_of(crowd.only([Section::Race]))["race"]["wins"][999].is_null());
}

#[test]
fn the_export_is_the_chain_with_exact_fractions() {
    let model = Report::of_game(&game("goal 2", rules(EndRule::Stay, "1:1e-10,2:0.9999999999")))
        .render(Format::Prism)
        .unwrap();
    let body = "dtmc\n\nmodule chain\n  s : [0..2] init 0;\n  [] s=0 -> 1.0/10000000000.0 : (s'=1) + 9999999999.0/10000000000.0 : (s'=2); // square 0\n";
    assert!(
        model.contains(body)
            && model.ends_with(
                "label \"goal\" = s=2;\n\nrewards \"turns\"\n  !(s=2) : 1;\nendrewards\n"
            ),
        "{model}"
    );
}

#[test]
fn every_picture_is_drawn_even_of_a_game_that_cannot_end_or_cannot_last() {
    for game in [
        small(),
        game("goal 9", rules(EndRule::Stay, "2,4")),
        Game::new(Board::new(1, []).unwrap(), rules(EndRule::Overshoot, "d6")).unwrap(),
    ] {
        let pictures = pictures(&Report::of_game(&game).with_simulation(50, 0));
        assert_eq!(
            pictures.iter().map(|picture| picture.0).collect::<Vec<_>>(),
            ["board", "seats", "pairs", "pmf", "cdf", "turns-needed", "visits"]
        );
        assert!(pictures.iter().all(|(_, svg)| svg.ends_with("</svg>\n")
            && !svg.contains("NaN")
            && !svg.contains("inf\"")));
    }
}

#[test]
fn a_chain_has_no_sections_of_a_game() {
    let report = Report::of_markov_chain(&crate::read_chain("0,1\n0,1").unwrap());
    assert!(report.clone().only([Section::Squares]).render(Format::Text).is_ok());
    assert_eq!(
        report
            .only([Section::Length, Section::Jumps])
            .render(Format::Text)
            .unwrap_err()
            .to_string(),
        "unknown section of a chain `jumps`; expected game, formula, optimum, length, strategy, squares, rewards, race, simulation, distribution, starts, removal, trace, matrices, classes, passage, power or mixing"
    );
}

#[test]
fn a_report_is_cancelled_wherever_it_is_asked_to_stop() {
    let stopped_at = |stop: usize| {
        let count = Arc::new(AtomicUsize::new(0));
        let counter = Arc::clone(&count);
        let budget =
            Budget::new().on_progress(move |_| match counter.fetch_add(1, Ordering::Relaxed) {
                earlier if earlier == stop => ControlFlow::Break(()),
                _ => ControlFlow::Continue(()),
            });
        let report = Report::of_game(&family(EndRule::Bounce)).places(60).with_simulation(100, 0);
        let page = report.with_budget(&budget).render(Format::Html);
        (page, count.load(Ordering::Relaxed))
    };
    let (page, reports) = stopped_at(usize::MAX);
    assert!(page.is_ok() && reports > 10, "{reports}");
    for stop in (0..reports).step_by(reports / 10) {
        // Threads can merge two reports into one, so a run may end before a late stop.
        let (page, reports) = stopped_at(stop);
        assert_eq!(page.err(), (reports > stop).then_some(Error::Cancelled), "{stop}");
    }
}

#[test]
fn a_report_builds_its_chain_once() {
    let reports_of_building = |report: Report, format: Format| {
        let tasks = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&tasks);
        let budget = Budget::new().on_progress(move |progress| {
            log.lock().unwrap().push(progress.task);
            ControlFlow::Continue(())
        });
        report.with_budget(&budget).render(format).unwrap();
        let tasks = tasks.lock().unwrap();
        tasks.iter().filter(|&&task| task == "the game's chain").count()
    };
    // Long turns make the chain itself slow enough to report progress.
    let long_turns = rules(EndRule::Overshoot, "d100")
        .with_again_on(1..=4)
        .with_streak(3, ladderchain::Penalty::Stop);
    let slow_report = || Report::of_game(&game("goal 150, 120:20", long_turns.clone()));
    let once = reports_of_building(slow_report().only([Section::Squares]), Format::Text);
    assert!(once > 0);
    let sections = [Section::Length, Section::Squares, Section::Race, Section::Jumps];
    assert_eq!(reports_of_building(slow_report().only(sections), Format::Html), once);
}

#[test]
fn a_refused_picture_is_named_with_its_reason() {
    let report = Report::of_game(&game("goal 1000", rules(EndRule::Overshoot, "d6")));
    let report =
        report.only([Section::Length]).with_budget(&Budget::new().with_memory_limit(2_000_000));
    assert!(matches!(report.pictures().unwrap()[..], [("board", Err(Error::TooCostly { .. }))]));
    assert!(
        report.render(Format::Html).unwrap().contains("the section pictures are past the limits")
    );
}

#[test]
fn a_crowd_gets_certified_digits_for_every_seat() {
    let found =
        json_of(Report::of_game(&family(EndRule::Overshoot)).players(1_000).only([Section::Race]));
    let chances = found["race"]["wins"].as_array().unwrap().iter();
    let total: f64 =
        chances.map(|chance| chance["decimal"].as_str().unwrap().parse::<f64>().unwrap()).sum();
    approx::assert_abs_diff_eq!(total, 1.0, epsilon = 1e-9);
}

#[test]
fn every_document_for_people_opens_with_the_answer() {
    let report = Report::of_game(&small()).only([Section::Length, Section::Race]);
    for format in [Format::Text, Format::Markdown, Format::Latex, Format::Html] {
        let page = report.render(format).unwrap().replace("{}", "").replace(r"\%", "%");
        let at = |text: &str| page.find(text).unwrap_or_else(|| panic!("{format} lacks {text}"));
        assert!(at("needs 9.9 turns on average") < at("Player 1 wins with probability 52.95%"));
        assert!(
            at("at least nine times in ten") < at("The game") && at("The game") < at("variance")
        );
        assert!(
            format != Format::Html || (at("The game") < at("<svg") && at("<svg") < at("variance"))
        );
    }
}

#[test]
fn text_is_short_unless_its_long_tables_are_asked_for() {
    let many_jumps = Board::new(900, (1..200).map(|i| (4 * i, 4 * i + 1))).unwrap();
    let report =
        Report::of_game(&Game::new(many_jumps, rules(EndRule::Stay, "d6")).unwrap()).players(40);
    let brief = report.render(Format::Text).unwrap();
    assert!(
        brief.lines().count() < 70
            && brief.len() < 5_000
            && brief.contains("Long tables are left out"),
        "{brief}"
    );
    let small = Report::of_game(&small());
    assert!(small.clone().full(true).render(Format::Text).unwrap().contains("\nJumps ("));
    assert!(small.turns(3).render(Format::Text).unwrap().contains("on each turn"));
}

#[test]
fn a_tiny_chance_is_not_shown_to_people_as_zero() {
    let report = Report::of_markov_chain(
        &Chain::from_weighted_edges("a", [("a", "b", 1), ("a", "c", 249_999_999_999_999_999_u64)])
            .unwrap(),
    );
    assert!(report.render(Format::Text).unwrap().contains("4.000e-18"));
    assert_eq!(json_of(report)["absorbed"]["b"]["decimal"], "0.000000000000");
}

#[test]
fn every_chain_has_a_picture_of_its_distribution() {
    let names = |edges: &[(u8, u8, u64)]| -> Vec<&str> {
        let pictures = pictures(&Report::of_markov_chain(
            &Chain::from_weighted_edges(0, edges.to_vec()).unwrap(),
        ));
        assert!(pictures.iter().all(|(_, svg)| !svg.contains("NaN")));
        pictures.into_iter().map(|(name, _)| name).collect()
    };
    assert_eq!(names(&[(0, 0, 999_999_999), (0, 1, 1)]), ["states", "pmf", "cdf"]);
    assert_eq!(names(&[(0, 0, 1)]), ["states", "long-run"]);
    assert_eq!(
        names(&(0..30).map(|state| (state, (state + 1) % 30, 1)).collect::<Vec<_>>()),
        ["long-run"]
    );
}

#[test]
fn unusual_names_stay_text_and_stay_readable() {
    let page = |name: &str, format| {
        Report::of_markov_chain(&Chain::from_weighted_edges(name, [(name, "ends", 1)]).unwrap())
            .render(format)
            .unwrap()
    };
    assert!(
        page("a;=1+1;", Format::Csv).contains("a;'=1+1;")
            && !page("a;=1+1;", Format::Csv).contains(";=")
    );
    assert!(
        page("＝1+1", Format::Csv).contains(",'＝1+1")
            && !page("\u{1b}=1", Format::Csv).contains('\u{1b}')
    );
    assert!(page("https://www.a_b.org", Format::Markdown).contains(r"https\://www\.a\_b.org"));
    assert!(page("Dvořák", Format::Latex).contains(r"Dvo\v{r}ák"));
    assert!(
        page("中文中文中文", Format::Text).contains("\n  from 中文中文中文  to ends")
            && page("中文中文中文", Format::Text).contains("\n  states             2")
    );
    let dashed = Report::of_markov_chain(&crate::read_chain("1").unwrap())
        .source("-m.csv")
        .render(Format::Prism)
        .unwrap();
    assert!(dashed.contains("chain ./-m.csv") && dashed.contains("s : [0..1]"));
}

#[test]
fn results_are_written_with_serde() {
    let game = game("goal 6", rules(EndRule::Stay, "d6"));
    let race = game.race(2).unwrap();
    assert_eq!(json!(race)["wins"], json!(["0.545454545455", "0.454545454545"]));
    assert_eq!(json!(race.rounds())["median"], 2);
    assert_eq!(json!(game.length().unwrap())["variance"], "30.000000000000");
    assert_eq!(json!(game.chain().unwrap().r().unwrap())["entries"][0], json!(["1/6"]));
    assert!(
        json!(crate::game("goal 9", rules(EndRule::Stay, "2,4")).length().unwrap())["mean"]
            .is_null()
    );
    assert!(
        serde_json::to_string(&game.race(2).unwrap().with_budget(&Budget::new().with_limit(1)))
            .is_err()
    );
}

#[test]
fn the_headline_claims_no_agreement_that_was_not_tested() {
    let text = |report: Report| {
        report.with_simulation(10, 0).only([Section::Simulation]).render(Format::Text).unwrap()
    };
    assert!(text(Report::of_game(&small())).contains("shares agree"));
    assert!(
        text(Report::of_game(&game("goal 9", rules(EndRule::Stay, "2,4"))))
            .contains("10 had no winner")
    );
    assert!(
        !text(Report::of_markov_chain(&crate::read_chain("0,1\n1,0").unwrap())).contains("agree")
    );
}

#[test]
fn the_rounds_of_three_who_meet_come_when_asked_for_with_no_stored_chain() {
    let game = game("goal 50, 3:50", rules(EndRule::Stay, "d6").with_meet(Meet::Bump));
    let budget = Budget::new().with_memory_limit(30_000_000);
    let report = || Report::of_game(&game).with_budget(&budget).players(3).only([Section::Race]);
    assert_eq!(json_of(report())["race"]["pmf"], Value::Null);
    // Somebody rolls a 3 in the first round with the chance 91/216.
    assert_eq!(json_of(report().turns(2))["race"]["pmf"][0]["decimal"], "0.421296296296");
}
