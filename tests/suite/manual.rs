//! The commands and the links of the manual. Its Rust blocks are doctests.

use std::fs;
use std::path::Path;

use crate::programs::Folder;

/// The name and the text of the README, and of each page in `docs`.
fn pages() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.filter(|path| path.is_file()).chain([root.join("README.md")]);
    let page = |path: &Path| {
        let text = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
        (path.file_name().unwrap().to_string_lossy().into(), text)
    };
    paths.map(|path| page(&path)).collect()
}

/// Whether an output consists of the lines that are shown, where a line `...` stands for any others.
fn is_shown(output: &str, shown: &str) -> bool {
    let mut parts = shown.split("...\n");
    let Some(mut rest) = output.strip_prefix(parts.next().unwrap()) else { return false };
    for part in parts {
        let Some((_, after)) = rest.split_once(part) else { return false };
        rest = after;
    }
    rest.is_empty() || shown.ends_with("...\n")
}

/// A block `console` is a command and its output. A block with a file's name is that file.
#[test]
fn each_command_prints_what_the_manual_shows() {
    let mut commands = 0;
    for (name, page) in pages() {
        let mut folder = Folder::new(&name);
        for block in page.split("```").skip(1).step_by(2) {
            let (info, text) = block.split_once('\n').unwrap();
            if let Some(file) = info.split(' ').nth(1) {
                folder = folder.with(file, text);
            } else if info == "console" {
                let (command, shown) = text.split_once('\n').unwrap();
                let run = folder.pipe(command.strip_prefix("$ ladderchain ").unwrap(), "");
                let output = run.stderr + &run.stdout;
                assert!(is_shown(&output, shown), "{name}: {command}\n{output}");
                let printed = run.stdout.lines().last().unwrap_or_default().trim();
                if let Some(reproducing) = printed.strip_prefix("ladderchain ") {
                    assert_eq!(folder.pipe(reproducing, "").stdout, run.stdout, "{command}");
                }
                commands += 1;
            }
        }
    }
    assert!(commands >= 12);
}

#[test]
fn each_link_between_pages_leads_to_a_page() {
    let pages = pages();
    for (name, page) in &pages {
        let prose: String = page.split("```").step_by(2).collect();
        for label in prose.split("][").skip(1).map(|rest| rest.split(']').next().unwrap()) {
            let file = format!("{label}.md");
            assert!(
                page.contains(&format!("\n[{label}]: {file}\n")),
                "{name} does not define {label}"
            );
            assert!(pages.iter().any(|(other, _)| *other == file), "{name} links to {file}");
        }
        // Such a link would not work in rustdoc.
        assert!(name == "README.md" || !prose.contains(".md)"), "{name} links to a file directly");
    }
}
