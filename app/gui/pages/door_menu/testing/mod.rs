//! Testing doors on the Doors page: the buttons, the Last test column and the Test tab.

mod call_log;
mod sheet;
mod tab;

use egui::{Button, RichText, Ui, vec2};

use crate::doors::test::Cause;
use crate::doors::test::{Fault, TestResult};
use crate::gui::theme::{self, Colours};
use crate::gui::{Cx, widgets};
use crate::software::DoorId;
use crate::words::node_list;
use sheet::FirstScreens;

pub(super) use tab::play;

const TEST_ALL: &str = "Test all";
pub(super) const SHOW_SHEET: &str = "See every first screen";
const BUTTON_WIDTH: f32 = 72.0;
const TEST_ALL_HELP: &str =
    "Calls each door on each node, on a copy of the board, and says why one fails (Ctrl-Shift-T).";

#[derive(Default)]
pub(super) struct Testing {
    pub tab: tab::TestTab,
    sheet: Option<FirstScreens>,
}

impl Testing {
    /// Test all, or Stop while tests run. They have one width, so that nothing beside them moves.
    pub fn buttons(ui: &mut Ui, cx: &mut Cx<'_>) {
        let button = |text| Button::new(text).min_size(vec2(BUTTON_WIDTH, 0.0));
        if cx.door_tests().progress().is_some() {
            if ui.add(button("Stop")).clicked() {
                cx.door_tests().stop();
            }
            return;
        }
        let button = ui.add(button(TEST_ALL));
        widgets::Help::attach(&button, TEST_ALL, TEST_ALL_HELP);
        if button.on_hover_text(TEST_ALL_HELP).clicked() {
            cx.test_doors(&[]);
        }
    }

    /// Takes the right end of the row under the list, once there are results.
    pub fn sheet_button(&mut self, footer: &mut Ui, cx: &Cx<'_>) {
        if cx.door_tests().results.is_empty() {
            return;
        }
        let layout = egui::Layout::right_to_left(egui::Align::Center);
        let button = footer.new_child(egui::UiBuilder::new().layout(layout)).button("First screens");
        footer.set_max_width(footer.available_width() - button.rect.width() - theme::GAP);
        if button.clicked() {
            self.show_sheet();
        }
    }

    pub fn show_sheet(&mut self) {
        self.sheet = Some(FirstScreens::default());
    }

    /// Gives the letter or folder of a door that was picked on the sheet.
    pub fn dialogs(&mut self, ui: &Ui, cx: &mut Cx<'_>) -> Option<String> {
        self.tab.setup.take_if(|dialog| !dialog.show(ui, cx));
        let (picked, is_closed) = self.sheet.as_mut()?.show(ui, &cx.door_tests().results);
        self.sheet.take_if(|_| is_closed || picked.is_some());
        picked
    }
}

/// A door's cell in the Last test column.
pub(super) fn last_test(colours: &Colours, cx: &Cx<'_>, door: &DoorId, title: &str) -> RichText {
    let results = cx.door_tests().of(door, title);
    let failed: Vec<_> =
        results.iter().filter_map(|result| Some((result.node, result.fault.as_ref()?))).collect();
    let never_tested = cx.door_tests().never_tested(door, title);
    match failed[..] {
        _ if cx.door_tests().is_waiting_for(door) => {
            RichText::new(cx.door_tests().stage_of(door).map_or("waiting…", |(_, stage)| stage.in_short()))
                .weak()
        }
        _ if results.is_empty() => RichText::new("not tested").weak(),
        _ if results.iter().any(|result| result.is_stale) => RichText::new("out of date").weak(),
        [] if never_tested.len() > 1 => RichText::new("partly tested").weak(),
        [] if !never_tested.is_empty() => {
            RichText::new(format!("{} untested", node_list(&never_tested))).weak()
        }
        [] if results.iter().any(|result| result.untested.is_some()) => RichText::new("cannot test").weak(),
        [] if results.iter().any(|result| result.admits_only_one) => {
            RichText::new("⚠ one at a time").color(colours.warning)
        }
        [] if results.iter().any(|result| !result.needs.is_empty()) => {
            RichText::new("⚠ needs driver").color(colours.warning)
        }
        [] => RichText::new("✓ works").color(colours.good),
        [(_, fault), ..] if failed.len() == results.len() + never_tested.len() => {
            RichText::new(format!("✕ {}", in_short(fault))).color(colours.error)
        }
        [(node, _)] => RichText::new(format!("⚠ node {node} fails")).color(colours.warning),
        _ => RichText::new(format!("⚠ {} nodes fail", failed.len())).color(colours.warning),
    }
}

fn in_short(fault: &Fault) -> &'static str {
    match fault.cause {
        Cause::ProgramMissing => "no program",
        Cause::WindowsProgram => "for Windows",
        Cause::FileNotFound if fault.is_about_drop_file => "no drop file",
        Cause::FileNotFound => "file missing",
        Cause::WrongPort => "wrong port",
        Cause::RuntimeError200 => "error 200",
        Cause::Hangs => "hangs",
        Cause::NeverReturns => "no way back",
        Cause::NoCommands => "no commands",
        Cause::RefusesCaller => "turns away",
        Cause::WrongCaller => "wrong caller",
        Cause::LocalOnly => "local only",
        Cause::IgnoresHangup => "no hang-up",
        Cause::LeavesLock => "leaves a lock",
        Cause::DropsCaller => "drops caller",
        Cause::NeedsSetup => "needs setup",
        Cause::RuntimeError => "crashes",
        Cause::OutOfMemory => "no memory",
        Cause::ReadOnlyFile => "read-only",
        Cause::EmptyFile => "empty file",
        Cause::Unknown => "fails",
    }
}

/// The results that differ, each with the nodes that had it.
fn distinct<'a>(results: impl IntoIterator<Item = &'a TestResult>) -> Vec<(&'a TestResult, Vec<u8>)> {
    let mut groups = Vec::<(&TestResult, Vec<u8>)>::new();
    for result in results {
        let is_alike = |other: &TestResult| other.door == result.door && other.message() == result.message();
        match groups.iter_mut().find(|(first, _)| is_alike(first)) {
            Some((_, nodes)) => nodes.push(result.node),
            None => groups.push((result, vec![result.node])),
        }
    }
    groups
}
