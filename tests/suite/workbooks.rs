//! Workbooks, written here part by part.

use std::io::{Cursor, Write};

use ladderchain::{Board, ChainReader, GameFile};
use zip::write::SimpleFileOptions;

const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/// A sheet with these cells. A last line such as `;B2:C2` merges that range.
fn sheet(csv: &str) -> String {
    let (csv, merged) = csv.split_once("\n;").map_or((csv, String::new()), |(csv, range)| {
        (csv, format!(r#"<mergeCells><mergeCell ref="{range}"/></mergeCells>"#))
    });
    let cell = |line: usize, (column, text): (char, &str)| match text.parse::<f64>() {
        Ok(_) => format!(r#"<c r="{column}{line}"><v>{text}</v></c>"#),
        Err(_) if text.starts_with('=') => {
            let (formula, value) = text[1..].split_once('=').unwrap_or((&text[1..], ""));
            let value = if value.is_empty() { String::new() } else { format!("<v>{value}</v>") };
            format!(r#"<c r="{column}{line}"><f>{formula}</f>{value}</c>"#)
        }
        Err(_) => format!(r#"<c r="{column}{line}" t="inlineStr"><is><t>{text}</t></is></c>"#),
    };
    let row = |(line, text): (usize, &str)| {
        let cells: String = ('B'..).zip(text.split(',')).map(|each| cell(line, each)).collect();
        format!(r#"<row r="{line}">{cells}</row>"#)
    };
    format!(
        "<worksheet><sheetData>{}</sheetData>{merged}</worksheet>",
        (2..).zip(csv.lines()).map(row).collect::<String>()
    )
}

/// The sheets are named S0, S1 and so on. Each begins in the cell B2.
fn workbook(sheets: &[&str]) -> Vec<u8> {
    workbook_with(sheets, "")
}

fn workbook_with(sheets: &[&str], calculation: &str) -> Vec<u8> {
    let each = |pattern: &str| {
        (0..sheets.len()).map(|n| pattern.replace('#', &n.to_string())).collect::<String>()
    };
    let links = |links: String| format!("<Relationships>{links}</Relationships>");
    let mut parts = vec![
        (
            "_rels/.rels".to_owned(),
            links(format!(
                r#"<Relationship Id="w" Type="{RELATIONSHIPS}/officeDocument" Target="xl/workbook.xml"/>"#
            )),
        ),
        (
            "xl/workbook.xml".into(),
            format!(
                r#"<workbook xmlns:r="{RELATIONSHIPS}"><sheets>{}</sheets><calcPr {calculation}/></workbook>"#,
                each(r#"<sheet name="S#" sheetId="1#" r:id="r#"/>"#)
            ),
        ),
        (
            "xl/_rels/workbook.xml.rels".into(),
            links(each(&format!(
                r#"<Relationship Id="r#" Type="{RELATIONSHIPS}/worksheet" Target="worksheets/s#.xml"/>"#
            ))),
        ),
    ];
    parts.extend(
        sheets.iter().enumerate().map(|(n, csv)| (format!("xl/worksheets/s{n}.xml"), sheet(csv))),
    );
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(
            name,
            SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored),
        )
        .unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn mean(reader: ChainReader, bytes: &[u8]) -> Result<String, String> {
    let file = reader.read_from("m.xlsx", bytes).map_err(|error| error.to_string())?;
    Ok(file.chain().length().mean().unwrap().to_string())
}

#[test]
fn a_board_is_read_from_the_only_sheet_that_is_filled() {
    let bytes = workbook(&["", "Our board\nto,from\n16,4\n3,21"]);
    let game = GameFile::from_reader("b.xlsx", &bytes[..]).unwrap().game().unwrap();
    assert_eq!(game.board(), &Board::new(100, [(4, 16), (21, 3)]).unwrap());
}

#[test]
fn one_of_several_sheets_must_be_named() {
    let bytes = workbook(&["0.5,0.5\n0,1", ",a,b\na,0.90000000000000002,0.1"]);
    assert!(mean(ChainReader::new(), &bytes).unwrap_err().ends_with("`sheet`"));
    assert_eq!(mean(ChainReader::new().sheet("s1"), &bytes), Ok("10".into()));
}

#[test]
fn a_formula_with_no_value_is_not_taken_for_an_empty_cell() {
    let refusal =
        mean(ChainReader::new().normalize(true), &workbook(&["1,=1+1\n0,1"])).unwrap_err();
    assert!(refusal.contains("line 2: a formula has no saved value"), "{refusal}");
}

#[test]
fn a_workbook_that_would_unpack_past_the_limit_is_refused() {
    const DIRECTORY_ENTRY: &[u8] = b"PK\x01\x02";
    const UNPACKED_SIZE: usize = 24;
    let mut bytes = workbook(&["0,1\n0,1"]);
    let size =
        bytes.windows(4).rposition(|window| window == DIRECTORY_ENTRY).unwrap() + UNPACKED_SIZE;
    bytes[size..size + 4].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    assert!(mean(ChainReader::new(), &bytes).unwrap_err().contains("limit of 256 MiB"));
}

#[test]
fn a_formula_is_read_only_if_a_spreadsheet_computed_it() {
    let counts = |sheet, calculation| {
        mean(ChainReader::new().normalize(true), &workbook_with(&[sheet], calculation))
    };
    let placeholder = counts("=1+2=0,1\n0,1", r#"fullCalcOnLoad="1""#);
    assert!(placeholder.unwrap_err().contains("open the workbook in a spreadsheet, and save it"));
    assert_eq!(counts("=1+2=3,1\n0,1", r#"fullCalcOnLoad="0""#), Ok("4".into()));
    assert_eq!(counts("3,1\n0,1", r#"fullCalcOnLoad="1""#), Ok("4".into()));
}

#[test]
fn a_title_may_be_merged_but_a_value_may_not() {
    let read = |cells: &str| {
        ChainReader::new().sequences(true).wide(true).read_from("w.xlsx", &workbook(&[cells])[..])
    };
    assert!(read("Plans\nid,t1,t2,t3\nu,a,a,b\n;B2:E2").is_ok());
    assert!(read("id,t1,t2,t3\nu,a,,b\n;C3:D3").unwrap_err().to_string().contains("merged"));
}
