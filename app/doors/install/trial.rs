//! Installing by trying: the set-ups that reading proposes are called on a copy until one plays.

use std::cell::RefCell;

use doorwright_formats::dos::batch::Command;

use super::archive::stem;
use super::wwiv::{CHAIN, as_chain};
use super::{ChangedLine, Choices, Installation, Package, Proposal, configs, drop_files, install, propose};
use crate::board::{Board, Refusal};
use crate::doors::test::{
    self, Attempt, Cause, Depth, Found, Judgement, LineEdit, Repair, Search, StartingPoint, TestResult,
    TestedDoor, Tester,
};
use crate::software::{Declined, DoorEdit, DoorId, Node, Scope};

const MOST_PROGRAMS: usize = 4;

/// What may differ from the first proposal.
#[derive(Debug, Clone, Default, PartialEq)]
struct SetUp {
    program: Option<String>,
    commands: Vec<String>,
    drop_file: Option<String>,
}

impl SetUp {
    fn over(&self, given: &Choices) -> Choices {
        Choices {
            program: given.program.clone().or(self.program.clone()),
            commands: if self.commands.is_empty() { given.commands.clone() } else { self.commands.clone() },
            drop_file: given.drop_file.clone().or(self.drop_file.clone()),
            ..given.clone()
        }
    }
}

/// The set-up that played, or else the one that came furthest.
#[derive(Debug, Clone)]
pub struct Trial {
    set_up: SetUp,
    repair: Repair,
    pub attempts: Vec<Attempt>,
    /// Of its whole test, on each node.
    pub results: Vec<TestResult>,
}

/// Searches on the tester's board. `tell` gets each attempt when it has ended.
pub fn try_out(
    tester: Tester<'_>,
    package: &Package,
    choices: &Choices,
    tell: &dyn Fn(&Attempt),
) -> Result<Trial, Declined> {
    let (attempts, mut set_ups) = (RefCell::new(Vec::new()), Vec::new());
    let note = |attempt: Attempt| {
        tell(&attempt);
        attempts.borrow_mut().push(attempt);
    };
    let prepare = |set_up: &SetUp| starting_point(tester.board, package, &set_up.over(choices));
    let first = propose(tester.board, package, choices);
    let is_update = first.as_ref().is_ok_and(|proposal| proposal.updates.is_some());
    let mut labels = Vec::new();
    let starts =
        proposed(tester.board, package, choices, first.as_ref().ok()).into_iter().filter_map(|set_up| {
            let start = prepare(&set_up).ok().filter(|start| !labels.contains(&start.label))?;
            labels.push(start.label.clone());
            set_ups.push(set_up);
            Some(start)
        });
    let found = if is_update { None } else { Search::among(tester, starts, &note).map_err(Refusal::from)? };
    let plays = found.as_ref().is_some_and(|found| found.judgement.works());
    // Which of several programs is the game, only one that plays can show.
    if let (Err(reason), false) = (&first, plays) {
        return Err(reason.clone().into());
    }
    let is_unexplained = |found: &Found| {
        let cause = found.judgement.diagnosis().map(|diagnosis| diagnosis.cause);
        matches!(cause, Some(Cause::Unknown | Cause::RuntimeError | Cause::FileNotFound))
    };
    if let Ok(first) = &first
        && first.kind.is_none()
        && choices.commands.is_empty()
        && found.as_ref().is_some_and(is_unexplained)
    {
        let commands = vec![format!(r"{} {{drop_folder}}\{CHAIN}", stem(&first.program))];
        let set_up = SetUp { commands, ..SetUp::default() };
        if let Ok(start) = prepare(&set_up)
            && let Some(call) = as_chain(tester, package, &start)?
        {
            note(Attempt { tried: start.label, failure: call.diagnosis().map(|it| it.message.clone()) });
            let results = vec![TestResult::new(&start.board, &start.door, call, None)];
            return Ok(Trial { set_up, repair: Repair::default(), attempts: attempts.take(), results });
        }
    }
    let chosen = |found: &Found| Some((set_ups.get(found.start)?.clone(), found.repair.clone()));
    let (set_up, mut repair) = found.as_ref().and_then(chosen).unwrap_or_default();
    let start = prepare(&set_up)?;
    let board = repair.made_on(&start.board)?;
    let tester = Tester { board: &board, ..tester };
    let mut calls =
        judge_nodes(tester, &start.door, found.filter(|found| !found.is_glance).map(|it| it.judgement))?;
    // The other nodes may need what the first did.
    let more = if plays {
        tester.find_repair(&start.door, &calls).map_err(Refusal::from)?
    } else {
        Repair::default()
    };
    let board = more.made_on(&board)?;
    if !more.is_empty() {
        note(Attempt { tried: format!("{}, for the other nodes", more.label()), failure: None });
        calls = judge_nodes(Tester { board: &board, ..tester }, &start.door, None)?;
        repair = repair.then(more);
    }
    let results = calls.into_iter().map(|call| TestResult::new(&board, &start.door, call, None)).collect();
    Ok(Trial { set_up, repair, attempts: attempts.take(), results })
}

/// The whole test on each node, but for the one that is `known`.
fn judge_nodes(
    tester: Tester<'_>,
    door: &TestedDoor,
    mut known: Option<Judgement>,
) -> Result<Vec<Judgement>, Refusal> {
    let judge = |node: &u8| match known.take_if(|call| call.node == *node) {
        Some(call) => Ok(call),
        None => Ok(tester.judge(door, *node, Depth::Whole)?),
    };
    door.nodes.iter().map(judge).collect()
}

fn starting_point(board: &Board, package: &Package, choices: &Choices) -> Result<StartingPoint, Declined> {
    let proposal = propose(board, package, choices)?;
    let installed = install(board, package, &proposal, choices)?;
    let board = board.with(&installed.change)?;
    // Another node's list may have another door under the same letter.
    let doors = test::doors_to_test(&board, &[installed.name], None)?.into_iter().rev();
    let door = doors.max_by_key(|door| door.title == proposal.title);
    let door = door.ok_or_else(|| Refusal::new("The door is on no node's list."))?;
    let command = proposal.nodes.first().map(|node| node.fill(&proposal.start)).unwrap_or_default();
    let label = format!("Run {} with {}", command.replace('\n', "; "), installed.drop_file);
    Ok(StartingPoint { label, board, node: door.nodes.first().copied().unwrap_or(1), door })
}

/// The best reading first. What the sysop has chosen, or a kind says, is not varied.
fn proposed(board: &Board, package: &Package, choices: &Choices, first: Option<&Proposal>) -> Vec<SetUp> {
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
    let arguments = test::other_arguments(&given, config.as_deref(), &proposal.drop_file).into_iter();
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

impl Trial {
    /// The sysop's choices, with what the search has found.
    pub fn choices(&self, given: &Choices) -> Choices {
        self.set_up.over(given)
    }

    pub fn plays(&self) -> bool {
        self.results.iter().all(TestResult::works)
    }

    pub fn failure(&self) -> Option<&TestResult> {
        self.results.iter().find(|result| result.fails())
    }

    /// The one thing to do about a door that does not play.
    pub fn next_step(&self, board: &Board, package: &Package, proposal: &Proposal) -> Option<String> {
        let fault = self.failure()?.fault.as_ref()?;
        let setup = proposal.kind.as_ref().and_then(|kind| kind.setup.as_deref()).or(package.setup_program());
        let is_open =
            matches!(fault.cause, Cause::Unknown | Cause::Hangs | Cause::FileNotFound | Cause::WrongPort);
        let advice = match setup {
            _ if fault.message.contains(CHAIN) => String::new(),
            _ if fault.cause == Cause::NeedsSetup => test::setup_values(board),
            Some(setup) if is_open => {
                format!("Run its setup program, {setup}. {}", test::setup_values(board))
            }
            None if fault.cause == Cause::WrongPort => "Set the port in the door's config.".to_owned(),
            None if is_open => "Look in its documents for the command that starts it.".to_owned(),
            _ => String::new(),
        };
        Some(format!("{} {advice}", fault.message).trim_end().to_owned())
    }

    /// Adds the repairs to an installation that was made with [`choices`](Self::choices), and closes a new door
    /// wherever it fails.
    pub fn finish(
        &self,
        board: &Board,
        proposal: &Proposal,
        installed: &mut Installation,
    ) -> Result<(), Declined> {
        let mut change = installed.change.clone();
        if !self.repair.is_empty() {
            let repair = self.repair.change(&board.with(&change)?)?;
            change = change
                .and(repair)
                .warn(format!("Trying the door showed that it needs this: {}.", self.repair.label()));
        }
        for LineEdit { file, line, old, new } in self.repair.edits.iter().cloned() {
            let commands = std::mem::take(&mut installed.commands).into_iter();
            installed.commands =
                commands.flat_map(|one| if one == old { new.clone() } else { vec![one] }).collect();
            let to = new.join("\n");
            match installed.changed.iter_mut().find(|it| it.file == file && it.line == line && it.to == old) {
                Some(earlier) => earlier.to = to,
                None => installed.changed.push(ChangedLine { file, line, from: old, to }),
            }
        }
        if self.failure().is_some() && proposal.updates.is_none() {
            let fails_in = |home| {
                // A node without a result was not seen to play either.
                let is_untried =
                    |node: &Node| node.home == home && self.results.iter().all(|it| it.node != node.number);
                let mut failed = self.results.iter().filter(|result| result.fails());
                board.nodes().iter().any(is_untried)
                    || failed.any(|result| board.node(result.node).is_ok_and(|node| node.home == home))
            };
            for node in board.homes().iter().filter(|node| fails_in(node.home.clone())) {
                let board = board.with(&change)?;
                let is_listed = |door: &_| matches!(door, DoorId::Listed(_));
                let doors = board.doors(node).into_iter().filter(|door| is_listed(&door.id));
                let mut doors: Vec<_> =
                    doors.filter(|it| it.id == installed.name || it.title == proposal.title).collect();
                doors.sort_by_key(|door| door.title == proposal.title);
                let Some(door) = doors.pop() else { continue };
                change = change.and(board.software().edit(
                    &board,
                    node,
                    &DoorEdit::Close(door.id),
                    Scope::default(),
                )?);
                installed.is_closed = true;
            }
            let (title, folder) = (&proposal.title, &proposal.folder);
            change = change.described(match installed.is_closed {
                true => format!("Added {title} as door {}, closed to callers, in {folder}", installed.name),
                false => format!("Put {title} in {folder}. It does not play yet, so keep callers out"),
            });
        }
        installed.change = change;
        Ok(())
    }
}
