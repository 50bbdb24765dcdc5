//! The sections `jumps` and `what_if`.

use serde_json::{Value, json};

use super::fields::{Field, Writer, values};
use super::states::by_label;
use crate::analysis::WhatIf;
use crate::error::Result;
use crate::game::Game;
use crate::report::document::{Cell, Table};

pub(super) fn jumps(writer: &mut Writer, game: &Game, what_if: &WhatIf) -> Result<()> {
    let jumps = game.board().jumps();
    let without = what_if
        .without_each_jump()
        .map(|changes| changes.into_iter().map(|change| change.mean).collect());
    let columns = vec![
        (
            "to",
            jumps.clone().map(|(_, to)| Field { cell: Cell::words(to), json: to.into() }).collect(),
        ),
        ("taken", writer.column("jumps/taken", values(what_if.taken()), jumps.len())?),
        ("mean_without", writer.column("jumps/mean_without", without, jumps.len())?),
    ];
    let mut table = Table::new("Jumps", &["from", "to", "times taken", "mean without it"]);
    let json = by_label(&mut table, jumps.map(|(from, _)| from), columns);
    writer.section("jumps", json, [table]);
    Ok(())
}

/// The best candidate in words and as JSON, and the key and field of its figure.
type Choice = (String, Value, &'static str, Field);

pub(super) fn what_if(writer: &mut Writer, what_if: &WhatIf) -> Result<()> {
    let die = what_if.best_die().map(|best| {
        best.map(|(sides, mean)| {
            (format!("d{sides}"), json!({ "sides": sides }), "mean", writer.fraction(mean))
        })
    });
    let [ladder, snake] = [what_if.worst_ladder(), what_if.best_snake()].map(|best| {
        best.map(|best| {
            best.and_then(|c| {
                Some((
                    format!("{} to {}", c.from, c.to),
                    json!({ "from": c.from, "to": c.to }),
                    "mean",
                    writer.fraction(c.mean?),
                ))
            })
        })
    });
    let head_start = what_if.head_start().and_then(|best| {
        best.map(|(square, chance)| {
            Ok((
                format!("square {square}"),
                json!({ "square": square }),
                "first_wins",
                writer.figure(&chance, true)?,
            ))
        })
        .transpose()
    });
    let choices: [(&str, &str, Result<Option<Choice>>); 4] = [
        ("best_die", "fair die with the least mean", die),
        ("worst_ladder", "new ladder with the greatest mean", ladder),
        ("best_snake", "new snake with the least mean", snake),
        ("head_start", "fairest head start, and seat 1's chance", head_start),
    ];
    let (mut table, mut json) = (Table::new("What if", &["change", "which", "value"]), json!({}));
    for (key, label, choice) in choices {
        json[key] = Value::Null;
        match writer.afford(&format!("what_if/{key}"), choice)? {
            Some(Some((words, entry, figure_key, field))) => {
                table.push(label, [Cell::words(words), field.cell]);
                json[key] = entry;
                json[key][figure_key] = field.json;
            }
            Some(None) => table.push(label, [Cell::words("none")]),
            None => table.push(label, [Field::refused().cell]),
        }
    }
    writer.section("what_if", json, [table]);
    Ok(())
}
