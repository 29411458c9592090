//! Trivia categories. Their names stand in every node's config, and must agree.

use std::collections::BTreeSet;

use doorwright_formats::dos::cp437;
use doorwright_formats::trivia::config::TriviaConfig;
use doorwright_formats::trivia::questions::{Field, Layout};
use doorwright_formats::{Category, DosText};

use super::{questions, setup};
use crate::board::{Board, BoardPath, Change, Program, Refusal};

pub(super) const NO_CONFIG: &str = "Categories are named in the door's config, and this folder has none.";

/// What becomes of the questions of a category that is given to another subject.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum QuestionHandling {
    Keep,
    MoveTo(Category),
    Delete,
}

/// Differs whenever [`question_counts`] may.
pub type CacheKey = (u64, Option<Layout>);

pub fn cache_key(board: &Board, folder: &BoardPath) -> CacheKey {
    let bank = questions::bank_path(board, folder);
    (board.revision_of(&bank), board.settings().layout_of(&bank).cloned())
}

/// Those of the `used` categories that have no name, once each and in order. None, if the names are unknown.
pub fn unnamed(names: Option<&[String; 16]>, used: impl IntoIterator<Item = Category>) -> BTreeSet<Category> {
    let lacks_name =
        |category: &Category| names.is_some_and(|names| names[category.index()].trim().is_empty());
    used.into_iter().filter(lacks_name).collect()
}

/// How many questions each category holds; `None` if BSDATA.DAT cannot be read.
pub fn question_counts(board: &Board, folder: &BoardPath) -> Option<[usize; 16]> {
    questions::readable(board, &questions::bank_path(board, folder)).ok().map(|file| questions::counts(&file))
}

pub fn handle_questions(
    board: &Board,
    folder: &BoardPath,
    category: Category,
    handling: QuestionHandling,
) -> Result<Change, Refusal> {
    let bank = questions::bank_path(board, folder);
    let is_named = |target| {
        setup::node_configs(board, folder).iter().any(|(.., config)| !config.category(target).is_empty())
    };
    match handling {
        QuestionHandling::Keep => Ok(Change::new(format!("Kept the questions of category {category}"))),
        QuestionHandling::MoveTo(target) if !is_named(target) => Err(Refusal::new(format!(
            "Category {target} has no name, so no caller could reach the questions there. Name it first."
        ))),
        QuestionHandling::MoveTo(target) => questions::move_category(board, &bank, category, target),
        QuestionHandling::Delete => questions::delete_category(board, &bank, category),
    }
}

/// Moves a category's questions and waiting uploads to another, and frees its number. No position shifts.
pub fn merge(board: &Board, folder: &BoardPath, from: Category, into: Category) -> Result<Change, Refusal> {
    if from == into {
        return Err(Refusal::new("A category cannot be merged into itself."));
    }
    let mut change = handle_questions(board, folder, from, QuestionHandling::MoveTo(into))?;
    let uploads = questions::uploads_path(board, folder);
    if board.bytes(&uploads).is_some_and(|bytes| !bytes.is_empty()) {
        change = change.and(questions::move_category(board, &uploads, from, into)?);
    }
    let names = board.category_names(folder).unwrap_or_default();
    let [from_name, into_name] = [from, into].map(|category| called(&names, category));
    let cleared = rename(&board.with(&change)?, folder, from, "")?;
    let change = change.and(cleared).described(format!("Merged {from_name} into {into_name}"));
    Ok(including_later_uploads(change, board, folder, move |board, folder| merge(board, folder, from, into)))
}

pub(super) fn called(names: &[String; 16], category: Category) -> String {
    match names[category.index()].as_str() {
        "" => format!("category {category}"),
        name => format!("\"{name}\""),
    }
}

/// Whether callers will soon have seen all of a category: it has only a handful of questions, or few and
/// far fewer than the others. The door remembers who answered what until the month ends.
pub fn has_too_few_questions(counts: &[usize; 16], category: Category) -> bool {
    const HANDFUL: usize = 10;
    const FEW: usize = 50;
    let (held, in_use) = (counts[category.index()], counts.iter().filter(|held| **held > 0).count());
    let average = counts.iter().sum::<usize>() / in_use.max(1);
    held > 0 && (held < HANDFUL || held < FEW && held * 5 < average)
}

/// Names a category in every node's config, or clears it with an empty name. Its questions stay.
pub fn rename(board: &Board, folder: &BoardPath, category: Category, name: &str) -> Result<Change, Refusal> {
    // A name that no file could hold is refused without blaming one of them.
    TriviaConfig::parse(b"").set_category(category, name)?;
    let nodes = board.install(Program::Trivia, folder.clone()).configs;
    if nodes.is_empty() {
        return Err(Refusal::at(folder, NO_CONFIG));
    }
    let change = Change::new(match name.trim() {
        "" => format!("Cleared category {category}"),
        name => format!("Named category {category} \"{name}\""),
    });
    let change = change.and(rename_in_records(board, folder, category, name.trim())?);
    nodes.iter().try_fold(change, |change, (_, path)| {
        let mut config = TriviaConfig::parse(board.read(path)?);
        config.set_category(category, name).map_err(|reason| Refusal::at(path, reason))?;
        Ok(change.write(path, config.to_bytes()))
    })
}

/// When a config's text is edited, renames a category in the question files that store categories by name.
/// Names that only swap lines need nothing, since their questions still have the right name.
pub fn follow_edit(board: &Board, config: &BoardPath, edited: &[u8]) -> Result<Change, Refusal> {
    let (before, folder) = (board.read(config)?, config.parent());
    let mut change = Change::default();
    if DosText::parse(before).len() != DosText::parse(edited).len() {
        return Ok(change);
    }
    let [old, new] = [&before[..], edited].map(|bytes| TriviaConfig::parse(bytes).categories());
    let in_force = board.category_names(&folder).unwrap_or_default();
    let bank = questions::bank_path(board, &folder);
    for category in Category::all() {
        let former = &old[category.index()];
        let is_gone = !former.is_empty() && *former == in_force[category.index()] && !new.contains(former);
        if is_gone && may_spell_out(board, &bank, former) {
            let renamed = rename(&board.with(&change)?, &folder, category, new[category.index()].trim())?;
            change = change.and(renamed);
        }
    }
    Ok(change)
}

/// Where records spell out their category, they have to follow its name.
fn rename_in_records(
    board: &Board,
    folder: &BoardPath,
    category: Category,
    name: &str,
) -> Result<Change, Refusal> {
    let mut names = board.category_names(folder).unwrap_or_default();
    let former = std::mem::replace(&mut names[category.index()], name.to_owned());
    let (bank, mut change) = (questions::bank_path(board, folder), Change::default());
    for path in [&bank, &questions::uploads_path(board, folder)] {
        if !may_spell_out(board, path, &former) {
            continue;
        }
        let file = questions::writable(board, path)?;
        let renamed = file.layout().with_category_names(&names);
        let places = questions::in_category(&file, category);
        let room = renamed.fields().iter().find(|field| field.first.is_name()).map_or(0, Field::capacity);
        let is_taken = |other: Category| other != category && names[other.index()].eq_ignore_ascii_case(name);
        let fault = match name.chars().count() {
            0 if path == &bank && !places.is_empty() => {
                "Move or delete its questions before clearing it.".to_owned()
            }
            0 => continue,
            length if length > room && name != former => format!("It has room for {room} characters."),
            _ if Category::all().any(is_taken) => "Two categories cannot have the same name.".to_owned(),
            _ if places.is_empty() => continue,
            _ => {
                let rename = |_, record: &[u8]| renamed.with_category(record, category);
                change = change.write(path, questions::replace_records(board, path, &file, &places, rename)?);
                continue;
            }
        };
        return Err(Refusal::at(path, format!("This file stores each question's category by name. {fault}")));
    }
    Ok(change)
}

/// Whether a file's layout, confirmed or only proposed, stores categories by name.
fn may_spell_out(board: &Board, path: &BoardPath, name: &str) -> bool {
    let by_name = |layout: &Layout| layout.description().names_categories();
    // This runs at every keystroke, and the finder is too slow to ask without cause.
    let is_mentioned = || {
        let bytes = board.bytes(path).map_or(&[][..], |bytes| bytes.as_slice());
        let mentions =
            |name: &str| memchr::memmem::find(bytes, &cp437::encode(name).unwrap_or_default()).is_some();
        name.len() > 2 && (mentions(name) || mentions(&name.to_ascii_uppercase()))
    };
    match board.settings().layout_of(path) {
        Some(layout) => by_name(layout),
        None => is_mentioned() && questions::layout_status(board, path).layout().is_some_and(by_name),
    }
}

/// Until the save, the door gives new uploads the old numbers. So `change` is made `again` whenever one arrives.
pub(super) fn including_later_uploads(
    mut change: Change,
    board: &Board,
    folder: &BoardPath,
    again: impl Fn(&Board, &BoardPath) -> Result<Change, Refusal> + Send + Sync + 'static,
) -> Change {
    let (uploads, folder) = (questions::uploads_path(board, folder), folder.clone());
    // Only the files of a change are watched, and this one may be empty or missing so far.
    if !change.files().any(|(path, _)| *path == uploads) {
        change = change.set(&uploads, board.bytes(&uploads).cloned());
    }
    change.with_intent(move |board| again(board, &folder))
}
