//! Changes to files, line by line.

use egui::{Label, RichText, Ui};

use crate::board::diff::{FileDiff, Mark, upload_decisions};
use crate::board::{Board, FileKind};
use crate::gui::theme;
use crate::words::count;

/// How an ANSI sequence starts, once its control code has been made visible.
const ESCAPE: &str = "^[[";

/// A longer change of Doorwright's settings is folded away, so that it does not hide the board's own files.
const MOST_OWN_LINES: usize = 8;

/// What leads a review: what was done, in words, and a line for each file.
pub fn summary(ui: &mut Ui, board: &Board, done: &str, diffs: &[FileDiff]) {
    const MOST_FILES: usize = 8;
    let lead = upload_decisions(diffs).map(|decisions| format!("Uploads: {decisions}."));
    let is_of_uploads = |diff: &FileDiff| {
        use FileKind::{AppData, Questions, Settings, Uploads};
        matches!(FileKind::by_name(&diff.path), Some(Questions | Uploads | AppData | Settings))
    };
    lead.iter().for_each(|lead| drop(ui.label(super::bold(lead).size(16.0))));
    match (lead, steps(done).as_slice()) {
        (Some(_), _) if diffs.iter().all(is_of_uploads) => super::note(ui, done),
        (None, [_]) => ui.label(super::bold(done).size(16.0)),
        // A door that was removed in the same save must not be small print.
        (_, steps) => ui.label(super::bold(format!("• {}", steps.join("\n• "))).line_height(Some(20.0))),
    };
    let files = diffs
        .iter()
        .take(MOST_FILES)
        .map(|diff| format!("{}: {}", board.display_path(&diff.path), diff.summary));
    let more = diffs.len().saturating_sub(MOST_FILES);
    let more = (more > 0).then(|| format!("and {}", count(more, "more file")));
    if diffs.len() > 1 {
        ui.weak(files.chain(more).collect::<Vec<_>>().join("\n"));
    }
}

/// The parts of a save's name. A semicolon in a quoted question parts nothing.
fn steps(done: &str) -> Vec<&str> {
    let mut is_quoted = false;
    let ends_step = |character: char| {
        is_quoted = character == '“' || (is_quoted && character != '”');
        character == ';' && !is_quoted
    };
    done.trim_end_matches('.').split(ends_step).map(str::trim).collect()
}

/// Each file's [`diff`] in a card of its own.
pub fn diff_cards(ui: &mut Ui, board: &Board, diffs: &[FileDiff], most: usize) {
    diffs.iter().for_each(|one| super::card(ui, |ui| diff(ui, board, one, most)));
}

/// Shows a file's name and summary, and up to `most` of its lines.
pub fn diff(ui: &mut Ui, board: &Board, diff: &FileDiff, most: usize) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = 0.0;
        let kind = FileKind::by_name(&diff.path);
        ui.horizontal_wrapped(|ui| {
            ui.label(super::bold(board.display_path(&diff.path)));
            super::note(ui, &diff.summary);
            if kind == Some(FileKind::Screen) && diff.lines.iter().any(|(_, text)| text.contains(ESCAPE)) {
                super::note(ui, "(shown without its colours)");
            }
        });
        if kind == Some(FileKind::Settings) && diff.lines.len() > MOST_OWN_LINES {
            let title = RichText::new("Doorwright's own notes about the board").small().weak();
            ui.collapsing(title, |ui| lines(ui, diff, most));
        } else {
            lines(ui, diff, most);
        }
    });
}

fn lines(ui: &mut Ui, diff: &FileDiff, most: usize) {
    let (colours, is_screen) = (theme::colours(ui), FileKind::by_name(&diff.path) == Some(FileKind::Screen));
    for (mark, text) in diff.lines.iter().take(most) {
        let text = if is_screen { without_colours(text) } else { text.clone() };
        let (sign, colour) = match mark {
            Mark::Remark => (' ', colours.muted),
            Mark::Same => (' ', colours.text),
            Mark::Removed => ('-', colours.error),
            Mark::Moved => ('→', colours.muted),
            Mark::Added => ('+', colours.good),
        };
        let text = RichText::new(format!("{sign} {text}")).color(colour);
        let line = Label::new(if *mark == Mark::Remark { text.small() } else { text.monospace() });
        // A drawing falls apart when it is wrapped.
        ui.add(if is_screen { line.truncate() } else { line.wrap() });
    }
    if diff.lines.len() > most {
        super::note(ui, format!("  and {} more lines", diff.lines.len() - most));
    }
}

/// Leaves out the sequences that set colours. Others, which move the cursor, stay in sight.
fn without_colours(line: &str) -> String {
    let mut pieces = line.split(ESCAPE);
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').strip_prefix('m') {
            Some(rest) => text.push_str(rest),
            None => text.extend([ESCAPE, piece]),
        }
    }
    text
}
