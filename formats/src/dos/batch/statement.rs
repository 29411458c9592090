//! One line of a batch file, as COMMAND.COM reads it.

const SEPARATORS: [char; 5] = [' ', '\t', '=', ',', ';'];
const REDIRECTIONS: [char; 3] = ['<', '>', '|'];

/// COMMAND.COM's own commands, which leave the errorlevel as it is.
const INTERNAL: &[&str] = &[
    "BREAK", "CALL", "CD", "CHCP", "CHDIR", "CLS", "COPY", "CTTY", "DATE", "DEL", "DIR", "ECHO", "ERASE",
    "EXIT", "FOR", "GOTO", "IF", "LH", "LOADHIGH", "MD", "MKDIR", "PATH", "PAUSE", "PROMPT", "RD", "REM",
    "REN", "RENAME", "RMDIR", "SET", "SHIFT", "TIME", "TYPE", "VER", "VERIFY", "VOL",
];

/// What a line does, once its conditions hold. Names of commands and variables are in capitals.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Command {
    /// A blank line or a comment.
    Nothing,
    /// `:NAME`
    Label(String),
    /// `GOTO NAME`
    Goto(String),
    /// `CD PATH`
    Cd(String),
    /// `D:`
    Drive(char),
    /// `SET NAME=VALUE`, or `PATH VALUE`.
    Set(String, String),
    /// A program or a batch file.
    Run {
        /// As typed, perhaps with a folder and an extension.
        program: String,
        /// What follows it, up to any redirection.
        arguments: Vec<String>,
        /// Whether `CALL` stands in front.
        called: bool,
    },
    /// Any other of COMMAND.COM's own commands, with its arguments.
    Internal(&'static str, Vec<String>),
}

impl Command {
    /// What one line of a batch file does, with its variables left as they are written.
    pub fn of_line(line: &str) -> Self {
        Statement::parse(line).command
    }

    /// A line's `@` and conditions, and the command's text after them.
    pub fn split_line(line: &str) -> (&str, &str) {
        line.split_at(Statement::parse(line).command_at)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Test {
    Errorlevel(u32),
    Exist(String),
    Equal(String, String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Condition {
    pub negated: bool,
    pub test: Test,
}

impl Condition {
    /// `None` when the errorlevel alone does not decide it.
    pub(crate) fn holds_at(&self, errorlevel: Option<u8>) -> Option<bool> {
        match self.test {
            Test::Errorlevel(least) => errorlevel.map(|level| (u32::from(level) >= least) != self.negated),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Statement {
    pub text: String,
    pub conditions: Vec<Condition>,
    pub command: Command,
    /// Where the command starts in `text`, after any `@` and conditions.
    pub command_at: usize,
}

impl Statement {
    pub fn parse(text: &str) -> Self {
        let mut rest = text.trim_start_matches([' ', '\t', '@']);
        let mut conditions = Vec::new();
        while let Some((condition, after)) = read_condition(rest) {
            conditions.push(condition);
            rest = after.trim_start_matches([' ', '\t', '@']);
        }
        let command = match read_command(rest) {
            Command::Label(_) if !conditions.is_empty() => Command::Nothing,
            command => command,
        };
        Self { text: text.to_owned(), conditions, command, command_at: text.len() - rest.len() }
    }

    pub(crate) fn command_text(&self) -> &str {
        self.text.get(self.command_at..).unwrap_or_default()
    }

    pub fn label(&self) -> Option<&str> {
        if let Command::Label(name) = &self.command { Some(name) } else { None }
    }

    pub fn target(&self) -> Option<&str> {
        if let Command::Goto(name) = &self.command { Some(name) } else { None }
    }

    pub(crate) fn always_jumps(&self) -> bool {
        self.conditions.is_empty() && self.target().is_some()
    }

    /// Whether the line does nothing: a blank, a comment or a label.
    pub(crate) fn is_inert(&self) -> bool {
        matches!(self.command, Command::Nothing | Command::Label(_))
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    pub(crate) fn is_only_spaces(&self) -> bool {
        self.is_blank() && !self.text.is_empty()
    }

    /// Whether a program may run, which takes time and sets a new errorlevel.
    pub fn runs_program(&self) -> bool {
        match self.command {
            Command::Run { .. } | Command::Internal("FOR", _) => true,
            Command::Internal(..) => self.text.contains('|'),
            _ => false,
        }
    }

    /// Whether DOS does some work on this line and then reads on below it.
    pub(crate) fn is_resumed(&self) -> bool {
        !self.is_inert() && self.target().is_none() && !self.restarts_board()
    }

    /// cmd.exe's `CD /D` and `PUSHD` change the drive as well as the folder.
    pub(crate) fn changes_drive_too(&self) -> bool {
        let (keyword, rest) = word(self.command_text());
        matches!(self.command, Command::Cd(_))
            && (keyword.eq_ignore_ascii_case("PUSHD") || after_keyword(rest, "/D").is_some())
    }

    /// Whether the line is Windows' START, and not a door's own START.BAT.
    pub(crate) fn is_started_by_windows(&self) -> bool {
        after_windows_start(self.command_text()).is_some()
    }

    pub(crate) fn starts_spitfire(&self) -> bool {
        self.runs("SPITFIRE")
    }

    /// Whether the line hands over to SF.BAT, which many boards do in place of a last GOTO.
    pub(crate) fn restarts_board(&self) -> bool {
        self.runs("SF") && matches!(self.command, Command::Run { called: false, .. })
    }

    /// Whether nothing after this line runs: EXIT, or a batch file without CALL.
    pub fn leaves(&self) -> bool {
        match &self.command {
            Command::Run { program, called: false, .. } => program.to_ascii_uppercase().ends_with(".BAT"),
            command => matches!(command, Command::Internal("EXIT", _)),
        }
    }

    /// The line with another name in its label or GOTO.
    pub(crate) fn with_name(&self, name: &str) -> String {
        let Some(old) = self.label().or(self.target()) else { return self.text.clone() };
        let keyword = if self.label().is_some() { ":" } else { "GOTO" };
        let (head, tail) = self.text.split_at_checked(self.command_at + keyword.len()).unwrap_or_default();
        format!("{head}{}", tail.replacen(old, name, 1))
    }

    fn runs(&self, name: &str) -> bool {
        matches!(&self.command, Command::Run { program, .. } if program_name(program) == name)
    }
}

/// A program's name in capitals, without its folder and extension.
pub fn program_name(program: &str) -> String {
    let file = program.rsplit(['\\', ':']).next().unwrap_or_default();
    file.split('.').next().unwrap_or_default().to_uppercase()
}

fn word(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches(SEPARATORS);
    text.split_at(text.find(SEPARATORS).unwrap_or(text.len()))
}

fn after_keyword<'a>(text: &'a str, keyword: &str) -> Option<&'a str> {
    let (first, rest) = word(text);
    first.eq_ignore_ascii_case(keyword).then_some(rest)
}

fn read_condition(text: &str) -> Option<(Condition, &str)> {
    let text = after_keyword(text, "IF")?;
    let (negated, text) = after_keyword(text, "NOT").map_or((false, text), |rest| (true, rest));
    let (test, rest) = if let Some(rest) = after_keyword(text, "ERRORLEVEL") {
        let (number, rest) = word(rest);
        (Test::Errorlevel(number.parse().ok()?), rest)
    } else if let Some(rest) = after_keyword(text, "EXIST") {
        let (path, rest) = word(rest);
        (Test::Exist(path.to_owned()), rest)
    } else {
        let (left, rest) = word(text);
        let (right, rest) = word(rest.trim_start().strip_prefix("==")?);
        (Test::Equal(left.to_owned(), right.to_owned()), rest)
    };
    Some((Condition { negated, test }, rest))
}

fn read_command(text: &str) -> Command {
    if let Some(name) = text.strip_prefix(':') {
        return match word(name).0 {
            name if name.is_empty() || name.starts_with(':') => Command::Nothing,
            name => Command::Label(name.to_owned()),
        };
    }
    if let Some(started) = after_windows_start(text) {
        return read_program(started, true);
    }
    if let Some(folder) = after_keyword(text, "PUSHD") {
        return read_cd(folder);
    }
    let (letters, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()));
    let keyword_ends = rest.chars().next().is_none_or(|next| " \t=,;/\\.:+<>|".contains(next));
    let keyword = INTERNAL.iter().find(|keyword| keyword_ends && keyword.eq_ignore_ascii_case(letters));
    match (keyword.copied(), letters.as_bytes()) {
        (Some("REM"), _) => Command::Nothing,
        (Some("GOTO"), _) => Command::Goto(word(rest).0.trim_start_matches(':').to_owned()),
        (Some("CD" | "CHDIR"), _) => read_cd(rest),
        (Some("PATH"), _) if !rest.trim().is_empty() => Command::Set("PATH".into(), word_onward(rest)),
        (Some("SET"), _) => match rest.trim_start().split_once('=') {
            Some((name, value)) => Command::Set(name.to_uppercase(), value.to_owned()),
            None => Command::Internal("SET", arguments(rest)),
        },
        (Some("CALL"), _) => read_program(rest, true),
        (Some("LH" | "LOADHIGH"), _) => read_program(after_switches(rest), false),
        (Some(keyword), _) => Command::Internal(keyword, arguments(rest)),
        (None, [drive]) if rest.trim_end() == ":" => Command::Drive(char::from(drive.to_ascii_uppercase())),
        (None, _) => read_program(text, false),
    }
}

fn read_cd(text: &str) -> Command {
    let folder = after_keyword(text, "/D").unwrap_or(text);
    Command::Cd(before_redirection(folder).trim().trim_matches('"').to_owned())
}

/// The program that Windows' START is given. Without a title or one of its switches, START is a door's own file.
fn after_windows_start(text: &str) -> Option<&str> {
    const SWITCHES: [&str; 8] = ["/W", "/WAIT", "/B", "/MIN", "/MAX", "/LOW", "/HIGH", "/SEPARATE"];
    let given = after_keyword(text, "START")?.trim_start();
    let mut rest = quoted(given).map_or(given, |(_, after_title)| after_title);
    while let Some(after) = SWITCHES.iter().find_map(|switch| after_keyword(rest, switch)) {
        rest = after;
    }
    (rest.len() < given.len() && !rest.trim().is_empty()).then_some(rest)
}

/// What stands in the quotes that `text` starts with, and what follows them.
fn quoted(text: &str) -> Option<(&str, &str)> {
    text.strip_prefix('"')?.split_once('"')
}

fn read_program(text: &str, called: bool) -> Command {
    let text = before_redirection(text).trim_matches([' ', '\t', '\0']);
    if let Some((program, rest)) = quoted(text).filter(|(program, _)| !program.is_empty()) {
        return Command::Run { program: program.to_owned(), arguments: arguments(rest), called };
    }
    let first = word(text).0;
    // One slash starts a switch, as in DOOR/L. A host's path is kept whole, so that it can be named.
    let is_host_path = first.starts_with(['/', '.', '~']) || first.contains(":/");
    let program = if is_host_path { first } else { first.split('/').next().unwrap_or_default() };
    match text.split_once(program) {
        Some((_, rest)) if !program.is_empty() => {
            Command::Run { program: program.to_owned(), arguments: arguments(rest), called }
        }
        _ => Command::Nothing,
    }
}

fn after_switches(mut text: &str) -> &str {
    while text.trim_start().starts_with('/') {
        text = text.trim_start().split_once(' ').unwrap_or_default().1;
    }
    text
}

fn word_onward(text: &str) -> String {
    text.trim_start_matches(SEPARATORS).trim_end().to_owned()
}

fn before_redirection(text: &str) -> &str {
    text.split(REDIRECTIONS).next().unwrap_or_default()
}

fn arguments(text: &str) -> Vec<String> {
    before_redirection(text).split_whitespace().map(str::to_owned).collect()
}
