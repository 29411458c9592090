//! `hints convert`, `hints show` and `hints compile`.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use doorwright_formats::trivia::banks::Encoding;

use super::session::Saving;
use super::{Outcome, Output};
use crate::board::diff::visible;
use crate::board::disk::{self, Existing};
use crate::board::{FileKind, Refusal};
use crate::dosbox::{DosboxSettings, compile_hints};
use crate::games::hints::compile::{self, MAKEHINT};
use crate::games::hints::convert::{Format, LoadedHints};
use crate::gui::HintWindow;

#[derive(Subcommand)]
pub(super) enum HintsCommand {
    /// Print a hint file in another format
    Convert {
        /// A POPHINT source, a UHS 88a file, a walkthrough in plain text or Markdown, or JSON as this command prints it
        file: PathBuf,
        /// The format to print
        #[arg(long, value_enum, ignore_case = true)]
        to: Format,
        /// A walkthrough's encoding, such as cp437 or windows-1252, if it is not UTF-8
        #[arg(long, default_value = "utf-8", hide_default_value = true)]
        encoding: Encoding,
        /// Make each sentence of an answer a hint of its own
        #[arg(long)]
        sentences: bool,
    },
    /// Open the hint popup alone in a window, to keep beside a game
    Show {
        /// A POPHINT source, a UHS 88a file, or JSON as `convert` prints it
        file: PathBuf,
        /// Black and white, as with POPHINT's /B
        #[arg(long)]
        mono: bool,
        /// Keep the window above the others
        #[arg(long)]
        on_top: bool,
    },
    /// Make a .HNT file beside a source, with your own MAKEHINT.EXE under DOSBox
    Compile {
        /// A POPHINT source
        file: PathBuf,
        /// MAKEHINT.EXE, if it is not beside the source, in the current folder or on PATH
        #[arg(long, value_name = "FILE")]
        makehint: Option<PathBuf>,
        #[command(flatten)]
        saving: Saving,
    },
}

impl HintsCommand {
    pub fn run(self, out: &Output) -> Outcome {
        match self {
            Self::Convert { file, to, encoding, sentences } => {
                let mut loaded = LoadedHints::open(&file, encoding)?;
                if sentences {
                    loaded.split_into_sentences().map_err(|refusal| Refusal::at(file.display(), refusal))?;
                }
                let converted = loaded.convert(to).map_err(|refusal| Refusal::at(file.display(), refusal))?;
                converted.notes.iter().for_each(|note| eprintln!("{}: {}", file.display(), visible(note)));
                out.bytes(&converted.bytes)
            }
            Self::Show { file, mono, on_top } => {
                let loaded = LoadedHints::open(&file, Encoding::default())?;
                let source = loaded.to_source().map_err(|refusal| Refusal::at(file.display(), refusal))?;
                Ok(HintWindow::new(source, mono).run(&visible(&loaded.hints.title), on_top)?)
            }
            Self::Compile { file, makehint, saving } => run_makehint(&file, makehint, &saving, out),
        }
    }
}

fn run_makehint(file: &Path, makehint: Option<PathBuf>, saving: &Saving, out: &Output) -> Outcome {
    let source = disk::read_file(file, FileKind::HintSource.size_limit())?;
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let makehint =
        makehint.or_else(|| find_makehint(folder)).ok_or_else(|| Refusal::new(compile::NO_MAKEHINT))?;
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let compiled = compile_hints(&DosboxSettings::load(), &makehint, &name, &source)?;
    let usual = folder.join(compile::compiled_name(&name));
    let target = disk::in_any_case(&usual).unwrap_or(usual);
    if saving.dry_run {
        eprintln!("Dry run, nothing written: MAKEHINT made {}.", disk::size_text(compiled.len() as u64));
    } else {
        replace(&target, &compiled)?;
    }
    out.results(
        &serde_json::json!({ "file": target.to_string_lossy(), "bytes": compiled.len() }),
        [target.display()],
    )
}

fn find_makehint(beside: &Path) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut folders = [beside.to_owned(), PathBuf::from(".")].into_iter().chain(std::env::split_paths(&path));
    folders.find_map(|folder| disk::in_any_case(&folder.join(MAKEHINT)))
}

/// A .HNT cannot be read back into a source, so the one that is replaced is kept beside it.
fn replace(target: &Path, bytes: &[u8]) -> Result<(), Refusal> {
    if target.exists() {
        let old = disk::read_file(target, FileKind::CompiledHints.size_limit())?;
        if *old != bytes {
            let kept = target.with_extension("HN~");
            disk::export(&kept, "hn~", &old, Existing::Replace)?;
            eprintln!("The previous version is kept as {}.", kept.display());
        }
    }
    disk::export(target, "hnt", bytes, Existing::Replace).map(drop)
}
