//! SPITFIRE's display macros: each is a control byte, or its name between two `@`.

/// A macro that has no width on the screen, or one that prints a fact about the caller.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Macro {
    Clear,
    Silent,
    Value,
}

const MACROS: [(u8, &str, Macro); 21] = [
    (0x02, "PROMPTOFF", Macro::Silent),
    (0x03, "NOABORT", Macro::Silent),
    (0x04, "FNAME", Macro::Value),
    (0x05, "SUBDATE", Macro::Value),
    (0x06, "CITYSTATE", Macro::Value),
    (0x07, "BEEP", Macro::Silent),
    (0x0A, "UPLOADS", Macro::Value),
    (0x0B, "DOWNLOADS", Macro::Value),
    (0x0C, "CLS", Macro::Clear),
    (0x0E, "ABORTON", Macro::Silent),
    (0x0F, "ORGLOG", Macro::Value),
    (0x10, "PROMPT", Macro::Silent),
    (0x11, "LOGTIME", Macro::Value),
    (0x12, "PHONENUM", Macro::Value),
    (0x13, "LASTCALL", Macro::Value),
    (0x14, "PASSWORD", Macro::Value),
    (0x15, "BIRTHDATE", Macro::Value),
    (0x16, "NAME", Macro::Value),
    (0x17, "UPK", Macro::Value),
    (0x18, "DOWNK", Macro::Value),
    (0x19, "SLEVEL", Macro::Value),
];

/// The macro that starts at `at`: its name, its kind and its length in bytes.
pub(crate) fn macro_at(bytes: &[u8], at: usize) -> Option<(&'static str, Macro, usize)> {
    let (before, rest) = bytes.split_at_checked(at)?;
    let (&first, rest) = rest.split_first()?;
    if first == b'\n' && before.ends_with(b"\r") || first >= b' ' && first != b'@' {
        return None;
    }
    MACROS.into_iter().find_map(|(byte, name, kind)| {
        let is_named =
            first == b'@' && rest.strip_prefix(name.as_bytes()).is_some_and(|end| end.starts_with(b"@"));
        (is_named || first == byte).then_some((name, kind, if is_named { name.len() + 2 } else { 1 }))
    })
}

/// What SPITFIRE sends for a .BBS or .CLR file. `value` gives the text of a macro such as `FNAME`.
pub fn expand_macros(bytes: &[u8], value: impl Fn(&str) -> String) -> Vec<u8> {
    let (mut sent, mut at) = (Vec::with_capacity(bytes.len()), 0);
    while let Some(&byte) = bytes.get(at) {
        let found = macro_at(bytes, at);
        match found {
            None => sent.push(byte),
            Some((_, Macro::Clear, _)) => sent.extend(b"\x1B[2J"),
            Some((_, Macro::Silent, _)) => {}
            Some((name, Macro::Value, _)) => {
                sent.extend(
                    value(name).chars().map(|one| crate::dos::cp437::encode_char(one).unwrap_or(b'?')),
                );
            }
        }
        at += found.map_or(1, |(_, _, length)| length);
    }
    sent
}
