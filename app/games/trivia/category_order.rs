//! Moving a category to another number. Its name moves on every node, and its questions follow.

use std::collections::BTreeSet;

use doorwright_formats::Category;

use super::categories::{NO_CONFIG, called, including_later_uploads};
use super::uploads::rejected;
use super::{questions, setup};
use crate::board::{Board, BoardPath, Change, Refusal};

/// Gives `from` the number `to`, and moves those between them along by one. No question changes its position.
pub fn move_to(board: &Board, folder: &BoardPath, from: Category, to: Category) -> Result<Change, Refusal> {
    let mut order: Vec<_> = Category::all().filter(|category| *category != from).collect();
    order.insert(to.index(), from);
    let new_place =
        |old: Category| Category::all().zip(&order).find(|(_, was)| **was == old).map_or(old, |(new, _)| new);
    let names = board.category_names(folder).ok_or_else(|| Refusal::at(folder, NO_CONFIG))?;
    let mut change = Change::default();
    for (_, path, old) in setup::node_configs(board, folder) {
        let mut config = old.clone();
        for (new, was) in Category::all().zip(&order).filter(|(new, was)| new != *was) {
            config.set_category(new, &old.category(*was)).map_err(|reason| Refusal::at(&path, reason))?;
        }
        change = change.write(&path, config.to_bytes());
    }
    let new_names: Vec<_> = order.iter().map(|was| names[was.index()].clone()).collect();
    for path in [questions::bank_path(board, folder), questions::uploads_path(board, folder)] {
        if !board.exists(&path) || board.read(&path)?.is_empty() {
            continue;
        }
        let file = questions::writable(board, &path)?;
        let moves = |place: &usize| file.category(*place).is_some_and(|old| new_place(old) != old);
        let places: BTreeSet<_> = (0..file.len()).filter(moves).collect();
        let layout = file.layout().with_category_names(&new_names);
        let renumber =
            |place, record: &[u8]| layout.with_category(record, file.category(place).map_or(to, new_place));
        change = change.write(&path, questions::replace_records(board, &path, &file, &places, renumber)?);
    }
    let rejects = rejected::renumber(&board.with(&change)?, folder, new_place)?;
    let change = change.and(rejects).described(format!("Moved {} to number {to}", called(&names, from)));
    Ok(including_later_uploads(change, board, folder, move |board, folder| move_to(board, folder, from, to)))
}
