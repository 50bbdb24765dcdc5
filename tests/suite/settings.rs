//! Every pair of a setting and a section.
//!
//! A report has a note for each setting that none of its sections declares. So a section's values
//! may change with a setting only if there is no such note, and must change on some input if there is none.

use std::collections::BTreeMap;

use ladderchain::{Aim, ChainReader, Flag, Format, GameFile, Report, Result, Section};
use serde_json::Value;

/// A flag's name and its values.
type Given = (&'static str, &'static [&'static str]);

/// Makes a report with these flags.
type Subject = Box<dyn Fn(&[Given]) -> Result<Report>>;

/// Each setting before and after a change. A setting with no value before is not given at first.
const GAME_CHANGES: [(Option<Given>, Given); 10] = [
    (None, ("meet", &["bump"])),
    (None, ("players", &["3"])),
    (None, ("from", &["1", "3"])),
    (Some(("best-of", &["3"])), ("best-of", &["5"])),
    (None, ("equal-turns", &[])),
    (None, ("alternate", &[])),
    (Some(("head-start", &["1/2"])), ("head-start", &["9/10"])),
    (Some(("games", &["50"])), ("games", &["60"])),
    (None, ("seed", &["7"])),
    (Some(("turns", &["2"])), ("turns", &["3"])),
];
const CHAIN_CHANGES: [(Option<Given>, Given); 7] = [
    (None, ("from", &["b"])),
    (Some(("players", &["2"])), ("players", &["3"])),
    (Some(("games", &["50"])), ("games", &["60"])),
    (None, ("seed", &["7"])),
    (Some(("turns", &["2"])), ("turns", &["3"])),
    (None, ("horizon", &["2"])),
    (None, ("discount", &["3%"])),
];

/// These flags choose what is printed, and no section's values depend on them.
const OUTPUT_FLAGS: [&str; 5] = ["digits", "exact", "no-fractions", "full", "only"];

fn has(flags: &[Flag], name: &str) -> bool {
    flags.iter().any(|flag| flag.name == name)
}

fn game(text: &'static str) -> Subject {
    Box::new(move |given| {
        let mut file = GameFile::from_reader("game.json", text.as_bytes())?;
        let (of_file, of_report): (Vec<Given>, Vec<Given>) =
            given.iter().partition(|(name, _)| has(&GameFile::flags(), name));
        for (name, values) in of_file {
            file = file.with_flag(name, values)?;
        }
        with_flags(Report::of_game_file(&file)?, &of_report)
    })
}

fn chain(text: &'static str, reader: fn() -> ChainReader) -> Subject {
    Box::new(move |given| {
        let mut reader = reader();
        let (of_reader, of_report): (Vec<Given>, Vec<Given>) =
            given.iter().partition(|(name, _)| has(&ChainReader::flags(), name));
        for (name, values) in of_reader {
            reader = reader.with_flag(name, values)?;
        }
        let file = reader.read_from("chain.csv", text.as_bytes())?;
        let mut report = Report::of_chain_file(&file);
        if file.family().is_none() {
            report =
                report.with_rewards("cost", &file.chain().rewards(|state| state.len() as u32)?);
        }
        with_flags(report, &of_report)
    })
}

fn with_flags(report: Report, given: &[Given]) -> Result<Report> {
    given.iter().try_fold(report, |report, (name, values)| report.with_flag(name, values))
}

/// The values of one section, without the statement of the subject and the command.
fn values(report: &Report) -> Result<Value> {
    let mut json: Value = serde_json::from_str(&report.render(Format::Json)?).unwrap();
    json.as_object_mut().unwrap().retain(|key, _| !["about", "game", "chain"].contains(&&key[..]));
    Ok(json)
}

/// Returns the number of pairs that a section declares.
fn check_pairs(subjects: &[Subject], changes: &[(Option<Given>, Given)]) -> usize {
    // For each declared pair, whether the change had an effect on some subject.
    let mut has_effect: BTreeMap<(&str, String), bool> = BTreeMap::new();
    for subject in subjects {
        for &section in Section::ALL.iter().filter(|&&section| section != Section::Game) {
            for &(_, change @ (name, _)) in changes {
                let before: Vec<Given> = changes.iter().filter_map(|&(before, _)| before).collect();
                let others = before.iter().copied().filter(|&(other, _)| other != name);
                let after: Vec<Given> = others.chain([change]).collect();
                let [before, after] =
                    [before, after].map(|given| subject(&given).unwrap().only([section]));
                let Ok(old) = values(&before) else { continue };
                // A section that cannot honour a setting refuses it, which accounts for it too.
                let is_changed = values(&after).map_or(true, |new| new != old);
                let notes = after.notes(Format::Json).unwrap_or_default();
                if notes.iter().any(|note| note.starts_with(&format!("--{name} "))) {
                    assert!(!is_changed, "{section} depends on --{name}, but does not declare it");
                } else {
                    *has_effect.entry((name, section.to_string())).or_default() |= is_changed;
                }
            }
        }
    }
    let idle: Vec<_> = has_effect.iter().filter(|(_, has_effect)| !**has_effect).collect();
    assert!(idle.is_empty(), "these settings are declared, but change nothing: {idle:?}");
    has_effect.len()
}

#[test]
fn a_section_of_a_game_depends_on_the_settings_that_it_declares_and_no_others() {
    let subjects = [
        game(r#"{"goal": 7, "jumps": {"2": 5, "6": 1}, "rules": {"end": "stay", "die": "d3"}}"#),
        game(r#"{"goal": 7, "jumps": {"4": 0}, "rules": {"end": "stay", "choose": ["d2", "d3"]}}"#),
    ];
    assert!(check_pairs(&subjects, &GAME_CHANGES) > 20);
    let in_p = game(r#"{"goal": 5, "rules": {"end": "stay", "die": "1:p,2:1-p"}}"#);
    assert!(
        check_pairs(&[in_p], &[GAME_CHANGES[0], GAME_CHANGES[1], GAME_CHANGES[2], GAME_CHANGES[8]])
            > 0
    );
}

#[test]
fn a_section_of_a_chain_depends_on_the_settings_that_it_declares_and_no_others() {
    const MATRIX: &str = ",a,b,c,won,lost\na,.2,.3,.2,.2,.1\nb,0,.5,.2,.1,.2\nc,0,.1,.1,.7,.1\n";
    const ACTIONS: &str = "state,action,next_state,probability\n\
        a,bold,won,0.6\na,bold,b,0.4\na,slow,b,1\nb,go,won,0.5\nb,go,b,0.5\n";
    let subjects = [
        chain(MATRIX, ChainReader::new),
        chain(MATRIX, || ChainReader::new().to(["won"])),
        chain(",a,b\na,.5,.5\nb,.1,.9\n", ChainReader::new),
        chain(ACTIONS, || ChainReader::new().aim(Aim::Fastest)),
    ];
    assert!(check_pairs(&subjects, &CHAIN_CHANGES) > 15);
    let further: [(Option<Given>, Given); 2] =
        [(None, ("from", &["b:2"])), (Some(("horizon", &["2"])), ("horizon", &["3"]))];
    assert!(check_pairs(&subjects, &further) > 5);
}

#[test]
fn the_optimum_depends_on_a_discount_unless_it_is_a_probability() {
    const ACTIONS: &str = "from,action,to,probability\na,bold,won,0.6\na,bold,a,0.3\na,bold,lost,0.1\na,slow,a,0.9\na,slow,won,0.1\n";
    for (aim, is_discounted) in [(Aim::Fastest, true), (Aim::Likeliest, false)] {
        let file = ChainReader::new()
            .aim(aim)
            .to(["won"])
            .read_decisions_from("m.csv", ACTIONS.as_bytes())
            .unwrap();
        let before = Report::of_decision_file(&file).unwrap().only([Section::Optimum]);
        let after = before.clone().with_flag("discount", &["3%"]).unwrap();
        assert_eq!(values(&before).unwrap() != values(&after).unwrap(), is_discounted);
        assert_eq!(after.notes(Format::Json).unwrap().is_empty(), is_discounted);
    }
}

#[test]
fn every_flag_of_a_report_is_among_the_changes() {
    for (flags, changes) in
        [(Report::game_flags(), &GAME_CHANGES[..]), (Report::chain_flags(), &CHAIN_CHANGES)]
    {
        for Flag { name, .. } in flags {
            let is_changed = changes.iter().any(|(_, (changed, _))| *changed == name);
            assert!(is_changed || OUTPUT_FLAGS.contains(&name), "no test changes --{name}");
        }
    }
}
