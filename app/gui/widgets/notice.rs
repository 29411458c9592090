//! Problems, warnings and notes. Each has a sign as well as a colour.

use doorwright_formats::Severity;
use egui::{Color32, Label, RichText, Ui};

use crate::board::{Board, BoardPath};
use crate::doctor::Finding;
use crate::gui::{Cx, theme};

pub fn severity_colour(ui: &Ui, severity: Severity) -> Color32 {
    let colours = theme::colours(ui);
    match severity {
        Severity::Error => colours.error,
        Severity::Warning => colours.warning,
        Severity::Note => colours.muted,
    }
}

pub fn severity_sign(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "✕",
        Severity::Warning => "⚠",
        Severity::Note => "•",
    }
}

/// Messages name a file by its path from the board's folder. The window spells those paths as DOS does.
pub fn with_dos_paths(board: &Board, message: &str) -> String {
    let respell = |word: &str| match file_named(board, word) {
        Some((spelled, path)) => word.replacen(spelled, &board.display_path(&path), 1),
        None => word.to_owned(),
    };
    message.split_inclusive([' ', '\n']).map(respell).collect()
}

/// A word without its punctuation, and the board's file that it names.
fn file_named<'a>(board: &Board, word: &'a str) -> Option<(&'a str, BoardPath)> {
    let bare = word.trim_end_matches([' ', '\n', '.', ',', ':', ';']);
    let path = bare.contains('/').then(|| BoardPath::new(bare))?;
    board.kind(&path).map(|_| (bare, path))
}

/// Messages with DOS paths. Those that differ only in their file's folder, as each node's do, become one.
pub fn said_once<'a>(board: &Board, messages: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    // Each message, its first file, and the other folders that have such a file.
    let mut merged = Vec::<(&str, &str, Vec<String>)>::new();
    for message in messages {
        let Some((spelled, path)) = message.split(' ').find_map(|word| file_named(board, word)) else {
            merged.push((message, "", Vec::new()));
            continue;
        };
        let is_alike = |first: &str, file: &str| {
            BoardPath::new(file).dos_name() == path.dos_name() && first.replacen(file, spelled, 1) == *message
        };
        match merged.iter_mut().find(|(first, file, _)| is_alike(first, file)) {
            Some((.., others)) => others.push(board.display_path(&path.parent())),
            None => merged.push((message, spelled, Vec::new())),
        }
    }
    let say = |(message, file, others): (&str, &str, Vec<String>)| match others.is_empty() {
        true => message.to_owned(),
        false => message.replacen(file, &format!("{file} (also in {})", others.join(", ")), 1),
    };
    merged.into_iter().map(|one| with_dos_paths(board, &say(one))).collect()
}

/// A sentence in its severity's colour, as under a field.
pub fn message(ui: &mut Ui, severity: Severity, text: &str) {
    let text =
        format!("{} {}", severity_sign(severity), crate::board::diff::visible(text).replace("^J", "\n"));
    ui.add(Label::new(RichText::new(text).color(severity_colour(ui, severity))).wrap());
}

/// Why something was refused or has failed.
pub fn error(ui: &mut Ui, reason: impl ToString) {
    message(ui, Severity::Error, &reason.to_string());
}

pub fn warning(ui: &mut Ui, text: impl ToString) {
    message(ui, Severity::Warning, &text.to_string());
}

/// A sentence in a box of its own, perhaps with a button. True when that is clicked.
pub fn banner(ui: &mut Ui, severity: Severity, text: &str, button: Option<&str>) -> bool {
    super::outlined_card(ui, severity_colour(ui, severity), |ui| {
        let Some(button) = button else {
            message(ui, severity, text);
            return false;
        };
        let sides = egui::Sides::new().shrink_left().wrap();
        sides.show(ui, |ui| message(ui, severity, text), |ui| ui.button(button).clicked()).1
    })
}

/// A sentence cut to one row, with a button at the right. True when that is clicked.
pub fn notice_line(ui: &mut Ui, severity: Severity, text: &str, button: &str) -> bool {
    let text = format!("{} {}", severity_sign(severity), crate::board::diff::visible(text));
    let text = RichText::new(text).color(severity_colour(ui, severity));
    super::sides(ui, |ui| drop(ui.label(text)), |ui| ui.button(button).clicked())
}

/// One finding with the button that fixes it.
pub fn finding(ui: &mut Ui, cx: &mut Cx<'_>, finding: &Finding) {
    finding_at(ui, cx, "", finding);
}

/// The same after `place`, such as "Line 3: ".
pub fn finding_at(ui: &mut Ui, cx: &mut Cx<'_>, place: &str, finding: &Finding) {
    message(ui, finding.severity, &format!("{place}{}", with_dos_paths(cx.board, &finding.message)));
    if let Some(fix) = finding.fix.as_ref().filter(|fix| ui.button(&fix.label).clicked()) {
        cx.apply(fix.change(cx.board));
    }
}

/// The findings on one line of a file, or with `None` on the file as a whole.
pub fn findings(ui: &mut Ui, cx: &mut Cx<'_>, file: &BoardPath, line: Option<usize>) {
    cx.findings_at(file, line).into_iter().for_each(|found| finding(ui, cx, found));
}
