//! The list of doors.

use doorwright_formats::Severity;
use doorwright_formats::spitfire::menu::Letter;
use egui::{RichText, Ui};

use super::view::{MenuView, Row};
use crate::board::diff::visible;
use crate::gui::Cx;
use crate::gui::theme::{self, Colours};
use crate::gui::widgets::{self, Column, Selection, Table};
use crate::software::DoorId;
use crate::software::spitfire::{Edit, who_may_enter};

const COLUMNS: &[Column] = &[
    Column::fixed("Key", 36.0),
    Column::growing("Title", 1.2),
    Column::fixed("Who may enter", 100.0).optional(),
    Column::fixed("Runs", 96.0).optional(),
    Column::fixed("Last test", 120.0),
];

/// Shows the list, and gives the edit that a drag or a key asks for.
pub(super) fn show(ui: &mut Ui, cx: &Cx<'_>, view: &MenuView, selection: &mut Selection) -> Option<Edit> {
    let colours = theme::colours(ui);
    let table = Table::new("Doors", COLUMNS, view.rows.len()).when_empty("The menu has no doors yet.");
    let events = table.reorderable().show(ui, selection, |index| cells(colours, cx, view, &view.rows[index]));
    match events.moved {
        Some((from, to)) => Some(Edit::Move(Letter::from_index(from)?, Letter::from_index(to)?)),
        None => Letter::from_index(selection.current()).filter(|_| events.deleted).map(Edit::Remove),
    }
}

fn cells(colours: &Colours, cx: &Cx<'_>, view: &MenuView, row: &Row) -> widgets::Row {
    let (door, title) = (&row.door, visible(&row.door.title));
    let marked_title = match row.was {
        None => format!("{title}  (new)"),
        Some(was) if was != door.letter => format!("{title}  (was {was})"),
        Some(_) => title.clone(),
    };
    let is_crossed = view.crossed.iter().any(|crossed| crossed.door.letter == door.letter);
    let mut problems =
        cx.findings.iter().filter(|one| one.severity != Severity::Note && view.concerns(row, one));
    let marked_title = match missing_config(cx, view, row) {
        _ if is_crossed => RichText::new(format!("✕ {marked_title}  (wrong game)")).color(colours.error),
        Some(lack) => RichText::new(format!("⚠ {marked_title}  ({lack})")).color(colours.warning),
        None if problems.next().is_some() => {
            RichText::new(format!("⚠ {marked_title}")).color(colours.warning)
        }
        None => marked_title.into(),
    };
    let who = match (row.rule_when_open, door.access) {
        (Some(_), _) => RichText::new("closed").color(colours.warning),
        (None, Some(access)) => RichText::new(who_may_enter(access)).weak(),
        (None, None) => RichText::new("✕ no rule").color(colours.error),
    };
    let is_broken = cx.findings.iter().any(|one| {
        one.severity == Severity::Error && one.file == view.home.batch_path && view.concerns(row, one)
    });
    let runs = match &row.program {
        _ if view.home.wiring.is_err() => RichText::new("unknown").weak(),
        None if row.starts_another => RichText::new("✕ another door").color(colours.error),
        None => RichText::new("⚠ nothing").color(colours.warning),
        Some(program) if is_broken || is_crossed => {
            RichText::new(format!("✕ {program}")).color(colours.error)
        }
        Some(program) => {
            RichText::new(format!("{program}{}", if view.is_guessed() { "?" } else { "" })).weak()
        }
    };
    let last_test = super::testing::last_test(colours, cx, &DoorId::from(door.letter), &door.title);
    let cells = [RichText::new(door.letter).weak(), marked_title, who, runs, last_test];
    widgets::Row::new(format!("Door {}: {title}", door.letter), cells)
}

/// What a door lacks, in a few words. The doctor must agree: it knows of files that a command makes first.
fn missing_config(cx: &Cx<'_>, view: &MenuView, row: &Row) -> Option<String> {
    let is_reported = |name: &String| {
        cx.findings.iter().any(|one| one.message.contains(name) || one.file.dos_name() == *name)
    };
    let lacks: Vec<_> = row.lacks.iter().filter(|(_, name)| is_reported(name)).collect();
    let mut nodes: Vec<_> = lacks.iter().map(|(node, _)| node.to_string()).collect();
    nodes.dedup();
    let (_, name) = lacks.first()?;
    Some(match nodes.as_slice() {
        _ if view.node.is_some() || view.nodes.len() == 1 => format!("no {name}"),
        [node] => format!("node {node}"),
        _ => format!("nodes {}", nodes.join(", ")),
    })
}
