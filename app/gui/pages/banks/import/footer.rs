//! The foot of the import dialog: what to know before applying, and the buttons.

use egui::Ui;

use super::outcomes::{Outcomes, Tab};
use super::{ImportDialog, Source};
use crate::board::{BoardPath, Refusal};
use crate::games::trivia::import;
use crate::gui::pages::banks::scrolled;
use crate::gui::{Cx, widgets};
use crate::words::count;

impl ImportDialog {
    /// What to know before applying. It keeps its height, so that the buttons stay where they are.
    pub(super) fn notice(
        &self,
        ui: &mut Ui,
        source: &Source,
        refusal: Option<&Refusal>,
        ready: Option<&Outcomes>,
    ) {
        scrolled(ui, "notice", 40.0, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            refusal.iter().for_each(|refusal| widgets::error(ui, refusal));
            let warnings = ready
                .iter()
                .flat_map(|outcomes| outcomes.wrong_encoding.iter().chain(&outcomes.plan.warnings));
            let missing =
                ready.map_or(0, |outcomes| outcomes.plan.missing.len() - outcomes.plan.deleted().count());
            let rows = count(missing, "question");
            let missing = (missing > 0).then(|| {
                format!("The file no longer has a row for {rows}. To delete any, see the Missing tab.")
            });
            let unused = import::unused(&source.bank);
            for warning in unused.iter().chain(&missing).chain(warnings) {
                widgets::warning(ui, warning);
            }
            let unmapped =
                source.categories.iter().filter(|(name, _)| !self.choices.categories.contains_key(name));
            if let left_out @ 1.. = unmapped.map(|(_, size)| size).sum::<usize>() {
                ui.weak(format!("{} in categories that are left out", count(left_out, "question")));
            }
        });
    }

    /// `ready` is current unless it is about to be replaced. True when the dialog is finished with.
    pub(super) fn buttons(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        folder: &BoardPath,
        ready: Option<&Outcomes>,
        is_current: bool,
    ) -> bool {
        self.outcomes.progress_bar(ui, "Looking for duplicates");
        ui.checkbox(&mut self.choices.to_uploads, "Review in Uploads first").on_hover_text(
            "The new questions wait among the callers' uploads, where you approve or reject each.",
        );
        if let mendable @ 1.. = ready.map_or(0, |outcomes| outcomes.mendable) {
            let all = ui.button(format!("Use {}", count(mendable, "proposal")));
            let about = "Wrong choices that are missing or too long are taken from like answers in the same category.";
            if all.on_hover_text(about).clicked() {
                (self.choices.takes_proposals, self.next_tab) = (true, Some(Tab::Proposed));
            }
        } else if self.choices.takes_proposals && ui.button("Take back the proposals").clicked() {
            self.choices.takes_proposals = false;
        }
        if ready.is_some_and(|outcomes| outcomes.leftovers > 0) && ui.button("Save the leftovers…").clicked()
        {
            self.leftovers = Some(Default::default());
        }
        let [added, changed] =
            [Tab::New, Tab::Changed].map(|tab| ready.map_or(0, |ready| ready.listed(tab).len()));
        let deleted = ready.map_or(0, |ready| ready.plan.deleted().count());
        let text = match (added, changed, deleted) {
            (_, 0, 0) if self.choices.to_uploads => format!("Send {} to Uploads", count(added, "question")),
            (_, 0, 0) => format!("Add {}", count(added, "question")),
            (0, _, 0) => format!("Change {}", count(changed, "question")),
            (0, 0, _) => format!("Delete {}", count(deleted, "question")),
            (_, _, 0) => format!("Add {added} and change {changed}"),
            _ => format!("Add {added}, change {changed} and delete {deleted}"),
        };
        let button = widgets::primary_button(ui, &text);
        if ui.add_enabled(is_current && added + changed + deleted > 0, button).clicked()
            && let Some(outcomes) = ready
        {
            self.refusal =
                outcomes.plan.change(cx.board, folder).and_then(|change| cx.try_apply(&change)).err();
            return self.refusal.is_none();
        }
        ui.button("Cancel").clicked()
    }
}
