//! The list of doors.

use doorwright_formats::Severity;
use egui::{RichText, Ui};

use super::view::{MenuView, Row};
use crate::board::diff::visible;
use crate::gui::Cx;
use crate::gui::theme::{self, Colours};
use crate::gui::widgets::{self, Column, Selection, Table};
use crate::software::{DoorEdit, DoorId};

/// Shows the list, and gives the edit that a drag or a key asks for.
pub(super) fn show(ui: &mut Ui, cx: &Cx<'_>, view: &MenuView, selection: &mut Selection) -> Option<DoorEdit> {
    let (colours, columns) = (theme::colours(ui), columns(view));
    let table = Table::new("Doors", &columns, view.rows.len());
    let table = match view.about.has_list {
        true => table.when_empty("The menu has no doors yet.").reorderable(),
        false => table.when_empty("No folder here looks like a door. Add one from its archive."),
    };
    let events = table.show(ui, selection, |index| cells(colours, cx, view, &view.rows[index]));
    let id = |index: usize| Some(view.rows.get(index).filter(|_| view.about.has_list)?.door.id.clone());
    match events.moved {
        Some((from, to)) => Some(DoorEdit::Move(id(from)?, id(to)?)),
        None => id(selection.current()).filter(|_| events.deleted).map(DoorEdit::Remove),
    }
}

fn columns(view: &MenuView) -> Vec<Column> {
    let last_test = Column::fixed("Last test", 120.0);
    if !view.about.has_list {
        return vec![Column::growing("Door", 2.0), Column::growing("Folder", 1.0), last_test];
    }
    let longest = view.rows.iter().map(|row| row.door.id.to_string().len()).max().unwrap_or(0);
    let id_width = 9.0 * longest.max(view.about.id_heading.len()).min(12) as f32 + 9.0;
    let mut columns = vec![Column::fixed(view.about.id_heading, id_width), Column::growing("Title", 1.2)];
    columns.extend(has_sections(view).then(|| Column::growing(view.about.section_heading, 0.6)));
    columns.extend([
        Column::fixed("Who may enter", 100.0).optional(),
        Column::fixed("Runs", 96.0).optional(),
        last_test,
    ]);
    columns
}

fn has_sections(view: &MenuView) -> bool {
    view.sections.len() > 1
}

fn cells(colours: &Colours, cx: &Cx<'_>, view: &MenuView, row: &Row) -> widgets::Row {
    let (door, title) = (&row.door, &row.title);
    let marked_title = match &row.was {
        None => format!("{title}  (new)"),
        Some(was) if *was != door.id => format!("{title}  (was {was})"),
        Some(_) => title.clone(),
    };
    let spitfire = view.spitfire.as_ref();
    let is_crossed = spitfire.is_some_and(|spitfire| spitfire.is_crossed(door));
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
    let last_test = super::testing::last_test(colours, cx, &door.id, &door.title);
    if let DoorId::Folder(folder) = &door.id {
        let folder = RichText::new(cx.board.display_path(folder)).weak();
        return widgets::Row::new(title, [marked_title, folder, last_test]);
    }
    let who = match (&door.reopens_to, &door.access) {
        (Some(_), _) => RichText::new("closed").color(colours.warning),
        (None, Some(access)) => RichText::new(visible(&access.in_words())).weak(),
        (None, None) => RichText::new("✕ no rule").color(colours.error),
    };
    let is_broken =
        cx.findings.iter().any(|one| one.severity == Severity::Error && view.is_in_commands(row, one));
    let runs = match &view.facts(row).runs {
        None => spitfire
            .and_then(|spitfire| spitfire.runs_instead(colours, door))
            .unwrap_or_else(|| RichText::new("⚠ nothing").color(colours.warning)),
        Some(program) if is_broken || is_crossed => {
            RichText::new(format!("✕ {program}")).color(colours.error)
        }
        Some(program) if spitfire.is_some_and(|spitfire| spitfire.is_guessed()) => {
            RichText::new(format!("{program}?")).weak()
        }
        Some(program) => RichText::new(program).weak(),
    };
    let id = visible(&door.id.to_string());
    let mut cells = vec![RichText::new(&id).weak(), marked_title];
    if has_sections(view) {
        let section = view.section_of(row).map(|section| &section.title).or(door.section.as_ref());
        cells.push(RichText::new(section.map(|title| visible(title)).unwrap_or_default()).weak());
    }
    cells.extend([who, runs, last_test]);
    widgets::Row::new(format!("Door {id}: {title}"), cells)
}

/// What a door lacks, in a few words. The doctor must agree: it knows of files that a command makes first.
fn missing_config(cx: &Cx<'_>, view: &MenuView, row: &Row) -> Option<String> {
    let is_reported = |name: &String| {
        cx.findings.iter().any(|one| one.message.contains(name) || one.file.dos_name() == *name)
    };
    let lacks: Vec<_> = view.facts(row).lacks.iter().filter(|(_, name)| is_reported(name)).collect();
    let mut nodes: Vec<_> = lacks.iter().map(|(node, _)| node.to_string()).collect();
    nodes.dedup();
    let (_, name) = lacks.first()?;
    Some(match nodes.as_slice() {
        _ if view.is_chosen || cx.board.nodes().len() == 1 => format!("no {name}"),
        [node] => format!("node {node}"),
        _ => format!("nodes {}", nodes.join(", ")),
    })
}
