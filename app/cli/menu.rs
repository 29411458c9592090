//! `menu ...`.

use clap::{Args, Subcommand};
use serde_json::json;

use super::session::{Saving, Target, open};
use super::{Outcome, Output, spitfire};
use crate::board::diff::visible;
use crate::board::{Board, Change, Refusal};
use crate::doors::upkeep::uninstall::left_behind;
use crate::software::{Access, Door, DoorEdit, DoorId, NewDoor, Node, Runner, Scope};

#[derive(Subcommand)]
pub(super) enum MenuCommand {
    /// List the doors, who may enter each, and what it runs
    List {
        #[command(flatten)]
        target: Target,
        /// The node whose menu is listed
        #[arg(long, value_name = "N")]
        node: Option<u8>,
        /// List only this section, menu or conference
        #[arg(long, value_name = "S")]
        section: Option<String>,
    },
    /// Add a door below the others, with the commands that start it
    Add {
        #[command(flatten)]
        editing: Editing,
        /// The door's title on the menu. On SPITFIRE, each word will start with a capital
        title: String,
        /// Who may enter: '>=10', '<=10' or '=10'
        #[arg(long, value_name = "RULE")]
        access: String,
        /// The section, menu or conference that lists it, on a board that has several
        #[arg(long, value_name = "S")]
        section: Option<String>,
        #[command(flatten)]
        block: DoorCommands,
    },
    /// Change a door's title, who may enter, or its commands
    #[command(group = clap::ArgGroup::new("what").args(["title", "access", "run", "runner"]).required(true).multiple(true))]
    Set {
        #[command(flatten)]
        editing: Editing,
        /// The door's letter or code, as menu list shows it
        letter: String,
        /// The door's title on the menu. On SPITFIRE, each word will start with a capital
        #[arg(long)]
        title: Option<String>,
        /// Who may enter: '>=10', '<=10' or '=10'
        #[arg(long, value_name = "RULE")]
        access: Option<String>,
        /// Who runs a DOS door on Synchronet or Mystic
        #[arg(long, value_enum)]
        runner: Option<RunBy>,
        #[command(flatten)]
        block: DoorCommands,
    },
    /// Remove a door; those below it move up a letter, and SF.BAT follows
    Remove(OneDoor),
    /// Give a door another letter; those in between shift, and SF.BAT follows
    Move {
        #[command(flatten)]
        door: OneDoor,
        /// Its new letter, or the door whose place it takes
        #[arg(required_unless_present = "section")]
        to: Option<String>,
        /// The section, menu or conference at whose end it goes
        #[arg(long, value_name = "S", conflicts_with = "to")]
        section: Option<String>,
    },
    /// Keep callers out of a door for a while, without changing any letter
    Close(OneDoor),
    /// Give a closed door its old access rule back
    Reopen(OneDoor),
    /// Take the spare room and detours out of SF.BAT and the other batch files. Needs --board-stopped
    Tidy {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        saving: Saving,
    },
    #[command(flatten)]
    Spitfire(spitfire::SpitfireMenuCommand),
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum RunBy {
    /// The board's own DOS
    Board,
    /// Doorwright, by `door launch`
    Launcher,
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
    /// The door's letter or code, as menu list shows it
    letter: String,
}

#[derive(Args)]
pub(super) struct DoorCommands {
    /// A line of the door's commands; repeat it for each line
    #[arg(long, value_name = "COMMAND")]
    run: Vec<String>,
    /// The door's errorlevel, if Doorwright cannot work it out from SF.BAT
    #[arg(long, value_name = "N")]
    errorlevel: Option<u8>,
}

impl MenuCommand {
    pub fn run(self, out: &Output) -> Outcome {
        match self {
            Self::List { target, node, section } => list(&target, node, section, out),
            Self::Add { editing, title, access, section, block: DoorCommands { run, errorlevel } } => {
                let door = NewDoor {
                    section,
                    errorlevel,
                    ..NewDoor::new(title, Access::from(access.as_str()), run)
                };
                editing.run(out, |_| Ok(vec![DoorEdit::Add(door)]))
            }
            Self::Set { editing, letter, title, access, runner, block: DoorCommands { run, errorlevel } } => {
                editing.run(out, |board| {
                    let door = board.software().door_id(board, &letter)?;
                    let edits = [
                        access.map(|rule| DoorEdit::Access(door.clone(), Access::from(rule.as_str()))),
                        runner.map(|by| match by {
                            RunBy::Board => DoorEdit::Runner(door.clone(), Runner::Dos),
                            RunBy::Launcher => DoorEdit::Runner(door.clone(), Runner::Launcher),
                        }),
                        (!run.is_empty()).then_some(DoorEdit::Commands {
                            door: door.clone(),
                            commands: run,
                            errorlevel,
                        }),
                        // Last, since on PCBoard the title is what names the door.
                        title.map(|title| DoorEdit::Title(door, title)),
                    ];
                    Ok(edits.into_iter().flatten().collect())
                })
            }
            Self::Remove(door) => door.run(out, DoorEdit::Remove),
            Self::Move { door, to: Some(to), .. } => door.editing.run(out, |board| {
                let id = |text| board.software().door_id(board, text);
                Ok(vec![DoorEdit::Move(id(&door.letter)?, id(&to)?)])
            }),
            Self::Move { door, section, .. } => {
                door.run(out, |door| DoorEdit::MoveToSection(door, section.unwrap_or_default()))
            }
            Self::Close(door) => door.run(out, DoorEdit::Close),
            Self::Reopen(door) => door.run(out, DoorEdit::Reopen),
            Self::Tidy { target, saving } => saving.tidy(&mut open(&target.board)?, out),
            Self::Spitfire(command) => command.run(out),
        }
    }
}

impl OneDoor {
    fn run(&self, out: &Output, edit: impl FnOnce(DoorId) -> DoorEdit) -> Outcome {
        self.editing.run(out, |board| Ok(vec![edit(board.software().door_id(board, &self.letter)?)]))
    }
}

impl Editing {
    fn run(&self, out: &Output, edits: impl FnOnce(&Board) -> Result<Vec<DoorEdit>, Refusal>) -> Outcome {
        let mut opened = open(&self.target.board)?;
        let node = self.target.first_node(&opened.board, self.node, self.all_nodes)?;
        let software = opened.board.software();
        spitfire::warn_if_crossed(&opened.board, &node);
        let scope =
            Scope { menu_only: self.menu_only, keep_screens: self.keep_screens, all_nodes: self.all_nodes };
        let (mut all, mut descriptions) = (Change::default(), Vec::new());
        for edit in edits(&opened.board)? {
            let mut change = software
                .edit(&opened.board.with(&all)?, &node, &edit, scope)
                .map_err(spitfire::with_remedy)?;
            if let DoorEdit::Remove(door) = &edit
                && let Some((folder, what)) = left_behind(&opened.board, door, &node, &change)
            {
                change =
                    change.warn(format!("{what} To delete it: doorwright door uninstall BOARD {folder}"));
            }
            descriptions.push(change.description().to_owned());
            all = all.and(change);
        }
        self.saving.commit(&mut opened, &all.described(descriptions.join(". ")), out)
    }
}

fn list(target: &Target, node: Option<u8>, section: Option<String>, out: &Output) -> Outcome {
    let board = &open(&target.board)?.board;
    let node = target.node(board, node)?;
    let mut doors = board.software().doors(board, &node)?;
    if let Some(section) = section {
        let id = board.section(&section)?.id;
        doors.retain(|door| door.section.as_ref() == Some(&id));
    }
    spitfire::warn_of_menu(board, &node);
    let widest = |length: fn(&Door) -> usize| doors.iter().map(length).max().unwrap_or(0);
    let widths =
        [widest(|door| door.id.to_string().chars().count()), widest(|door| door.title.chars().count())];
    out.results(
        &doors.iter().map(as_json).collect::<Vec<_>>(),
        doors.iter().map(|door| as_line(board, &node, door, widths)),
    )
}

fn as_json(door: &Door) -> serde_json::Value {
    let mut row = json!({
        "letter": door.id.to_string(),
        "title": door.title,
        "access": door.access.as_ref().map(Access::to_string),
        "closed": door.reopens_to.is_some(),
        "errorlevel": null,
        "commands": door.commands,
    });
    let section = door.section.clone().map(|section| ("section", section.into()));
    for (key, value) in door.details.iter().cloned().chain(section) {
        row[key] = value;
    }
    row
}

fn as_line(board: &Board, node: &Node, door: &Door, [id_width, width]: [usize; 2]) -> String {
    let unknown = if door.listed_at.is_some() { "?" } else { "" };
    let access = door.access.as_ref().map_or_else(|| unknown.to_owned(), Access::to_string);
    let start = board.start(door, node).ok().filter(|start| start.notes.is_empty());
    let runs = start.and_then(|start| start.what_it_runs()).unwrap_or_default();
    let section = door.section.as_ref().map(|section| format!("  ({section})")).unwrap_or_default();
    visible(format!("{:id_width$}  {:width$}  {access:6}  {runs}{section}", door.id, door.title).trim_end())
}
