//! `menu ...`.

use clap::{Args, Subcommand};
use doorwright_formats::dos::batch::LetterMap;
use doorwright_formats::spitfire::menu::{Access, Door, Letter};
use serde_json::json;

use super::session::{Saving, Target};
use super::{Failure, Outcome, Output};
use crate::board::diff::visible;
use crate::board::{Board, Change, Refusal};
use crate::software::spitfire::new_node::add_node;
use crate::software::spitfire::{self, Declined, Edit, Remedy, Scope, SpitfireNode};

#[derive(Subcommand)]
pub(super) enum Menu {
    /// List the doors, who may enter each, and what it runs
    List {
        #[command(flatten)]
        target: Target,
        /// The node whose menu is listed
        #[arg(long, value_name = "N")]
        node: Option<u8>,
    },
    /// Add a door below the others, with its block in SF.BAT
    Add {
        #[command(flatten)]
        editing: Editing,
        /// The door's title on the menu. Each word will start with a capital
        title: String,
        /// Who may enter: '>=10', '<=10' or '=10'
        #[arg(long, value_name = "RULE")]
        access: String,
        #[command(flatten)]
        block: Block,
    },
    /// Change a door's title, who may enter, or its commands
    #[command(group = clap::ArgGroup::new("what").args(["title", "access", "run"]).required(true).multiple(true))]
    Set {
        #[command(flatten)]
        editing: Editing,
        /// The door's letter
        letter: String,
        /// The door's title on the menu. Each word will start with a capital
        #[arg(long)]
        title: Option<String>,
        /// Who may enter: '>=10', '<=10' or '=10'
        #[arg(long, value_name = "RULE")]
        access: Option<String>,
        #[command(flatten)]
        block: Block,
    },
    /// Remove a door; those below it move up a letter, and SF.BAT follows
    Remove(OneDoor),
    /// Give a door another letter; those in between shift, and SF.BAT follows
    Move {
        #[command(flatten)]
        door: OneDoor,
        /// Its new letter
        to: String,
    },
    /// Keep callers out of a door for a while, without changing any letter
    Close(OneDoor),
    /// Give a closed door its old access rule back
    Reopen(OneDoor),
    /// Make SF.BAT and the callers' screens match a menu that was changed in another editor
    Realign {
        #[command(flatten)]
        target: Target,
        /// Leave SF.BAT as it is, and record that each door already runs the right commands
        #[arg(long, conflicts_with_all = ["all_nodes", "keep_screens"])]
        accept: bool,
        /// Leave the callers' screens alone
        #[arg(long)]
        keep_screens: bool,
        /// Realign every node's menu and SF.BAT
        #[arg(long)]
        all_nodes: bool,
        #[command(flatten)]
        saving: Saving,
    },
    /// Prepare the menu, batch file and doors' configs of one more node
    AddNode {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        saving: Saving,
    },
    /// Confirm each letter's errorlevel, or show the map
    Map {
        #[command(flatten)]
        target: Target,
        /// A letter and its errorlevel: A=40
        #[arg(value_name = "LETTER=ERRORLEVEL", value_parser = pair)]
        pairs: Vec<(Letter, u8)>,
        /// Confirm the same map for every node
        #[arg(long)]
        all_nodes: bool,
        #[command(flatten)]
        saving: Saving,
    },
}

#[derive(Args)]
pub(super) struct Editing {
    #[command(flatten)]
    target: Target,
    /// Leave SF.BAT and the callers' screens alone, even if doors change letter
    #[arg(long)]
    menu_only: bool,
    /// Leave the callers' screens alone
    #[arg(long)]
    keep_screens: bool,
    /// The node whose menu is changed
    #[arg(long, value_name = "N")]
    node: Option<u8>,
    /// Make the same change in every node's menu and SF.BAT
    #[arg(long)]
    all_nodes: bool,
    #[command(flatten)]
    saving: Saving,
}

#[derive(Args)]
pub(super) struct OneDoor {
    #[command(flatten)]
    editing: Editing,
    /// The door's letter
    letter: String,
}

#[derive(Args)]
pub(super) struct Block {
    /// A line of the door's block in SF.BAT; repeat it for each line
    #[arg(long, value_name = "COMMAND")]
    run: Vec<String>,
    /// The door's errorlevel, if Doorwright cannot work it out from SF.BAT
    #[arg(long, value_name = "N")]
    errorlevel: Option<u8>,
}

impl Menu {
    pub fn run(self, out: &Output) -> Outcome {
        match self {
            Self::List { target, node } => list(&target, node, out),
            Self::Add { editing, title, access, block: Block { run, errorlevel } } => {
                editing.run(&[Edit::Add { title, access: access.parse()?, commands: run, errorlevel }], out)
            }
            Self::Set { editing, letter, title, access, block: Block { run, errorlevel } } => {
                let letter: Letter = letter.parse()?;
                let access = access.map(|rule| rule.parse::<Access>()).transpose()?;
                let commands =
                    (!run.is_empty()).then_some(Edit::Commands { letter, commands: run, errorlevel });
                let edits = [
                    title.map(|title| Edit::Title(letter, title)),
                    access.map(|rule| Edit::Access(letter, rule)),
                    commands,
                ];
                editing.run(&edits.into_iter().flatten().collect::<Vec<_>>(), out)
            }
            Self::Remove(door) => door.editing.run(&[Edit::Remove(door.letter.parse()?)], out),
            Self::Move { door, to } => {
                door.editing.run(&[Edit::Move(door.letter.parse()?, to.parse()?)], out)
            }
            Self::Close(door) => door.editing.run(&[Edit::Close(door.letter.parse()?)], out),
            Self::Reopen(door) => door.editing.run(&[Edit::Reopen(door.letter.parse()?)], out),
            Self::Realign { target, accept, keep_screens, all_nodes, saving } => {
                let mut opened = super::session::open(&target.board)?;
                let folder = first_home(&target, &opened.board, all_nodes)?.folder;
                let change = match accept {
                    true => spitfire::accept_wiring(&opened.board, &folder)?,
                    false => spitfire::realign(
                        &opened.board,
                        &folder,
                        Scope { menu_only: false, keep_screens, all_nodes },
                    )
                    .map_err(with_advice)?,
                };
                saving.commit(&mut opened, &change, out)
            }
            Self::AddNode { target, saving } => {
                let mut opened = super::session::open(&target.board)?;
                let change = add_node(&opened.board, &first_home(&target, &opened.board, true)?.folder)?;
                saving.commit(&mut opened, &change, out)
            }
            Self::Map { target, pairs, .. } if pairs.is_empty() => show_map(&target, out),
            Self::Map { target, pairs, all_nodes, saving } => {
                confirm_map(&target, &pairs, all_nodes, &saving, out)
            }
        }
    }
}

impl Editing {
    fn run(&self, edits: &[Edit], out: &Output) -> Outcome {
        let mut opened = super::session::open(&self.target.board)?;
        let folder = match self.node {
            Some(_) => self.target.node(&opened.board, self.node)?.folder,
            None => first_home(&self.target, &opened.board, self.all_nodes)?.folder,
        };
        warn_if_crossed(&opened.board, &SpitfireNode::read(&opened.board, &folder));
        let scope =
            Scope { menu_only: self.menu_only, keep_screens: self.keep_screens, all_nodes: self.all_nodes };
        let (mut all, mut descriptions) = (Change::default(), Vec::new());
        for edit in edits {
            let change =
                spitfire::edit(&opened.board.with(&all)?, &folder, edit, scope).map_err(with_remedy)?;
            descriptions.push(change.description().to_owned());
            all = all.and(change);
        }
        self.saving.commit(&mut opened, &all.described(descriptions.join(". ")), out)
    }
}

/// The node that the command is about. With `--all-nodes`, letters are those of the first node.
fn first_home(target: &Target, board: &Board, all_nodes: bool) -> Result<SpitfireNode, Refusal> {
    let first =
        SpitfireNode::homes(board).into_iter().next().filter(|_| all_nodes && target.within.is_none());
    first.map_or_else(|| target.node(board, None), Ok)
}

fn warn_if_crossed(board: &Board, home: &SpitfireNode) {
    if !spitfire::crossed(board, home).is_empty() {
        eprintln!(
            "Some doors run the wrong game, because the menu and SF.BAT are out of step. Mend that with \
             menu realign."
        );
    }
}

fn with_remedy(declined: Declined) -> Refusal {
    let alone = match declined.remedy {
        Remedy::None => "",
        Remedy::MenuOnly => "\nPass --menu-only to change only the menu.",
        Remedy::ConfirmMap(..) | Remedy::GiveErrorlevel => "\nOr pass --menu-only to change only the menu.",
    };
    Refusal::new(format!("{}{alone}", with_advice(declined)))
}

/// The reason, and the command or flag that lets the edit go ahead.
pub(super) fn with_advice(Declined { reason, remedy }: Declined) -> Refusal {
    let advice = match remedy {
        Remedy::None | Remedy::MenuOnly => return reason,
        Remedy::ConfirmMap(folder, map) => format!(
            "Check this map against the file and confirm it once:\n  doorwright menu map BOARD {} --in {folder}",
            if map.is_empty() { "A=N ...".to_owned() } else { spitfire::map_as_text(&map) }
        ),
        Remedy::GiveErrorlevel => "Give it with --errorlevel N.".to_owned(),
    };
    Refusal::new(format!("{reason}\n{advice}"))
}

fn list(target: &Target, node: Option<u8>, out: &Output) -> Outcome {
    let board = &super::session::open(&target.board)?.board;
    let home = target.node(board, node)?;
    board.read(&home.menu_path)?;
    for problem in home.menu.problems() {
        eprintln!("{} line {}: {}", home.menu_path, problem.line.unwrap_or(1), visible(&problem.message));
    }
    warn_if_crossed(board, &home);
    let wiring = home.wiring.as_ref().ok().filter(|wiring| wiring.proposal().is_none());
    let as_json = |door: &Door| {
        let block = wiring.and_then(|wiring| wiring.block(door.letter));
        json!({
            "letter": door.letter,
            "title": door.title,
            "access": door.access,
            "closed": home.rule_when_open(board, door).is_some(),
            "errorlevel": block.as_ref().and(wiring.and_then(|wiring| wiring.errorlevel(door.letter))),
            "commands": block.map(|block| block.commands),
        })
    };
    let width = home.menu.doors().iter().map(|door| door.title.chars().count()).max().unwrap_or(0);
    let as_line = |door: &Door| {
        let access = door.access.map_or_else(|| "?".to_owned(), |access| access.to_string());
        let runs = wiring.and_then(|_| home.main_program(board, door.letter)).unwrap_or_default();
        visible(format!("{}  {:width$}  {access:6}  {runs}", door.letter, door.title).trim_end())
    };
    let doors = home.menu.doors();
    out.results(&doors.iter().map(as_json).collect::<Vec<_>>(), doors.iter().map(as_line))
}

fn show_map(target: &Target, out: &Output) -> Outcome {
    let opened = super::session::open(&target.board)?;
    let home = target.node(&opened.board, None)?;
    let map = home.letter_map(&opened.board);
    let wiring = home.wiring?;
    if wiring.proposal().is_some() {
        eprintln!(
            "This map is only a guess. Check it against {}, then pass it to menu map.",
            home.batch_path
        );
    }
    out.results(
        &json!({"confirmed": wiring.proposal().is_none(), "letters": map}),
        [spitfire::map_as_text(&map)],
    )
}

fn confirm_map(
    target: &Target,
    pairs: &[(Letter, u8)],
    all_nodes: bool,
    saving: &Saving,
    out: &Output,
) -> Outcome {
    let map: LetterMap = pairs.iter().copied().collect();
    if let Some((letter, _)) = pairs.iter().find(|(letter, level)| map.get(letter) != Some(level)) {
        return Err(Failure::Refused(Refusal::new(format!("Door {letter} is given two errorlevels."))));
    }
    let mut opened = super::session::open(&target.board)?;
    let first = first_home(target, &opened.board, all_nodes)?;
    let mut change = spitfire::confirm_map(&opened.board, &first.folder, &map)?;
    for home in SpitfireNode::homes(&opened.board).iter().filter(|_| all_nodes) {
        let same = spitfire::confirm_map(&opened.board.with(&change)?, &home.folder, &map)?;
        change = change.and(same);
    }
    saving.commit(&mut opened, &change, out)
}

fn pair(text: &str) -> Result<(Letter, u8), String> {
    let (letter, level) = text.split_once('=').ok_or("write a letter and its errorlevel, as in A=40")?;
    let level = level.parse().map_err(|_| "an errorlevel is a number from 1 to 255")?;
    Ok((letter.parse::<Letter>().map_err(|invalid| invalid.to_string())?, level))
}
