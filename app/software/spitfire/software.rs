//! SPITFIRE as the rest of the program sees it.

use doorwright_formats::display_codes::Dialect;
use doorwright_formats::dos::batch::Environment;
use doorwright_formats::spitfire::menu::{self, Letter};

use super::SpitfireNode;
use super::node_finder::system_file;
use crate::board::{Board, Change, Program, Refusal};
use crate::software::{
    About, Access, BoardSoftware, Declined, Door, DoorEdit, DoorId, ListedDoors, Node, Place, Scope, Start,
    dos_folder,
};

pub struct Spitfire;

impl ListedDoors for Spitfire {
    fn doors(&self, board: &Board, node: &Node) -> Result<Vec<Door>, Refusal> {
        let own = SpitfireNode::of(board, node);
        board.read(&own.menu_path)?;
        Ok(own.menu.doors().iter().map(|door| own.to_door(board, door)).collect())
    }

    fn door_id(&self, _board: &Board, text: &str) -> Result<DoorId, Refusal> {
        Ok(text.parse::<Letter>()?.into())
    }

    fn start(&self, board: &Board, door: &Door, node: &Node) -> Result<Start, Refusal> {
        SpitfireNode::of(board, node).start(board, door)
    }

    fn edit(&self, board: &Board, node: &Node, edit: &DoorEdit, scope: Scope) -> Result<Change, Declined> {
        super::edit(board, &node.home, edit, scope)
    }
}

impl BoardSoftware for Spitfire {
    fn about(&self) -> &'static About {
        &About {
            name: "SPITFIRE",
            has_list: true,
            most_doors: Some(Letter::COUNT),
            id_heading: "Key",
            section_heading: "",
            has_written_rules: false,
            has_launcher: false,
            display_codes: Dialect::AnsiOnly,
            title_help: "Each word gains a capital, as in SFDOOR. No commas.",
            access_help: "A security level from 0 to 9999. SFDOOR's manual shows only how \"at least\" is \
                          written; SEC<=10 and SEC=10 are inferred, unless your file has a spelling of its own.",
            commands_help: "The DOS commands that SF.BAT runs for this door, one on each line. Doorwright adds \
                            the label, the GOTO back to the board, and CALL before a batch file.",
        }
    }

    fn is_on(&self, board: &Board) -> bool {
        !board.installs(Program::Spitfire).is_empty()
    }

    fn nodes(&self, board: &Board) -> Vec<Node> {
        SpitfireNode::all(board).iter().map(|own| own.node.clone()).collect()
    }

    fn with_each_save(&self, board: &Board) -> Change {
        SpitfireNode::remember_commands(board)
    }

    fn names(&self, board: &Board) -> [String; 2] {
        let sysop = board.nodes().iter().find_map(|node| system_file(board, node).sysop);
        [String::new(), sysop.unwrap_or_default()]
    }
}

impl From<Letter> for DoorId {
    fn from(letter: Letter) -> Self {
        Self::Listed(letter.to_string())
    }
}

pub fn letter_of(door: &DoorId) -> Result<Letter, Refusal> {
    Ok(door.to_string().parse()?)
}

impl SpitfireNode {
    pub(super) fn door(&self, id: &DoorId) -> Result<&menu::MenuLine, Refusal> {
        Ok(self.menu.existing(letter_of(id)?)?)
    }

    fn start(&self, board: &Board, door: &Door) -> Result<Start, Refusal> {
        let letter = letter_of(&door.id)?;
        let wiring = self.wiring.as_ref().map_err(Refusal::clone)?;
        let (Some(block), Some(script), Some(trace)) =
            (wiring.block(letter), wiring.script(letter), self.trace_door(board, letter))
        else {
            let (path, title) = (&self.batch_path, &door.title);
            return Err(Refusal::new(format!("{path} has no commands for door {letter}, {title}.")));
        };
        dos_folder(board, &self.folder)?;
        let arguments = Environment::default().with_arguments("SF", self.node.environment.arguments());
        let guess = "Doorwright has guessed which commands in SF.BAT belong to this door. Confirm the letter \
                     map to be sure.";
        Ok(Start {
            script: script.iter().map(|line| arguments.expand(line)).collect(),
            earlier: self.start_up.steps.clone(),
            notes: wiring.proposal().map(|_| guess.to_owned()).into_iter().collect(),
            ..Start::of_trace(&door.title, self.node.clone(), trace).written_in(&self.batch_path, block.line)
        })
    }

    fn to_door(&self, board: &Board, door: &menu::MenuLine) -> Door {
        let wiring = self.wiring.as_ref().ok();
        let block = wiring.and_then(|wiring| wiring.block(door.letter));
        let certain = wiring.filter(|wiring| wiring.proposal().is_none() && block.is_some());
        let mut details =
            vec![("errorlevel", certain.and_then(|wiring| wiring.errorlevel(door.letter)).into())];
        details.extend(certain.is_none().then_some(("commands", serde_json::Value::Null)));
        Door {
            access: door.access.map(Access::Level),
            reopens_to: self.rule_when_open(board, door).map(Access::Level),
            commands: block.map(|block| block.commands).unwrap_or_default(),
            listed_at: Some(Place { file: self.menu_path.clone(), line: door.line }),
            details,
            ..Door::new(door.letter.into(), &door.title)
        }
    }
}
