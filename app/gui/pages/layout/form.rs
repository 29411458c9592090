//! The form in which a layout is corrected, or described from scratch.

use doorwright_formats::dos::cp437;
use doorwright_formats::trivia::questions::{Count, Description, Field, First, Role, Shape, Storage};
use egui::{Button, DragValue, Grid, Response, RichText, Ui};

use super::bytes_view;
use crate::games::trivia::questions::layout_text;
use crate::gui::theme;
use crate::gui::widgets::{self, Help, form_row};

const MOST_BYTES: usize = 8192;
const ROLES: [Role; 9] = [
    Role::Category,
    Role::Question,
    Role::Answer,
    Role::SecondAnswer,
    Role::Wrong,
    Role::Choice,
    Role::Right,
    Role::Alias,
    Role::Unknown,
];
const ROLE_HELP: &str = "A typed answer is one answer field, and a second answer is one that the door also accepts. \
    With choices, either a right choice field gives the \
    number or letter of the right one, or an answer field repeats it. If the right one is always in the same \
    field, make that the answer and the others wrong answers.";
const WIDTH_HELP: &str = "In a fixed record, the field's bytes, with any length byte or NUL. In a text file, the \
    most characters that Doorwright will write to it.";

/// Somewhere to start when no layout was found.
pub fn starting_point() -> Description {
    let fields = vec![
        Field::new(Role::Category, Storage::Binary, 2),
        Field::new(Role::Question, Storage::Padded, 80),
        Field::new(Role::Answer, Storage::Padded, 30),
    ];
    Description::new(Shape::Fixed, fields)
}

/// With `keeps_size`, what one field gains the next loses, so that a width moves one boundary alone.
pub fn show(ui: &mut Ui, description: &mut Description, keeps_size: &mut bool) {
    form_row(ui, "File", "How one record is told from the next.", |ui| {
        let shapes =
            [Shape::Fixed, Shape::Lines, Shape::Quoted].map(|shape| (shape, layout_text::shape(shape)));
        widgets::choice(ui, "Kind of file", &mut description.shape, shapes);
    });
    let help = "What stands before the first question. It is kept, and its count is updated.";
    form_row(ui, "Header", help, |ui| header(ui, description));
    form_row(ui, "Long questions", "How a question goes on from one of its fields to the next.", |ui| {
        let ways = [(false, "Wrap at a space"), (true, "Run on, even in mid-word")];
        widgets::choice(ui, "Long questions", &mut description.hard_split, ways);
    });
    let is_fixed = description.shape == Shape::Fixed;
    fields(ui, description, *keeps_size && is_fixed);
    ui.horizontal_wrapped(|ui| {
        if ui.button("Add a field").clicked() {
            description.fields.push(Field::new(Role::Unknown, Storage::Binary, 1));
        }
        if is_fixed {
            ui.checkbox(keeps_size, "Keep the record's size").on_hover_text(
                "What one field gains, the next loses. Untick this to change the size of a record.",
            );
        }
    });
    settle(description);
}

fn number(ui: &mut Ui, name: &str, value: &mut usize, least: usize) -> Response {
    ui.add(DragValue::new(value).range(least..=MOST_BYTES).speed(0.1).update_while_editing(false))
        .accessible_name(name)
}

fn storage(ui: &mut Ui, name: &str, value: &mut Storage, shape: Shape, role: Role) {
    let options = Storage::options(shape, role).iter().map(|how| (*how, layout_text::storage(*how)));
    widgets::choice(ui, name, value, options);
}

fn header(ui: &mut Ui, description: &mut Description) {
    let is_fixed = description.shape == Shape::Fixed;
    ui.horizontal(|ui| {
        number(ui, "Size of the header", &mut description.header, 0);
        ui.label(if is_fixed { "bytes" } else { "lines" });
        let mut counts = description.count.is_some();
        if ui.checkbox(&mut counts, "It counts the questions").changed() {
            let (storage, width, least) =
                if is_fixed { (Storage::Binary, 2, 2) } else { (Storage::Plain, 9, 1) };
            description.count = counts.then(|| Count::new(storage, width));
            description.header = description.header.max(if counts { least } else { 0 });
        }
    });
    let Some(count) = &mut description.count else { return };
    ui.horizontal_wrapped(|ui| {
        storage(ui, "How the count is stored", &mut count.storage, description.shape, Role::Category);
        number(ui, "Width of the count", &mut count.width, 1);
        ui.label("wide, after");
        number(ui, "Place of the count", &mut count.at, 0);
        ui.checkbox(&mut count.plus_one, "Plus 1").on_hover_text("The header counts itself as a record.");
    });
}

enum Edit {
    Resize { from: usize },
    Split,
    MoveUp,
    Remove,
}

fn fields(ui: &mut Ui, description: &mut Description, keeps_size: bool) {
    let (shape, mut edit, mut start) = (description.shape, None, 0);
    Grid::new("fields").min_col_width(0.0).spacing([theme::GAP, theme::SMALL_GAP]).show(ui, |ui| {
        for title in
            [if shape == Shape::Fixed { "Byte" } else { "Field" }, "Holds", "Stored as", "Width", "", ""]
        {
            ui.label(RichText::new(title).small().weak());
        }
        ui.end_row();
        for (index, field) in description.fields.iter_mut().enumerate() {
            let place = if shape == Shape::Fixed { start } else { index + 1 };
            start += field.width;
            ui.label(RichText::new(place.to_string()).color(bytes_view::colour(ui, field.role)));
            edit = field_row(ui, shape, field, index + 1).map(|edit| (index, edit)).or(edit.take());
            ui.end_row();
        }
    });
    if let Some((index, edit)) = edit {
        apply(&mut description.fields, index, &edit, keeps_size);
    }
}

fn field_row(ui: &mut Ui, shape: Shape, field: &mut Field, number_of: usize) -> Option<Edit> {
    let name = |what: &str| format!("{what} of field {number_of}");
    let cell = |ui: &mut Ui, width: f32, contents: &mut dyn FnMut(&mut Ui)| {
        ui.allocate_ui(egui::vec2(width, theme::CONTROL_HEIGHT), |ui| {
            ui.set_width(width);
            ui.spacing_mut().combo_width = width;
            contents(ui);
        });
    };
    cell(ui, 128.0, &mut |ui| {
        let role = widgets::choice(ui, &name("Role"), &mut field.role, ROLES.map(|role| (role, role.name())));
        Help::attach(&role, "Role", ROLE_HELP);
    });
    cell(ui, 132.0, &mut |ui| storage(ui, &name("Storage"), &mut field.storage, shape, field.role));
    let from = field.width;
    Help::attach(&number(ui, &name("Width"), &mut field.width, 1), "Width", WIDTH_HELP);
    let mut edit = (field.width != from).then_some(Edit::Resize { from });
    cell(ui, 112.0, &mut |ui| {
        if field.role.is_number() {
            let firsts =
                [First::Zero, First::One, First::CapitalA, First::SmallA, First::Name, First::CapitalName];
            let is_category = field.role == Role::Category;
            let firsts = firsts.into_iter().filter(|first| is_category || !first.is_name());
            let options = firsts.map(|first| (first, layout_text::first(first)));
            widgets::choice(ui, &name("Numbering"), &mut field.first, options);
        } else if field.role == Role::Unknown {
            fill(ui, &name("Fill"), field, shape);
        }
    });
    let menu = ui.menu_button("…", |ui| {
        let choices = [
            ("Split in two", Edit::Split, field.width > 1),
            ("Move up", Edit::MoveUp, number_of > 1),
            ("Remove", Edit::Remove, true),
        ];
        for (text, choice, is_possible) in choices {
            if ui.add_enabled(is_possible, Button::new(text)).clicked() {
                edit = Some(choice);
            }
        }
    });
    drop(menu.response.accessible_name(format!("Split, move or remove field {number_of}")));
    edit
}

/// What new records get in an unknown field: hex bytes in a fixed record, and text otherwise.
fn fill(ui: &mut Ui, name: &str, field: &mut Field, shape: Shape) {
    let id = ui.scope_id().with(name);
    let shown = match shape {
        Shape::Fixed => layout_text::hex(&cp437::encode(&field.fill).unwrap_or_default()),
        _ => field.fill.clone(),
    };
    let typing =
        ui.memory(|memory| memory.has_focus(id)).then(|| ui.data(|data| data.get_temp(id))).flatten();
    let mut text: String = typing.unwrap_or(shown);
    let response = ui.add(widgets::hinted_box(&mut text, "fill").id(id)).accessible_name(name);
    let help = "What new records get here. In a fixed record, bytes in hex, such as 01 00.";
    Help::attach(&response, "Fill", help);
    if response.changed() && shape == Shape::Fixed {
        let bytes: Result<Vec<_>, _> =
            text.split_whitespace().map(|byte| u8::from_str_radix(byte, 16)).collect();
        bytes.into_iter().for_each(|bytes| field.fill = cp437::decode(&bytes));
    } else if response.changed() {
        field.fill.clone_from(&text);
    }
    ui.data_mut(|data| data.insert_temp(id, text));
}

fn apply(fields: &mut Vec<Field>, index: usize, edit: &Edit, keeps_size: bool) {
    let neighbour = if index + 1 < fields.len() { Some(index + 1) } else { index.checked_sub(1) };
    let neighbour = neighbour.filter(|_| keeps_size);
    match *edit {
        Edit::Resize { from } => {
            if let Some(neighbour) = neighbour {
                let both = from + fields[neighbour].width;
                fields[index].width = fields[index].width.min(both - 1);
                fields[neighbour].width = both - fields[index].width;
            }
        }
        Edit::Split => {
            let mut second = fields[index].clone();
            second.width /= 2;
            fields[index].width -= second.width;
            fields.insert(index + 1, second);
        }
        Edit::MoveUp => fields.swap(index.saturating_sub(1), index),
        Edit::Remove => {
            let freed = fields.remove(index).width;
            let heir = fields.get_mut(index.saturating_sub(1)).filter(|_| keeps_size);
            heir.into_iter().for_each(|heir| heir.width += freed);
        }
    }
}

/// After a change of role or shape, picks a way of storing that is possible, as the question's if it can.
fn settle(description: &mut Description) {
    let shape = description.shape;
    let strings =
        description.fields.iter().find(|field| field.role == Role::Question).map(|field| field.storage);
    let settled = |storage: Storage, role| {
        let options = Storage::options(shape, role);
        let usual = strings.filter(|_| !Role::is_number(role));
        [Some(storage), usual].into_iter().flatten().find(|how| options.contains(how)).unwrap_or(options[0])
    };
    for field in &mut description.fields {
        if field.role != Role::Category && field.first.is_name() {
            field.first = First::One;
        }
        field.storage =
            settled(field.storage, if field.first.is_name() { Role::Question } else { field.role });
        if field.role != Role::Unknown {
            field.fill.clear();
        }
        if !field.role.is_number() {
            field.first = First::One;
        }
    }
    if let Some(count) = &mut description.count {
        count.storage = settled(count.storage, Role::Category);
    }
}
