//! The character encoding that a bank is read in.

use std::borrow::Cow;
use std::str::FromStr;

use crate::Invalid;
use crate::dos::cp437;

/// Code page 437 or any encoding of the web. The default is UTF-8.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Encoding {
    Dos,
    Web(&'static encoding_rs::Encoding),
}

impl Encoding {
    /// The text, and the encoding's name if some bytes were not valid in it.
    pub(crate) fn decode(self, bytes: &[u8]) -> (Cow<'_, str>, Option<&'static str>) {
        let marked = encoding_rs::Encoding::for_bom(bytes).map(|(encoding, _)| Self::Web(encoding));
        match marked.unwrap_or(self) {
            Self::Dos => (cp437::decode(bytes).into(), None),
            Self::Web(encoding) => {
                let (text, misread) = encoding.decode_with_bom_removal(bytes);
                (text, misread.then(|| encoding.name()))
            }
        }
    }
}

impl Default for Encoding {
    fn default() -> Self {
        Self::Web(encoding_rs::UTF_8)
    }
}

impl FromStr for Encoding {
    type Err = Invalid;

    fn from_str(label: &str) -> Result<Self, Invalid> {
        let bare = label.trim().to_ascii_lowercase().replace(['-', '_'], "");
        if ["cp437", "ibm437", "437", "dos"].contains(&bare.as_str()) {
            return Ok(Self::Dos);
        }
        let known = |label: &str| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        known(label).or_else(|| known(&bare)).map(Self::Web).ok_or_else(|| {
            Invalid::new(format!(
                "{label} is not a known encoding. Try utf-8, windows-1252, cp437 or utf-16le."
            ))
        })
    }
}
