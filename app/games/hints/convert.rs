//! Hints in from a source, UHS 88a, JSON or a walkthrough, and out to the first three and a web page.

use std::path::Path;

use doorwright_formats::Severity;
use doorwright_formats::dos::cp437;
use doorwright_formats::hints::{HintSource, Hints, is_uhs};
use doorwright_formats::trivia::banks::Encoding;

use crate::board::{FileKind, Refusal, disk};
use crate::words::count;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Topics, questions and answers as JSON
    Json,
    /// A POPHINT source
    Txt,
    /// Scrambled UHS 88a
    Uhs,
    /// One web page that reveals an answer at a time
    Html,
}

/// A hint file of any format that can be read.
pub struct LoadedHints {
    pub hints: Hints,
    /// The file itself, if it is a source.
    source: Option<HintSource>,
    /// Its outline is then a guess, which the sysop should see.
    is_walkthrough: bool,
}

/// A file's bytes, and a sentence for each thing that is not as the author wrote it.
pub struct Converted {
    pub bytes: Vec<u8>,
    pub notes: Vec<String>,
}

impl LoadedHints {
    /// Reads a file from anywhere on the host. Refusals name it. Only a walkthrough needs `encoding`.
    pub fn open(path: &Path, encoding: Encoding) -> Result<Self, Refusal> {
        let bytes = disk::read_file(path, FileKind::HintSource.size_limit())?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Self::parse(&name, &bytes, encoding).map_err(|refusal| Refusal::at(path.display(), refusal))
    }

    /// Hints without a title of their own take it from `name`.
    pub fn parse(name: &str, bytes: &[u8], encoding: Encoding) -> Result<Self, Refusal> {
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let unmarked = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
        let source = HintSource::parse(bytes);
        let mut loaded = if extension.eq_ignore_ascii_case("HNT") {
            return Err(Refusal::new(
                "A .HNT file cannot be read, because its format is unpublished. Use its source, the .TXT file.",
            ));
        } else if is_uhs(bytes) {
            Self { hints: Hints::from_uhs(bytes)?, source: None, is_walkthrough: false }
        } else if source.count(None) > 0 {
            Self { hints: source.hints(), source: Some(source), is_walkthrough: false }
        } else if is_json_list(unmarked) {
            let topics = serde_json::from_slice(unmarked)
                .map_err(|error| Refusal::new(format!("This is not a JSON list of topics: {error}.")))?;
            Self { hints: Hints::new("", topics), source: None, is_walkthrough: false }
        } else if bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF") {
            return Err(Refusal::new(
                "The file was saved as UTF-16 (\"Unicode\"). Save it again as plain text.",
            ));
        } else {
            Self { hints: Hints::from_walkthrough(bytes, encoding)?, source: None, is_walkthrough: true }
        };
        if loaded.hints.title.is_empty() {
            loaded.hints.title =
                stem.chars().filter(|c| !c.is_control() && cp437::encode_char(*c).is_some()).collect();
        }
        Ok(loaded)
    }

    /// The file as a source: itself, if it is one.
    pub fn to_source(&self) -> Result<HintSource, Refusal> {
        Ok(self.source.clone().map_or_else(|| self.hints.to_source(), Ok)?)
    }

    /// The hints for a new source. A file that is a source already would lose its comments that way.
    pub fn for_import(self) -> Result<Hints, Refusal> {
        match self.source {
            Some(_) => Err(Refusal::new(
                "This is a hint source already. Copy it into the board's folder, and it shows up here.",
            )),
            None => Ok(self.hints),
        }
    }

    /// A source is refused, because it would lose its comments.
    pub fn split_into_sentences(&mut self) -> Result<(), Refusal> {
        if self.source.is_some() {
            return Err(Refusal::new("This is a hint source already. Split its answers on the Hints page."));
        }
        self.hints.split_into_sentences();
        Ok(())
    }

    pub fn convert(&self, format: Format) -> Result<Converted, Refusal> {
        let mut notes =
            self.source.as_ref().map(|source| notes_on(source, format)).transpose()?.unwrap_or_default();
        if self.is_walkthrough {
            notes.extend(outline(&self.hints));
        }
        for line in &self.hints.credits {
            if format == Format::Json {
                notes.push(format!("“{line}” is left out, because it is part of no hint."));
            } else if self.is_walkthrough {
                notes.push(format!("“{line}” is part of no hint, so it is kept as a credit."));
            }
        }
        let bytes = match format {
            Format::Json => {
                let json = serde_json::to_string_pretty(&self.hints.topics);
                (json.map_err(|error| Refusal::new(error.to_string()))? + "\n").into_bytes()
            }
            Format::Txt => {
                let mut source = self.to_source()?;
                let faults = source.faults().into_iter().filter(|fault| is_layout(fault.problem.rule));
                source.repair(faults.filter_map(|fault| fault.repair))?;
                source.to_bytes()
            }
            Format::Uhs => {
                let (bytes, changes) = self.hints.to_uhs()?;
                notes.extend(changes);
                bytes
            }
            Format::Html => self.hints.to_html().into_bytes(),
        };
        Ok(Converted { bytes, notes })
    }
}

/// A walkthrough may start with a bracket too: "[The Cellar]".
fn is_json_list(bytes: &[u8]) -> bool {
    let inside = bytes.trim_ascii_start().strip_prefix(b"[");
    inside.is_some_and(|inside| !inside.trim_ascii_start().first().is_some_and(u8::is_ascii_alphabetic))
}

fn outline(hints: &Hints) -> Vec<String> {
    let mut lines = vec![format!("Read as a walkthrough of {}:", count(hints.topics.len(), "topic"))];
    for topic in &hints.topics {
        lines.push(format!("  {}", topic.title));
        for question in &topic.questions {
            lines.push(format!("    {} ({})", question.text, count(question.answers.len(), "answer")));
        }
    }
    lines
}

/// Whether a rule is about numbers and indentation, which no converted file gets wrong.
fn is_layout(rule: &str) -> bool {
    ["hint-indent", "hint-number", "hint-keyword-case"].contains(&rule)
}

/// The source's faults, or a refusal if hints would be lost.
fn notes_on(source: &HintSource, format: Format) -> Result<Vec<String>, Refusal> {
    let mut notes = Vec::new();
    let problems = source.faults().into_iter().map(|fault| fault.problem);
    for problem in problems.filter(|problem| problem.severity != Severity::Note) {
        let note = format!("Line {}: {}", problem.line.unwrap_or(1), problem.message);
        if problem.rule == "hint-orphan" && format != Format::Txt {
            return Err(Refusal::new(note));
        }
        notes.push(if is_layout(problem.rule) {
            note + " (This is corrected in the converted file.)"
        } else {
            note
        });
    }
    let bytes = source.to_bytes();
    if str::from_utf8(&bytes).is_ok_and(|text| !text.trim_start_matches('\u{FEFF}').is_ascii()) {
        notes.push("The source seems to be saved as UTF-8. It is read as DOS reads it, in code page 437, so its accents come out wrong.".to_owned());
    }
    Ok(notes)
}
