//! What DOS knows of a file besides its name and bytes.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

/// A file's date and read-only mark. The default is that of a file which has just been written.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct FileMarks {
    /// Seconds since 1970.
    pub modified: Option<i64>,
    pub read_only: bool,
    /// The permissions that a file of the board had on Linux.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) mode: Option<u32>,
    /// For a file that is deleted: how many of the folders above it go too, once they are empty.
    #[serde(skip)]
    pub(super) own_folders: usize,
    /// For a batch file that is deleted: nothing runs it, so DOS is not waiting in it.
    #[serde(skip)]
    pub(super) is_unused: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) stands_for: Option<StandsFor>,
}

/// What a file that is only in memory takes the place of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum StandsFor {
    Folder,
    Link,
}

impl FileMarks {
    pub fn new(modified: Option<i64>, read_only: bool) -> Self {
        Self { modified, read_only, ..Self::default() }
    }

    /// From a year, month, day, hour, minute and second on this computer's clock, since DOS has no time zones.
    pub fn of_dos_time(year: u16, rest: [u8; 5], read_only: bool) -> Self {
        let [month, day, hour, minute, second] = rest.map(u8::cast_signed);
        let time = DateTime::new(year.cast_signed(), month, day, hour, minute, second, 0).ok();
        let moment = time.and_then(|time| TimeZone::system().to_timestamp(time).ok());
        Self::new(moment.map(|moment| moment.as_second()), read_only)
    }

    pub fn of_file(file: &std::fs::Metadata) -> Self {
        let modified = file.modified().ok().and_then(|time| jiff::Timestamp::try_from(time).ok());
        Self::new(modified.map(|time| time.as_second()), file.permissions().readonly())
    }

    /// The same with its permissions, for a file that may have to come back as it was.
    pub(super) fn of_board_file(file: &std::fs::Metadata) -> Self {
        #[cfg(unix)]
        let mode = Some(std::os::unix::fs::MetadataExt::mode(file) & 0o777);
        #[cfg(not(unix))]
        let mode = None;
        Self { mode, ..Self::of_file(file) }
    }
}
