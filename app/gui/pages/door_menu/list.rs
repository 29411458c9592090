//! The list of doors, which reorders by dragging and by keyboard.

use doorwright_formats::Severity;
use doorwright_formats::menu::Letter;
use egui::{CursorIcon, Key, Modifiers, Response, RichText, ScrollArea, Sense, Stroke, Ui, vec2};

use super::view::{Row, View};
use crate::actions::doors::{Edit, who_may_enter};
use crate::board::diff::visible;
use crate::gui::{Cx, theme, widgets};

/// The grip, the letter and its old one; then the title, which takes what is left.
const WIDTHS: [f32; 6] = [20.0, 22.0, 48.0, 0.0, 116.0, 104.0];
/// The room that the rest of the page needs below the list.
const REST_OF_PAGE: f32 = 600.0;

#[derive(Default)]
pub(super) struct List {
    pub selected: usize,
    /// A door that has just been moved or added, to select once the list has it there.
    arriving: Option<usize>,
}

impl List {
    pub fn follow(&mut self, index: usize) {
        self.arriving = Some(index);
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &Cx<'_>, view: &View) -> Option<Edit> {
        let arriving = self.arriving.take();
        self.selected = arriving.unwrap_or(self.selected).min(view.rows.len().checked_sub(1)?);
        let height = (ui.ctx().content_rect().height() - REST_OF_PAGE).max(5.5 * theme::ROW_HEIGHT);
        let list = ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let [grip, key, was, title, who, runs] = WIDTHS;
            let titles =
                [(grip, ""), (key + was, "Key"), (title, "Title"), (who, "Who may enter"), (runs, "Runs")];
            widgets::column_titles(ui, &titles);
            ScrollArea::vertical().id_salt("doors").max_height(height).min_scrolled_height(height).show(
                ui,
                |ui| {
                    let shown = view.rows.iter().enumerate();
                    let rows: Vec<_> = shown
                        .map(|(index, row)| show_row(ui, cx, view, row, index == self.selected))
                        .collect();
                    self.select(&rows, arriving);
                    dropped(ui, &rows).or_else(|| self.keyed(ui, cx, &rows))
                },
            )
        });
        list.inner.inner
    }

    fn select(&mut self, rows: &[Response], arriving: Option<usize>) {
        for (index, row) in rows.iter().enumerate() {
            if row.clicked() || row.drag_started() || arriving == Some(index) {
                row.request_focus();
                row.scroll_to_me(None);
                self.selected = index;
            }
        }
    }

    fn keyed(&mut self, ui: &Ui, cx: &Cx<'_>, rows: &[Response]) -> Option<Edit> {
        let letter = Letter::from_index(self.selected)?;
        let to = |index: Option<usize>| {
            Some(Edit::Move(letter, Letter::from_index(index.filter(|to| *to < rows.len())?)?))
        };
        if cx.key(ui, Modifiers::ALT, Key::ArrowUp) {
            to(self.selected.checked_sub(1))
        } else if cx.key(ui, Modifiers::ALT, Key::ArrowDown) {
            to(Some(self.selected + 1))
        } else if !rows.iter().any(Response::has_focus) && ui.memory(|memory| memory.focused().is_some()) {
            None
        } else {
            // Tab leaves the choice alone on its way to the form; the arrows move it, and not egui's focus.
            for (key, step) in [(Key::ArrowUp, -1), (Key::ArrowDown, 1)] {
                if cx.key(ui, Modifiers::NONE, key) {
                    ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
                    self.follow(self.selected.saturating_add_signed(step).min(rows.len() - 1));
                    ui.ctx().request_repaint();
                }
            }
            (rows.get(self.selected)?.has_focus() && cx.key(ui, Modifiers::NONE, Key::Delete))
                .then_some(Edit::Remove(letter))
        }
    }
}

fn show_row(ui: &mut Ui, cx: &Cx<'_>, view: &View, row: &Row, selected: bool) -> Response {
    let (colours, door) = (theme::colours(ui), &row.door);
    let was = match row.was {
        None => "new".to_owned(),
        Some(was) if was != door.letter => format!("was {was}"),
        Some(_) => String::new(),
    };
    let who = match (row.rule_when_open, door.access) {
        (Some(_), _) => RichText::new("closed").color(colours.warning),
        (None, Some(access)) => RichText::new(who_may_enter(access)),
        (None, None) => RichText::new("✕ no rule").color(colours.error),
    };
    let is_broken = cx.findings.iter().any(|one| {
        one.severity == Severity::Error && one.file == view.home.batch_path && view.concerns(row, one)
    });
    let runs = match &row.program {
        _ if view.home.wiring.is_err() => RichText::new("unknown").weak(),
        None => RichText::new("⚠ nothing").color(colours.warning),
        Some(program) if is_broken => RichText::new(format!("✕ {program}")).color(colours.error),
        Some(program) => {
            RichText::new(format!("{program}{}", if view.is_guessed() { "?" } else { "" })).weak()
        }
    };
    let title = visible(&door.title);
    let response = widgets::row(ui, &format!("Door {}: {title}", door.letter), selected, theme::ROW_HEIGHT);
    let about = [who.text(), &format!("runs {}", runs.text()), &was].join(", ");
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_value(about.trim_end_matches(", ")));
    let help = "Up and Down choose a door, Alt-Up and Alt-Down move it, and Delete removes it. Its letter is its place in the list.";
    widgets::Help::attach(&response, "The doors", help);
    let texts = [
        RichText::new(""),
        RichText::new(door.letter),
        RichText::new(was).small().weak(),
        title.into(),
        who,
        runs,
    ];
    widgets::cells(ui, response.rect, WIDTHS.into_iter().zip(texts));
    for dot in [-4.0, 0.0, 4.0].into_iter().flat_map(|y| [vec2(10.0, y), vec2(14.0, y)]) {
        ui.painter().circle_filled(response.rect.left_center() + dot, 1.1, colours.muted);
    }
    ui.painter().hline(response.rect.x_range(), response.rect.bottom(), Stroke::new(1.0, colours.line));
    response.interact(Sense::drag())
}

/// Marks where a dragged door would land, and gives the move once it is let go.
fn dropped(ui: &Ui, rows: &[Response]) -> Option<Edit> {
    let from = rows.iter().position(|row| row.dragged() || row.drag_stopped())?;
    let pointer = ui.ctx().pointer_latest_pos()?;
    let to = rows.iter().rposition(|row| row.rect.top() <= pointer.y).unwrap_or(0);
    let (target, letter) = (rows.get(to)?.rect, Letter::from_index(to)?);
    if rows.get(from)?.drag_stopped() {
        let is_cancelled = ui.input(|input| input.key_pressed(Key::Escape));
        return (from != to && !is_cancelled).then_some(Edit::Move(Letter::from_index(from)?, letter));
    }
    ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
    ui.scroll_to_rect(target, None);
    if from != to {
        let y = if to < from { target.top() + 1.0 } else { target.bottom() - 1.0 };
        ui.painter().hline(target.x_range(), y, Stroke::new(2.0, theme::colours(ui).accent));
    }
    None
}
