//! The `menu` commands and the advice that only SPITFIRE has.

mod screens;

use std::sync::Arc;

use clap::Subcommand;
use doorwright_formats::spitfire::menu::Letter;
use doorwright_formats::spitfire::wiring::LetterMap;
use serde_json::json;

use super::session::{Saving, Target, open};
use super::{Outcome, Output};
use crate::board::diff::visible;
use crate::board::{Board, Program, Refusal};
use crate::doors::spitfire::{COM_PORTS, add_node};
use crate::software::spitfire::{self, SpitfireNode};
use crate::software::{Declined, Node, Remedy, Scope};

#[derive(Subcommand)]
pub(super) enum SpitfireMenuCommand {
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
    /// List the screens that are redrawn as the door menu, or say whether one is
    Screens(screens::MenuScreens),
    /// Prepare the menu, batch file and doors' configs of one more node
    AddNode {
        #[command(flatten)]
        target: Target,
        /// The node to copy. Without it, the first
        #[arg(long, value_name = "N")]
        from: Option<u8>,
        /// The new node's COM port, for its batch file and its doors' configs
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=i64::from(*COM_PORTS.end())))]
        port: Option<u8>,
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

impl SpitfireMenuCommand {
    pub fn run(self, out: &Output) -> Outcome {
        match self {
            Self::Realign { target, accept, keep_screens, all_nodes, saving } => {
                let mut opened = open(&target.board)?;
                let folder = first_home(&target, &opened.board, all_nodes)?.folder.clone();
                let scope = Scope { menu_only: false, keep_screens, all_nodes };
                let change = match accept {
                    true => spitfire::accept_wiring(&opened.board, &folder)?,
                    false => spitfire::realign(&opened.board, &folder, scope).map_err(with_advice)?,
                };
                saving.commit(&mut opened, &change, out)
            }
            Self::Screens(screens) => screens.run(out),
            Self::AddNode { target, from, port, saving } => {
                let mut opened = open(&target.board)?;
                let model = own_node(&target, &opened.board, &target.first_node(&opened.board, from, true)?)?;
                let change = add_node(&opened.board, model.node.number, port)?;
                saving.commit(&mut opened, &change, out)
            }
            Self::Map { target, pairs, .. } if pairs.is_empty() => show_map(&target, out),
            Self::Map { target, pairs, all_nodes, saving } => {
                let map: LetterMap = pairs.iter().copied().collect();
                if let Some((letter, _)) = pairs.iter().find(|(letter, level)| map.get(letter) != Some(level))
                {
                    return Err(Refusal::new(format!("Door {letter} is given two errorlevels.")).into());
                }
                let mut opened = open(&target.board)?;
                let first = first_home(&target, &opened.board, all_nodes)?;
                let mut change = spitfire::confirm_map(&opened.board, &first.folder, &map)?;
                for home in SpitfireNode::homes(&opened.board).iter().filter(|_| all_nodes) {
                    let same = spitfire::confirm_map(&opened.board.with(&change)?, &home.folder, &map)?;
                    change = change.and(same);
                }
                saving.commit(&mut opened, &change, out)
            }
        }
    }
}

fn show_map(target: &Target, out: &Output) -> Outcome {
    let opened = open(&target.board)?;
    let home = node(target, &opened.board, None)?;
    let map = home.letter_map(&opened.board);
    let wiring = home.wiring.clone()?;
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

fn pair(text: &str) -> Result<(Letter, u8), String> {
    let (letter, level) = text.split_once('=').ok_or("write a letter and its errorlevel, as in A=40")?;
    let level = level.parse().map_err(|_| "an errorlevel is a number from 1 to 255")?;
    Ok((letter.parse::<Letter>().map_err(|invalid| invalid.to_string())?, level))
}

pub(super) fn with_remedy(declined: Declined) -> Refusal {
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

/// The node that the call means, on a board that must have SPITFIRE.
pub(super) fn node(target: &Target, board: &Board, number: Option<u8>) -> Result<Arc<SpitfireNode>, Refusal> {
    own_node(target, board, &target.node(board, number)?)
}

fn first_home(target: &Target, board: &Board, all_nodes: bool) -> Result<Arc<SpitfireNode>, Refusal> {
    own_node(target, board, &target.first_node(board, None, all_nodes)?)
}

fn own_node(target: &Target, board: &Board, node: &Node) -> Result<Arc<SpitfireNode>, Refusal> {
    SpitfireNode::behind(board, node).ok_or_else(|| target.lacks(Program::Spitfire.name()))
}

pub(super) fn warn_of_menu(board: &Board, node: &Node) {
    let Some(home) = SpitfireNode::behind(board, node) else { return };
    for problem in home.menu.problems() {
        eprintln!("{} line {}: {}", home.menu_path, problem.line.unwrap_or(1), visible(&problem.message));
    }
    warn_if_crossed(board, node);
}

pub(super) fn warn_if_crossed(board: &Board, node: &Node) {
    if SpitfireNode::behind(board, node).is_some_and(|home| !spitfire::crossed(board, &home).is_empty()) {
        eprintln!(
            "Some doors run the wrong game, because the menu and SF.BAT are out of step. Mend that with \
             menu realign."
        );
    }
}
