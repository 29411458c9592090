//! Changes to files, line by line.

use egui::{Label, RichText, Ui};

use crate::board::Board;
use crate::board::diff::{FileDiff, Mark};
use crate::gui::theme;

/// Shows each file's name and summary, and up to `most` of its lines.
pub fn diffs(ui: &mut Ui, board: &Board, diffs: &[FileDiff], most: usize) {
    let colours = theme::colours(ui);
    for diff in diffs {
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.spacing_mut().interact_size.y = 0.0;
            ui.horizontal_wrapped(|ui| {
                ui.label(board.display_path(&diff.path));
                super::note(ui, &diff.summary);
            });
            for (mark, text) in diff.lines.iter().take(most) {
                let (text, colour) = match mark {
                    Mark::Remark => (format!("  {text}"), colours.muted),
                    Mark::Same => (format!("  {text}"), colours.text),
                    Mark::Removed => (format!("- {text}"), colours.error),
                    Mark::Added => (format!("+ {text}"), colours.good),
                };
                let text = RichText::new(text).color(colour);
                ui.add(
                    Label::new(if *mark == Mark::Remark { text.small() } else { text.monospace() }).wrap(),
                );
            }
            if diff.lines.len() > most {
                super::note(ui, format!("  and {} more lines", diff.lines.len() - most));
            }
        });
    }
}
