//! The worked matrices as equations, and the diagram of their states.

use super::escape::escape;
use crate::report::pictures::cut_to;
use crate::report::pictures::diagram::{Arrow, Diagram};
use crate::report::table::{Cell, Table};

/// `\fitted` shrinks an equation that is wider than a page.
pub const PREAMBLE: &str = r"\usepackage{amsmath,graphicx,tikz}
\setcounter{MaxMatrixCols}{40}
\newsavebox{\worked}
\newcommand{\fitted}[1]{\sbox{\worked}{\renewcommand{\arraystretch}{1.3}$#1$}%
\ifdim\wd\worked>\linewidth\sbox{\worked}{\resizebox{\linewidth}{!}{\usebox{\worked}}}\fi
\par\nopagebreak\medskip\centerline{\usebox{\worked}}}";

pub fn matrix(left_side: &str, table: &Table) -> String {
    let entry = |cell: &Cell| match cell.text().split_once('/') {
        Some((numer, denom)) => format!(r"\frac{{{numer}}}{{{denom}}}"),
        None => cell.text(),
    };
    let rows: Vec<String> = table
        .rows
        .iter()
        .map(|row| row.cells.iter().map(entry).collect::<Vec<String>>().join(" & "))
        .collect();
    let states: Vec<&str> = table.rows.iter().map(|row| &row.label.shown[..]).collect();
    let columns: Vec<&str> = table.headings.iter().map(|heading| &heading.shown[..]).collect();
    let order = escape(&format!("Rows: {}. Columns: {}.", states.join(", "), columns.join(", ")));
    format!(
        "{order}\n\\fitted{{{left_side} = \\begin{{pmatrix}}\n{}\n\\end{{pmatrix}}}}",
        rows.join(" \\\\\n")
    )
}

/// The state diagram in TikZ. The states lie on an ellipse, clockwise from the left.
pub fn diagram(diagram: &Diagram) -> String {
    const MOST_LETTERS: usize = 10;
    let names = &diagram.names;
    let angle = |state: usize| 180 - (360 * state / names.len()) as i32;
    let radius = (1.5 + 0.5 * names.len() as f64).min(6.0);
    let mut lines = vec![
        r"\subsection*{The states (the start is shaded, and an absorbing state has two rings)}".to_owned(),
        r"\centerline{\begin{tikzpicture}[>=stealth, state/.style={draw, circle, font=\scriptsize, inner sep=2pt, minimum size=8mm},".into(),
        r"chance/.style={fill=white, inner sep=1pt, font=\scriptsize}]".into(),
    ];
    for (state, name) in names.iter().enumerate() {
        let shade = if diagram.starts.contains(&state) { ", fill=black!15" } else { "" };
        let rings = if diagram.is_absorbing[state] { ", double" } else { "" };
        let name = escape(&cut_to(name, MOST_LETTERS));
        lines.push(format!(
            r"\node[state{shade}{rings}] (s{state}) at ({}:{radius:.1} and {:.1}) {{{name}}};",
            angle(state),
            0.8 * radius
        ));
    }
    for Arrow { from, to, label, along } in &diagram.arrows {
        let way = if to == from {
            format!("out={}, in={}, looseness=6", angle(*from) + 20, angle(*from) - 20)
        } else {
            "bend right=10".into()
        };
        let text = label.replace('≈', r"$\approx$");
        lines.push(format!(
            r"\draw[->] (s{from}) to[{way}] node[chance, pos={along:.2}] {{{text}}} (s{to});"
        ));
    }
    lines.push(r"\end{tikzpicture}}".into());
    lines.join("\n")
}
