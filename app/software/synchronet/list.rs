//! Reading and changing the doors of `xtrn.ini`.

use doorwright_formats::Invalid;
use doorwright_formats::synchronet::{DropFileType, Flags, Ini, ProgramKey, Xtrn, XtrnProgram, access};

use super::home::SbbsHome;
use super::{Synchronet, TOO_OLD, start};
use crate::board::{Board, Change, LaunchedDoor, Refusal};
use crate::software::lists::host_paths::relative;
use crate::software::lists::one_line::Codes;
use crate::software::lists::{DoorLists, DosDoor, ListRow, NEEDS_FOLDER, NewRow, RuleWords, ToRun};
use crate::software::{BoardSoftware, Door, DoorId, Place};

const CODES: Codes = Codes { node: "%#", drop_folder: "%n" };
/// The flags that say how a door is started. Who runs it decides them.
const START_FLAGS: [Flags; 10] = [
    Flags::NATIVE,
    Flags::STANDARD_IO,
    Flags::UNTRANSLATED,
    Flags::NO_ECHO,
    Flags::SHELL,
    Flags::LOWER_CASE,
    Flags::DROP_IN_START_FOLDER,
    Flags::DROP_IN_TEMP_FOLDER,
    Flags::UART_ONLY,
    Flags::FOSSIL_ONLY,
];

impl DoorLists for Synchronet {
    fn rules(&self) -> RuleWords {
        use access::{HIGHEST_LEVEL, check, read, write};
        RuleWords { highest_level: HIGHEST_LEVEL, read, write, check }
    }

    fn rule_for_launcher(&self, rule: &str) -> String {
        access::without_dos(rule)
    }

    fn check_readable(&self, board: &Board) -> Result<(), Refusal> {
        let home = SbbsHome::of(board);
        home.old_list(board)
            .map_or_else(|| board.read(&home.list_path).map(drop), |old| Err(Refusal::at(old, TOO_OLD)))
    }

    fn read_rows(&self, board: &Board) -> Vec<ListRow> {
        let home = SbbsHome::of(board);
        let options =
            board.find(&home.ctrl, "modopts.ini").and_then(|path| Some(Ini::parse(board.bytes(&path)?)));
        let is_sorted =
            options.is_some_and(|ini| ini.group("xtrn_sec").and_then(|it| it.number("sort")) == Some(1));
        let mut rows = Vec::new();
        let mut sections: Vec<_> = self.sections(board).into_iter().map(|section| section.id).collect();
        let mut seen = std::collections::HashSet::new();
        sections.retain(|id| seen.insert(id.to_ascii_uppercase()));
        for section in sections {
            // A caller's numbers count only the doors that this caller sees.
            let (mut seen_by_all, mut seen_by_some) = (0_usize, 0);
            for (index, program) in
                home.list.in_section(&section).filter_map(|at| Some((at, home.list.programs().get(at)?)))
            {
                let is_listed = !program.flags.has(Flags::EVENT_ONLY);
                let numbers = (seen_by_all + 1..=seen_by_some + 1).rev().filter(|_| is_listed && !is_sorted);
                let typed = numbers.take(20).map(|number| number.to_string()).collect();
                seen_by_all += usize::from(is_listed && program.access.is_empty());
                seen_by_some += usize::from(is_listed);
                let line = home.list.group_of(index).map_or(1, |group| group.line_of("cmd"));
                let has_batch_file = program.command.starts_with("RUNDOOR");
                let folder = has_batch_file.then(|| home.start_folder(board, program)).flatten();
                let door = Door {
                    commands: CODES.commands(board, folder.as_ref(), &program.command),
                    listed_at: Some(Place { file: home.list_path.clone(), line }),
                    details: vec![
                        ("start_folder", program.start_folder.clone().into()),
                        ("run_access", program.run_access.clone().into()),
                    ],
                    ..Door::new(DoorId::Listed(program.code.clone()), &program.name)
                };
                let [section, key, rule, command] =
                    [&section, &program.code, &program.access, &program.command].map(String::clone);
                let file = home.list_path.clone();
                rows.push(ListRow { door, section, key, typed, rule, command, file, index });
            }
        }
        rows
    }

    fn runs_dos(&self, board: &Board) -> bool {
        SbbsHome::of(board).runs_dos()
    }

    fn dos_door(&self, board: &Board, row: &ListRow, node: &str) -> Result<DosDoor, &'static str> {
        let home = SbbsHome::of(board);
        start::dos_door(board, &home, home.list.programs().get(row.index).ok_or("not in the list")?, node)
    }

    fn add(&self, board: &Board, new: &NewRow<'_>, entry: &ToRun) -> Result<Change, Refusal> {
        let mut program = XtrnProgram {
            section: new.section.to_owned(),
            code: SbbsHome::of(board).list.free_code(new.folder_name.unwrap_or(new.title)),
            name: new.title.to_owned(),
            access: new.rule.to_owned(),
            ..XtrnProgram::default()
        };
        if matches!(entry, ToRun::Typed(commands) if !commands.concat().starts_with(['?', '*'])) {
            program.drop_file = DropFileType::DOOR_SYS;
        }
        let files = set_start(board, &mut program, entry)?;
        Ok(files.and(edited(board, |list| list.add(&program))?))
    }

    fn set_title(&self, board: &Board, row: &ListRow, title: &str) -> Result<Change, Refusal> {
        edited(board, |list| list.set(row.index, ProgramKey::Name, title))
    }

    fn set_rule(&self, board: &Board, row: &ListRow, rule: &str) -> Result<Change, Refusal> {
        edited(board, |list| list.set(row.index, ProgramKey::Access, rule))
    }

    fn set_entry(&self, board: &Board, row: &ListRow, entry: &ToRun) -> Result<Change, Refusal> {
        let mut program = SbbsHome::of(board).list.programs().get(row.index).cloned().unwrap_or_default();
        let files = set_start(board, &mut program, entry)?;
        Ok(files.and(edited(board, |list| {
            ProgramKey::ALL.into_iter().try_for_each(|key| list.set(row.index, key, program.text(key)))?;
            list.set_numbers(row.index, program.drop_file, program.flags)
        })?))
    }

    fn remove(&self, board: &Board, row: &ListRow) -> Result<Change, Refusal> {
        edited(board, |list| list.remove(row.index))
    }

    fn move_row(
        &self,
        board: &Board,
        row: &ListRow,
        section: &str,
        to: Option<&ListRow>,
    ) -> Result<Change, Refusal> {
        edited(board, |list| {
            let position = to.and_then(|to| list.in_section(section).position(|index| index == to.index));
            list.move_door(row.index, section, position.unwrap_or(usize::MAX))
        })
    }
}

pub(super) fn edited(
    board: &Board,
    edit: impl FnOnce(&mut Xtrn) -> Result<(), Invalid>,
) -> Result<Change, Refusal> {
    let home = SbbsHome::of(board);
    board.read(&home.list_path)?;
    let mut list = home.list.clone();
    edit(&mut list).map_err(|why| Refusal::at(&home.list_path, why))?;
    Ok(Change::default().write(&home.list_path, list.to_bytes()))
}

/// Makes `program` start `entry`, and gives the other files that this takes.
fn set_start(board: &Board, program: &mut XtrnProgram, entry: &ToRun) -> Result<Change, Refusal> {
    let home = SbbsHome::of(board);
    let only = |flags: Flags, set: &[Flags]| {
        START_FLAGS.iter().fold(flags, |flags, one| flags.with(*one, set.contains(one)))
    };
    let (command, change) = match entry {
        ToRun::Typed(commands) => {
            let is_program = |line: &String| !line.trim().is_empty() && !line.trim().starts_with(['?', '*']);
            let is_new = program.command.is_empty() && !program.flags.has(Flags::NATIVE);
            if is_new && program.start_folder.is_empty() && commands.iter().any(is_program) {
                return Err(Refusal::new(format!(
                    "{NEEDS_FOLDER} A program that is not for DOS is added in SCFG."
                )));
            }
            let folder = home.start_folder(board, program).filter(|_| home.is_dos(program));
            let folder = folder.and_then(|folder| board.dos_path(&folder));
            CODES.command(board, folder.as_ref(), commands, &program.command)?
        }
        ToRun::Dos(dos) => {
            program.start_folder = relative(board, &home.ctrl, &dos.folder_on(board)?);
            let drop_file = dos.drop_files.iter().find_map(|name| DropFileType::of_file_name(name));
            program.drop_file = drop_file.unwrap_or(DropFileType::DOOR_SYS);
            let is_in_own_folder =
                dos.drop_folder.as_ref().is_some_and(|it| it.parse() == Ok(dos.folder.clone()));
            program.flags =
                only(program.flags, &[Flags::SHELL]).with(Flags::DROP_IN_START_FOLDER, is_in_own_folder);
            CODES.command(board, Some(&dos.folder), &dos.commands, &program.command)?
        }
        ToRun::Launch(name) => {
            let (flags, socket): (&[_], _) = match home.on_windows {
                true => (&[Flags::NATIVE, Flags::SHELL, Flags::UNTRANSLATED], Some("%h --raw")),
                false => (&[Flags::NATIVE, Flags::STANDARD_IO, Flags::UNTRANSLATED, Flags::NO_ECHO], None),
            };
            (program.flags, program.drop_file) = (only(program.flags, flags), DropFileType::DOOR_SYS);
            // The stored commands include the clean-up, and the rule DOS would hide the door on a board without it.
            if !program.clean_up.starts_with(['?', '*']) {
                program.clean_up.clear();
            }
            [program.access, program.run_access] =
                [&program.access, &program.run_access].map(|rule| access::without_dos(rule));
            let own = home.own_command(board);
            own.with(board, &LaunchedDoor::arguments(&own.board, name, CODES.node, "%f", socket))
        }
    };
    program.command = command;
    Ok(change)
}
