//! Batch lines in the words that every DOSBox understands.

use std::collections::BTreeMap;

use doorwright_formats::dos::batch::{Command, program_name};
use doorwright_formats::{DosPath, DosText, Invalid};

use super::{
    FOR_VARIABLE, NOT_IMITATED, for_parts, has_wildcard, is_shell, shell_command, switches_and_words,
};

const END_LABEL: &str = "DW_EOF";
/// Tools of MS-DOS and Windows that DOSBox lacks, and on whose work a door may depend.
const MISSING_TOOLS: [&str; 13] = [
    "CSCRIPT",
    "CTTY",
    "DEBUG",
    "FC",
    "FIND",
    "FINDSTR",
    "JOIN",
    "POWERSHELL",
    "QBASIC",
    "REPLACE",
    "ROBOCOPY",
    "SORT",
    "SUBST",
];

pub(in crate::dosbox) struct Translator {
    /// The drive of Doorwright's own programs.
    tools: char,
    /// The batch files that are to be started from somewhere else, by the names that start them.
    pub moved: BTreeMap<String, String>,
    /// For a launched door, the only folder of the board that DOS has.
    pub only_folder: Option<DosPath>,
}

impl Translator {
    pub fn new(tools: char) -> Self {
        Self { tools, moved: BTreeMap::new(), only_folder: None }
    }

    /// A batch file of these lines, which stands in `folder`.
    pub fn batch(&self, lines: &[String], folder: &DosPath) -> Result<Vec<u8>, Invalid> {
        let here = format!("{}\\", folder.to_string().trim_end_matches('\\'));
        let lines = lines.iter().map(|line| line.replace("%~dp0", &here).replace("%~DP0", &here));
        let is_plumbing = |line: &str| line.contains(r":\MONITOR.COM") && !line.starts_with('@');
        let unseen = |line: String| if is_plumbing(&line) { format!("@{line}") } else { line };
        let mut lines: Vec<_> = lines.flat_map(|line| self.line(&line)).map(unseen).collect();
        if lines.iter().any(|line| line.ends_with(END_LABEL)) {
            lines.push(format!(":{END_LABEL}"));
        }
        let mut batch = DosText::default();
        batch.splice(0..0, lines)?;
        Ok(batch.to_bytes())
    }

    /// The same for a file of the board; `None` if DOSBox can run it as it is.
    pub fn file(&self, bytes: &[u8], folder: &DosPath) -> Option<Vec<u8>> {
        let lines: Vec<_> = DosText::parse(bytes).lines().collect();
        let is_changed = lines.iter().any(|line| self.line(line) != [line.as_str()]);
        self.batch(&lines, folder).ok().filter(|_| is_changed)
    }

    pub(super) fn line(&self, line: &str) -> Vec<String> {
        /// No shell of DOS's time reads a longer line, and the limit keeps a FOR within a FOR small.
        const LONGEST: usize = 255;
        let (conditions, text) = Command::split_line(line);
        let Some(commands) = (line.len() <= LONGEST).then(|| self.command(text.trim_end())).flatten() else {
            return vec![line.to_owned()];
        };
        commands.iter().map(|command| format!("{conditions}{command}")).collect()
    }

    fn ask(&self, command: &str) -> String {
        format!("{}:\\ASK.COM {command}", self.tools)
    }

    /// What must come before a CD to a folder of the board that a launched door does not have. If that CD failed, a
    /// DEL after it would strike the door's own files.
    fn making(&self, folder: &str) -> Vec<String> {
        let Some(own) = &self.only_folder else { return Vec::new() };
        let folder = folder.trim_end_matches('\\');
        let target = folder.parse().ok().map(|path| own.join(&path));
        // What a variable holds is not known yet.
        let otherwise = folder.contains('%').then(|| format!(r"IF NOT EXIST {folder}\NUL CD \"));
        let is_there = |path: DosPath| {
            path.drive() == own.drive()
                && path.names().iter().zip(own.names()).all(|(name, own)| name.eq_ignore_ascii_case(own))
        };
        if target.is_none_or(is_there) {
            return Vec::from_iter(otherwise);
        }
        let ends = folder.match_indices('\\').map(|(at, _)| at).chain([folder.len()]);
        let steps = ends
            .filter_map(|end| folder.get(..end))
            .filter(|step| !step.is_empty() && !step.ends_with([':', '.']));
        steps.map(|step| format!(r"IF NOT EXIST {step}\NUL MD {step}")).chain(otherwise).collect()
    }

    /// Reports the line as DOS reaches it, and lets DOSBox try.
    fn not_imitated(&self, text: &str) -> Option<Vec<String>> {
        let plain: String = text.chars().filter(|letter| !"<>|%&".contains(*letter)).take(100).collect();
        Some(vec![self.ask(&format!("{NOT_IMITATED} {plain}")), text.to_owned()])
    }

    /// What takes the place of a command, if anything must.
    fn command(&self, text: &str) -> Option<Vec<String>> {
        let command = Command::of_line(text);
        let capitals = text.to_ascii_uppercase();
        match command {
            Command::Nothing | Command::Label(_) => return None,
            Command::Internal("ECHO", _) if !text.contains(['|', '>']) => return None,
            _ => {}
        }
        if let Some(at) = [" 2>&1", " 2>NUL", " 2> NUL"].iter().find_map(|to| Some((capitals.find(to)?, to)))
        {
            let rest = [text.get(..at.0)?, text.get(at.0 + at.1.len()..)?].concat();
            return Some(self.line(&rest));
        }
        let is_block = text.starts_with(['(', ')']) || text.ends_with('(');
        if is_block || ["&&", " & ", "||", "%~"].iter().any(|sign| text.contains(sign)) {
            return self.not_imitated(text);
        }
        if let Some((first, second)) = text.split_once('|') {
            return Some(self.pipe(first.trim(), second.trim()));
        }
        let (plain, redirection) = text.split_at(text.find(['<', '>']).unwrap_or(text.len()));
        let (word, arguments) = plain.split_at(plain.find([' ', '\t', '/']).unwrap_or(plain.len()));
        let (switches, words) = switches_and_words(arguments);
        let word = word.to_ascii_uppercase();
        let asked =
            |name: &str| Some(vec![self.ask(&format!("{name} {}{redirection}", arguments.trim_start()))]);
        let is_unusual = has_wildcard(plain) || plain.contains('"');
        match &command {
            Command::Drive(drive) => Some(vec![format!("{}:\\MONITOR.COM :{drive}", self.tools)]),
            Command::Cd(folder) if word == "PUSHD" || switches == ["D"] => {
                let ask = self.ask(&format!("{} {folder}", if word == "PUSHD" { "PUSHD" } else { "CD" }));
                Some([self.making(folder), vec![ask]].concat())
            }
            Command::Cd(folder) if plain.contains('"') || !self.making(folder).is_empty() => {
                Some([self.making(folder), vec![format!("CD {folder}")]].concat())
            }
            Command::Goto(label) if arguments.contains(':') => {
                Some(vec![format!("GOTO {}", if capitals.ends_with(":EOF") { END_LABEL } else { label })])
            }
            Command::Internal("EXIT", _) if switches == ["B"] => Some(vec![format!("GOTO {END_LABEL}")]),
            Command::Set(name, _) if name.starts_with('/') => self.not_imitated(text),
            Command::Internal("IF", _) if switches.first().is_some_and(|switch| switch == "I") => {
                self.not_imitated(text)
            }
            Command::Internal("IF", _)
                if words.iter().take(2).any(|word| word.eq_ignore_ascii_case("DEFINED")) =>
            {
                self.not_imitated(text)
            }
            Command::Internal("FOR", _) => {
                self.each(arguments, redirection).or_else(|| self.not_imitated(text))
            }
            Command::Internal("COPY", _) if word == "COPY" => {
                let is_from_nul = words.first().is_some_and(|source| source.eq_ignore_ascii_case("NUL"));
                if is_from_nul || is_unusual && !plain.contains('+') {
                    return asked("COPY");
                }
                let at = capitals.find("/V").filter(|at| *at < plain.len())?;
                Some(self.line(&[text.get(..at)?, " ", text.get(at + 2..)?].concat()))
            }
            Command::Internal("DEL" | "ERASE", _)
                if !switches.is_empty()
                    || words.len() > 1
                    || plain.contains('"')
                    || plain.contains("*.*") =>
            {
                asked("DEL").filter(|_| matches!(word.as_str(), "DEL" | "ERASE"))
            }
            Command::Internal("REN" | "RENAME", _) if is_unusual => asked("REN"),
            Command::Internal("RD" | "RMDIR", _) if switches.iter().any(|switch| switch == "S") => {
                Some(vec![self.ask(&format!("DELTREE {}", words.join(" ")))])
            }
            Command::Run { program, arguments, called } => {
                let typed =
                    text.split_once(program.as_str()).map_or("", |(_, rest)| rest.trim_start_matches('"'));
                let is_plain = !text.contains('"') || !text.contains(&format!("\"{program}\""));
                let is_started = word == "START" && *called;
                self.program(program, arguments, typed, *called).or_else(|| {
                    let call = if *called { "CALL " } else { "" };
                    (is_started || !is_plain).then(|| vec![format!("{call}{program}{typed}")])
                })
            }
            _ => None,
        }
    }

    /// `typed` is all that follows the program's name.
    fn program(&self, program: &str, arguments: &[String], typed: &str, called: bool) -> Option<Vec<String>> {
        let file = program.rsplit(['\\', ':']).next().unwrap_or_default().to_ascii_uppercase();
        if let Some(place) = self.moved.get(&file) {
            return Some(vec![format!("{}{place}{typed}", if called { "CALL " } else { "" })]);
        }
        let name = program_name(program);
        let paths = switches_and_words(&arguments.join(" ")).1.len();
        let asked = || Some(vec![self.ask(&format!("{name} {}", typed.trim_start()))]);
        match name.as_str() {
            _ if file.ends_with(".BAT") => None,
            "XCOPY" | "XCOPY32" | "DELTREE" | "ATTRIB" if paths > 0 => asked(),
            // A game may be called MOVE too.
            "MOVE" if paths > 1 => asked(),
            "POPD" => asked(),
            _ if is_shell(program) => Some(
                self.line(shell_command(typed)?)
                    .iter()
                    .map(|line| format!(r"Z:\COMMAND.COM /C {line}"))
                    .collect(),
            ),
            "CHOICE" if typed.to_ascii_uppercase().contains("/T") => {
                self.not_imitated(&format!("{program}{typed}"))
            }
            _ if program.starts_with(':') => self.not_imitated(&format!("CALL {program}{typed}")),
            name if MISSING_TOOLS.contains(&name) && !typed.trim().eq_ignore_ascii_case("NUL") => {
                self.not_imitated(&format!("{}{program}{typed}", if called { "CALL " } else { "" }))
            }
            _ => None,
        }
    }

    /// DOS itself runs a pipe through a file.
    fn pipe(&self, first: &str, second: &str) -> Vec<String> {
        let answers = matches!(Command::of_line(first), Command::Internal("ECHO", _));
        let (name, rest) = second.split_once(' ').unwrap_or((second, ""));
        match program_name(name).as_str() {
            // Their stand-ins ask no questions. D answers whether the target is a folder.
            "XCOPY" if answers && first.to_ascii_uppercase().ends_with('D') => {
                self.line(&format!("XCOPY /I {rest}"))
            }
            "DEL" | "ERASE" if answers => self.line(&format!("DEL /Q {rest}")),
            "XCOPY" | "MOVE" | "DELTREE" | "COPY" if answers => self.line(second),
            _ => {
                let file = format!("{}:\\PIPE{}", self.tools, second.matches('|').count());
                let (next, later) = second.split_at(second.find('|').unwrap_or(second.len()));
                [self.line(&format!("{first} >{file}")), self.line(&format!("{next} <{file}{later}"))]
                    .concat()
            }
        }
    }

    /// FOR, from its variable on.
    fn each(&self, arguments: &str, redirection: &str) -> Option<Vec<String>> {
        let (variable, rest) = arguments.trim_start().split_once([' ', '\t'])?;
        let (items, body) = for_parts(rest).filter(|_| variable.starts_with("%%") && variable.len() == 3)?;
        if items.iter().any(|item| has_wildcard(item) || item.contains('%')) {
            // ASK.COM runs its answer in another shell.
            let stays_here = matches!(Command::of_line(body), Command::Goto(_) | Command::Set(..));
            let (items, body) = (items.join(" "), body.replace(variable, FOR_VARIABLE));
            let line = self.ask(&format!("FOR IN ({items}) DO {body}{redirection}"));
            return (!stays_here && !redirection.contains(variable)).then(|| vec![line]);
        }
        let appending =
            if redirection.contains(">>") { redirection.to_owned() } else { redirection.replace('>', ">>") };
        let redirections = std::iter::once(redirection).chain(std::iter::repeat(appending.as_str()));
        let lines =
            items.iter().zip(redirections).map(|(item, to)| format!("{body}{to}").replace(variable, item));
        let is_nested = matches!(Command::of_line(body), Command::Internal("FOR", _));
        (!is_nested).then(|| lines.flat_map(|line| self.line(&line)).collect())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn translated(line: &str) -> String {
        Translator::new('X').line(line).join(" ; ")
    }

    #[test]
    fn what_dosbox_can_run_stays_as_it_is() {
        let lines =
            ["@COPY A B > NUL", "REM a | b", "ECHO Fish & chips (", "IF %1==2 GOTO X", "MOVE /N1", "START 1"];
        assert_eq!(lines.map(translated), lines);
    }

    #[test]
    fn the_rest_is_put_in_plain_commands() {
        for (line, plain) in [
            ("IF EXIST A FOR %%f IN (A,B) DO TYPE %%f>C", "IF EXIST A TYPE A>C ; IF EXIST A TYPE B>>C"),
            ("copy/v a b >nul 2>&1", "copy  a b >nul"),
            (r"C:\DOS\COMMAND /E:512 /CGO.BAT 1", r"Z:\COMMAND.COM /C GO.BAT 1"),
            (r#"start "Game" /wait "C:\G\GAME.EXE" /N1"#, r"CALL C:\G\GAME.EXE /N1"),
            (r"ECHO Y|DEL \TEMP\*.*", r"X:\ASK.COM DEL /Q \TEMP\*.*"),
            ("TYPE KEYS | GAME", r"TYPE KEYS >X:\PIPE0 ; GAME <X:\PIPE0"),
            ("SET /A N=N+1", r"X:\ASK.COM ! SET /A N=N+1 ; SET /A N=N+1"),
        ] {
            assert_eq!(translated(line), plain);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_line_is_translated_in_bounds(
            line in r#"((FOR %%F IN \(|\) DO |COPY|DEL|CMD /C|START /W|ECHO|%%F|/V| 2>NUL|[|<>"é*A ]) ?){0,14}"#
        ) {
            prop_assert!(Translator::new('X').line(&line).len() < 1000);
        }
    }
}
