//! The sample boards, which are built into the program.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use doorwright_formats::dos::cp437;
use include_dir::{Dir, File, include_dir};

use super::read::explain;
use crate::board::Refusal;

static SPITFIRE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/sample-data");
static SYNCHRONET: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/sample-boards/synchronet");
static MYSTIC: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/sample-boards/mystic");

/// The folders of the SPITFIRE sample that the others have too, each with its name there.
const SHARED: [(&str, &str); 3] = [("DOORS/HELLO", "hello"), ("DOORS/TRIVIA", "trivia"), ("HINTS", "hints")];

const NAME_IN_ART: &str = "Lantern Hill";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Sample {
    #[default]
    Spitfire,
    Synchronet,
    Mystic,
}

impl Sample {
    fn contents(self) -> BTreeMap<PathBuf, Vec<u8>> {
        let (own, doors, name) = match self {
            Self::Spitfire => (&SPITFIRE, None, NAME_IN_ART),
            Self::Synchronet => (&SYNCHRONET, Some("xtrn"), "Copper Kettle"),
            Self::Mystic => (&MYSTIC, Some("doors"), "Night Ferry"),
        };
        let shared = |file: &'static File<'static>| {
            let (_, folder) = SHARED.iter().find(|(from, _)| file.path().starts_with(from))?;
            Some((
                Path::new(doors?).join(folder).join(file.path().file_name()?),
                renamed(file.contents(), name),
            ))
        };
        let archive = SPITFIRE.get_file("FILES/DICE10.ZIP").filter(|_| doors.is_some());
        let archive = archive.map(|file| ("files/DICE10.ZIP".into(), file.contents().to_vec()));
        let own = files_in(own).into_iter().map(|file| (file.path().to_owned(), file.contents().to_vec()));
        // Its own come last, and take the place of any of the same name.
        files_in(&SPITFIRE).into_iter().filter_map(shared).chain(archive).chain(own).collect()
    }

    /// The files that [`write`](Self::write) would write.
    pub fn files(self, folder: &Path) -> Result<Vec<PathBuf>, Refusal> {
        require_empty(folder)?;
        Ok(self.contents().into_keys().map(|file| folder.join(file)).collect())
    }

    /// Writes the board into a new or empty folder.
    pub fn write(self, folder: &Path) -> Result<(), Refusal> {
        require_empty(folder)?;
        let write = |(file, bytes): (PathBuf, Vec<u8>)| {
            let path = folder.join(file);
            std::fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| std::fs::write(path, bytes))
        };
        self.contents()
            .into_iter()
            .try_for_each(write)
            .map_err(|error| Refusal::at(folder.display(), explain(&error)))
    }
}

/// A shared file with another board's name, in each way that the screens spell it.
fn renamed(bytes: &[u8], name: &str) -> Vec<u8> {
    let spellings = |name: &str| {
        let spaced: Vec<_> = format!("{name} BBS").to_uppercase().chars().map(String::from).collect();
        // The spaces around it keep a coloured bar as wide as it was.
        [format!("{:^41}", spaced.join(" ")), name.to_uppercase(), name.replace(' ', "  ")]
    };
    let pairs = spellings(NAME_IN_ART).into_iter().zip(spellings(name));
    let text = pairs.fold(cp437::decode(bytes), |text, (old, new)| {
        text.replace(&old, &new).replace(old.trim(), new.trim())
    });
    cp437::encode(&text).unwrap_or_else(|_| bytes.to_vec())
}

fn files_in(dir: &'static Dir<'static>) -> Vec<&'static File<'static>> {
    dir.files().chain(dir.dirs().flat_map(files_in)).collect()
}

fn require_empty(folder: &Path) -> Result<(), Refusal> {
    match std::fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        true => Err(Refusal::at(folder.display(), "The folder is not empty. Name a new or an empty one.")),
        false => Ok(()),
    }
}

/// Writes the SPITFIRE sample, which has the most in it.
pub fn write_sample(folder: &Path) -> Result<(), Refusal> {
    Sample::Spitfire.write(folder)
}
