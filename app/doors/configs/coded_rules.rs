//! Config rules that span several lines, which a kind's TOML file cannot express and so names instead. Their
//! code is in the formats crate.

use doorwright_formats::guppy::{self, GuppyConfig};
use doorwright_formats::trivia::config::{self, TriviaConfig, category_line};
use doorwright_formats::{Category, Invalid, Problem};

use crate::board::door_kinds::CodedRules;

/// The file with `value` on `line`; `None` for a line that the rules do not know.
pub(super) fn set(
    rules: CodedRules,
    bytes: &[u8],
    line: usize,
    value: &str,
) -> Option<Result<Vec<u8>, Invalid>> {
    match rules {
        CodedRules::Trivia => {
            let mut config = TriviaConfig::parse(bytes);
            let edited = match config::Setting::from_repr(line) {
                Some(setting) => config.set(setting, value),
                None => config.set_category(category(Some(rules), Some(line))?, value),
            };
            Some(edited.map(|()| config.to_bytes()))
        }
        CodedRules::Guppy => {
            Some(set_guppy(GuppyConfig::parse(bytes), guppy::Setting::from_repr(line)?, value))
        }
    }
}

/// The trivia category that a line names, if it names one.
pub(super) fn category(rules: Option<CodedRules>, line: Option<usize>) -> Option<Category> {
    Category::all().find(|&one| rules == Some(CodedRules::Trivia) && Some(category_line(one)) == line)
}

/// Super Guppy reads line 6 (ties) only if line 5 is filled in, so a blank line 5 gets its default.
fn set_guppy(mut config: GuppyConfig, setting: guppy::Setting, value: &str) -> Result<Vec<u8>, Invalid> {
    use guppy::Setting::{BreakTheBank, Ties};
    if setting == Ties && !value.trim().is_empty() && config.get(BreakTheBank).trim().is_empty() {
        config.set(BreakTheBank, &guppy::DEFAULT_BANK.to_string())?;
    }
    config.set(setting, value).map(|()| config.to_bytes())
}

pub(super) fn problems(rules: CodedRules, bytes: &[u8]) -> Vec<Problem> {
    match rules {
        CodedRules::Trivia => TriviaConfig::parse(bytes).problems(),
        CodedRules::Guppy => GuppyConfig::parse(bytes).problems(),
    }
}

/// The repair's name, and the repaired file.
pub(super) fn repair(rules: CodedRules, bytes: &[u8], problem: &Problem) -> Option<(String, Vec<u8>)> {
    match rules {
        CodedRules::Trivia => {
            let mut config = TriviaConfig::parse(bytes);
            Some((config.repair(problem)?, config.to_bytes()))
        }
        CodedRules::Guppy => {
            let mut config = GuppyConfig::parse(bytes);
            Some((config.repair(problem)?, config.to_bytes()))
        }
    }
}
