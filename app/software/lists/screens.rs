//! Hand-drawn screens that list a section's doors. A plain list follows every edit, and on others a new title is typed
//! over the old where it fits. Otherwise the screen is left to its artist, and the change says so.

use doorwright_formats::list_screen::{self, ListedTitle};
use doorwright_formats::{Problem, Severity};

use super::{DoorLists, ListRow, Rows, rows};
use crate::board::{Board, BoardPath, Bytes, Change};

fn listing<'a>(rows: &'a Rows, section: &'a str) -> Vec<ListedTitle<'a>> {
    rows.in_section(section).map(|row| ListedTitle { title: &row.door.title, keys: &row.typed }).collect()
}

pub(super) fn problems(package: &dyn DoorLists, board: &Board) -> Vec<(BoardPath, Problem)> {
    let (rows, mut problems) = (rows(package, board), Vec::new());
    for section in package.sections(board).iter().filter(|section| section.read_only.is_none()) {
        for path in package.screens(board, &section.id) {
            let wrong =
                board.bytes(&path).map(|bytes| list_screen::mistakes(bytes, &listing(&rows, &section.id)));
            if let Some(wrong) = wrong.filter(|wrong| !wrong.is_empty()) {
                let message = format!(
                    "This screen does not agree with the doors of {}: {}.",
                    section.title,
                    wrong.join("; ")
                );
                problems.push((path, Problem::new(Severity::Warning, "screen-stale", None, message)));
            }
        }
    }
    problems
}

pub(super) fn follow(
    package: &dyn DoorLists,
    before: &Board,
    after: &Board,
    renamed: Option<(&ListRow, &str)>,
    may_draw: bool,
) -> Change {
    let (old, new, mut change) = (rows(package, before), rows(package, after), Change::default());
    for section in package.sections(after) {
        let [old, new] = [&old, &new].map(|rows| listing(rows, &section.id));
        let is_same = |(one, other): (&ListedTitle<'_>, &ListedTitle<'_>)| {
            one.title == other.title && one.keys.first() == other.keys.first()
        };
        if old.len() == new.len() && old.iter().zip(&new).all(is_same) {
            continue;
        }
        let drawn = |bytes: &Bytes| match renamed {
            Some((row, title)) => list_screen::retitled(bytes, &row.door.title, title),
            None if package.draws_over_screens(after, &section.id) => None,
            None => list_screen::relisted(bytes, &old, &new),
        };
        for path in package.screens(after, &section.id) {
            change = match after.bytes(&path).filter(|_| may_draw).and_then(drawn) {
                Some(bytes) => change.write(&path, bytes),
                None => change.warn(format!(
                    "{path} is drawn by hand, and does not show this change. Correct it there."
                )),
            };
        }
    }
    change
}

/// The files in `folder` that are called `stem`, whatever their ending.
pub(in crate::software) fn named(board: &Board, folder: &BoardPath, stem: &str) -> Vec<BoardPath> {
    let (entries, start) =
        (board.entries(folder).unwrap_or_default(), format!("{}.", stem.to_ascii_uppercase()));
    let is_screen = |name: &str| {
        name.starts_with(&start)
            && ["ANS", "ASC", "MSG", "MON", "RIP", "UTF8"].iter().any(|end| name.ends_with(end))
    };
    entries.iter().filter(|entry| is_screen(&entry.dos_name)).map(|entry| folder.join(&entry.name)).collect()
}
