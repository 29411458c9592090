//! The host's side of ASK.COM, whose source has the layout of the two files.

use std::path::{Path, PathBuf};
use std::{fs, io};

use doorwright_formats::DosPath;
use doorwright_formats::dos::cp437;

use super::file_commands::Drives;
use super::{FOR_VARIABLE, NOT_IMITATED, Translator, for_parts, has_wildcard};

const ASK: &[u8] = include_bytes!("../dos/ask.com");
const ANSWER_SIZE: usize = 32;
const KEEP_ERRORLEVEL: u8 = 0xFF;
const LONGEST_QUESTION: u64 = 4096;

pub(in crate::dosbox) struct Answerer {
    /// The scratch folder.
    root: PathBuf,
    tools: char,
    answers: usize,
    /// What PUSHD has left.
    earlier_folders: Vec<DosPath>,
    /// The first line that DOS reached and that could not be made to do what it does on the real board.
    pub not_imitated: Option<String>,
}

impl Answerer {
    /// Puts ASK.COM on the drive `tools`.
    pub fn new(root: &Path, tools: char) -> io::Result<Self> {
        let own = |(at, &byte): (usize, &u8)| match ASK.get(at..at + 3) {
            Some(b"?:\\") => tools as u8,
            _ => byte,
        };
        fs::write(root.join("tools/ASK.COM"), ASK.iter().enumerate().map(own).collect::<Vec<_>>())?;
        Ok(Self { root: root.to_owned(), tools, answers: 0, earlier_folders: Vec::new(), not_imitated: None })
    }

    /// Answers ASK.COM, if it is waiting.
    pub fn poll(&mut self) -> io::Result<()> {
        let tools = self.root.join("tools");
        let file = tools.join("QUESTION");
        if !fs::metadata(&file).is_ok_and(|facts| (1..LONGEST_QUESTION).contains(&facts.len())) {
            return Ok(());
        }
        let question = cp437::decode(&fs::read(&file)?);
        let Some((folders, command)) = question.strip_suffix('\r').and_then(|text| text.rsplit_once('\n'))
        else {
            return Ok(());
        };
        fs::write(&file, "")?;
        let root = self.root.clone();
        let (lines, errorlevel) =
            self.answer(&Drives::new(&root, folders), command.trim()).unwrap_or_else(|| {
                let line = command.trim().trim_start_matches(NOT_IMITATED).trim();
                self.not_imitated.get_or_insert(line.replace(FOR_VARIABLE, "%%F"));
                (Vec::new(), None)
            });
        // One answer may be running while the next is asked for.
        self.answers += 1;
        let name = format!("A{}.BAT", self.answers);
        let text: String = lines.iter().map(|line| format!("@{}\r\n", line.replace('%', "%%"))).collect();
        fs::write(tools.join(&name), cp437::encode(&format!("@ECHO OFF\r\n{text}")).unwrap_or_default())?;
        let arguments = format!(" /C {}:\\{name}", self.tools);
        let mut answer = vec![errorlevel.unwrap_or(KEEP_ERRORLEVEL), arguments.len() as u8];
        answer.extend(arguments.bytes());
        answer.resize(ANSWER_SIZE, b'\r');
        fs::write(tools.join("ANSWER"), answer)
    }

    /// The plain commands, and the errorlevel if the command sets one.
    fn answer(&mut self, drives: &Drives<'_>, command: &str) -> Option<(Vec<String>, Option<u8>)> {
        let (name, arguments) = command.split_once(' ').unwrap_or((command, ""));
        let translator = Translator::new(self.tools);
        let go_to = |folder: &DosPath| {
            let drive = translator.line(&format!("{}:", folder.drive()?));
            Some([drive, vec![format!("CD {folder}")]].concat())
        };
        let lines = match name {
            "CD" => go_to(&drives.resolve(arguments)?)?,
            "PUSHD" => {
                self.earlier_folders.extend(drives.resolve("."));
                go_to(&drives.resolve(arguments)?)?
            }
            "POPD" => self.earlier_folders.pop().and_then(|folder| go_to(&folder)).unwrap_or_default(),
            "FOR" => {
                let (items, body) = for_parts(arguments)?;
                let found = |item: &str| {
                    let typed_folder =
                        item.rfind(['\\', ':']).and_then(|at| item.get(..=at)).unwrap_or_default();
                    let names = drives.files(item).map(|(_, names)| names).unwrap_or_default();
                    names.iter().map(|name| format!("{typed_folder}{name}")).collect()
                };
                let items = items.into_iter().flat_map(|item| match has_wildcard(item) {
                    true => found(item),
                    false => vec![item.to_owned()],
                });
                items.flat_map(|item| translator.line(&body.replace(FOR_VARIABLE, &item))).collect()
            }
            _ => return drives.imitate(name, arguments),
        };
        Some((lines, None))
    }
}
