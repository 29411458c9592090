//! Telling a DOS program from one for Windows.

/// How much of a program [`is_windows_program`] needs.
pub const PROGRAM_START_BYTES: usize = 2048;

/// Whether a file that starts with these bytes is a program for Windows or OS/2.
///
/// Such a program starts with a tiny DOS stub that only prints a message. Programs for DOS extenders have the
/// same second header, but behind a real loader, which is longer and says no such thing.
pub fn is_windows_program(start: &[u8]) -> bool {
    const STUB_MESSAGES: [&str; 4] = ["DOS MODE", "WIN32", "WINDOWS", "OS/2"];
    let second_header =
        start.get(0x3C..).and_then(<[u8]>::first_chunk).map(|at| u32::from_le_bytes(*at) as usize);
    let parts =
        second_header.filter(|at| *at <= PROGRAM_START_BYTES - 2).and_then(|at| start.split_at_checked(at));
    let Some((dos_part, rest)) = parts.filter(|_| start.starts_with(b"MZ")) else { return false };
    let text = String::from_utf8_lossy(dos_part).to_ascii_uppercase();
    let has_no_loader = dos_part.len() <= 0x100 && rest.starts_with(b"PE\0\0");
    let has_stub_message = STUB_MESSAGES.iter().any(|word| text.contains(word));
    has_no_loader || (has_stub_message && [b"PE", b"NE", b"LX"].iter().any(|mark| rest.starts_with(*mark)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn program(dos_part: &str, second_header_at: u32, mark: &[u8]) -> Vec<u8> {
        let mut bytes =
            [b"MZ", &[0; 0x3A][..], &second_header_at.to_le_bytes(), dos_part.as_bytes()].concat();
        bytes.resize(second_header_at as usize, 0);
        [&bytes, mark].concat()
    }

    #[test]
    fn only_a_program_without_a_dos_loader_is_for_windows() {
        assert!(is_windows_program(&program("This program cannot be run in DOS mode.", 128, b"PE\0\0")));
        assert!(is_windows_program(&program("This program requires Microsoft Windows.", 1024, b"NE")));
        assert!(!is_windows_program(&program("Loading RTM.EXE", 1024, b"NE")));
        assert!(!is_windows_program(&program("Runs under Windows too", 128, b"\x90\x90")));
        assert!(!is_windows_program(b"MZ"));
    }
}
