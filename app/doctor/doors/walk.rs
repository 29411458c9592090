//! Goes through every route of every node, and checks each command on it.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashMap};

use doorwright_formats::Severity;
use doorwright_formats::dos::batch::Batch;

use super::commands::BatchLine;
use super::drop_files::{self, DropFileCopies};
use super::unique_findings::UniqueFindings;
use super::{any_door, batch_text, named_configs, trivia_and_guppy};
use crate::board::{Board, BoardPath, FileGroup};
use crate::doctor::routes::Route;
use crate::software::{Occasion, Place, Runner, existing_path};

pub(super) fn examine(board: &Board, report: &mut UniqueFindings) {
    let nodes = board.nodes();

    let mut about_commands = UniqueFindings::default();
    let mut copies = DropFileCopies::default();
    // Each batch file that runs, with its lines that run one of cmd.exe's own commands.
    let mut files = BTreeMap::<BoardPath, Vec<(usize, &'static str)>>::new();
    let autoexec = r"C:\AUTOEXEC.BAT".parse().ok().and_then(|path| existing_path(board, &path));
    files.extend(autoexec.map(|file| (file, Vec::new())));
    files.extend(nodes.iter().filter_map(|node| Some((node.batch_file.clone()?, Vec::new()))));
    let (mut examined, mut parsed) = (HashMap::new(), HashMap::new());
    for route in Route::all(board).iter() {
        for file in route.started.iter().filter(|file| FileGroup::by_name(file) == FileGroup::Batch) {
            files.entry(file.clone()).or_default();
        }
        let (home, steps, purpose) = (&route.start.node, &route.start.trace.steps, route.occasion);
        about_commands.door = (purpose == Occasion::Door).then(|| route.start.title.clone());
        let script = LazyCell::new(|| Batch::of_lines(&route.start.script));
        for (index, step) in steps.iter().enumerate() {
            let Some(Place { file, line }) = route.start.place_of(board, step) else { continue };
            // Blocks that share lines reach them in the same state again and again.
            let key = (home.number, file.clone(), line, index, purpose.is_for_a_caller());
            if examined.insert(key, step.clone()).as_ref() == Some(step) {
                continue;
            }
            let is_batch_file = route.start.batch_file_of(board, step).is_some();
            let (earlier, later) = (&steps[..index], &steps[index + 1..]);
            let parse = || board.bytes(&file).map(|bytes| Batch::parse(bytes)).unwrap_or_default();
            let batch =
                if is_batch_file { &*parsed.entry(file.clone()).or_insert_with(parse) } else { &*script };
            let line = BatchLine {
                board,
                home,
                nodes: &nodes,
                file: &file,
                line,
                is_batch_file,
                batch,
                step,
                earlier,
                later,
                purpose,
            };
            line.examine(&mut about_commands);
            about_commands.extend(trivia_and_guppy::findings(&line));
            about_commands.extend(any_door::findings(&line));
            about_commands.extend(drop_files::read_from_another_node(&line));
            if let Some((target, finding)) =
                copies.clash(&line).filter(|_| route.start.runner != Runner::Launcher)
            {
                about_commands.add_about(&target, finding);
            }
            let cmd_command = line.cmd_command().map(|name| (step.line, name));
            if is_batch_file {
                files.entry(file).or_default().extend(cmd_command);
            }
        }
        if let Some(door) = &route.door {
            named_configs::examine(board, &nodes, home, door, &mut about_commands);
        }
    }
    let about_text: Vec<_> = files
        .iter()
        .flat_map(|(file, cmd_commands)| batch_text::findings(board, file, cmd_commands))
        .collect();
    // A line that DOS cannot read at all would otherwise be reported again as a missing program.
    let errors = about_text.iter().filter(|finding| finding.severity == Severity::Error);
    let unreadable: Vec<_> = errors.map(|finding| finding.place()).collect();
    about_commands.findings.retain(|one| one.rule != "program-missing" || !unreadable.contains(&one.place()));
    report.extend(about_text);
    report.findings.append(&mut about_commands.findings);
}
