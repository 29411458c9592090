//! One setting's row: the control that its type asks for, its problems, and the other nodes' values.

use egui::{Align, Checkbox, Response, RichText, Ui};

use super::is_about_its_line;
use crate::board::diff::visible;
use crate::board::door_kinds::ValueType;
use crate::doors::configs::{ConfigFile, DoorConfigs, Value, node_name};
use crate::gui::widgets::{self, Field};
use crate::gui::{Cx, theme};

pub(super) fn show(
    ui: &mut Ui,
    cx: &mut Cx<'_>,
    configs: &DoorConfigs,
    file: &ConfigFile,
    value: &Value<'_>,
) -> Response {
    let (setting, help) = (value.setting, help(file, value));
    widgets::form_row(ui, &setting.label, &help, |ui| {
        // The field is not told its line, which comes and goes with a keyword while the sysop types.
        let width = if setting.value_type == ValueType::Number { theme::LABEL_WIDTH } else { f32::INFINITY };
        let field = Field::new(&setting.label, &help).width(width);
        let (response, refusal) = match setting.value_type {
            ValueType::Choice | ValueType::Switch => {
                let (response, picked) = pick(ui, value);
                if response.changed() {
                    cx.apply(configs.set(cx.board, file, setting, &picked));
                }
                (response, None)
            }
            _ => field.edit(ui, cx, &value.text, |board, text| configs.set(board, file, setting, text)),
        };
        if value.line.is_some_and(|line| cx.take_jump(&file.path, line)) {
            response.request_focus();
            response.scroll_to_me(Some(Align::Center));
        }
        match refusal {
            Some(refusal) => field.problems(ui, cx, Some(&refusal)),
            None => problems(ui, cx, configs, file, value),
        }
        if setting.registered && response.has_focus() {
            widgets::note(ui, "If the door is registered, its key may depend on this.");
        }
        other_nodes(ui, cx, configs, file, value);
        response
    })
}

fn help(file: &ConfigFile, value: &Value<'_>) -> String {
    let (help, name) = (&value.setting.help, file.path.dos_name());
    match (value.line, &value.setting.keyword) {
        (Some(line), _) => format!("{help} This is line {line} of {name}."),
        (None, keyword) => format!("{help} {name} has no {} line.", keyword.as_deref().unwrap_or_default()),
    }
}

/// A tick box or a list. A value that is not among the choices is listed too.
fn pick(ui: &mut Ui, value: &Value<'_>) -> (Response, String) {
    let (setting, text) = (value.setting, value.text.trim());
    if setting.value_type == ValueType::Switch {
        let mut is_on = text == "yes";
        ui.add_space(theme::SMALL_GAP);
        let response = ui.add(Checkbox::without_text(&mut is_on)).accessible_name(&setting.label);
        return (response, if is_on { "yes" } else { "no" }.to_owned());
    }
    let mut options = setting.choices.clone();
    let listed = options.iter().map(|(listed, _)| listed).find(|listed| listed.eq_ignore_ascii_case(text));
    let mut chosen = listed.map_or(text, String::as_str).to_owned();
    if listed.is_none() && !text.is_empty() {
        options.push((chosen.clone(), visible(text)));
    }
    if text.is_empty() || (setting.optional && setting.keyword.is_some()) {
        options.push((String::new(), "Not set".to_owned()));
    }
    (widgets::choice(ui, &setting.label, &mut chosen, options), chosen)
}

/// The doctor leaves alone the configs that no door is known to read, so their paths are checked here.
fn problems(ui: &mut Ui, cx: &mut Cx<'_>, configs: &DoorConfigs, file: &ConfigFile, value: &Value<'_>) {
    let mut findings = cx.findings_at(&file.path, value.line);
    findings.retain(|found| is_about_its_line(found));
    findings.iter().for_each(|found| widgets::finding(ui, cx, found));
    if findings.is_empty() && configs.kind.rules.is_none() {
        let missing = || Some(format!("There is no folder {}.", configs.missing_folder(cx.board, value)?));
        if let Some(fault) =
            value.setting.fault(&value.text).filter(|_| value.line.is_some()).or_else(missing)
        {
            widgets::warning(ui, &fault);
        }
    }
}

/// The other nodes' values, where they differ.
fn other_nodes(ui: &mut Ui, cx: &mut Cx<'_>, configs: &DoorConfigs, file: &ConfigFile, value: &Value<'_>) {
    const MOST_NAMED: usize = 3;
    let setting = value.setting;
    let copies = configs.copies_of(file);
    let theirs = copies.filter_map(|copy| Some((copy.node, setting.read(&copy.read(cx.board).ok()?))));
    let others: Vec<_> = theirs.filter(|(_, text)| *text != value.text).collect();
    if others.is_empty() {
        return;
    }
    let named =
        others.iter().take(MOST_NAMED).map(|(node, text)| format!("{} has \"{text}\".", node_name(*node)));
    let more = (others.len() > MOST_NAMED).then(|| format!("{} more differ.", others.len() - MOST_NAMED));
    ui.vertical(|ui| {
        let text = visible(&named.chain(more).collect::<Vec<_>>().join(" "));
        ui.label(RichText::new(text).small().color(theme::colours(ui).accent));
        if setting.differs_by_node() {
            return;
        }
        let link = ui.link(RichText::new("Use in every node").small().underline());
        if link.accessible_name(format!("Use this {} in every node", setting.label)).clicked() {
            cx.apply(configs.set_in_every_node(cx.board, file, setting, &value.text));
        }
    });
}
