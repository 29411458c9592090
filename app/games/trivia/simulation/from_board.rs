//! Gathers the simulation's files from a board's unsaved state.

use std::rc::Rc;

use doorwright_formats::Question;
use doorwright_formats::trivia::config::TriviaConfig;
use doorwright_formats::trivia::questions::{Layout, QuestionFile, Role};

use super::Trivia;
use super::one_question::OneQuestion;
use super::setup::{AnsiAndPlainScreen, QuestionsByCategory, Setup, UploadLimits};
use crate::board::door_kinds::CodedRules;
use crate::board::{Board, BoardPath, Program, Refusal};
use crate::games::trivia::categories::cache_key;
use crate::games::trivia::questions::{bank_path, propose, uploads_path};
use crate::simulation::{Opening, PreviewContext, PreviewTarget, Started};

const UNCONFIRMED: &str = "The questions are read through a layout that is not confirmed yet.";

/// Starts the door for a [`PreviewTarget::Trivia`].
pub(crate) fn start(preview_target: &PreviewTarget, context: &PreviewContext<'_>) -> Started {
    let (setup, opening) = read(preview_target, context.board, None)?;
    Ok(Box::new(Trivia::new(setup, opening, context.caller, context.now, context.seed)))
}

pub(crate) fn start_question(
    folder: &BoardPath,
    question: &Question,
    context: &PreviewContext<'_>,
) -> Started {
    Ok(Box::new(OneQuestion::new(question, config(context.board, folder, None).ok(), context.caller)))
}

/// A node's config; without a node, the unnumbered one or else the lowest node's.
pub(super) fn config(
    board: &Board,
    folder: &BoardPath,
    node: Option<u8>,
) -> Result<(Option<u8>, TriviaConfig), Refusal> {
    let mut configs = board.install(Program::Trivia, folder.clone()).configs.into_iter();
    let (node, path) = configs.find(|(number, _)| node.is_none() || *number == node).ok_or_else(|| {
        let (place, name) = (board.display_path(folder), CodedRules::Trivia.config_name(node));
        Refusal::new(format!(
            "{place} has no {name}, so the door would exit with an error. Create it on the Trivia Setup page."
        ))
    })?;
    Ok((node, TriviaConfig::parse(board.read(&path)?)))
}

/// `before` lends its sorted questions if their file has not changed, since this runs at every keystroke.
pub(super) fn read(
    preview_target: &PreviewTarget,
    board: &Board,
    before: Option<&Setup>,
) -> Result<(Setup, Opening), Refusal> {
    let PreviewTarget::Trivia { folder, node, opening } = preview_target else {
        return Err(Refusal::new("This is not Big State Trivia."));
    };
    let (node, config) = config(board, folder, *node)?;
    let file = |name: &str| board.bytes(&board.find(folder, name)?).cloned();
    let art = |stem: &str| AnsiAndPlainScreen {
        ansi: file(&format!("{stem}.ANS")),
        plain: file(&format!("{stem}.ASC")),
    };
    let cache_key = cache_key(board, folder);
    let by_category = match before.filter(|before| before.by_category.cache_key == cache_key) {
        Some(before) => Rc::clone(&before.by_category),
        None => {
            let empty = |reason: Refusal| QuestionsByCategory {
                notice: Some(reason.to_string()),
                ..Default::default()
            };
            Rc::new(QuestionsByCategory { cache_key, ..by_category(board, folder).unwrap_or_else(empty) })
        }
    };
    let (title, menu, help) = (art("BSTITLE"), art("BSMENU"), file("BSHELP.ASC"));
    Ok((Setup { config, node, by_category, title, menu, help }, *opening))
}

fn by_category(board: &Board, folder: &BoardPath) -> Result<QuestionsByCategory, Refusal> {
    let bank = bank_path(board, folder);
    let (bytes, at_bank) = (board.read(&bank)?.clone(), |reason| Refusal::at(bank.name(), reason));
    let (layout, notice) = match board.settings().layout_of(&bank) {
        Some(confirmed) => (confirmed.clone(), None),
        None => (propose(board, folder).bank.clone().map_err(at_bank)?.layout, Some(UNCONFIRMED.to_owned())),
    };
    QuestionFile::parse(&bytes, &layout).check_fit().map_err(at_bank)?;
    let room = room(board.settings().layout_of(&uploads_path(board, folder)).unwrap_or(&layout));
    Ok(QuestionsByCategory { bank: Some((bytes, layout)), notice, room, ..Default::default() })
}

/// What the layout holds, as far as one screen can show it.
fn room(layout: &Layout) -> UploadLimits {
    let capacity =
        |role, most: usize| Some(layout.capacity(role).min(most)).filter(|&room| room > 0).unwrap_or(most);
    UploadLimits {
        question: capacity(Role::Question, 250),
        choice: capacity(Role::Answer, 54),
        choices: layout.choice_count().min(9),
        alias: capacity(Role::Alias, 25),
    }
}
