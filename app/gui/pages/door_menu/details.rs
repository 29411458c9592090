//! The chosen door: its title, who may enter, and its commands.

use egui::{Button, Ui};

use super::spitfire::SpitfireView;
use super::view::{MenuView, Row};
use crate::board::diff::visible;
use crate::board::{Board, BoardPath, Change, FileKind, Refusal};
use crate::gui::widgets::{self, Field};
use crate::gui::{Cx, Memo};
use crate::software::{Access, DoorEdit, DoorId, LevelRule, Runner, Scope, SecurityLevel};

#[derive(Default)]
pub(super) struct Details {
    /// The board when typing in the commands began, and as the last keystroke left it.
    typing: Option<(Board, Board)>,
    errorlevel: String,
    /// The door whose rule is being typed in the package's own words.
    writing_rule: Option<DoorId>,
    /// The screens that describe the door, each with its text.
    descriptions: Memo<(u64, u8, DoorId), Vec<(String, String)>>,
}

impl Details {
    /// Shows the form, and gives the edit if another kind of rule or another section was chosen.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        view: &MenuView,
        row: &Row,
        scope: Scope,
    ) -> Option<DoorEdit> {
        let id = &row.door.id;
        let edit = |board: &Board, edit: DoorEdit| {
            board.software().edit(board, &view.node, &edit, scope).map_err(|declined| declined.reason)
        };
        let read_only = view.section_of(row).and_then(|section| section.read_only.as_ref());
        if let Some(why) = read_only {
            widgets::warning(ui, widgets::with_dos_paths(cx.board, &why.to_string()));
        }
        // On PCBoard the title is the id, so the form goes by the door's line and keeps the focus while it is typed.
        let line = row.door.section.as_ref().zip(row.door.listed_at.as_ref().map(|place| place.line));
        let form = ui.push_id((&view.node.home, line.ok_or(id)), |ui| {
            if read_only.is_some() {
                ui.disable();
            }
            let title = Field::new("Title", view.about.title_help);
            let title =
                row.door.listed_at.iter().fold(title, |title, place| title.at(&place.file, place.line));
            title.show(ui, cx, &row.door.title, |board, title| {
                edit(board, DoorEdit::Title(id.clone(), title.to_owned()))
            });
            self.description(ui, cx, view, row, scope);
            let set = |board: &Board, access| edit(board, DoorEdit::Access(id.clone(), access));
            let access = widgets::form_row(ui, "Who may enter", view.about.access_help, |ui| {
                self.access(ui, cx, view, row, set)
            });
            let section = section_row(ui, view, row).or(runner_row(ui, cx.board, view, row));
            self.commands(ui, cx, view, row, edit);
            access.map(|rule| DoorEdit::Access(id.clone(), Access::Level(rule))).or(section)
        });
        form.inner
    }

    /// Shown only where the callers' screens have descriptions.
    fn description(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, view: &MenuView, row: &Row, scope: Scope) {
        let found =
            self.descriptions.get((cx.board.revision(), view.node.number, row.door.id.clone()), || {
                let found = cx.board.descriptions(&row.door, &view.node).into_iter();
                found.map(|one| (one.screen.dos_name(), one.text)).collect()
            });
        let Some((_, text)) = found.iter().find(|(_, text)| !text.is_empty()).or(found.first()) else {
            return;
        };
        let screens: Vec<_> = found.iter().map(|(screen, _)| screen.as_str()).collect();
        let help = format!("What callers read about this door on {}.", screens.join(", "));
        let field = Field::new("Description", &help).placeholder("None yet");
        let field = if text.contains('\n') { field.rows(2) } else { field };
        field.show(ui, cx, text, |board, text| {
            let nodes = if scope.all_nodes { board.homes() } else { vec![view.node.clone()] };
            board.describe_door(&row.door, &nodes, text)
        });
    }

    /// Gives the rule if another kind was chosen.
    fn access(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        view: &MenuView,
        row: &Row,
        set: impl FnOnce(&Board, Access) -> Result<Change, Refusal>,
    ) -> Option<LevelRule> {
        let (door, help) = (&row.door, view.about.access_help);
        if let Some(rule) = &door.reopens_to {
            ui.add_space(6.0);
            let but = match door.access {
                Some(Access::Level(rule)) => format!(" to all but security {}", rule.level()),
                _ => String::new(),
            };
            widgets::warning(ui, format!("Closed{but}. It reopens to {}.", rule.in_words()));
            return None;
        }
        if matches!(door.access, Some(Access::Written(_))) {
            self.writing_rule = Some(door.id.clone());
        }
        let rule = door.access.as_ref().and_then(|access| access.level_rule().ok());
        let usual = rule.unwrap_or(LevelRule::AtLeast(SecurityLevel::MIN));
        let mut kind = Some(usual).filter(|_| self.writing_rule.as_ref() != Some(&door.id));
        let field = match kind {
            Some(_) => Field::new("Security level", help).width(64.0),
            None => Field::new("Access rule", help),
        };
        let controls = ui.horizontal(|ui| {
            let kinds = rule_kinds(usual.level()).map(|(rule, name)| (Some(rule), name));
            let written = view.about.has_written_rules.then_some((None, "Other rule"));
            let is_level = kind.is_some();
            let is_chosen =
                widgets::choice(ui, "Kind of rule", &mut kind, kinds.into_iter().chain(written)).changed();
            if !is_level {
                let text = door.access.as_ref().map(Access::to_string).unwrap_or_default();
                return (is_chosen, field.edit(ui, cx, &text, |board, text| set(board, text.into())).1);
            }
            let level = rule.map(|rule| rule.level().to_string()).unwrap_or_default();
            let typed =
                |board: &Board, level: &str| set(board, Access::Level(at_level(usual, level.parse()?)));
            let (_, refusal) = field.edit(ui, cx, &level, typed);
            widgets::note(ui, "security level");
            (is_chosen, refusal)
        });
        let (is_chosen, refusal) = controls.inner;
        field.problems(ui, cx, refusal.as_ref());
        if view.spitfire.is_some() && !matches!(usual, LevelRule::AtLeast(_)) {
            widgets::note(
                ui,
                "How SPITFIRE spells this rule is inferred: its manual shows only \"at least\".",
            );
        }
        if is_chosen {
            self.writing_rule = kind.is_none().then(|| door.id.clone());
        }
        kind.filter(|_| is_chosen)
    }

    fn commands(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        view: &MenuView,
        row: &Row,
        edit: impl Fn(&Board, DoorEdit) -> Result<Change, Refusal>,
    ) {
        let (door, spitfire, help) = (&row.door, view.spitfire.as_ref(), view.about.commands_help);
        let is_editable = spitfire.is_none_or(SpitfireView::can_edit_commands);
        let errorlevel =
            spitfire.and_then(|spitfire| spitfire.errorlevel_row(ui, door, &mut self.errorlevel));
        widgets::form_row(ui, "Commands", help, |ui| {
            let field = Field::new("Commands", help)
                .rows(3)
                .monospace()
                .placeholder("None yet. Such as:\nCD\\DOORS\\GAME\nGAME");
            let typed = |board: &Board, text: &str| {
                let commands = text.trim_matches(['\r', '\n']).lines().map(str::to_owned).collect();
                self.type_commands(board, |start| {
                    edit(start, DoorEdit::Commands { door: door.id.clone(), commands, errorlevel })
                })
            };
            let (response, refusal) = ui
                .add_enabled_ui(is_editable, |ui| field.edit(ui, cx, &door.commands.join("\n"), typed))
                .inner;
            self.typing.take_if(|_| !response.has_focus());
            field.problems(ui, cx, refusal.as_ref());
            if let Some(spitfire) = spitfire {
                widgets::note(ui, spitfire.whereabouts(door));
            }
            // Findings on the list's own line stand under the title.
            let others = cx.findings.iter().filter(|one| !row.is_listed_at(one) && view.concerns(row, one));
            for finding in others {
                let line = finding.line.map_or_else(String::new, |line| format!(" line {line}"));
                widgets::finding_at(ui, cx, &format!("{}{line}: ", finding.file.dos_name()), finding);
            }
        });
    }

    /// Works each keystroke out from where the typing began. Half-typed lines would otherwise leave
    /// their mark: a GOTO would end the block.
    fn type_commands(
        &mut self,
        board: &Board,
        edit: impl FnOnce(&Board) -> Result<Change, Refusal>,
    ) -> Result<Change, Refusal> {
        let own_files = board.software().own_files(board);
        let is_ours = |(path, kind): &(&BoardPath, FileKind)| {
            matches!(kind, FileKind::MainBatch | FileKind::DoorMenu | FileKind::Settings)
                || own_files.contains(path)
        };
        let is_as_left = |left: &Board| {
            let same = |path| {
                left.bytes(path) == board.bytes(path) && left.saved_bytes(path) == board.saved_bytes(path)
            };
            board.files().filter(is_ours).all(|(path, _)| same(path))
        };
        let begun = self.typing.as_ref().filter(|(_, left)| is_as_left(left));
        let start = begun.map_or(board, |(start, _)| start).clone();
        let change = edit(&start)?;
        self.typing = Some((start, board.with(&change)?));
        Ok(change.retyped())
    }
}

/// The kinds of rule, each at `level`.
pub(super) fn rule_kinds(level: SecurityLevel) -> [(LevelRule, &'static str); 3] {
    [
        (LevelRule::AtLeast(level), "At least"),
        (LevelRule::AtMost(level), "At most"),
        (LevelRule::Exactly(level), "Exactly"),
    ]
}

pub(super) fn at_level(kind: LevelRule, level: SecurityLevel) -> LevelRule {
    match kind {
        LevelRule::AtLeast(_) => LevelRule::AtLeast(level),
        LevelRule::AtMost(_) => LevelRule::AtMost(level),
        LevelRule::Exactly(_) => LevelRule::Exactly(level),
    }
}

fn runner_row(ui: &mut Ui, board: &Board, view: &MenuView, row: &Row) -> Option<DoorEdit> {
    let start = view.about.has_launcher.then(|| board.start(&row.door, &view.node).ok())??;
    let mut chosen = Some(start.runner).filter(|runner| !matches!(runner, Runner::Other(_)))?;
    let runners = [(Runner::Dos, "The board's own DOS"), (Runner::Launcher, "Doorwright, in DOSBox")];
    let help =
        "Doorwright can play a DOS door for callers on a computer that has no DOS, one caller at a time.";
    let choose = |ui: &mut Ui| widgets::choice(ui, "Run by", &mut chosen, runners).changed();
    widgets::form_row(ui, "Run by", help, choose).then(|| DoorEdit::Runner(row.door.id.clone(), chosen))
}

fn section_row(ui: &mut Ui, view: &MenuView, row: &Row) -> Option<DoorEdit> {
    let mut chosen = row.door.section.clone().filter(|_| view.sections.len() > 1)?;
    let heading = view.about.section_heading;
    let sections = view.sections.iter().map(|section| (section.id.clone(), visible(&section.title)));
    let choose = |ui: &mut Ui| widgets::choice(ui, heading, &mut chosen, sections).changed();
    widgets::form_row(ui, heading, "Choose another to move the door to the end of it.", choose)
        .then(|| DoorEdit::MoveToSection(row.door.id.clone(), chosen))
}

pub(super) fn buttons(ui: &mut Ui, view: &MenuView, index: usize) -> Option<DoorEdit> {
    let door = &view.rows.get(index)?.door;
    let to =
        |index: Option<usize>| Some(DoorEdit::Move(door.id.clone(), view.rows.get(index?)?.door.id.clone()));
    let button = |ui: &mut Ui, text: &str, name: &str, help: &str, edit: Option<DoorEdit>| {
        let response =
            ui.add_enabled(edit.is_some(), Button::new(text)).accessible_name(name).on_hover_text(help);
        widgets::Help::attach(&response, name, help);
        edit.filter(|_| response.clicked())
    };
    let reopening = "Gives the door its old access rule back.";
    let closing = "Keeps callers out until you reopen it. Every door keeps its place.";
    let (switch, help, edit) = match door.reopens_to {
        Some(_) => ("Reopen door", reopening, DoorEdit::Reopen(door.id.clone())),
        None => ("Close door", closing, DoorEdit::Close(door.id.clone())),
    };
    let removing = "Removes the door and its commands from the menu (Delete). Its own files stay.";
    let pressed = [
        button(ui, "↑", "Move up", "Moves the door up one place (Alt-Up).", to(index.checked_sub(1))),
        button(ui, "↓", "Move down", "Moves the door down one place (Alt-Down).", to(Some(index + 1))),
        button(ui, switch, switch, help, Some(edit)),
        button(ui, "Remove", "Remove door", removing, Some(DoorEdit::Remove(door.id.clone()))),
    ];
    pressed.into_iter().flatten().next()
}
