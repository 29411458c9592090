//! The commands that start a door that no kind describes.

use super::archive::{extension, stem};
use super::arguments::{ArgumentKind, DROP_FOLDER, NODE, Translator};
use super::usage::{self, UsageExample};
use super::{configs, sample_batch};

/// From the sample batch file, or else the documents, or else the names of the files.
pub(super) fn propose(translator: Translator<'_>) -> String {
    let Translator { package, program } = translator;
    let documented = usage::best(translator, program);
    if let Some(batch) = sample_batch::choose(translator) {
        return batch_arguments(translator, &batch.path, &batch.text, documented)
            .after(&format!("CALL {}", batch.path));
    }
    let by_config = || {
        let config = configs::likeliest(package, program)?;
        // A door finds a config of its own name, or of a node, by itself.
        Some(UsageExample(vec![match config.contains(NODE) && !config.ends_with(".CFG") {
            true => (ArgumentKind::Node, NODE.to_owned()),
            false => (ArgumentKind::Config, config),
        }]))
    };
    let has_namesake = package.programs.iter().filter(|other| stem(&other.path) == stem(program)).count() > 1;
    let (is_documented, example) = (documented.is_some(), documented.filter(|usage| !usage.0.is_empty()));
    let usage = example.or_else(|| by_config().filter(|_| !is_documented));
    usage.unwrap_or_default().after(if has_namesake { program } else { stem(program) })
}

fn batch_arguments(
    translator: Translator<'_>,
    path: &str,
    text: &str,
    documented: Option<UsageExample>,
) -> UsageExample {
    let node = UsageExample(vec![(ArgumentKind::Node, NODE.to_owned())]);
    let adapted = sample_batch::adapt(translator, &format!("CALL {path}"), |other| other != path);
    let adapted = adapted.first().map(|file| file.lines.join("\n")).unwrap_or_default();
    if !sample_batch::takes_arguments(text) {
        return if adapted.contains(NODE) { node } else { UsageExample::default() };
    }
    if adapted.contains(r" %1\") {
        return UsageExample(vec![(ArgumentKind::Drop, DROP_FOLDER.to_owned())]);
    }
    // In NODE%1.CFG or /N%1 it can only be the node.
    let is_part_of_word = |word: &str| {
        word.contains("%1")
            && word.trim_matches(['"', '=', '(', ')', '[', ']', '!']).len() > 2
            && !word.contains(['=', '"'])
    };
    let commands = text
        .lines()
        .filter(|line| !line.trim_start_matches([' ', '@']).to_ascii_uppercase().starts_with("REM"));
    if commands.flat_map(str::split_whitespace).any(is_part_of_word) {
        return node;
    }
    // A file that was renamed still calls itself by the name that the documents use.
    let in_remarks =
        text.split_whitespace().map(str::to_ascii_uppercase).find(|word| extension(word) == "BAT");
    let names = [path.to_owned()].into_iter().chain(in_remarks);
    let own = names.filter_map(|name| usage::best(translator, &name)).find(|usage| !usage.0.is_empty());
    let passed_on = sample_batch::game_arguments(text, translator.program).unwrap_or_default();
    let passed_on = passed_on.iter().take_while(|argument| argument.starts_with('%')).count();
    own.or(documented.filter(|usage| (1..=passed_on).contains(&usage.0.len()))).unwrap_or(node)
}
