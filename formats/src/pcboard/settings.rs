//! PCBOARD.DAT, which is read and never written.

use crate::DosText;

/// What a node's PCBOARD.DAT says of it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PcboardDat {
    pub board_name: String,
    pub sysop: String,
    /// The path of CNAMES, the list of conferences.
    pub conferences_file: String,
    /// The folder of the events' batch files, from version 15.
    pub event_folder: String,
    /// The node's number, on a board with several.
    pub node: Option<u8>,
    /// The modem's port.
    pub com_port: Option<u8>,
}

impl PcboardDat {
    /// Reads the file; `None` unless its first line names PCBoard.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let text = DosText::parse(bytes);
        let line = |number: usize| text.line(number - 1).unwrap_or_default().trim().to_owned();
        let port = line(52).to_ascii_uppercase();
        line(1).to_ascii_uppercase().contains("PCBOARD").then(|| Self {
            board_name: line(94),
            sysop: line(2),
            conferences_file: line(31),
            event_folder: line(231),
            node: line(91).parse().ok().filter(|node| *node > 0 && line(90) != "0"),
            com_port: port.strip_prefix("COM").and_then(|port| port.trim_end_matches(':').parse().ok()),
        })
    }
}
