//! Folders, programs and configs that a command names and that are not there.

use doorwright_formats::dos::Argument;
use doorwright_formats::dos::batch::{Command, Step, program_name};
use doorwright_formats::{DosPath, Severity, is_dos_name};

use super::commands::BatchLine;
use super::unique_findings::UniqueFindings;
use crate::board::{BoardPath, FileGroup, Located};
use crate::software::{existing_path, find_program, is_dos_tool};

/// cmd.exe's own commands, which to DOS are programs like any other.
const CMD_COMMANDS: [&str; 6] = ["COLOR", "ENDLOCAL", "POPD", "SETLOCAL", "TIMEOUT", "TITLE"];

impl BatchLine<'_> {
    pub fn report_missing_files(&self, report: &mut UniqueFindings) {
        if let Some((folder, harm)) = self.missing_folder() {
            let message = format!(
                "The folder {} is not there{}, so {harm}. Create it, or correct the path.",
                folder.in_capitals(),
                self.on_node()
            );
            let finding = self.finding(Severity::Warning, "batch-folder-missing", message);
            report.add_for_each_door(&self.first_missing(folder).to_string(), finding);
        }
        // In a folder that is missing, so is everything else.
        if self.step.environment.folder().is_none_or(|folder| !self.is_missing(&folder)) {
            self.report_missing_program(report);
            self.report_missing_configs(report);
        }
    }

    /// The name of cmd.exe's own command that this line runs, unless the board has a program of that name.
    pub fn cmd_command(&self) -> Option<&'static str> {
        let Command::Run { program, called: false, .. } = &self.step.command else { return None };
        let name = CMD_COMMANDS.into_iter().find(|name| name.eq_ignore_ascii_case(program))?;
        find_program(self.board, &self.step.environment, program).is_none().then_some(name)
    }

    pub fn is_missing(&self, path: &DosPath) -> bool {
        matches!(self.board.locate(path), Located::Missing(_))
            && !self.earlier.iter().any(|step| may_make(step, path))
    }

    fn first_missing(&self, mut path: DosPath) -> DosPath {
        while path.names().len() > 1 && self.is_missing(&path.parent()) {
            path = path.parent();
        }
        path
    }

    fn missing_folder(&self) -> Option<(DosPath, &'static str)> {
        let resolve = |path: &str| self.step.environment.resolve(path);
        let (folders, harm) = match (&self.step.command, self.copy()) {
            (Command::Cd(path), _) => {
                (vec![resolve(path)?], "the commands after this run in the wrong place")
            }
            (_, Some((source, target))) => {
                let is_meant_as_folder =
                    target.ends_with('\\') || (source.contains('.') && is_bare_folder(target));
                let folder = if is_meant_as_folder { resolve(target)? } else { resolve(target)?.parent() };
                (vec![folder], "the copy does not arrive there")
            }
            (Command::Run { program, arguments, .. }, _)
                if !self.step.starts_batch && !is_dos_tool(&program_name(program)) =>
            {
                let folder = |word: &str| {
                    let path = resolve(word)?;
                    let is_file = !word.ends_with('\\') && (word.contains('.') || path.names().len() > 1);
                    Some(if is_file { path.parent() } else { path })
                };
                let paths = arguments.iter().filter_map(|argument| Argument::rooted_path(argument));
                (paths.filter_map(folder).collect(), "the program cannot find or write its files there")
            }
            _ => return None,
        };
        Some((folders.into_iter().find(|folder| self.is_missing(folder))?, harm))
    }

    fn report_missing_program(&self, report: &mut UniqueFindings) {
        let Command::Run { program, .. } = &self.step.command else { return };
        let (name, environment) = (program_name(program), &self.step.environment);
        let Some(path) = environment.resolve(program).filter(|path| self.is_missing(path)) else { return };
        let is_excused = self.step.conditional || is_dos_tool(&name) || self.cmd_command().is_some();
        if is_excused
            || find_program(self.board, environment, program).is_some()
            || self.is_on_a_mistyped_path(program)
        {
            return;
        }
        let harm = match self.purpose.is_for_a_caller() {
            true => "a caller who opens this door gets nothing",
            false => "this command fails",
        };
        let place = match path.parent() {
            folder if self.home.batch_file.is_some() && self.home.drop_folder.as_ref() == Some(&folder) => {
                format!("{}'s folder", self.board.software().about().name)
            }
            folder => folder.in_capitals().to_string(),
        };
        let message = format!("{name} is not in {place} or on the PATH, so {harm}. Copy the program there.");
        report.add_about(&path.to_string(), self.finding(Severity::Warning, "program-missing", message));
    }

    /// Whether an earlier list of folders would have led to the program if it had the word PATH in front.
    /// That line is then reported instead.
    fn is_on_a_mistyped_path(&self, program: &str) -> bool {
        self.earlier.iter().any(|step| match &step.command {
            Command::Run { program: first, arguments, .. }
                if arguments.first().is_some_and(|rest| rest.starts_with(';')) =>
            {
                let list = format!("{first}{}", arguments.concat());
                let meant = self.step.environment.clone().with_variable("PATH", &list);
                find_program(self.board, &meant, program).is_some()
            }
            _ => false,
        })
    }

    fn report_missing_configs(&self, report: &mut UniqueFindings) {
        let Command::Run { program, arguments, .. } = &self.step.command else { return };
        let name = program_name(program);
        let environment = &self.step.environment;
        let is_a_door = self.purpose.is_for_a_caller() && !self.step.starts_batch && !is_dos_tool(&name);
        // Super Guppy has a rule of its own.
        if !is_a_door || self.step.conditional || name == "SUPERG" {
            return;
        }
        for path in
            arguments.iter().filter_map(|argument| environment.resolve(Argument::parse(argument).path))
        {
            let Some(file) = path.names().last().filter(|file| is_config_name(file)) else { continue };
            let is_beside_the_program = || {
                let folder = find_program(self.board, environment, program)
                    .and_then(|program| existing_path(self.board, &program.parent()));
                folder.is_some_and(|folder| self.board.find(&folder, file).is_some())
            };
            if self.is_missing(&path) && !self.is_missing(&path.parent()) && !is_beside_the_program() {
                let message = format!(
                    "{name} is started with {}{}, and that file is not there, so the door is likely to stop. Create it, \
                     or correct the command.",
                    path.in_capitals(),
                    self.on_node()
                );
                let finding = self.finding(Severity::Warning, "door-config-missing", message);
                report.add_about(&path.to_string(), finding);
            }
        }
    }
}

/// `C:\GAME`, as opposed to `BACKUP` or `C:\GAME\DOOR.SYS`.
fn is_bare_folder(word: &str) -> bool {
    word.rsplit_once('\\').is_some_and(|(_, last)| !last.contains('.'))
}

fn is_config_name(name: &str) -> bool {
    let is_a_file_name = is_dos_name(name) && name.contains('.') && name.starts_with(char::is_alphabetic);
    is_a_file_name && !name.contains('%') && FileGroup::by_name(&BoardPath::new(name)) == FileGroup::Config
}

/// Whether an earlier command makes this folder, or copies or renames something to this name.
fn may_make(step: &Step, path: &DosPath) -> bool {
    let is_it = |word: &String| step.environment.resolve(word).is_some_and(|made| made == *path);
    let has_its_name = |word: &String| {
        let name = word.rsplit(['\\', ':']).next().unwrap_or_default();
        name.contains('.') && path.names().last().is_some_and(|last| last.eq_ignore_ascii_case(name))
    };
    match &step.command {
        Command::Internal("MD" | "MKDIR", arguments) => arguments.iter().any(is_it),
        Command::Internal("COPY" | "REN" | "RENAME", arguments) => arguments.iter().any(has_its_name),
        _ => false,
    }
}
