//! The dialogs about unsaved work: reviewing it, leaving it, a clash with the disk, and work left by a crash.

use doorwright_formats::Severity;
use egui::Ui;

use super::Answer;
use crate::board::diff::FileDiff;
use crate::board::{BoardState, FileVersions, Keep};
use crate::gui::session::{Session, StopFor};
use crate::gui::widgets::{self, dialog, dialog_body, dialog_buttons, focus_by_default};
use crate::words::count;

const MOST_LINES: usize = 500;
/// More unsaved files than this are counted, not named.
const MOST_NAMES: usize = 6;

/// True while it stays open.
pub fn review(ui: &Ui, session: &mut Session) -> bool {
    let (closed, escaped) = dialog(ui, "Review before saving", 820.0, |ui| {
        let diffs = session.diffs();
        dialog_body(ui, |ui| {
            let done = match session.has_unsaved() {
                true => format!("{}.", session.history.summary(&session.board)),
                false => "Everything is saved.".to_owned(),
            };
            widgets::summary(ui, &session.board, &done, &diffs);
            let warnings = session.warnings();
            if !warnings.is_empty() {
                widgets::outlined_card(ui, widgets::severity_colour(ui, Severity::Warning), |ui| {
                    warnings.iter().for_each(|warning| widgets::warning(ui, warning));
                });
            }
            widgets::diff_cards(ui, &session.board, &diffs, MOST_LINES);
        });
        dialog_buttons(ui, |ui| {
            let save = session.has_unsaved() && widgets::main_button(ui, "Save now");
            if save {
                session.save();
            }
            ui.button("Keep editing").clicked() || save
        })
    });
    !closed && !escaped
}

/// The answer is whether to save first.
pub fn leave(ui: &Ui, session: &mut Session) -> Answer<bool> {
    widgets::ask(ui, "Save your changes first?", 480.0, |ui| {
        let names: Vec<_> = session.board.unsaved().map(|path| path.name()).collect();
        let files = if names.len() > MOST_NAMES { count(names.len(), "file") } else { names.join(", ") };
        dialog_body(ui, |ui| {
            ui.label(format!("{}. Not saved yet: {files}.", session.history.summary(&session.board)));
            session.warnings().iter().for_each(|warning| widgets::warning(ui, warning));
        });
        dialog_buttons(ui, |ui| {
            let save = widgets::main_button(ui, "Save first").then_some(true);
            let discard = ui.button("Discard changes").clicked().then_some(false);
            (save.or(discard), ui.button("Keep editing").clicked())
        })
    })
}

struct ClashDiffs(Vec<FileDiff>);

/// Shown for as long as a file's unsaved edits collide with a change on disk.
pub fn clash(ui: &Ui, session: &mut Session) {
    let mut files = session.board.clashes();
    // Doorwright's own notes come after the files that callers depend on.
    files.sort_by_key(|file| file.path == crate::board::Settings::path());
    let Some(file) = files.first().cloned() else { return };
    let together = session.history.settled_with(&session.board, &file.path);
    files.retain(|file| together.contains(&file.path));
    // The others clash only because they belong with these.
    let changed =
        || files.iter().filter(|file| file.before.as_ref() != session.board.saved_bytes(&file.path));
    let deleted = changed().next().filter(|_| changed().all(|file| file.after.is_none()));
    let (name, is_deleted) = (deleted.unwrap_or(&file).path.name(), deleted.is_some());
    let (keep, _) = dialog(ui, "Changed in two places", 820.0, |ui| {
        ui.label(match file.before {
            _ if is_deleted => {
                let too = if together.len() > 1 { " If you leave it, your unsaved edits of the doors are taken back too." } else { "" };
                format!("{name} has changed on disk, perhaps because somebody played, and your unsaved edits delete it. If you delete it, the backup gets it as it is now.{too}")
            }
            _ if together.len() > 1 => "The doors were changed on disk, and your unsaved edits cannot be made again there. Your choice is for the menu, SF.BAT and the screens together. Lines marked - are on disk; lines marked + are yours.".to_owned(),
            Some(_) => format!("{name} was changed on disk in a place that you have edited too. You choose only for what is shown here: all other edits, yours and the disk's, are kept. Lines marked - are on disk; lines marked + are yours."),
            None => format!("{name} was deleted from the disk, and you have unsaved edits to it. Lines marked + are yours."),
        });
        let diff = session.board.cached(|board| {
            let shown = |file: &FileVersions| session.history.choices_in(board, file);
            ClashDiffs(files.iter().map(|file| FileDiff::new(&shown(file), board.settings())).collect())
        });
        let all =
            |ui: &mut Ui| diff.0.iter().for_each(|one| widgets::diff(ui, &session.board, one, MOST_LINES));
        dialog_body(ui, |ui| widgets::card(ui, all));
        widgets::note(ui, "Neither is lost: undo brings yours back, and a save keeps a backup.");
        // No default button: this can appear while the sysop is typing.
        dialog_buttons(ui, |ui| {
            let (mine, disk) =
                if is_deleted { ("Delete it", "Leave it there") } else { ("Keep mine", "Take the disk's") };
            let mine = ui.button(mine).clicked().then_some(Keep::Mine);
            let disk = ui.button(disk).clicked().then_some(Keep::Disk);
            mine.or(disk)
        })
    });
    if let Some(keep) = keep {
        session.resolve(&file.path, keep);
    }
}

/// Shown when a save would move lines at which DOS may be waiting.
pub fn must_stop(ui: &Ui, session: &mut Session) {
    let (reason, go_on) = match &session.must_stop {
        None => return,
        Some(StopFor::Save(refusal)) => (refusal.to_string(), "The board is stopped: save"),
        Some(StopFor::Tidy) => (
            "Tidying takes the spare room and detours out of the batch files, and saves all your changes. It \
             moves lines at which DOS may be waiting."
                .to_owned(),
            "The board is stopped: tidy",
        ),
    };
    let ((stopped, cancelled), escaped) = dialog(ui, "Is the board stopped?", 520.0, |ui| {
        ui.label(reason);
        ui.label("Stop every node first. Otherwise a caller could be sent into the wrong door, or to a DOS prompt.");
        dialog_buttons(ui, |ui| {
            (ui.button(go_on).clicked(), focus_by_default(ui.button("Not now")).clicked())
        })
    });
    let asked = session.must_stop.take_if(|_| stopped || cancelled || escaped);
    if let (Some(StopFor::Tidy), true) = (asked, stopped) {
        session.refusal = session.apply(&session.board.tidy()).err();
        session.say("The batch files are tidy.");
    }
    if stopped {
        session.save_when(BoardState::Stopped);
    }
}

/// Shown when a window on this board ended without saving.
pub fn draft(ui: &Ui, session: &mut Session) {
    let Some(draft) = session.left_behind.as_ref().filter(|_| session.scanning.is_none()) else { return };
    let (resume, _) = dialog(ui, "Unsaved work was found", 520.0, |ui| {
        let files = count(draft.files.len(), "file");
        ui.label(format!("Doorwright stopped before this was saved: {} ({files}).", draft.description));
        widgets::note(
            ui,
            "It comes back as unsaved edits, for you to review. The board has not been touched.",
        );
        dialog_buttons(ui, |ui| {
            let resume = widgets::main_button(ui, "Bring it back").then_some(true);
            resume.or(ui.button("Discard it").clicked().then_some(false))
        })
    });
    let Some(resume) = resume else { return };
    let Some(draft) = session.left_behind.take() else { return };
    match resume.then(|| session.apply(&draft.resume(&session.board))) {
        Some(Err(refusal)) => session.refusal = Some(refusal),
        _ => drop(crate::gui::Job::start(ui.ctx(), move || draft.discard())),
    }
}
