//! What every editor has: a choice of install, an offer to create its file, and the file's raw text.

use doorwright_formats::Severity;
use egui::text::{CCursor, CCursorRange};
use egui::{Align, Align2, Margin, TextEdit, TextStyle, Ui, vec2};

use crate::actions::raw;
use crate::board::{Board, BoardPath, Bytes, Change, Install, Program, Refusal};
use crate::gui::{Cx, theme};

/// Which of a program's installs a page is on.
#[derive(Default)]
pub struct InstallPicker(Option<BoardPath>);

impl InstallPicker {
    /// The chosen install, or else the first.
    pub fn get(&self, board: &Board, program: Program) -> Option<Install> {
        let installs = board.installs(program);
        installs.iter().find(|install| Some(&install.folder) == self.0.as_ref()).or(installs.first()).cloned()
    }

    pub fn set(&mut self, folder: BoardPath) {
        self.0 = Some(folder);
    }

    /// A drop-down list of the installs, if there are several.
    pub fn show(&mut self, ui: &mut Ui, board: &Board, program: Program) {
        let installs = board.installs(program);
        let Some(mut folder) =
            self.get(board, program).map(|install| install.folder).filter(|_| installs.len() > 1)
        else {
            return;
        };
        let options =
            installs.into_iter().map(|install| (install.folder.clone(), board.display_path(&install.folder)));
        if super::choice(ui, &format!("{} folder", program.name()), &mut folder, options).changed() {
            self.set(folder);
        }
    }
}

/// A file's bytes. Without them it shows why the file is refused, or says what it is for and offers to `create` it.
pub fn file_or_offer(
    ui: &mut Ui,
    cx: &mut Cx<'_>,
    path: &BoardPath,
    purpose: &str,
    create: impl FnOnce(&Board) -> Result<Change, Refusal>,
) -> Option<Bytes> {
    let (board, place) = (cx.board, cx.board.display_path(path));
    if let Some(fault) = board.fault(path) {
        super::banner(ui, Severity::Error, &format!("{place}: {fault}"), None);
    } else if board.bytes(path).is_none() {
        super::card(ui, |ui| {
            super::subheading(ui, &format!("There is no {place}"));
            ui.label(purpose);
            if ui.add(super::primary_button(ui, &format!("Create {}", path.dos_name()))).clicked() {
                cx.apply(create(board));
            }
        });
    }
    board.bytes(path).cloned()
}

/// The header's button that flips between a form and the raw text.
pub fn raw_toggle(ui: &mut Ui, raw: &mut bool) {
    if ui.add(egui::Button::new("Raw text").selected(*raw)).clicked() {
        *raw = !*raw;
    }
}

/// A DOS text file as editable text with line numbers, and its findings below.
pub fn raw_editor(ui: &mut Ui, cx: &mut Cx<'_>, path: &BoardPath) {
    let Some(bytes) = cx.board.bytes(path) else { return };
    let value = raw::text(bytes);
    let id = ui.scope_id().with(("raw", path));
    let found: Vec<_> = cx.findings.iter().filter(|finding| finding.file == *path).collect();
    let jump = cx.asked.field.take_if(|(file, _)| file == path).map(|(_, line)| line);
    let add = |ui: &mut Ui, text: &mut String| {
        let margin = Margin { left: 52, ..Margin::symmetric(10, 8) };
        let edit = TextEdit::multiline(text).id(id).font(TextStyle::Monospace).margin(margin).desired_rows(6);
        let mut output = edit.desired_width(f32::INFINITY).show(ui);
        let response = output.response.response.accessible_name(format!("Text of {}", path.dos_name()));
        super::Help::attach(
            &response,
            &path.dos_name(),
            "The file's own text. Lines that you leave alone keep their bytes.",
        );
        let (mut line, mut starts_line, mut characters) = (0, true, 0);
        for row in &output.galley.rows {
            let rect = row.rect().translate(output.galley_pos.to_vec2());
            line += usize::from(starts_line);
            if starts_line && jump == Some(line) {
                output.state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(characters))));
                output.state.clone().store(ui.ctx(), id);
                response.request_focus();
                ui.scroll_to_rect(rect, Some(Align::Center));
            }
            if starts_line && ui.is_rect_visible(rect.expand(1.0)) {
                let worst =
                    found.iter().find(|finding| finding.line == Some(line)).map(|finding| finding.severity);
                let colour =
                    worst.map_or(theme::colours(ui).muted, |severity| super::severity_colour(ui, severity));
                let number = format!("{}{line}", worst.map_or("", super::severity_sign));
                ui.painter().text(
                    rect.left_top() - vec2(12.0, 0.0),
                    Align2::RIGHT_TOP,
                    number,
                    TextStyle::Monospace.resolve(ui.style()),
                    colour,
                );
            }
            starts_line = row.ends_with_newline;
            characters += row.glyphs.len() + usize::from(starts_line);
        }
        response
    };
    let refusal =
        super::field::live_text(ui, cx, id, &value, add, |board, text| raw::set_text(board, path, text));
    if let Some(refusal) = refusal {
        super::message(ui, Severity::Error, &format!("{refusal} This is not in the file yet."));
    }
    for finding in found {
        let place = finding.line.map_or_else(String::new, |line| format!("Line {line}: "));
        super::finding(
            ui,
            cx,
            &crate::doctor::Finding { message: format!("{place}{}", finding.message), ..finding.clone() },
        );
    }
}
