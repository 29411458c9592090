//! Gathers the simulation's files from a board's unsaved state.

use std::rc::Rc;

use doorwright_formats::trivia::config::TriviaConfig;
use doorwright_formats::trivia::questions::{Layout, QuestionFile, Role};
use doorwright_formats::{Category, Question};

use super::Trivia;
use super::one_question::OneQuestion;
use super::setup::{AnsiAndPlainScreen, Bank, QuestionsByCategory, Setup, UploadLimits};
use crate::board::door_kinds::CodedRules;
use crate::board::{Board, BoardPath, Bytes, Program, Refusal};
use crate::games::trivia::questions::propose;
use crate::simulation::{Opening, PreviewContext, PreviewTarget, Started};

const UNCONFIRMED: &str = "The questions are read through a layout that is not confirmed yet.";

/// BSDATA.DAT, shared with the board and not copied.
struct StoredBank {
    bytes: Bytes,
    layout: Layout,
}

impl Bank for StoredBank {
    fn categories(&self) -> Vec<Option<Category>> {
        let file = QuestionFile::parse(&self.bytes, &self.layout);
        (0..file.len()).map(|place| file.category(place)).collect()
    }

    fn question(&self, place: usize) -> Option<Question> {
        QuestionFile::parse(&self.bytes, &self.layout).question(place)
    }
}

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
    let bytes = board.read(&path)?;
    Ok((node, TriviaConfig::parse(bytes)))
}

/// `before` lends its sorted questions if their file has not changed, since this runs at every keystroke.
pub(super) fn read(
    preview_target: &PreviewTarget,
    board: &Board,
    before: Option<&Setup>,
) -> Result<(Setup, Opening), Refusal> {
    let (folder, node, opening) = match preview_target {
        PreviewTarget::Trivia { folder, node, opening } => (folder, *node, *opening),
        _ => return Err(Refusal::new("This is not Big State Trivia.")),
    };
    let (node, config) = config(board, folder, node)?;
    let file = |name: &str| board.bytes(&board.find(folder, name)?).cloned();
    let art = |stem: &str| AnsiAndPlainScreen {
        ansi: file(&format!("{stem}.ANS")),
        plain: file(&format!("{stem}.ASC")),
    };
    let bank = board.path_for(folder, "BSDATA.DAT");
    let cache_key = (board.revision_of(&bank), board.settings().layout_of(&bank).cloned());
    let by_category = match before.filter(|before| before.by_category.cache_key == cache_key) {
        Some(before) => Rc::clone(&before.by_category),
        None => Rc::new(QuestionsByCategory { cache_key, ..by_category(board, &bank) }),
    };
    let (title, menu, help) = (art("BSTITLE"), art("BSMENU"), file("BSHELP.ASC"));
    Ok((Setup { config, node, by_category, title, menu, help }, opening))
}

fn by_category(board: &Board, bank: &BoardPath) -> QuestionsByCategory {
    let empty =
        |reason: String| QuestionsByCategory { notice: Some(reason), ..QuestionsByCategory::new(Vec::new()) };
    let bytes = match board.read(bank) {
        Ok(bytes) => bytes.clone(),
        Err(reason) => return empty(reason.to_string()),
    };
    let uploads = board.path_for(&bank.parent(), "UPLOAD.DAT");
    let (layout, notice) = match board.settings().layout_of(bank) {
        Some(confirmed) => (confirmed.clone(), None),
        None => match &propose(board, &bank.parent()).bank {
            Ok(proposal) => (proposal.layout.clone(), Some(UNCONFIRMED.to_owned())),
            Err(reason) => return empty(format!("{}: {reason}", bank.name())),
        },
    };
    if let Err(reason) = QuestionFile::parse(&bytes, &layout).check_fit() {
        return empty(format!("{}: {reason}", bank.name()));
    }
    let room = room(board.settings().layout_of(&uploads).unwrap_or(&layout));
    QuestionsByCategory { notice, room, ..QuestionsByCategory::new(StoredBank { bytes, layout }) }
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
