//! The Test tab: what a door's last test showed, and what to do about it.

use doorwright_formats::Severity;
use doorwright_formats::dos::cp437;
use egui::{Label, RichText, Ui};

use super::super::upkeep::CommandDialog;
use super::call_log::CallLog;
use super::distinct;
use crate::board::diff::visible;
use crate::board::{BoardPath, BoardState};
use crate::doors::one_caller;
use crate::doors::test::Cause;
use crate::doors::test::{self, Repair, TestResult, TestedDoor};
use crate::gui::{Cx, Memo, preview, theme, widgets};
use crate::screen::Screen;
use crate::software::DoorId;
use crate::words::node_list;

#[derive(Default)]
pub(in crate::gui::pages::door_menu) struct TestTab {
    pub(super) setup: Option<CommandDialog>,
    setup_programs: Memo<(u64, DoorId), Vec<BoardPath>>,
    /// The title and text of the evidence that is being read.
    evidence: Option<(String, String)>,
    call_log: CallLog,
    played_node: Option<(DoorId, u8)>,
}

impl TestTab {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, door: &DoorId, title: &str) {
        let results: Vec<_> = cx.door_tests().of(door, title).into_iter().cloned().collect();
        let mut groups = distinct(&results);
        groups.sort_by_key(|(result, _)| (!result.fails(), result.works()));
        let never_tested = cx.door_tests().never_tested(door, title);
        let (mut body, mut footer) = widgets::body_and_footer(ui);
        widgets::form(&mut body, "test", |ui| {
            if let Some((node, stage)) = cx.door_tests().stage_of(door) {
                ui.label(widgets::bold(format!("Testing node {node} on a copy of the board")));
                ui.label(format!("{}…", stage.description()));
            } else if cx.door_tests().is_waiting_for(door) {
                ui.label("Waiting for its turn to be called on a copy of the board…");
            } else if groups.is_empty() {
                ui.label("Not tested yet. A test calls the door on each node, on a copy of the board, and says why it fails.");
            } else {
                for (result, nodes) in &groups {
                    let nodes = (results.len() + never_tested.len() > 1).then(|| node_list(nodes));
                    widgets::card(ui, |ui| self.result(ui, result, nodes));
                }
                if !never_tested.is_empty() {
                    let text = format!("Not tested yet on {}.", node_list(&never_tested));
                    widgets::message(ui, Severity::Note, &text);
                }
            }
            one_caller_switch(ui, cx, door, results.iter().any(|result| result.admits_only_one));
            groups.iter().take(1).for_each(|(worst, _)| own_screen(ui, worst));
            ui.horizontal_wrapped(|ui| self.setup_buttons(ui, cx, door));
            self.call_log.show(ui, cx.board, door);
        });
        self.buttons(&mut footer, cx, door, groups.first().map(|(result, _)| *result));
        self.evidence.take_if(|(title, text)| !show_evidence(ui, title, text));
    }

    fn result(&mut self, ui: &mut Ui, result: &TestResult, nodes: Option<String>) {
        let colours = theme::colours(ui);
        let (sign, colour) = match result.untested {
            Some(_) => ("?", colours.text),
            None if result.works() && result.is_stale => ("?", colours.text),
            None if result.works() => ("✓", colours.good),
            None => ("✕", colours.error),
        };
        let on_nodes = nodes.map(|nodes| format!(" on {nodes}")).unwrap_or_default();
        ui.label(widgets::bold(format!("{sign} {}{on_nodes}", headline(result))).color(colour));
        if result.is_shallow_pass() {
            let why = "An older Doorwright passed this door after only one key. Test it again.";
            widgets::message(ui, Severity::Note, why);
        } else if result.is_stale {
            widgets::message(ui, Severity::Note, "The door's files have changed since this test.");
        }
        result.fault.iter().for_each(|fault| drop(ui.label(visible(&fault.message))));
        result.untested.iter().for_each(|reason| drop(ui.label(visible(reason))));
        if let Some(repair) = result.repair().filter(|_| !result.is_stale) {
            show_repair(ui, repair);
        }
        result.warnings.iter().for_each(|warning| widgets::warning(ui, warning));
        result.notes.iter().for_each(|note| drop(widgets::note(ui, note)));
        ui.horizontal(|ui| {
            for (title, text) in
                [("DOS's screen", result.dos_screen.clone()), ("Files it opened", result.requests.join("\n"))]
            {
                if !text.is_empty() && ui.add(widgets::quiet_button(title)).clicked() {
                    self.evidence = Some((title.to_owned(), text));
                }
            }
        });
    }

    fn buttons(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, door: &DoorId, worst: Option<&TestResult>) {
        let (board, is_idle) = (cx.board, !cx.door_tests().is_waiting_for(door));
        let repair = worst.filter(|result| !result.is_stale).and_then(TestResult::repair);
        let label = match (repair, worst) {
            (Some(_), _) => "Fix and test again",
            (None, Some(_)) => "Test again",
            (None, None) => "Test this door",
        };
        let test = ui.add_enabled(is_idle, widgets::primary_button(ui, label));
        if test.on_hover_text("Ctrl-T tests the selected door.").clicked()
            && repair.is_none_or(|repair| cx.apply(repair.change(board)))
        {
            cx.test_doors(std::slice::from_ref(door));
        }
        let is_played = ui
            .button("Play it")
            .on_hover_text("Calls the door on a copy, with you as the caller (Ctrl-P).")
            .clicked();
        let nodes = board.nodes();
        let chosen = self.played_node.as_ref().filter(|(of, _)| of == door).map(|(_, node)| *node);
        let mut node = chosen.or(worst.map(|result| result.node));
        if let [first, _, ..] = nodes.as_slice() {
            let choices = nodes.iter().map(|node| (node.number, format!("on node {}", node.number)));
            let node = node.get_or_insert(first.number);
            if widgets::choice(ui, "Node to play on", node, choices).changed() {
                self.played_node = Some((door.clone(), *node));
            }
        }
        if is_played {
            play(cx, door, node);
        }
    }

    fn setup_buttons(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, door: &DoorId) {
        let board = cx.board;
        let programs =
            self.setup_programs.get((board.revision(), door.clone()), || test::setup_programs(board, door));
        for program in programs.iter().take(2) {
            let help = "Runs the door's own setup program on a copy, and then offers you what it changed.";
            if ui.button(format!("Run {}", program.dos_name())).on_hover_text(help).clicked() {
                self.setup = CommandDialog::for_setup(cx, &program.parent(), &program.dos_name(), None)
                    .map_err(|refusal| cx.refuse(refusal))
                    .ok();
            }
        }
    }
}

/// Runs a door in the preview with the sysop as its caller, on its first node unless one is given.
pub fn play(cx: &mut Cx<'_>, door: &DoorId, node: Option<u8>) {
    let plan = |tested_doors: Vec<TestedDoor>| {
        let Some(tested_door) = tested_doors.first() else { return Ok(None) };
        tested_door.plan(cx.board, node.or(tested_door.nodes.first().copied()).unwrap_or(1)).map(Some)
    };
    match test::doors_to_test(cx.board, std::slice::from_ref(door), node).and_then(plan) {
        Ok(plan) => plan.into_iter().for_each(|plan| preview::play(cx, plan)),
        Err(refusal) => cx.refuse(refusal),
    }
}

/// What the caller saw first or, if that was nothing, what was left on the sysop's own screen.
fn own_screen(ui: &mut Ui, result: &TestResult) {
    let on_dos = || {
        let glyphs = result.dos_screen.trim_end().replace('\n', "\r\n");
        let screen = Screen::from_ansi(&cp437::encode(&glyphs).ok()?);
        (screen.visible_glyphs() > 0).then_some(("The caller saw nothing. This was on DOS's screen", screen))
    };
    if let Some((title, screen)) =
        result.first_screen().map(|first| ("The door's first screen", first)).or_else(on_dos)
    {
        widgets::subheading(ui, title);
        widgets::screen_picture(ui, title, &screen);
    }
}

/// Shown where a test has found it needed, or it is on.
fn one_caller_switch(ui: &mut Ui, cx: &mut Cx<'_>, door: &DoorId, is_needed: bool) {
    let mut is_on = one_caller::is_on(cx.board, door);
    let help = "While one caller is in the door, a caller on another node goes straight back to the board.";
    if (is_needed || is_on) && ui.checkbox(&mut is_on, "One caller at a time").on_hover_text(help).changed() {
        cx.apply(one_caller::switch(cx.board, door, is_on, BoardState::Running));
    }
}

/// What a caller would go through.
fn headline(result: &TestResult) -> &'static str {
    match result.fault.as_ref().map(|fault| fault.cause) {
        None if result.untested.is_some() => "DOSBox cannot judge this door",
        None => "Callers get its first screen and can play",
        Some(Cause::RefusesCaller) => "Callers are turned away",
        Some(Cause::WrongCaller) => "The door does not know who is calling",
        Some(Cause::LocalOnly) => "Only the sysop's screen shows the game",
        Some(Cause::IgnoresHangup) => "A caller who hangs up blocks the node",
        Some(Cause::LeavesLock) => "One call shuts out the next",
        Some(Cause::DropsCaller) => "The door hangs up on callers",
        Some(Cause::NeedsSetup) => "The door must be set up first",
        Some(Cause::Hangs) => "Callers are left waiting",
        Some(Cause::WrongPort) => "Callers see nothing",
        Some(Cause::NeverReturns) => "The board stays down after this door",
        Some(Cause::Unknown | Cause::NoCommands) => "Callers cannot play",
        Some(_) => "Callers fall straight back to the board",
    }
}

fn show_repair(ui: &mut Ui, repair: &Repair) {
    let colours = theme::colours(ui);
    let frame =
        egui::Frame::NONE.fill(colours.background).corner_radius(theme::RADIUS).inner_margin(theme::GAP);
    frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = theme::SMALL_GAP;
        widgets::note(ui, format!("{} With this, the door worked on the copy.", repair.summary()));
        for edit in &repair.edits {
            let removed = (!edit.new.contains(&edit.old)).then_some(('-', &edit.old, colours.error));
            let added =
                edit.new.iter().filter(|line| **line != edit.old).map(|line| ('+', line, colours.good));
            for (sign, line, colour) in removed.into_iter().chain(added) {
                ui.label(
                    RichText::new(format!("{sign} {}", visible(line.trim_end()))).monospace().color(colour),
                );
            }
        }
    });
}

/// False once it is closed.
fn show_evidence(ui: &Ui, title: &str, text: &str) -> bool {
    let text = Label::new(RichText::new(text).monospace()).selectable(true);
    widgets::reading_dialog(ui, title, 720.0, |ui| drop(ui.add(text)))
}
