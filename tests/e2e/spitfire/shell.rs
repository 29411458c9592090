//! A small COMMAND.COM that judges the rewriter, and so shares no code with it.

use std::collections::{BTreeMap, HashMap};

/// A board's files as text, by DOS path in capitals without the drive: `\SF\SF.BAT`.
pub type Files = BTreeMap<String, String>;

struct Shell<'a> {
    files: &'a Files,
    variables: HashMap<String, String>,
    folder: String,
    errorlevel: u8,
    /// What SPITFIRE exits with, until it has.
    exit: Option<u8>,
    log: Vec<String>,
    is_back: bool,
}

/// Starts the board with `launcher` and lets SPITFIRE exit once. Gives each program that runs from then on,
/// as `folder>command`, up to and with SPITFIRE's next start.
pub fn run(files: &Files, launcher: &str, errorlevel: u8) -> Vec<String> {
    let folder = r"\".to_owned();
    let mut shell = Shell {
        files,
        variables: HashMap::new(),
        folder,
        errorlevel: 0,
        exit: Some(errorlevel),
        log: Vec::new(),
        is_back: false,
    };
    shell.batch(launcher, &[]);
    shell.log
}

impl Shell<'_> {
    fn batch(&mut self, path: &str, arguments: &[&str]) {
        let lines: Vec<_> = self.files[path].lines().map(str::to_uppercase).collect();
        let mut next = 0;
        for _ in 0..5000 {
            let Some(line) = lines.get(next).filter(|_| !self.is_back) else { return };
            next += 1;
            let line = self.expand(line, arguments).replace(r"CD\", r"CD \").replace("==", " == ");
            let words: Vec<_> = line.trim_start_matches('@').split_whitespace().collect();
            match self.after_conditions(&words) {
                [] | ["REM" | "ECHO" | "CLS" | "C:", ..] => {}
                [first, ..] if first.starts_with(':') => {}
                ["GOTO", label] => {
                    let is_it = |line: &String| line.trim().strip_prefix(':') == Some(*label);
                    next = lines.iter().position(is_it).unwrap_or_else(|| panic!("no label {label}"));
                }
                ["CD", folder] => self.folder = (*folder).to_owned(),
                ["SET", pair] => drop(
                    pair.split_once('=')
                        .map(|(name, value)| self.variables.insert(name.into(), value.into())),
                ),
                ["CALL", program, arguments @ ..] => drop(self.start(program, arguments)),
                [program, arguments @ ..] => {
                    if self.start(program, arguments) {
                        return;
                    }
                }
            }
        }
        panic!("{path} loops without end");
    }

    /// True if the program was a batch file.
    fn start(&mut self, program: &str, arguments: &[&str]) -> bool {
        let batch =
            format!(r"{}\{}.BAT", self.folder.trim_end_matches('\\'), program.trim_end_matches(".BAT"));
        if self.files.contains_key(&batch) {
            self.batch(&batch, arguments);
            return true;
        }
        if self.exit.is_none() {
            self.log.push(format!("{}>{}", self.folder, [&[program][..], arguments].concat().join(" ")));
            self.is_back = program == "SPITFIRE";
        }
        self.errorlevel = match program {
            "SPITFIRE" => self.exit.take().unwrap_or(0),
            "MAILER" => 100,
            _ => 0,
        };
        false
    }

    fn after_conditions<'w>(&self, words: &'w [&'w str]) -> &'w [&'w str] {
        let (wanted, test) = match words {
            ["IF", "NOT", test @ ..] => (false, test),
            ["IF", test @ ..] => (true, test),
            _ => return words,
        };
        let (holds, rest) = match test {
            ["ERRORLEVEL", level, rest @ ..] => (self.errorlevel >= level.parse().unwrap(), rest),
            [left, "==", right, rest @ ..] => (left == right, rest),
            _ => panic!("cannot read {words:?}"),
        };
        if holds == wanted { self.after_conditions(rest) } else { &[] }
    }

    fn expand(&self, line: &str, arguments: &[&str]) -> String {
        let line = line.replace("%1", arguments.first().unwrap_or(&""));
        self.variables.iter().fold(line, |line, (name, value)| line.replace(&format!("%{name}%"), value))
    }
}

/// The letter that a screen shows before `title`: the last capital that stands alone.
pub fn letter_on_screen(screen: &str, title: &str) -> Option<char> {
    let mut pieces = screen.split('\x1b');
    let first = pieces.next().unwrap_or_default();
    let plain: String = [first]
        .into_iter()
        .chain(pieces.map(|piece| piece.split_once(char::is_alphabetic).map_or("", |(_, rest)| rest)))
        .collect();
    let before = plain.lines().find_map(|line| Some(line.split_once(title)?.0))?;
    before.split(|c: char| !c.is_ascii_alphanumeric()).rfind(|word| word.len() == 1)?.chars().next()
}
