//! Markdown and HTML.

use super::{FRACTIONS, numeric_columns, one_line};
use crate::report::document::{Document, GENERATOR, LEGEND};

pub fn markdown(document: &Document) -> String {
    let mut blocks = vec![format!("# {}", escape_markdown(&document.title))];
    for table in document.all_tables() {
        let grid = table.grid();
        let mut lines: Vec<String> = grid
            .iter()
            .map(|row| {
                row.iter().map(|cell| format!("| {} ", escape_markdown(cell))).collect::<String>()
                    + "|"
            })
            .collect();
        lines.insert(
            1,
            numeric_columns(&grid)
                .iter()
                .map(|&right| if right { "|--:" } else { "|---" })
                .collect::<String>()
                + "|",
        );
        blocks.push(format!("## {}\n\n{}", escape_markdown(&table.title), lines.join("\n")));
    }
    for (index, (place, fraction)) in document.long_fractions().into_iter().enumerate() {
        blocks.extend((index == 0).then(|| format!("## {FRACTIONS}")));
        blocks.push(format!("{}\n\n    {fraction}", escape_markdown(&place)));
    }
    // Nothing can break out of an indented block of one line.
    blocks.push(format!(
        "{LEGEND} Made by {GENERATOR}. To reproduce:\n\n    {}\n",
        one_line(&document.command)
    ));
    blocks.join("\n\n")
}

fn escape_markdown(text: &str) -> String {
    one_line(text)
        .chars()
        .flat_map(|c| [r"\`*_[]<>|&#~$!@".contains(c).then_some('\\'), Some(c)])
        .flatten()
        .collect()
}

const STYLE: &str = "body{font:16px/1.45 system-ui,sans-serif;color:#1a1a1a;background:#fff;max-width:62rem;margin:2rem auto;padding:0 1rem}\
h2{margin-top:2rem;font-size:1.2rem}div{overflow:auto;max-height:32rem}table{border-collapse:collapse;font-variant-numeric:tabular-nums}\
th,td{padding:.15rem .7rem;border-bottom:1px solid #ddd;text-align:left;vertical-align:top}th{position:sticky;top:0;background:#f2f2f2}\
.n{text-align:right}pre{white-space:pre-wrap;overflow-wrap:anywhere;background:#f2f2f2;padding:.7rem}\
figure{margin:2rem 0}svg{max-width:100%;height:auto}@media print{div{max-height:none}}";

pub fn html(document: &Document, pictures: &[(&str, String)]) -> String {
    let title = escape_xml(&document.title);
    let mut lines = vec![
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">".to_owned(),
        format!("<link rel=\"icon\" href=\"data:,\">\n<title>{title}</title>\n<style>{STYLE}</style>\n<h1>{title}</h1>"),
    ];
    for table in document.all_tables() {
        let grid = table.grid();
        let numeric = numeric_columns(&grid);
        lines.push(format!("<h2>{}</h2>\n<div><table>", escape_xml(&table.title)));
        for (row, tag) in grid.iter().zip(["th"].into_iter().chain(std::iter::repeat("td"))) {
            let cell = |(text, &right): (&String, &bool)| {
                format!(
                    "<{tag}{}>{}</{tag}>",
                    if right { " class=\"n\"" } else { "" },
                    escape_xml(text)
                )
            };
            lines.push(format!(
                "<tr>{}</tr>",
                row.iter().zip(&numeric).map(cell).collect::<String>()
            ));
        }
        lines.push("</table></div>".into());
    }
    lines.extend((!pictures.is_empty()).then(|| "<h2>Pictures</h2>".to_owned()));
    lines.extend(pictures.iter().map(|(_, svg)| format!("<figure>{svg}</figure>")));
    for (index, (place, fraction)) in document.long_fractions().into_iter().enumerate() {
        lines.extend((index == 0).then(|| format!("<h2>{FRACTIONS}</h2>")));
        lines.push(format!(
            "<details><summary>{}</summary><pre>{fraction}</pre></details>",
            escape_xml(&place)
        ));
    }
    lines.push(format!(
        "<p>{LEGEND} Made by {GENERATOR}. To reproduce:</p>\n<pre>{}</pre>\n</html>\n",
        escape_xml(&document.command)
    ));
    lines.join("\n")
}

pub fn escape_xml(text: &str) -> String {
    one_line(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
