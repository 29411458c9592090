//! SPITFIRE's own settings files, for reading only.
//!
//! Their layout is known from other programs' source and not from SPITFIRE's manual, so a file of
//! another size is not read, and a field whose value makes no sense is `None`.
//!
//! ```
//! use doorwright_formats::spitfire::settings::NodeFile;
//!
//! let mut bytes = [0; 512];
//! bytes[194] = 2;
//! assert_eq!(NodeFile::parse(&bytes).number, Some(2));
//! assert_eq!(NodeFile::parse(&bytes[..300]).number, None);
//! ```

use crate::DosPath;
use crate::dos::cp437;

/// SFNODE.DAT, in a node's home folder.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct NodeFile {
    /// Where the files that nodes share are kept.
    pub work_folder: Option<DosPath>,
    /// Where the callers' screens are kept.
    pub display_folder: Option<DosPath>,
    /// From 1.
    pub com_port: Option<u8>,
    /// The node's number, from 1.
    pub number: Option<u8>,
}

/// SFSYSTEM.DAT, in the work folder. The password that it also holds is never read.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SystemFile {
    pub sysop: Option<String>,
    /// How many nodes the board has.
    pub nodes: Option<u8>,
}

impl NodeFile {
    pub fn parse(bytes: &[u8]) -> Self {
        let Ok(bytes) = <&[u8; 512]>::try_from(bytes) else { return Self::default() };
        let folder = |offset| pascal_string(bytes, offset, 28)?.parse().ok();
        Self {
            work_folder: folder(18),
            display_folder: folder(47),
            com_port: Some(bytes[191]).filter(|port| (1..=8).contains(port)),
            number: Some(bytes[194]).filter(|number| is_node_number(*number)),
        }
    }
}

impl SystemFile {
    pub fn parse(bytes: &[u8]) -> Self {
        let Ok(bytes) = <&[u8; 256]>::try_from(bytes) else { return Self::default() };
        Self {
            sysop: pascal_string(bytes, 92, 30),
            nodes: Some(bytes[159]).filter(|count| is_node_number(*count)),
        }
    }
}

/// Whether a number is believed to be a node's. A larger one is more likely a speed or a stray byte.
pub fn is_node_number(number: u8) -> bool {
    (1..=99).contains(&number)
}

/// A length byte and then that much printable text.
fn pascal_string(bytes: &[u8], offset: usize, longest: usize) -> Option<String> {
    let (length, rest) = bytes.get(offset..=offset + longest)?.split_first()?;
    let text = rest.get(..usize::from(*length))?.trim_ascii();
    (!text.is_empty() && !text.iter().any(u8::is_ascii_control)).then(|| cp437::decode(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_values_that_make_sense_are_believed() {
        let mut bytes = [0; 512];
        bytes[18..24].copy_from_slice(b"\x05C:\\WK");
        (bytes[47], bytes[191], bytes[194]) = (29, 2, 3);
        let node = NodeFile::parse(&bytes);
        assert_eq!(node.work_folder.unwrap().to_string(), r"C:\WK");
        assert_eq!((node.display_folder, node.com_port, node.number), (None, Some(2), Some(3)));
        assert_eq!(NodeFile::parse(&[0xFF; 512]), NodeFile::default());
        assert_eq!(SystemFile::parse(&[0xFF; 256]), SystemFile::default());
    }
}
