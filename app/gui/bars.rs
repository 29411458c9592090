//! The frame around the page: the top bar, the list of pages and the status line.

use egui::{
    Align, Align2, Button, Frame, Key, Layout, Margin, Modifiers, Panel, Rect, Response, RichText, Role,
    Sense, Stroke, StrokeKind, TextStyle, Ui, WidgetInfo, pos2, vec2,
};

use super::command::Command;
use super::pages::{Badge, PageId};
use super::session::Session;
use super::{keyboard, theme, widgets};
use crate::board::{Board, BoardPath, Settings};
use crate::words::count;

/// Room for "Save 12 files", so that the buttons beside it stand still.
const SAVE_WIDTH: f32 = 116.0;

fn bar(ui: &Ui, margin: Margin) -> Frame {
    Frame::new().fill(theme::colours(ui).panel).inner_margin(margin)
}

/// `fold` is whether the preview is unfolded, in a window too narrow to show it beside the page.
pub(super) fn top(
    ui: &mut Ui,
    session: &Session,
    name: &str,
    is_sample: bool,
    fold: Option<bool>,
) -> Option<Command> {
    let mut clicked = None;
    Panel::top("top").resizable(false).frame(bar(ui, Margin::symmetric(16, 8))).show(ui, |ui| {
        let left = |ui: &mut Ui| {
            ui.add(egui::Label::new(widgets::bold(name)).truncate());
            let place =
                if is_sample { "a scratch copy of the sample".to_owned() } else { drive_c(&session.board) };
            ui.add(egui::Label::new(RichText::new(place).weak()).truncate());
        };
        clicked = widgets::sides(ui, left, |ui| buttons(ui, session, fold));
    });
    clicked
}

fn drive_c(board: &Board) -> String {
    match widgets::short_path(&board.drives().remove(&'C').unwrap_or_default()) {
        real if real == "C:\\" => widgets::short_path(board.root()),
        folder => format!("{folder} is C:\\"),
    }
}

fn buttons(ui: &mut Ui, session: &Session, fold: Option<bool>) -> Option<Command> {
    let unsaved = session.board.unsaved().count();
    let save = match unsaved {
        _ if session.saving => "Saving…".to_owned(),
        0 => "Saved".to_owned(),
        _ => format!("Save {}", count(unsaved, "file")),
    };
    let save = if unsaved > 0 { widgets::primary_button(ui, &save) } else { widgets::quiet_button(&save) };
    let (undo, redo) = (session.history.next_undo(), session.history.next_redo());
    let finder =
        widgets::quiet_button("Find anything").shortcut_text(Command::Palette.shortcut_text(ui.ctx()));
    let preview =
        fold.map(|unfolded| (Command::Preview, Button::new("Preview").selected(unfolded), true, None));
    let plain = |text| Button::new(text).frame_when_inactive(false);
    let buttons = [
        preview,
        Some((Command::Palette, finder, true, None)),
        Some((Command::Undo, plain("Undo"), undo.is_some(), undo)),
        Some((Command::Redo, plain("Redo"), redo.is_some(), redo)),
        Some((Command::Review, plain("Review changes"), unsaved > 0, None)),
        Some((Command::Save, save.min_size(vec2(SAVE_WIDTH, 0.0)), unsaved > 0 && !session.saving, None)),
    ];
    let mut clicked = None;
    for (command, button, enabled, step) in buttons.into_iter().flatten() {
        let step = step.map_or_else(String::new, |step| format!(": {step}"));
        let tip = format!("{}{step} ({})", command.title(), command.shortcut_text(ui.ctx()));
        let response = ui.push_id(command.title(), |ui| ui.add_enabled(enabled, button)).inner;
        if response.on_hover_text(tip).clicked() {
            clicked = Some(command);
        }
    }
    clicked
}

pub(super) fn side(
    ui: &mut Ui,
    board: &Board,
    shown: PageId,
    badges: &[(PageId, Option<Badge>)],
) -> Option<Command> {
    let mut clicked = None;
    let panel = Panel::left("pages").resizable(false).exact_size(theme::SIDEBAR_WIDTH);
    panel.frame(bar(ui, Margin::same(8))).show(ui, |ui| {
        widgets::scroll(ui, "pages", |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let mut group = "";
            for (place, (page, badge)) in badges.iter().enumerate() {
                if std::mem::replace(&mut group, page.group()) != page.group() {
                    ui.add_space(12.0);
                    let heading = Frame::new().inner_margin(Margin::symmetric(10, 4));
                    heading.show(ui, |ui| ui.label(RichText::new(group.to_uppercase()).small().weak()));
                }
                // Other pages' edits leave notes in the settings, which are no news beside their own files.
                let is_news = |path: &&BoardPath| **path != Settings::path() || board.unsaved().count() == 1;
                let unsaved =
                    board.unsaved().filter(is_news).any(|path| PageId::editing(board, path) == *page);
                let button = page_button(ui, *page, *page == shown, unsaved, badge.as_ref());
                let stepped = (*page == shown).then(|| step(ui, &button, place, badges.len())).flatten();
                if let Some((page, _)) =
                    stepped.or(button.clicked().then_some(place)).and_then(|to| badges.get(to))
                {
                    clicked = Some(Command::Go(*page));
                }
            }
        });
    });
    clicked
}

/// The pages are one Tab stop, at the one that is shown. Gives the place that an arrow, Home or End leads to.
fn step(ui: &Ui, button: &Response, place: usize, pages: usize) -> Option<usize> {
    // Going to a page drops the focus, so it is taken back in the frame after.
    let slot = egui::Id::unique("stepped to a page");
    if ui.data_mut(|data| data.remove_temp::<bool>(slot)).is_some() {
        button.request_focus();
        button.scroll_to_me(None);
    }
    if !button.has_focus() || !keyboard::is_on_top(ui) {
        return None;
    }
    let ring = Stroke::new(1.0, theme::colours(ui).accent);
    ui.painter().rect_stroke(button.rect, theme::RADIUS, ring, StrokeKind::Inside);
    let last = pages.saturating_sub(1);
    let moves = [
        (Key::ArrowUp, place.saturating_sub(1)),
        (Key::ArrowDown, last.min(place + 1)),
        (Key::Home, 0),
        (Key::End, last),
    ];
    let (_, to) =
        moves.into_iter().find(|(key, _)| ui.input_mut(|input| input.consume_key(Modifiers::NONE, *key)))?;
    keyboard::keep_focus(ui.ctx());
    ui.data_mut(|data| data.insert_temp(slot, true));
    Some(to)
}

fn page_button(ui: &mut Ui, page: PageId, shown: bool, unsaved: bool, badge: Option<&Badge>) -> Response {
    let colours = theme::colours(ui);
    let sense = if shown { Sense::click() } else { Sense::CLICK };
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), theme::CONTROL_HEIGHT), sense);
    response
        .widget_info(|| WidgetInfo::selected(Role::Button, true, shown, format!("{} page", page.title())));
    if shown || response.hovered() {
        ui.painter().rect_filled(rect, theme::RADIUS, if shown { colours.selected } else { colours.control });
    }
    let rect = response.rect.shrink2(vec2(10.0, 0.0));
    let ink = if shown { colours.accent } else { colours.text };
    let font = TextStyle::Body.resolve(ui.style());
    ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, page.short_title(), font, ink);
    let mut right = rect.right();
    if unsaved {
        ui.painter().circle_filled(pos2(right - 4.0, rect.center().y), 4.0, colours.accent);
        right -= 14.0;
    }
    let (number, ink, pill) = match badge {
        Some(Badge::Total(number)) => (number, colours.muted, false),
        Some(Badge::Waiting(number)) => (number, colours.text, true),
        Some(Badge::Trouble(number, severity)) => (number, widgets::severity_colour(ui, *severity), true),
        None => return response,
    };
    let text = ui.painter().layout_no_wrap(number.to_string(), TextStyle::Small.resolve(ui.style()), ink);
    let size = text.size() + vec2(if pill { 14.0 } else { 0.0 }, 4.0);
    let place = Rect::from_center_size(pos2(right - size.x / 2.0, rect.center().y), size);
    if pill {
        ui.painter().rect_filled(place, size.y / 2.0, colours.control);
    }
    ui.painter().galley(
        Layout::top_down(Align::Center).align_size_within_rect(text.size(), place.shrink(2.0)).min,
        text,
        ink,
    );
    response
}
