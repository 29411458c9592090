//! What a door's manual asks of the sysop besides installing it.

use super::archive::stem;
use super::{DoorProgram, Installation, Package, Proposal, Purpose};
use crate::board::diff::visible;
use crate::board::{Board, Change};
use crate::doors::upkeep::nightly;
use crate::software::Declined;

const NIGHTLY: &[&str] = &[
    "nightly",
    "once a day",
    "once per day",
    "once daily",
    "once each day",
    "every night",
    "each night",
    "daily event",
    "event batch",
    "daily maint",
    "at midnight",
];
const BEFORE_FIRST_GAME: &[&str] = &[
    "initial setup",
    "before the first",
    "before you can play",
    "before anyone",
    "before playing",
    "must reset",
    "must first run",
    "to initialize",
    "to initialise",
    "before running the game",
    "to create the world",
    "to create the game",
    "to create the universe",
];
const FIRST_PLAYER: &[&str] =
    &["first player", "first person", "first user", "first caller", "first character"];
const POWERS: &[&str] = &[" god", "immortal", "wizard", "admin", "sysop access", "sysop powers"];
const BECOMING: &[&str] = &["become", "will be ", "is made", "is given", "is the ", "gets "];
/// With one of these nearby, the manual does not demand it.
const WAIVERS: &[&str] = &[
    "no need",
    "not need",
    "n't need",
    "automatic",
    "optional",
    "not have to",
    "n't have to",
    "no nightly",
    "not requir",
];
/// How many lines away from its demand a program may be named.
const REACH: usize = 2;

/// Proposes the command that the door's kind, the board's own installer or the manual wants run each night.
pub(super) fn with_nightly(
    board: &Board,
    package: &Package,
    proposal: &Proposal,
    mut installation: Installation,
) -> Result<Installation, Declined> {
    let file = |name: &str| package.archive.files.get(name).map(|bytes| bytes.as_slice());
    let (command, remembered) = match &proposal.kind {
        Some(kind) if kind.nightly.is_some() || kind.nightly_help.is_some() || kind.by_hand.is_some() => {
            (kind.nightly.clone(), None)
        }
        _ => {
            let found =
                board.software().installers_job(board, &file).or_else(|| read(package, &proposal.program).1);
            (found.clone(), found)
        }
    };
    let Some(command) = command else { return Ok(installation) };
    let change = match remembered {
        Some(command) => {
            nightly::remember_need(&board.with(&installation.change)?, &proposal.host_folder, &command)?
        }
        None => Change::default(),
    };
    let typed = if command.contains(' ') { format!("\"{command}\"") } else { command.clone() };
    installation.change = installation.change.and(change).warn(format!(
        "To have {command} run each night, use Nightly upkeep on the door's Upkeep tab, where it is filled in. Or \
         run: doorwright door maintenance BOARD {} --run {typed}",
        installation.name
    ));
    Ok(installation)
}

/// A sentence for each demand, with the manual's own line.
pub(super) fn in_manual(package: &Package, game: &str) -> Vec<String> {
    read(package, game).0
}

/// Those sentences, and the command that is to run each night.
fn read(package: &Package, game: &str) -> (Vec<String>, Option<String>) {
    let (mut nightly, mut first_run, mut first_player) = (None, None, None);
    for document in &package.documents {
        let small = document.text.to_ascii_lowercase();
        let lines: Vec<_> = small.lines().collect();
        for (at, (line, written)) in lines.iter().zip(document.text.lines()).enumerate() {
            let has = |text: &str, phrases: &[&str]| phrases.iter().any(|phrase| text.contains(phrase));
            if ![NIGHTLY, BEFORE_FIRST_GAME, FIRST_PLAYER].iter().any(|phrases| has(line, phrases)) {
                continue;
            }
            let near = nearby(&lines, at);
            let onwards = lines.iter().skip(at).take(REACH + 1).copied().collect::<Vec<_>>().join(" ");
            let sentence = onwards.split(['.', '!']).find(|sentence| sentence.contains("first "));
            let sentence = sentence.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
            let words = written.split_whitespace().collect::<Vec<_>>().join(" ");
            let quote = format!("{} says: \"{}\"", document.path, visible(&words));
            let program = near.iter().find_map(|line| command_in(package, game, line));
            match program.filter(|_| !has(&near.join(" "), WAIVERS)) {
                Some(program) if has(line, NIGHTLY) => {
                    nightly.get_or_insert((format!("{program} must run each night. {quote}"), program));
                }
                Some(program) if has(line, BEFORE_FIRST_GAME) => {
                    first_run.get_or_insert(format!("Run {program} before the first game. {quote}"));
                }
                _ if has(line, FIRST_PLAYER) && has(&sentence, BECOMING) && has(&sentence, POWERS) => {
                    first_player.get_or_insert(format!(
                        "The first player gets special powers, so play before any caller does. {quote}"
                    ));
                }
                _ => {}
            }
        }
    }
    let (nightly, command) = nightly.unzip();
    ([first_run, first_player, nightly].into_iter().flatten().collect(), command)
}

/// The line, and those of its paragraph that are within reach, the nearest first.
fn nearby<'a>(lines: &[&'a str], at: usize) -> Vec<&'a str> {
    let is_text = |(_, line): &(usize, &&str)| !line.trim().is_empty();
    let above = lines.iter().take(at).rev().take(REACH).enumerate().take_while(is_text);
    let mut near: Vec<_> = lines.iter().skip(at).take(REACH + 1).enumerate().take_while(is_text).collect();
    near.extend(above.map(|(distance, line)| (distance + 1, line)));
    near.sort_by_key(|(distance, _)| *distance);
    near.into_iter().map(|(_, line)| *line).collect()
}

/// One of the door's other programs that a line names, or the game with a word such as MAINT.
fn command_in(package: &Package, game: &str, line: &str) -> Option<String> {
    let line = line.to_ascii_uppercase();
    let words: Vec<_> =
        line.split_whitespace().map(|word| word.trim_matches(['"', '\'', '.', ',', '(', ')'])).collect();
    words.iter().enumerate().find_map(|(at, word)| {
        let is_it = |program: &&DoorProgram| {
            program.path == *word || stem(&program.path) == *word && program.purpose != Purpose::Setup
        };
        let program = &package.programs.iter().find(is_it)?.path;
        let is_chore = |next: &&&str| ["MAINT", "RESET", "M"].contains(&next.trim_start_matches(['/', '-']));
        match program == game {
            true => Some(format!("{} {}", stem(program), words.get(at + 1).filter(is_chore)?)),
            false => Some(stem(program).to_owned()),
        }
    })
}
