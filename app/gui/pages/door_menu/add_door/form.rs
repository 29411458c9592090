//! What the sysop can change about a new door. A box shows what is proposed until it is typed in.

use egui::{Response, Ui};

use super::super::details::{at_level, rule_kinds};
use super::super::spitfire::ERRORLEVEL_HELP;
use super::review::Review;
use crate::board::diff::visible;
use crate::board::{Board, Refusal};
use crate::doors::install::{Choices, Package, Purpose, drop_file_names};
use crate::gui::widgets;
use crate::software::{Access, LevelRule, Remedy, Scope, SecurityLevel};

const COMMAND_HELP: &str = "What starts the door in its folder. {node} stands for the node's number, and \
                            {drop_folder} for the folder of its drop file.";
const NAME_HELP: &str = "What you type here goes into the door's configs. A registration key depends on the \
                         exact name, so a registered name is changed only if you type one.";

#[derive(Clone, PartialEq)]
pub(super) struct Form {
    choices: Choices,
    rule: LevelRule,
    level: String,
    commands: Option<String>,
    drop_folders: Option<String>,
    /// `None` until SF.BAT turns out to need it.
    errorlevel: Option<String>,
    /// `None` until SF.BAT turns out not to follow.
    menu_only: Option<bool>,
}

impl Form {
    pub fn new(kind: Option<String>) -> Self {
        Self {
            choices: Choices { kind, ..Choices::default() },
            rule: LevelRule::AtLeast(SecurityLevel::MIN),
            level: "10".to_owned(),
            commands: None,
            drop_folders: None,
            errorlevel: None,
            menu_only: None,
        }
    }

    /// Adds the controls that would let a declined change go ahead.
    pub fn learn_from(&mut self, review: &Review) {
        let Some(remedy) = review.declined.as_ref().map(|declined| &declined.remedy) else { return };
        if *remedy == Remedy::GiveErrorlevel {
            self.errorlevel.get_or_insert_default();
        }
        if *remedy != Remedy::None {
            self.menu_only.get_or_insert(false);
        }
    }

    pub fn choices(&self, scope: Scope) -> Result<Choices, Refusal> {
        let errorlevel = self.errorlevel.as_deref().map(str::trim).filter(|text| !text.is_empty());
        let errorlevel = errorlevel.map(str::parse).transpose();
        let lines = |text: &Option<String>, separator: char| {
            let pieces = text.iter().flat_map(|text| text.split(separator)).map(str::trim);
            pieces.filter(|piece| !piece.is_empty()).map(str::to_owned).collect()
        };
        let given = |name: &Option<String>| name.clone().filter(|name| !name.trim().is_empty());
        Ok(Choices {
            access: Some(Access::Level(at_level(self.rule, self.level.parse()?))),
            errorlevel: errorlevel.map_err(|_| Refusal::new("An errorlevel is a number from 1 to 255."))?,
            commands: lines(&self.commands, '\n'),
            drop_folders: lines(&self.drop_folders, ' '),
            board_name: given(&self.choices.board_name),
            sysop_name: given(&self.choices.sysop_name),
            scope: Scope { menu_only: self.menu_only == Some(true), ..scope },
            ..self.choices.clone()
        })
    }

    pub fn show(&mut self, ui: &mut Ui, board: &Board, package: Option<&Package>, review: &Review) {
        let about = board.software().about();
        let has_menu = about.has_list;
        let proposal = review.proposal.as_ref();
        let title = proposal.map(|proposal| proposal.title.clone());
        widgets::focus_by_default(text_row(
            ui,
            "Door's title",
            about.title_help,
            title,
            &mut self.choices.title,
        ));
        if has_menu {
            self.access_row(ui, about.access_help);
            self.section_row(ui, board);
        }
        let folder = proposal.map(|proposal| proposal.folder.to_string());
        text_row(
            ui,
            "Folder",
            r"Where the door goes, as DOS sees it, such as C:\DOORS\GAME.",
            folder,
            &mut self.choices.folder,
        );
        if let Some(package) = package.filter(|package| {
            package.programs.len() > 1 || package.game().is_none() && !package.programs.is_empty()
        }) {
            self.program_row(ui, package, proposal.map_or("", |proposal| &proposal.program));
        }
        widgets::form_row(ui, "Command", COMMAND_HELP, |ui| {
            let mut text =
                self.commands.clone().or(proposal.map(|proposal| proposal.start.clone())).unwrap_or_default();
            let editor =
                egui::TextEdit::multiline(&mut text).font(egui::TextStyle::Monospace).desired_rows(2);
            if ui
                .add(editor.margin(egui::Margin::symmetric(10, 6)).desired_width(f32::INFINITY))
                .accessible_name("Command")
                .changed()
            {
                self.commands = Some(text);
            }
        });
        if package.is_some() {
            self.board_rows(ui, review, has_menu);
        }
        if self.errorlevel.is_some() {
            text_row(ui, "Errorlevel", ERRORLEVEL_HELP, None, &mut self.errorlevel);
        }
        if let Some(menu_only) = &mut self.menu_only {
            widgets::form_row(ui, "", "", |ui| ui.checkbox(menu_only, "Leave SF.BAT alone"));
        }
        if review.keeps_files || self.choices.replace {
            widgets::form_row(
                ui,
                "Already there",
                "Unless this is ticked, only the door's programs are replaced.",
                |ui| ui.checkbox(&mut self.choices.replace, "Replace its settings and players' data"),
            );
        }
    }

    fn section_row(&mut self, ui: &mut Ui, board: &Board) {
        let (mut sections, heading) =
            (board.software().sections(board), board.software().about().section_heading);
        sections.retain(|section| section.read_only.is_none());
        if sections.len() < 2 {
            return;
        }
        let named = sections.iter().map(|section| (Some(section.id.clone()), visible(&section.title)));
        let options = [(None, "Beside the other doors".to_owned())].into_iter().chain(named);
        widgets::form_row(ui, heading, "Where callers find the door.", |ui| {
            widgets::choice(ui, &format!("{heading} of the new door"), &mut self.choices.section, options)
        });
    }

    fn access_row(&mut self, ui: &mut Ui, help: &str) {
        widgets::form_row(ui, "Who may enter", help, |ui| {
            ui.horizontal(|ui| {
                widgets::choice(
                    ui,
                    "Kind of rule for the new door",
                    &mut self.rule,
                    rule_kinds(SecurityLevel::MIN),
                );
                ui.add(widgets::text_box(&mut self.level).desired_width(64.0))
                    .accessible_name("Security level for the new door");
            });
        });
    }

    fn program_row(&mut self, ui: &mut Ui, package: &Package, proposed: &str) {
        widgets::form_row(ui, "Game", "Which of the archive's programs callers run.", |ui| {
            let mut chosen = proposed.to_owned();
            let programs = package.programs.iter().map(|program| {
                let text = match program.purpose {
                    Purpose::Game => visible(&program.path),
                    purpose => format!("{} ({})", visible(&program.path), purpose.describe()),
                };
                (program.path.clone(), text)
            });
            let unsure = proposed.is_empty().then(|| (String::new(), "Choose the game".to_owned()));
            if widgets::choice(ui, "Game", &mut chosen, unsure.into_iter().chain(programs)).changed() {
                (self.choices.program, self.commands) = (Some(chosen), None);
            }
        });
    }

    /// What goes into the door's configs.
    fn board_rows(&mut self, ui: &mut Ui, review: &Review, has_menu: bool) {
        widgets::form_row(
            ui,
            "Drop file",
            "The file in which your board tells the door who is calling.",
            |ui| {
                let mut chosen = review.drop_file.clone();
                let names = drop_file_names().map(|name| (name.to_owned(), name.to_owned()));
                if widgets::choice(ui, "Drop file", &mut chosen, names).changed() {
                    self.choices.drop_file = Some(chosen);
                }
            },
        );
        if !has_menu {
            let help = "Where your board writes the drop file. For several nodes, give each one's folder, with spaces between.";
            let proposed = review.proposal.as_ref().map(|proposal| proposal.drop_folders().join(" "));
            text_row(ui, "Drop file's folder", help, proposed, &mut self.drop_folders);
        }
        for (label, name) in
            [("Board's name", &mut self.choices.board_name), ("Sysop's name", &mut self.choices.sysop_name)]
        {
            widgets::form_row(ui, label, NAME_HELP, |ui| {
                let hint = if review.keeps_names {
                    "Leave blank to keep a registered name"
                } else {
                    "Leave blank to match your other doors"
                };
                let mut text = name.clone().unwrap_or_default();
                if ui
                    .add(widgets::text_box(&mut text).hint_text(widgets::placeholder(hint)))
                    .accessible_name(label)
                    .changed()
                {
                    *name = Some(text);
                }
            });
        }
    }
}

fn text_row(
    ui: &mut Ui,
    label: &str,
    help: &str,
    proposed: Option<String>,
    typed: &mut Option<String>,
) -> Response {
    widgets::form_row(ui, label, help, |ui| {
        let mut text = typed.clone().or(proposed).unwrap_or_default();
        let response = ui.add(widgets::text_box(&mut text)).accessible_name(label);
        if response.changed() {
            *typed = Some(text);
        }
        response
    })
}
