//! The set-ups that reading proposes for the search to start from.

use doorwright_formats::dos::batch::Command;

use super::archive::stem;
use super::arguments::{ArgumentKind, Translator};
use super::{Choices, Package, Proposal, configs, drop_files, propose, usage};
use crate::board::Board;
use crate::doors::test::{self, Judgement};

const MOST_PROGRAMS: usize = 4;

/// What may differ from the first proposal.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct SetUp {
    pub program: Option<String>,
    pub commands: Vec<String>,
    pub drop_file: Option<String>,
}

impl SetUp {
    pub fn over(&self, given: &Choices) -> Choices {
        Choices {
            program: given.program.clone().or(self.program.clone()),
            commands: if self.commands.is_empty() { given.commands.clone() } else { self.commands.clone() },
            drop_file: given.drop_file.clone().or(self.drop_file.clone()),
            ..given.clone()
        }
    }
}

/// The best reading first. What the sysop has chosen, or a kind says, is not varied.
pub(super) fn proposed(
    board: &Board,
    package: &Package,
    choices: &Choices,
    first: Option<&Proposal>,
) -> Vec<SetUp> {
    let mut all = vec![SetUp::default()];
    if first.is_some_and(|first| first.kind.is_some()) || !choices.commands.is_empty() {
        return all;
    }
    let games = package.may_be_game().take(MOST_PROGRAMS).filter(|_| choices.program.is_none());
    let games: Vec<_> =
        games.map(|game| SetUp { program: Some(game.to_owned()), ..SetUp::default() }).collect();
    let likeliest = games.first().and_then(|game| propose(board, package, &game.over(choices)).ok());
    let Some(proposal) = first.or(likeliest.as_ref()) else { return all };
    let given = match proposal.start.lines().last().map(Command::of_line) {
        Some(Command::Run { arguments, called: false, .. }) => arguments,
        _ => vec![proposal.start.clone()],
    };
    let config = configs::likeliest(package, &proposal.program)
        .or_else(|| configs::in_archive(package).first().map(|name| (*name).to_owned()));
    let running = |arguments: String| SetUp {
        commands: vec![format!("{} {arguments}", stem(&proposal.program)).trim_end().to_owned()],
        ..SetUp::default()
    };
    // A sample batch file may hold the switch that is wrong, so the game is also started without it.
    let documented = usage::best(Translator { package, program: &proposal.program }, &proposal.program);
    let documented = documented.filter(|_| proposal.start.starts_with("CALL ")).map(|usage| {
        let telling = usage.0.into_iter().filter(|(meaning, _)| *meaning != ArgumentKind::Switch);
        telling.map(|(_, argument)| argument).collect::<Vec<_>>().join(" ")
    });
    let arguments =
        documented.into_iter().chain(test::other_arguments(&given, config.as_deref(), &proposal.drop_file));
    let can_be_typed =
        |arguments: &String| super::is_plain_name(&proposal.program) && *arguments != proposal.start;
    let mut commands = arguments.filter(can_be_typed).map(running);
    let is_worth_trying = |name: &&str| {
        drop_files::is_offered(board, name) && drop_files::is_read_by(package, &proposal.program, name)
    };
    let reading = |name: &str| SetUp {
        program: Some(proposal.program.clone()),
        drop_file: Some(name.to_owned()),
        ..SetUp::default()
    };
    all.extend(commands.by_ref().take(if first.is_some() { 3 } else { 0 }));
    all.extend(games.iter().cloned());
    all.extend(commands);
    all.extend(drop_files::names().filter(is_worth_trying).map(reading));
    all
}

/// The command that the game itself printed in `call`, as many do when they miss their arguments.
pub(super) fn as_printed(package: &Package, program: &str, call: &Judgement) -> Option<SetUp> {
    let screens = call.evidence.as_ref()?.recording.programs.iter().map(|program| &program.screen);
    // DOS has echoed the command that failed.
    let is_prompt = |line: &&str| line.get(1..3) == Some(":\\");
    let lines: Vec<_> =
        screens.flat_map(|it| it.lines()).filter(|it| !is_prompt(it)).map(str::to_owned).collect();
    let usage = usage::best_in(Translator { package, program }, program, lines.iter())?;
    (!usage.0.is_empty() && super::is_plain_name(program))
        .then(|| SetUp { commands: vec![usage.after(stem(program))], ..SetUp::default() })
}
