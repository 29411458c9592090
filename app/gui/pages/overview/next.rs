//! What the sysop should do next, most pressing first, each with the button that starts it.

use doorwright_formats::Severity;
use egui::{Label, RichText, Ui};

use super::bank::BankCounts;
use crate::board::{Board, FileKind};
use crate::doctor::{self, Finding};
use crate::gui::pages::PageId;
use crate::gui::pages::door_menu::DoorMenuPage;
use crate::gui::pages::door_menu::view::MenuView;
use crate::gui::pages::problems::{ProblemsPage, message};
use crate::gui::{Cx, theme, widgets};
use crate::words::count;

/// Findings that mean a door cannot start. Some are only warnings, since a file may be on a drive that is not mapped.
const STOPS_A_DOOR: [&str; 5] = [
    "door-fails-test",
    "program-missing",
    "batch-folder-missing",
    "node-file-missing",
    "door-without-config",
];
const UNCONFIRMED_MAP: &str = "letter-map-unconfirmed";
/// Problems beyond these are counted, not named.
const MOST_NAMED: usize = 3;

pub(super) struct Step {
    severity: Severity,
    title: String,
    why: String,
    button: &'static str,
    start: Box<dyn FnOnce(&mut Cx<'_>)>,
}

impl Step {
    fn new(
        severity: Severity,
        title: impl Into<String>,
        why: impl Into<String>,
        button: &'static str,
        start: impl FnOnce(&mut Cx<'_>) + 'static,
    ) -> Self {
        Self { severity, title: title.into(), why: why.into(), button, start: Box::new(start) }
    }
}

/// Whether callers meet this problem as things stand.
fn is_serious(finding: &Finding) -> bool {
    finding.severity == Severity::Error || STOPS_A_DOOR.contains(&finding.rule)
}

pub(super) fn steps(cx: &Cx<'_>, banks: &[BankCounts], menus: &[MenuView], has_doors: bool) -> Vec<Step> {
    let mut steps = Vec::new();
    if !has_doors && cx.board.files_of(FileKind::DoorMenu).next().is_none() {
        let why = "Open the folder that holds your board and its doors, or add a door here.";
        steps.push(Step::new(Severity::Note, "No door menu was found", why, "Go to Doors", |cx| {
            cx.go(PageId::DoorMenu)
        }));
    }
    if cx.findings.iter().any(|finding| finding.rule == UNCONFIRMED_MAP) {
        let why = "Doorwright has had to guess which part of SF.BAT starts each door. Until you confirm it, doors cannot be moved.";
        let confirm = |cx: &mut Cx<'_>| cx.go_and(DoorMenuPage::confirm_map);
        let title = "Confirm what each door runs";
        steps.push(Step::new(Severity::Warning, title, why, "Confirm the letter map", confirm));
    }
    if banks.iter().any(|bank| !bank.confirmed) {
        let why = "Doorwright has worked out how the questions are stored. They are read-only until you confirm it.";
        let go = |cx: &mut Cx<'_>| cx.go(PageId::Layout);
        steps.push(Step::new(Severity::Warning, "Confirm the trivia layout", why, "Check the layout", go));
    }
    steps.extend(mending(cx.board, cx.findings, menus));
    let uploads: usize = banks.iter().map(|bank| bank.uploads).sum();
    if uploads > 0 {
        let title = format!("Review {}", count(uploads, "upload"));
        let why = "Callers have written questions. They join the game once you approve them.";
        steps.push(Step::new(Severity::Note, title, why, "Review uploads", |cx| cx.go(PageId::Uploads)));
    }
    let tests = cx.door_tests();
    if has_doors
        && tests.progress().is_none()
        && (tests.has_gaps() || tests.results.iter().any(|one| one.is_stale))
    {
        let why = match tests.results.is_empty() {
            true => {
                "Doorwright calls each door on a copy of the board, and says why one fails. It needs DOSBox."
            }
            false => "Some doors have not been tested on every node, or their tests are out of date.",
        };
        let test = |cx: &mut Cx<'_>| {
            cx.go(PageId::DoorMenu);
            cx.test_doors(&[]);
        };
        steps.push(Step::new(Severity::Note, "See whether every door starts", why, "Test the doors", test));
    }
    steps
}

/// A step for each of the worst problems, and one for the rest.
fn mending(board: &Board, findings: &[Finding], menus: &[MenuView]) -> Vec<Step> {
    let problems = doctor::problems(board, findings);
    let placed = problems.iter().map(|problem| problem.first).enumerate();
    let mut open: Vec<_> = placed.filter(|(_, found)| found.severity != Severity::Note).collect();
    open.sort_by_key(|(_, found)| !is_serious(found));
    let show = |row| move |cx: &mut Cx<'_>| cx.go_and(move |page: &mut ProblemsPage, _| page.select(row));
    let (named, rest) = open.split_at(open.len().min(MOST_NAMED));
    let named = named.iter().map(|(row, found)| {
        let door = menus.iter().find_map(|menu| menu.rows.iter().find(|row| menu.concerns(row, found)));
        let title = match door {
            Some(row) => format!("Mend door {}", row.name()),
            None => format!("Mend {}", found.file.dos_name()),
        };
        Step::new(found.severity, title, message(board, &problems[*row]), "Show the problem", show(*row))
    });
    let rest = rest.first().map(|(row, found)| {
        let title = format!("Look at {}", count(rest.len(), "more problem"));
        let why = "Problems says where each one is, and can fix many of them.";
        Step::new(found.severity, title, why, "Show the problems", show(*row))
    });
    named.chain(rest).collect()
}

pub(super) fn show(ui: &mut Ui, cx: &mut Cx<'_>, steps: Vec<Step>) {
    widgets::card(ui, |ui| {
        widgets::subheading(ui, "What to do next");
        if steps.is_empty() {
            ui.colored_label(theme::colours(ui).good, "✓ Nothing is waiting for you.");
        }
        for (index, Step { severity, title, why, button, start }) in steps.into_iter().enumerate() {
            ui.separator();
            let text = |ui: &mut Ui| {
                let sign = RichText::new(widgets::severity_sign(severity))
                    .color(widgets::severity_colour(ui, severity));
                ui.add_sized([theme::WIDE_GAP, theme::WIDE_GAP], Label::new(sign).extend());
                ui.label(title);
            };
            let button =
                if index == 0 { widgets::primary_button(ui, button) } else { egui::Button::new(button) };
            if widgets::sides(ui, text, |ui| ui.add(button).clicked()) {
                start(cx);
            }
            ui.add_space(-theme::SMALL_GAP);
            ui.add(Label::new(RichText::new(why).weak()).wrap());
        }
    });
}
