//! Handing a screen to the sysop's own drawing program.

use crate::board::{BoardPath, Refusal};
use crate::gui::{Cx, Job};

#[derive(Default)]
pub struct OutsideEditor(Option<Job<Result<(), Refusal>>>);

impl OutsideEditor {
    pub const LABEL: &str = "Open in my editor";

    /// Also says so if the editor has failed to start.
    pub fn button(&mut self, ui: &mut egui::Ui, cx: &mut Cx<'_>, path: &BoardPath) {
        if let Some(Err(refusal)) = Job::finish(&mut self.0) {
            cx.refuse(refusal);
        }
        if ui.button(Self::LABEL).on_hover_text("For drawing. Settings names the program.").clicked() {
            self.open(cx, path);
        }
    }

    pub fn open(&mut self, cx: &mut Cx<'_>, path: &BoardPath) {
        if cx.board.is_unsaved(path) {
            return cx.refuse(Refusal::at(
                path.name(),
                "Save first, so that your editor gets the file as it is here.",
            ));
        }
        let (file, editor) = (cx.board.host_path(path), cx.preferences.screen_editor.clone());
        cx.say(format!("Opening {}. The preview follows whenever you save it there.", path.name()));
        self.0 = Some(Job::start(&cx.ctx(), move || {
            let started = match editor {
                Some(editor) => std::process::Command::new(editor).arg(&file).spawn().map(drop),
                None => open::that_detached(&file),
            };
            started.map_err(|error| {
                Refusal::new(format!("Your editor did not start: {error}. Name one in Settings."))
            })
        }));
    }
}
