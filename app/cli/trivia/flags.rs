//! `trivia flags`.

use clap::Args;
use clap::builder::PossibleValuesParser;
use serde_json::json;

use crate::cli::session::{self, Saving};
use crate::cli::{Outcome, Output};
use crate::games::trivia::uploads::{self, SWITCHES};

#[derive(Args)]
pub struct SwitchFlags {
    /// The board's folder
    board: std::path::PathBuf,
    /// Switch this flag or suggestion off
    #[arg(long, value_name = "NAME", value_parser = names())]
    off: Vec<String>,
    /// Switch it on again
    #[arg(long, value_name = "NAME", value_parser = names())]
    on: Vec<String>,
    #[command(flatten)]
    saving: Saving,
}

fn names() -> PossibleValuesParser {
    PossibleValuesParser::new(SWITCHES.map(|(name, _)| name))
}

impl SwitchFlags {
    pub fn run(self, out: &Output) -> Outcome {
        let mut opened = session::open(&self.board)?;
        let [on, off] =
            [&self.on, &self.off].map(|names| names.iter().map(String::as_str).collect::<Vec<_>>());
        if !(on.is_empty() && off.is_empty()) {
            let change = uploads::switch(&opened.board, &on, &off)?;
            self.saving.commit(&mut opened, &change, out)?;
        }
        let is_on = |name: &str| !opened.board.settings().flags_off.contains(name);
        let listed = SWITCHES.map(|(name, finds)| json!({ "name": name, "on": is_on(name), "finds": finds }));
        let line = |(name, finds): (&str, &str)| {
            format!("{:<4}{name:<17}{finds}", if is_on(name) { "on" } else { "off" })
        };
        out.results(&listed, SWITCHES.map(line))
    }
}
