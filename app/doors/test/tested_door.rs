//! Which doors there are to test, and how each is started.

use super::TestResult;
use crate::board::{Board, Refusal};
use crate::dosbox::Plan;
use crate::simulation::{Caller, PreviewContext};
use crate::software::{Access, Door, DoorId, LevelRule, Runner, Start, folders};

/// One door, with the nodes to test it on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TestedDoor {
    pub name: DoorId,
    pub title: String,
    pub nodes: Vec<u8>,
}

/// The doors of these names, or with none every door, on one node or on all.
pub fn doors_to_test(board: &Board, names: &[DoorId], node: Option<u8>) -> Result<Vec<TestedDoor>, Refusal> {
    let listed = match node {
        Some(number) => {
            board.doors(&board.node(number)?).into_iter().map(|door| (door, vec![number])).collect()
        }
        None => board.every_door(),
    };
    let tested = |(door, nodes): (Door, _)| TestedDoor { name: door.id, title: door.title, nodes };
    let listed: Vec<_> = listed.into_iter().map(tested).collect();
    if names.is_empty() {
        return Ok(listed);
    }
    let mut named = Vec::new();
    for name in names {
        match name {
            _ if named.iter().any(|tested_door: &TestedDoor| tested_door.name == *name) => {}
            _ if listed.iter().any(|tested_door| tested_door.name == *name) => {
                named.extend(listed.iter().filter(|tested_door| tested_door.name == *name).cloned());
            }
            DoorId::Folder(folder) => {
                let nodes = node.map_or_else(|| folders::nodes_of(board, folder), |node| vec![node]);
                named.push(TestedDoor { name: name.clone(), title: folder.dos_name(), nodes });
            }
            DoorId::Listed(_) => return Err(Refusal::new(format!("The menu has no door {name}."))),
        }
        if let DoorId::Folder(_) = name {
            board.start_on(name, node.unwrap_or(1))?;
        }
    }
    Ok(named)
}

/// Gives a run the port and the processor that the door's last test on that node found it to need.
pub fn set_up_as_tested(plan: &mut Plan, results: &[TestResult]) {
    let node = plan.node.as_ref().map(|node| node.number);
    let is_its =
        |result: &&TestResult| result.title == plan.title && Some(result.node) == node && !result.is_stale;
    if let Some(hardware) = results.iter().find(is_its).and_then(|result| result.hardware) {
        (plan.call.com_port, plan.processor) = hardware;
    }
}

impl TestedDoor {
    /// A call on `node` by somebody whom the door admits.
    pub fn plan(&self, board: &Board, node: u8) -> Result<Plan, Refusal> {
        let start = board.start_on(&self.name, node)?;
        if let Some(reason) = self.not_for_dos(&start) {
            return Err(Refusal::new(reason));
        }
        let mut caller = Caller::default();
        caller.security = match board.door(&self.name, &start.node)?.access {
            Some(Access::Level(LevelRule::AtLeast(level))) => level.get().max(caller.security),
            Some(Access::Level(rule)) => rule.level().get(),
            _ => caller.security,
        };
        let context =
            PreviewContext { board, caller: &caller, now: jiff::ZonedDateTime::now().datetime(), seed: 0 };
        let mut plan = Plan::for_door(&context, &start).with_saved_folders(board);
        crate::dosbox::follow_last_call(board, &mut plan);
        Ok(plan)
    }

    /// Why DOSBox cannot run the door at all, if it cannot.
    pub(super) fn not_for_dos(&self, start: &Start) -> Option<String> {
        let Runner::Other(what) = &start.runner else { return None };
        Some(format!("{} is {what}, and only DOS doors run in DOSBox.", self.title))
    }
}
