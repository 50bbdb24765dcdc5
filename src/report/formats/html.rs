//! HTML output: one self-contained page, with pictures.

use crate::report::document::{Document, LEGEND, LongFraction};
use crate::report::escape::xml;
use crate::report::table::{Grid, Table};

const HEAD: &str = r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<link rel="icon" href="data:,">"#;

const STYLE: &str = "\
body{font:16px/1.45 system-ui,sans-serif;color:#1a1a1a;background:#fff;max-width:62rem;margin:2rem auto;padding:0 1rem}\
h1{font-size:1.7rem;line-height:1.2;overflow-wrap:anywhere}\
h2{margin:2rem 0 .5rem;font-size:1.2rem}\
.answer{font-size:1.15rem;max-width:45rem;overflow-wrap:anywhere}\
div{overflow:auto}\
details div{max-height:32rem}\
summary{cursor:pointer;color:#005a8c}\
table{border-collapse:collapse;font-variant-numeric:tabular-nums}\
th,td{padding:.15rem .7rem;border-bottom:1px solid #ddd;text-align:left;vertical-align:top}\
th{position:sticky;top:0;background:#f2f2f2}\
.n{text-align:right}\
pre{white-space:pre-wrap;overflow-wrap:anywhere;background:#f2f2f2;padding:.7rem}\
.pictures{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(28rem,100%),1fr));gap:1rem;margin:2rem 0}\
figure{margin:0;break-inside:avoid}\
svg{max-width:100%;height:auto}\
@media(max-width:30rem){body{margin:1rem auto;padding:0 .5rem}table{font-size:.8rem}th,td{padding:.15rem .3rem}}\
@media print{body{font-size:10pt;margin:0}h2{break-after:avoid}tr{break-inside:avoid}th{position:static}\
div,details div{overflow:visible;max-height:none}td{overflow-wrap:anywhere}.pictures{grid-template-columns:1fr 1fr}}";

/// A table with more rows than this is collapsed until the reader opens it.
const MOST_OPEN_ROWS: usize = 20;
/// A table with more bytes of text than this, such as the jumps of a large board, is collapsed until it is opened.
const MOST_OPEN_BYTES: usize = 4_000;

pub fn html(document: &Document) -> String {
    let pictures = &document.pictures;
    let title = xml(&document.title);
    let mut lines =
        vec![format!("{HEAD}\n<title>{title}</title>\n<style>{STYLE}</style>\n<h1>{title}</h1>")];
    if !document.headline.is_empty() {
        lines.push(format!(r#"<p class="answer">{}</p>"#, xml(&document.headline.join(" "))));
    }
    let (subject, figures) = document.tables.split_at(1);
    lines.extend(subject.iter().map(section));
    if !pictures.is_empty() {
        let figures: Vec<String> =
            pictures.iter().map(|svg| format!("<figure>{svg}</figure>")).collect();
        lines.push(format!("<section class=\"pictures\">\n{}\n</section>", figures.join("\n")));
    }
    lines.extend(figures.iter().map(section));

    let fractions = document.long_fractions();
    if !fractions.is_empty() {
        lines.push(format!("<h2>{}</h2>", LongFraction::HEADING));
    }
    for LongFraction { place, digits } in fractions {
        lines.push(format!(
            "<details><summary>{}</summary><pre>{digits}</pre></details>",
            xml(&place)
        ));
    }

    lines.push(format!("<p>{LEGEND} {}</p>", document.credit()));
    lines.extend(document.command.iter().map(|command| format!("<pre>{}</pre>", xml(command))));
    lines.push("</html>\n".into());
    lines.join("\n")
}

fn section(table: &Table) -> String {
    let grid = table.grid();
    let mut body = format!("<div><table>\n{}\n</table></div>", rows(&grid));
    let bytes: usize = grid.body.iter().flatten().map(String::len).sum();
    if grid.body.len() > MOST_OPEN_ROWS || bytes > MOST_OPEN_BYTES {
        body = format!("<details><summary>{} rows</summary>{body}</details>", grid.body.len());
    }
    format!("<h2>{}</h2>\n{body}", xml(&table.heading()))
}

fn rows(grid: &Grid) -> String {
    let is_numeric = grid.numeric_columns();
    let row = |cells: &[String], tag: &str| {
        let mut row = String::from("<tr>");
        for (cell, &is_numeric) in cells.iter().zip(&is_numeric) {
            let class = if is_numeric { r#" class="n""# } else { "" };
            row += &format!("<{tag}{class}>{}</{tag}>", xml(cell));
        }
        row + "</tr>"
    };
    let mut rows = vec![row(&grid.header, "th")];
    rows.extend(grid.body.iter().map(|cells| row(cells, "td")));
    rows.join("\n")
}
