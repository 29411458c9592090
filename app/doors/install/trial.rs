//! Installing by trying: the set-ups that reading proposes are called on a copy until one plays.

use std::cell::RefCell;
use std::thread;
use std::time::Duration;

use super::archive::stem;
use super::set_ups::{SetUp, as_printed, proposed};
use super::wwiv::{CHAIN, as_chain};
use super::{ChangedLine, Choices, Installation, Package, Proposal, drop_files, install, propose};
use crate::board::{Board, Refusal};
use crate::doors::test::{
    self, Attempt, Cause, Depth, Diagnosis, Found, Judgement, LineEdit, Repair, Search, StartingPoint,
    TestResult, TestedDoor, Tester,
};
use crate::software::{Declined, DoorEdit, DoorId, Node, Scope};

/// For every call of a trial together. Ending the last DOSBox takes a moment more.
const LONGEST_TRIAL: Duration = Duration::from_secs(85);
/// The search on the first node leaves this much of it for the others.
const FOR_OTHER_NODES: Duration = Duration::from_secs(20);
const NODES_AT_ONCE: usize = 8;

/// The set-up that played, or else the one that came furthest.
#[derive(Debug, Clone)]
pub struct Trial {
    set_up: SetUp,
    repair: Repair,
    /// Of the first node on which it fails.
    pub(super) diagnosis: Option<Diagnosis>,
    pub attempts: Vec<Attempt>,
    /// On each node.
    pub results: Vec<TestResult>,
}

/// Searches on the tester's board. `tell` gets each attempt when it has ended.
pub fn try_out(
    tester: Tester<'_>,
    package: &Package,
    choices: &Choices,
    tell: &dyn Fn(&Attempt),
) -> Result<Trial, Declined> {
    let (untouched, tester) = (tester.board, tester.within(LONGEST_TRIAL));
    let (attempts, mut set_ups) = (RefCell::new(Vec::new()), Vec::new());
    let note = |attempt: Attempt| {
        tell(&attempt);
        attempts.borrow_mut().push(attempt);
    };
    let conclude = |set_up, repair, (board, door): (&Board, &TestedDoor), calls: Vec<Judgement>| Trial {
        set_up,
        repair,
        diagnosis: calls.iter().find_map(Judgement::diagnosis).cloned(),
        attempts: attempts.take(),
        results: calls.into_iter().map(|call| TestResult::new(board, door, call, None)).collect(),
    };
    let prepare = |set_up: &SetUp| starting_point(tester.board, package, &set_up.over(choices));
    let first = propose(tester.board, package, choices).ok();
    let is_update = first.as_ref().is_some_and(|proposal| proposal.updates.is_some());
    let has_others = first.as_ref().is_some_and(|proposal| proposal.nodes.len() > 1);
    let searcher = if has_others { tester.within(LONGEST_TRIAL - FOR_OTHER_NODES) } else { tester };
    let mut labels = Vec::new();
    let mut search = |more: Vec<SetUp>| {
        let before = set_ups.len();
        let starts = more.into_iter().filter_map(|set_up| {
            let start = prepare(&set_up).ok().filter(|start| !labels.contains(&start.label))?;
            labels.push(start.label.clone());
            set_ups.push(set_up);
            Some(start)
        });
        let mut found = Search::among(searcher, starts, &note).map_err(Refusal::from)?;
        found.iter_mut().for_each(|found| found.start += before);
        Ok::<_, Refusal>(found)
    };
    let mut found =
        if is_update { None } else { search(proposed(tester.board, package, choices, first.as_ref()))? };
    let is_unexplained = |found: &Found| {
        let cause = found.judgement.diagnosis().map(|diagnosis| diagnosis.cause);
        matches!(cause, Some(Cause::Unknown | Cause::RuntimeError | Cause::FileNotFound))
    };
    let may_vary = first.as_ref().filter(|first| first.kind.is_none() && choices.commands.is_empty());
    if let Some(first) = may_vary
        && let Some(failed) = found.as_ref().filter(|found| is_unexplained(found))
        && let Some(printed) = as_printed(package, &first.program, &failed.judgement)
    {
        found = search(vec![printed])?.filter(|better| better.judgement.works()).or(found);
    }
    if let Some(first) = may_vary
        && found.as_ref().is_some_and(is_unexplained)
    {
        let commands = vec![format!(r"{} {{drop_folder}}\{CHAIN}", stem(&first.program))];
        let set_up = SetUp { commands, ..SetUp::default() };
        if let Ok(start) = prepare(&set_up)
            && let Some(call) = as_chain(tester, package, &start)?
        {
            note(Attempt { tried: start.label, failure: call.diagnosis().map(|it| it.message.clone()) });
            return Ok(conclude(set_up, Repair::default(), (&start.board, &start.door), vec![call]));
        }
    }
    // Of several possible games, one is chosen only if it has behaved like a door.
    let found = found.filter(|found| first.is_some() || found.seems_a_door());
    let chosen = |found: &Found| Some((set_ups.get(found.start)?.clone(), found.repair.clone()));
    let (mut set_up, mut repair) = found.as_ref().and_then(chosen).unwrap_or_default();
    // The test provides some drop files that the board has only if the door's commands start a converter.
    let lacking =
        found.as_ref().and_then(|found| drop_files::read_but_not_offered(tester.board, &found.judgement));
    let needs_converter =
        lacking.is_some() && lacking != first.as_ref().map(|first| first.drop_file.as_str());
    if needs_converter {
        set_up.drop_file = lacking.map(str::to_owned);
    }
    let StartingPoint { board, door, node, .. } = prepare(&set_up)?;
    let board = repair.made_on(&board)?;
    let tester = Tester { board: &board, ..tester };
    let whole = || tester.judge(&door, node, Depth::Whole).map_err(Refusal::from);
    let mut calls = vec![match found {
        // A glance may take a slow door for a hung one. The search's verdict stands if there is no time for more.
        Some(Found { judgement, is_glance, .. }) if is_glance || needs_converter => {
            Some(whole()?).filter(|call| call.works() || call.diagnosis().is_some()).unwrap_or(judgement)
        }
        Some(found) => found.judgement,
        None => whole()?,
    }];
    if !is_update && !calls.iter().all(Judgement::works) {
        return Ok(conclude(set_up, repair, (&board, &door), calls));
    }
    let others: Vec<_> = door.nodes.iter().copied().filter(|other| *other != node).collect();
    calls.extend(call_nodes(tester, &door, &others)?);
    // The other nodes may need what the first did.
    let more = match is_update {
        true => Repair::default(),
        false => tester.find_repair(&door, &calls).map_err(Refusal::from)?,
    };
    let board = more.made_on(&board)?;
    if !more.is_empty() {
        note(Attempt { tried: format!("{}, for the other nodes", more.label()), failure: None });
        calls.retain(|call| !more.mends.contains(&call.node));
        calls.extend(call_nodes(Tester { board: &board, ..tester }, &door, &more.mends)?);
        calls.sort_by_key(|call| call.node);
        repair = repair.then(more);
    }
    let mut trial = conclude(set_up, repair, (&board, &door), calls);
    if let Ok(proposal) = propose(untouched, package, &trial.choices(choices))
        && !is_update
    {
        trial.results.iter_mut().for_each(|result| result.title.clone_from(&proposal.title));
    }
    Ok(trial)
}

/// One call on each of `nodes`, several at once.
fn call_nodes(tester: Tester<'_>, door: &TestedDoor, nodes: &[u8]) -> Result<Vec<Judgement>, Refusal> {
    let at_once = |nodes: &[u8]| {
        thread::scope(|scope| {
            let start = |&node| scope.spawn(move || tester.judge(door, node, Depth::Call));
            let threads: Vec<_> = nodes.iter().map(start).collect();
            let ended = threads.into_iter().map(thread::ScopedJoinHandle::join);
            ended
                .map(|call| call.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect::<Vec<_>>()
        })
    };
    Ok(nodes.chunks(NODES_AT_ONCE).flat_map(at_once).collect::<Result<_, _>>()?)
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

impl Trial {
    /// The sysop's choices, with what the search has found.
    pub fn choices(&self, given: &Choices) -> Choices {
        let screen = self.results.first().filter(|result| result.works()).and_then(TestResult::first_screen);
        Choices { first_screen: screen.map(|screen| screen.text()), ..self.set_up.over(given) }
    }

    pub fn plays(&self) -> bool {
        self.results.iter().all(TestResult::works)
    }

    /// Why DOSBox could not judge the door on a node, unless it fails on another.
    pub fn why_untested(&self) -> Option<&str> {
        let reason = self.results.iter().find_map(|result| result.untested.as_deref());
        reason.filter(|_| self.diagnosis.is_none())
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
        for LineEdit { file, line, old, new, .. } in self.repair.edits.iter().cloned() {
            let commands = std::mem::take(&mut installed.commands).into_iter();
            installed.commands =
                commands.flat_map(|one| if one == old { new.clone() } else { vec![one] }).collect();
            let to = new.join("\n");
            match installed.changed.iter_mut().find(|it| it.file == file && it.line == line && it.to == old) {
                Some(earlier) => earlier.to = to,
                None => installed.changed.push(ChangedLine { file, line, from: old, to }),
            }
        }
        if self.diagnosis.is_some() && proposal.updates.is_none() {
            let has_played = |node: &Node| self.results.iter().any(|it| it.node == node.number && it.works());
            let fails_in = |home: &Node| {
                let has_door = proposal.nodes.iter().any(|facts| facts.node == home.number.to_string());
                has_door && board.nodes().iter().any(|node| node.home == home.home && !has_played(node))
            };
            for node in board.homes().iter().filter(|home| fails_in(home)) {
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
