//! An upload's flags: short for the table, and under the form in full, each with its remedy.

use std::collections::HashMap;

use doorwright_formats::{Question, Severity};
use egui::{RichText, Ui};

use super::keys::{self, QueueStep};
use crate::board::diff::visible;
use crate::board::{Board, BoardPath, Refusal};
use crate::games::trivia::questions::{bank_path, readable, uploads_path};
use crate::games::trivia::tidy;
use crate::games::trivia::uploads::{self, Flag, Remedy, RepeatedQuestion, UploadId};
use crate::gui::pages::banks::answers;
use crate::gui::pages::trivia_common::category_name;
use crate::gui::{theme, widgets};

/// What is known of one upload.
pub struct UploadReview {
    flags: Vec<Flag>,
    /// `None` if it is tidy.
    tidied: Option<Question>,
}

impl UploadReview {
    pub fn of_all(board: &Board, folder: &BoardPath) -> Result<HashMap<UploadId, Self>, Refusal> {
        let waiting = readable(board, &uploads_path(board, folder))?;
        if waiting.is_empty() {
            return Ok(HashMap::new());
        }
        let bank = readable(board, &bank_path(board, folder)).ok();
        let (flags, spellings) = rayon::join(
            || uploads::flags(board, folder, bank.as_ref(), &waiting),
            || tidy::spellings(board, folder),
        );
        let review = |(upload, flags): (Question, _)| Self {
            flags,
            tidied: Some(tidy::tidied(&upload, &spellings)).filter(|tidied| *tidied != upload),
        };
        Ok(uploads::ids(&waiting).into_iter().zip(waiting.questions().zip(flags).map(review)).collect())
    }

    /// Whether its cell of the Flag column is empty.
    pub fn is_unflagged(&self) -> bool {
        self.flags.is_empty()
    }

    /// The upload after a remedy, and what was done. `None` if it does not need that one.
    pub fn mended(&self, upload: &Question, remedy: Remedy) -> Option<(Question, String)> {
        match remedy {
            Remedy::Tidy => Some((self.tidied.clone()?, "Tidied the upload".to_owned())),
            _ => self.flags.iter().find(|flag| flag.remedy() == remedy)?.mended(upload),
        }
    }

    /// Returns the step whose button was clicked.
    pub fn show(
        &self,
        ui: &mut Ui,
        upload: &Question,
        names: &[String; 16],
        is_writable: bool,
    ) -> Option<QueueStep> {
        let notes = self.flags.iter().map(|flag| (severity(flag), flag.reason(), flag.remedy(), Some(flag)));
        let mut notes: Vec<_> = notes.collect();
        let passes = !self.flags.iter().any(Flag::holds_back);
        if self.tidied.is_some() && passes && notes.iter().all(|note| note.2 != Remedy::Tidy) {
            notes.push((Severity::Note, "It could be tidier.".to_owned(), Remedy::Tidy, None));
        }
        let mut asked = None;
        for (severity, reason, remedy, flag) in notes {
            let detail = match (flag, self.mended(upload, remedy)) {
                (Some(Flag::Repeats(repeated)), _) => Some(visible(&twin(repeated, names))),
                (_, Some((after, _))) if matches!(remedy, Remedy::Tidy | Remedy::CleanUp) => {
                    Some(format!("Afterwards: {}\n{}", visible(&after.text), visible(&answers(&after))))
                }
                _ => None,
            };
            let explain = |ui: &mut Ui| {
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = theme::SMALL_GAP;
                    // Level with the words on its button.
                    ui.add_space(ui.spacing().button_padding.y);
                    widgets::message(ui, severity, &reason);
                    detail.iter().for_each(|detail| drop(ui.label(detail)));
                })
            };
            let sides = egui::Sides::new().height(theme::CONTROL_HEIGHT).shrink_left().wrap();
            asked = asked
                .or(sides.show(ui, explain, |ui| keys::button(ui, QueueStep::Remedy(remedy), is_writable)).1);
        }
        asked
    }
}

fn severity(flag: &Flag) -> Severity {
    match flag {
        Flag::Incomplete(_) | Flag::Category(_) | Flag::Misfit(_) => Severity::Error,
        _ if flag.holds_back() => Severity::Warning,
        _ => Severity::Note,
    }
}

fn twin(
    RepeatedQuestion { question, in_bank, number, .. }: &RepeatedQuestion,
    names: &[String; 16],
) -> String {
    let (place, category) =
        (if *in_bank { "question" } else { "upload" }, category_name(question.category, names));
    format!("{}  ✓ {}  ({place} {number}, {category})", question.text, question.answer())
}

/// The first flag and how many more. `None` is a review that is not ready.
pub fn summary(ui: &Ui, review: Option<&UploadReview>) -> RichText {
    let Some(review) = review else { return RichText::new("checking…").weak() };
    let [first, rest @ ..] = review.flags.as_slice() else { return RichText::default() };
    let name = match first {
        Flag::Misfit(_) => "no fit",
        Flag::RejectedBefore => "sent before",
        Flag::ChoicesAlike(_) | Flag::NeedsChoices(_) => "choices",
        Flag::BetterCategory(..) => "category?",
        _ => &first.name().replace('-', " "),
    };
    let more = if rest.is_empty() { String::new() } else { format!(" +{}", rest.len()) };
    RichText::new(format!("{} {name}{more}", widgets::severity_sign(severity(first))))
        .color(widgets::severity_colour(ui, severity(first)))
}
