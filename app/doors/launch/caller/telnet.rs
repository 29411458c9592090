//! Telnet's way of carrying bytes (RFC 854). The board has agreed the options, so we neither ask nor answer.

const COMMAND: u8 = 255;
const BEGIN_OPTIONS: u8 = 250;
const END_OPTIONS: u8 = 240;
/// WILL, WONT, DO and DONT, which an option's number follows.
const NEGOTIATIONS: std::ops::RangeInclusive<u8> = 251..=254;

pub(super) fn encode(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().flat_map(|&byte| std::iter::repeat_n(byte, if byte == COMMAND { 2 } else { 1 })).collect()
}

/// What the last byte was.
#[derive(Debug, Clone, Copy, Default)]
pub(super) enum Decoder {
    #[default]
    Data,
    Return,
    Command,
    Negotiation,
    Options,
    CommandInOptions,
}

impl Decoder {
    /// What the caller typed, out of the next bytes from the socket. Enter comes as CR LF or CR NUL, and is one CR.
    pub fn data(&mut self, bytes: &[u8]) -> Vec<u8> {
        let mut data = Vec::new();
        for &byte in bytes {
            *self = match (*self, byte) {
                (Self::Data | Self::Return, COMMAND) => Self::Command,
                (Self::Return, 0 | b'\n') | (Self::Negotiation, _) => Self::Data,
                (Self::Data | Self::Return, _) | (Self::Command, COMMAND) => {
                    data.push(byte);
                    if byte == b'\r' { Self::Return } else { Self::Data }
                }
                (Self::Command, BEGIN_OPTIONS) => Self::Options,
                (Self::Command, _) if NEGOTIATIONS.contains(&byte) => Self::Negotiation,
                (Self::Command, _) | (Self::CommandInOptions, END_OPTIONS) => Self::Data,
                (Self::Options, COMMAND) => Self::CommandInOptions,
                (Self::Options | Self::CommandInOptions, _) => Self::Options,
            };
        }
        data
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_taken_out_however_the_bytes_arrive() {
        let sent = b"a\xFF\xFB\x01b\r\0\xFF\xFA\x1F\0\xFF\xFF\xFF\xF0\xFF\xF1\xFF\xFF\r\n\n";
        let mut decoder = Decoder::default();
        assert_eq!(sent.chunks(1).flat_map(|byte| decoder.data(byte)).collect::<Vec<_>>(), b"ab\r\xFF\r\n");
        assert_eq!(encode(b"a\xFFb"), b"a\xFF\xFFb");
    }
}
