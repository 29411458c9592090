//! The chosen door: its title, who may enter, and its commands.

use doorwright_formats::Severity;
use doorwright_formats::spitfire::menu::{Access, Letter, SecurityLevel};
use egui::{Button, Ui};

use super::view::{MenuView, Row};
use crate::board::{Board, BoardPath, Change, FileKind, Refusal};
use crate::gui::Cx;
use crate::gui::widgets::{self, Field};
use crate::software::Scope;
use crate::software::spitfire::{self, CLOSED, Edit, who_may_enter};

pub(super) const TITLE_HELP: &str = "Each word gains a capital, as in SFDOOR. No commas.";
pub(super) const ACCESS_HELP: &str = "A security level from 0 to 9999. SFDOOR's manual shows only how \"at least\" is \
    written; SEC<=10 and SEC=10 are inferred, unless your file has a spelling of its own.";
pub(super) const ERRORLEVEL_HELP: &str = "What SPITFIRE exits with for this letter. Doorwright cannot tell from your SF.BAT, so look it up in SPITFIRE's manual.";
const COMMANDS_HELP: &str = "The DOS commands that SF.BAT runs for this door, one on each line. Doorwright adds the \
    label, the GOTO back to the board, and CALL before a batch file.";

#[derive(Default)]
pub(super) struct Details {
    /// The board when typing in the commands began, and as the last keystroke left it.
    typing: Option<(Board, Board)>,
    errorlevel: String,
}

impl Details {
    /// Shows the form, and gives the edit if another kind of rule was chosen.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        view: &MenuView,
        row: &Row,
        scope: Scope,
    ) -> Option<Edit> {
        let (home, letter) = (&view.home, row.door.letter);
        let edit = |board: &Board, edit: Edit| {
            spitfire::edit(board, &home.folder, &edit, scope).map_err(|declined| declined.reason)
        };
        let form = ui.push_id((&home.folder, letter), |ui| {
            let title = Field::new("Title", TITLE_HELP).at(&home.menu_path, row.door.line);
            title.show(ui, cx, &row.door.title, |board, title| {
                edit(board, Edit::Title(letter, title.to_owned()))
            });
            let access = access_row(ui, cx, row, |board, access| edit(board, Edit::Access(letter, access)));
            self.commands(ui, cx, view, row, edit);
            access
        });
        form.inner
    }

    fn commands(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        view: &MenuView,
        row: &Row,
        edit: impl Fn(&Board, Edit) -> Result<Change, Refusal>,
    ) {
        let commands = row.block.as_ref().map(|block| block.commands.join("\n")).unwrap_or_default();
        let is_editable = view.home.wiring.is_ok() && !view.is_guessed();
        if is_editable && row.errorlevel.is_none() {
            widgets::form_row(ui, "Errorlevel", ERRORLEVEL_HELP, |ui| {
                ui.add(widgets::text_box(&mut self.errorlevel).desired_width(64.0))
                    .accessible_name("Errorlevel");
                widgets::note(ui, ERRORLEVEL_HELP);
            });
        }
        let errorlevel = self.errorlevel.trim().parse().ok().filter(|_| row.errorlevel.is_none());
        widgets::form_row(ui, "Commands", COMMANDS_HELP, |ui| {
            let field = Field::new("Commands", COMMANDS_HELP)
                .rows(3)
                .monospace()
                .placeholder("None yet. Such as:\nCD\\DOORS\\GAME\nGAME");
            let typed = |board: &Board, text: &str| {
                let commands = text.trim_matches(['\r', '\n']).lines().map(str::to_owned).collect();
                self.type_commands(board, |start| {
                    edit(start, Edit::Commands { letter: row.door.letter, commands, errorlevel })
                })
            };
            let (response, refusal) =
                ui.add_enabled_ui(is_editable, |ui| field.edit(ui, cx, &commands, typed)).inner;
            self.typing.take_if(|_| !response.has_focus());
            field.problems(ui, cx, refusal.as_ref());
            widgets::note(ui, whereabouts(view, row));
            // Findings on the menu's line stand under the title.
            let others =
                cx.findings.iter().filter(|one| one.file != view.home.menu_path && view.concerns(row, one));
            others.for_each(|finding| super::placed_finding(ui, cx, finding));
        });
    }

    /// Works each keystroke out from where the typing began. Half-typed lines would otherwise leave
    /// their mark: a GOTO would end the block, and each change of length would use up spare room.
    fn type_commands(
        &mut self,
        board: &Board,
        edit: impl FnOnce(&Board) -> Result<Change, Refusal>,
    ) -> Result<Change, Refusal> {
        let is_ours = |(_, kind): &(&BoardPath, FileKind)| {
            matches!(kind, FileKind::MainBatch | FileKind::DoorMenu | FileKind::Settings)
        };
        let is_as_left = |left: &Board| {
            let same = |path| {
                left.bytes(path) == board.bytes(path) && left.saved_bytes(path) == board.saved_bytes(path)
            };
            board.files().filter(is_ours).all(|(path, _)| same(path))
        };
        let start = self
            .typing
            .as_ref()
            .filter(|(_, left)| is_as_left(left))
            .map_or(board, |(start, _)| start)
            .clone();
        let change = edit(&start)?;
        self.typing = Some((start, board.with(&change)?));
        Ok(change.retyped())
    }
}

fn whereabouts(view: &MenuView, row: &Row) -> String {
    match (&view.home.wiring, &row.block, row.errorlevel) {
        (Err(why), ..) => why.to_string(),
        _ if view.is_guessed() => "Confirm the letter map to edit the commands.".to_owned(),
        (_, Some(block), Some(level)) => {
            let sequel = match (&block.continues_at, &block.returns_to) {
                (Some(label), _) => format!(" It goes on at :{label}."),
                (None, Some(label)) => format!(" It returns to the board at :{label}."),
                (None, None) => String::new(),
            };
            format!("SF.BAT line {}, errorlevel {level}.{sequel}", block.line)
        }
        (Ok(wiring), _, Some(level)) => {
            let back =
                wiring.way_back().map(|back| format!(" It will return with {back}.")).unwrap_or_default();
            format!(
                "SF.BAT has no commands for this door. Those that you type will run at errorlevel {level}.{back}"
            )
        }
        _ => "Give the errorlevel, then type the door's commands.".to_owned(),
    }
}

/// The kinds of rule, each at `level`.
pub(super) fn rule_kinds(level: SecurityLevel) -> [(Access, String); 3] {
    [
        (Access::AtLeast(level), "At least"),
        (Access::AtMost(level), "At most"),
        (Access::Exactly(level), "Exactly"),
    ]
    .map(|(access, name)| (access, name.to_owned()))
}

pub(super) fn at_level(kind: Access, level: SecurityLevel) -> Access {
    match kind {
        Access::AtLeast(_) => Access::AtLeast(level),
        Access::AtMost(_) => Access::AtMost(level),
        Access::Exactly(_) => Access::Exactly(level),
    }
}

fn access_row(
    ui: &mut Ui,
    cx: &mut Cx<'_>,
    row: &Row,
    set: impl FnOnce(&Board, Access) -> Result<Change, Refusal>,
) -> Option<Edit> {
    widgets::form_row(ui, "Who may enter", ACCESS_HELP, |ui| {
        if let Some(rule) = row.rule_when_open {
            ui.add_space(6.0);
            let closed = format!(
                "Closed to all but security {}. It reopens to {}.",
                CLOSED.level(),
                who_may_enter(rule)
            );
            widgets::message(ui, Severity::Warning, &closed);
            return None;
        }
        let mut access = row.door.access.unwrap_or(Access::AtLeast(SecurityLevel::MIN));
        let level = row.door.access.map(|access| access.level().to_string()).unwrap_or_default();
        let field = Field::new("Security level", ACCESS_HELP).width(64.0);
        let controls = ui.horizontal(|ui| {
            let kinds = rule_kinds(access.level());
            let chosen = widgets::choice(ui, "Kind of rule", &mut access, kinds).changed();
            let (_, refusal) =
                field.edit(ui, cx, &level, |board, level| set(board, at_level(access, level.parse()?)));
            widgets::note(ui, "security level");
            (chosen, refusal)
        });
        let (chosen, refusal) = controls.inner;
        field.problems(ui, cx, refusal.as_ref());
        if !matches!(access, Access::AtLeast(_)) {
            widgets::note(
                ui,
                "How SPITFIRE spells this rule is inferred: its manual shows only \"at least\".",
            );
        }
        chosen.then_some(Edit::Access(row.door.letter, access))
    })
}

pub(super) fn buttons(ui: &mut Ui, view: &MenuView, row: &Row) -> Option<Edit> {
    let letter = row.door.letter;
    let to = |index: Option<usize>| {
        Some(Edit::Move(letter, Letter::from_index(index.filter(|to| *to < view.rows.len())?)?))
    };
    let button = |ui: &mut Ui, text: &str, name: &str, help: &str, edit: Option<Edit>| {
        let response =
            ui.add_enabled(edit.is_some(), Button::new(text)).accessible_name(name).on_hover_text(help);
        widgets::Help::attach(&response, name, help);
        edit.filter(|_| response.clicked())
    };
    let (closing, help, edit) = match row.rule_when_open {
        Some(_) => ("Reopen door", "Gives the door its old access rule back.", Edit::Reopen(letter)),
        None => (
            "Close door",
            "Keeps callers out until you reopen it. Every door keeps its letter.",
            Edit::Close(letter),
        ),
    };
    let removing = "Removes the door from the menu and from SF.BAT (Delete). Its own files stay.";
    let pressed = [
        button(ui, "↑", "Move up", "Moves the door up a letter (Alt-Up).", to(letter.index().checked_sub(1))),
        button(
            ui,
            "↓",
            "Move down",
            "Moves the door down a letter (Alt-Down).",
            to(Some(letter.index() + 1)),
        ),
        button(ui, closing, closing, help, Some(edit)),
        button(ui, "Remove", "Remove door", removing, Some(Edit::Remove(letter))),
    ];
    pressed.into_iter().flatten().next()
}
