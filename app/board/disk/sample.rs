//! The sample board, which is built into the program.

use std::path::Path;

use include_dir::{Dir, include_dir};

use super::files::explain;
use crate::board::Refusal;

static SAMPLE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/sample-data");

/// Writes the sample board into a new or empty folder.
pub fn write_sample(folder: &Path) -> Result<(), Refusal> {
    if std::fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Refusal::at(folder.display(), "The folder is not empty. Name a new or an empty one."));
    }
    let written = std::fs::create_dir_all(folder).and_then(|()| SAMPLE.extract(folder));
    written.map_err(|error| Refusal::at(folder.display(), explain(&error)))
}
