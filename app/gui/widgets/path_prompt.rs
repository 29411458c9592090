//! Asking for a host path. It can always be typed, because some desktops have no file dialog.

use std::path::PathBuf;

use egui::{Key, Modifiers, Ui};

use crate::gui::{Job, theme};

#[derive(Clone)]
pub enum Pick {
    Folder,
    File,
    /// A file to write, with the name to suggest.
    NewFile(String),
}

#[derive(Default)]
pub struct PathPrompt {
    pub text: String,
    dialog: Option<Job<Option<PathBuf>>>,
    nothing_picked: bool,
}

impl PathPrompt {
    /// A box called `name`, Browse, and a button that says `verb`. Returns the path once it is given.
    pub fn show(&mut self, ui: &mut Ui, name: &str, pick: Pick, verb: &str) -> Option<PathBuf> {
        let picked =
            Job::finish(&mut self.dialog).inspect(|picked| self.nothing_picked = picked.is_none()).flatten();
        if let Some(picked) = &picked {
            self.text = picked.display().to_string();
        }
        let entered = ui.horizontal(|ui| {
            let verb_width =
                ui.painter().layout_no_wrap(verb.to_owned(), theme::bold(), theme::colours(ui).text).size().x;
            let width = (ui.available_width() - verb_width - 136.0).max(80.0);
            let typed =
                ui.add(super::hinted_box(&mut self.text, name).desired_width(width)).accessible_name(name);
            crate::gui::clipboard::take_any_character(&typed);
            // The box has just lost the focus, so a list beside it would take the same Enter.
            let entered = typed.lost_focus()
                && self.typed_path().is_some()
                && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
            let help = "Type or paste a path on this computer, or browse for it.";
            super::Help::attach(&super::focus_by_default(typed), name, help);
            if ui.add_enabled(self.dialog.is_none(), egui::Button::new("Browse…")).clicked() {
                self.dialog = Some(Job::start(ui.ctx(), move || browse(pick)));
            }
            ui.add(super::primary_button(ui, verb)).clicked() || entered
        });
        if self.nothing_picked {
            super::note(
                ui,
                "Nothing was picked. If no dialog appeared, this desktop has none: type the path instead.",
            );
        }
        picked.or_else(|| entered.inner.then(|| self.typed_path()).flatten())
    }

    /// Takes the quotes that Explorer's "Copy as path" adds, and `~`.
    fn typed_path(&self) -> Option<PathBuf> {
        let path = PathBuf::from(Some(self.text.trim().trim_matches('"')).filter(|text| !text.is_empty())?);
        let from_home = path.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        from_home.or(Some(path))
    }
}

fn browse(pick: Pick) -> Option<PathBuf> {
    let dialog = rfd::FileDialog::new();
    match pick {
        Pick::Folder => dialog.pick_folder(),
        Pick::File => dialog.pick_file(),
        Pick::NewFile(name) => dialog.set_file_name(name).save_file(),
    }
}
