//! The commands that start a door that no kind describes.

use super::archive::stem;
use super::arguments::{ArgumentKind, NODE, Translator};
use super::usage::{self, UsageExample};
use super::{configs, sample_batch};

/// From the sample batch file, or else the documents, or else the names of the files.
pub(super) fn propose(translator: Translator<'_>) -> String {
    let Translator { package, program } = translator;
    if let Some(batch) = sample_batch::choose(translator) {
        return batch_arguments(translator, &batch.path, &batch.text).after(&format!("CALL {}", batch.path));
    }
    let documented = usage::best(translator, program);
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

/// Nearly every batch file that takes an argument takes the node.
fn batch_arguments(translator: Translator<'_>, path: &str, text: &str) -> UsageExample {
    let adapted = sample_batch::adapt(translator, &format!("CALL {path}"), |other| other != path);
    let adapted = adapted.first().map(|file| file.lines.join("\n")).unwrap_or_default();
    let node = UsageExample(vec![(ArgumentKind::Node, NODE.to_owned())]);
    match sample_batch::takes_arguments(text) {
        true => usage::best(translator, path).filter(|usage| !usage.0.is_empty()).unwrap_or(node),
        false if adapted.contains(NODE) => node,
        false => UsageExample::default(),
    }
}
