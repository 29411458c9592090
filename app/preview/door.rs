//! Any door: the simulation that its commands lead to, or a screen that says what it runs.

use doorwright_formats::dos::batch::{Command, Step};

use crate::board::door_kinds::CodedRules;
use crate::board::{Board, Program};
use crate::screen::{Area, Colour, Screen};
use crate::simulation::{Key, PreviewContext, PreviewTarget, Simulation, Started, Time};
use crate::software::{Door, DoorId, existing_path};

struct Unsimulated(Door);

pub fn start(door: &DoorId, node: u8, context: &PreviewContext<'_>) -> Started {
    Ok(Box::new(Unsimulated(context.board.door(door, &context.board.node(node)?)?)))
}

pub fn why_not_simulated(door: &Door) -> String {
    let commands: Vec<_> = door.commands.iter().map(|line| format!("  {}", line.trim())).collect();
    format!(
        "Doorwright has no simulation of this door. If it is a DOS program, \"Run in DOSBox\" runs it. {}\n\n{}",
        if commands.is_empty() { "It has no commands yet." } else { "Its commands:" },
        commands.join("\n")
    )
}

impl Simulation for Unsimulated {
    fn screen(&self) -> Screen {
        let mut screen = Screen::new();
        screen.banner(2, &self.0.title);
        screen.paragraph(Area::new(10, 7, 60, 15), &why_not_simulated(&self.0), Colour::Grey);
        screen
    }

    fn key(&mut self, _key: Key, _now: Time) {}
}

impl PreviewTarget {
    /// The simulation of the first of a door's programs that has one.
    pub fn of_steps(board: &Board, steps: &[Step]) -> Option<Self> {
        steps.iter().filter(|step| !step.starts_batch).find_map(|step| preview_target_of(board, step))
    }
}

fn preview_target_of(board: &Board, step: &Step) -> Option<PreviewTarget> {
    let Command::Run { program, arguments, .. } = &step.command else { return None };
    let program = step.environment.resolve(program)?;
    let name = program.names().last()?.to_ascii_uppercase();
    let here = existing_path(board, &program.parent());
    let first_argument = arguments.iter().find(|argument| !argument.starts_with('/'));
    let first_path = first_argument.and_then(|argument| step.environment.resolve(argument));
    let named = first_path.as_ref().and_then(|path| existing_path(board, path));
    match name.split('.').next()? {
        "TRIVIA" => {
            let node = arguments.first().and_then(|node| node.parse().ok());
            let folder =
                here.filter(|here| board.installs(Program::Trivia).iter().any(|one| one.folder == *here))?;
            Some(PreviewTarget::trivia(folder, node.filter(|node| CodedRules::Trivia.has_node(*node))))
        }
        "SUPERG" => {
            let config = named.or_else(|| board.find(&here?, &CodedRules::Guppy.config_name(None)))?;
            let test = arguments.iter().any(|argument| argument.eq_ignore_ascii_case("/TEST"));
            Some(PreviewTarget::Guppy { config, test })
        }
        "NIBBLES" => Some(PreviewTarget::Nibbles {
            levels: here.and_then(|here| board.find(&here, "LEVELS.ASM")),
            level: None,
        }),
        "POPHINT" => {
            let compiled = first_path?;
            let source = format!("{}.TXT", compiled.names().last()?.split('.').next()?);
            let source = board.find(&existing_path(board, &compiled.parent())?, &source)?;
            Some(PreviewTarget::Hints { source, selection: None, options: Default::default() })
        }
        _ => None,
    }
}
