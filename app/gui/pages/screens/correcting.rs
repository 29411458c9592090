//! Correcting one screen: a plain one as text, and a coloured one by typing over it.

use doorwright_formats::{Invalid, Severity};
use egui::{Button, Key, Modifiers, Ui};

use super::type_over::TypeOver;
use crate::board::BoardPath;
use crate::gui::{Cx, Memo, widgets};
use crate::screen::EditableScreen;

pub(super) struct Correcting {
    pub path: BoardPath,
    /// `None` until the file has been read.
    is_as_text: Option<bool>,
    read: Memo<u64, Result<EditableScreen, Invalid>>,
    type_over: TypeOver,
}

impl Correcting {
    pub fn new(path: &BoardPath) -> Self {
        Self { path: path.clone(), is_as_text: None, read: Memo::default(), type_over: TypeOver::default() }
    }

    pub fn is_typing_over(&self) -> bool {
        self.is_as_text == Some(false)
    }

    /// False once the sysop is done.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, editor: &mut widgets::OutsideEditor) -> bool {
        let (board, path) = (cx.board, &self.path);
        cx.follow(path);
        let mut is_done = self.is_typing_over() && cx.key(ui, Modifiers::NONE, Key::Escape);

        widgets::header(ui, &path.dos_name(), &board.display_path(&path.parent()), |ui| {
            if let Some(is_as_text) = &mut self.is_as_text {
                let button = ui.add(Button::new("Raw text").selected(*is_as_text));
                *is_as_text ^= button.on_hover_text("The file's own lines, with its codes.").clicked();
            }
            editor.button(ui, cx, path);
            is_done |= ui.add(widgets::primary_button(ui, "Done")).clicked();
        });
        let bytes = match board.read(path) {
            Ok(bytes) => bytes,
            Err(_) if board.kind(path).is_none() && board.exists(path) => return !is_done,
            Err(why) => {
                widgets::message(ui, Severity::Note, &why.to_string());
                return !is_done;
            }
        };
        let read =
            self.read.get(board.revision_of(path), || EditableScreen::read(bytes, board.display_codes(path)));
        let is_plain = read.as_ref().as_ref().is_ok_and(EditableScreen::is_plain);
        if self.is_as_text.is_none() && is_plain {
            cx.asked.field = Some((path.clone(), 1));
        }
        match &*read {
            _ if *self.is_as_text.get_or_insert(is_plain) => widgets::raw_editor(ui, cx, path),
            Ok(screen) => widgets::scroll(ui, "type over", |ui| self.type_over.show(ui, cx, path, screen)),
            Err(why) => {
                let why = format!("This screen cannot be typed over. {why} Use your editor.");
                widgets::message(ui, Severity::Note, &why);
            }
        }
        !is_done
    }
}
