//! One field's bytes to its value and back.

use super::{Field, First, Shape, Storage, floating};

/// What a number field holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Number {
    Blank,
    /// As stored; the letter A is 1.
    Value(u64),
    Garbled,
}

/// `bytes` without the spaces and NULs that pad them.
pub(super) fn trim(mut bytes: &[u8]) -> &[u8] {
    // Most of a wide field is padding, so it goes eight bytes at a time.
    while let Some((rest, last)) = bytes.split_last_chunk()
        && u64::from_ne_bytes(*last) & !u64::from_ne_bytes([b' '; 8]) == 0
    {
        bytes = rest;
    }
    let end = bytes.iter().rposition(|byte| !matches!(byte, b' ' | 0)).map_or(0, |last| last + 1);
    bytes[..end].trim_ascii()
}

/// The text between double quotes, or all of `raw` if it has none.
pub(super) fn unquote(raw: &[u8]) -> &[u8] {
    match raw.trim_ascii() {
        [b'"', inner @ .., b'"'] => inner,
        _ => raw,
    }
}

impl Field {
    /// The bytes of the text in `raw`, without stale ones but with any spaces around it.
    pub(super) fn content<'a>(&self, raw: &'a [u8]) -> &'a [u8] {
        match (self.storage, raw) {
            (Storage::Pascal, [length, rest @ ..]) => rest.get(..usize::from(*length)).unwrap_or(rest),
            (Storage::Nul, _) => &raw[..memchr::memchr(0, raw).unwrap_or(raw.len())],
            (Storage::Quoted, _) => unquote(raw),
            _ => raw,
        }
    }

    pub(super) fn number(&self, raw: &[u8]) -> Number {
        if self.storage == Storage::Binary {
            return Number::Value(raw.iter().rev().fold(0, |value, byte| value << 8 | u64::from(*byte)));
        }
        if floating::STORAGES.contains(&self.storage) {
            return floating::read(self.storage, raw).map_or(Number::Garbled, Number::Value);
        }
        match (trim(self.content(raw)), self.first) {
            ([], _) => Number::Blank,
            ([letter], First::CapitalA | First::SmallA) if letter.is_ascii_alphabetic() => {
                Number::Value(u64::from(letter.to_ascii_uppercase() - b'A' + 1))
            }
            (digits, First::Zero | First::One) => {
                let value = str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok());
                value.map_or(Number::Garbled, Number::Value)
            }
            _ => Number::Garbled,
        }
    }

    /// Which category or choice `raw` names, from 0.
    pub(super) fn place(&self, raw: &[u8]) -> Option<usize> {
        let Number::Value(value) = self.number(raw) else { return None };
        usize::try_from(value.checked_sub(u64::from(self.first != First::Zero))?).ok()
    }

    /// The field naming a category or choice, counted from 0; `None` if it has no room.
    pub(super) fn store_place(&self, shape: Shape, place: usize, old: &[u8]) -> Option<Vec<u8>> {
        let letter = |a: u8| self.store_text(shape, &[a.checked_add(u8::try_from(place).ok()?)?], old);
        match self.first {
            First::Zero => self.store_number(shape, place, old),
            First::One => self.store_number(shape, place + 1, old),
            First::CapitalA => letter(b'A'),
            First::SmallA => letter(b'a'),
            First::Name | First::CapitalName => None,
        }
    }

    pub(super) fn store_number(&self, shape: Shape, value: usize, old: &[u8]) -> Option<Vec<u8>> {
        if floating::STORAGES.contains(&self.storage) {
            return floating::write(self.storage, value).map(Vec::from);
        }
        if self.storage != Storage::Binary {
            return self.store_text(shape, value.to_string().as_bytes(), old);
        }
        let bytes = u64::try_from(value).ok()?.to_le_bytes();
        let (kept, lost) = bytes.split_at_checked(self.width)?;
        lost.iter().all(|byte| *byte == 0).then(|| kept.to_vec())
    }

    /// The field holding `text`, over the stale bytes of `old`; `None` if it has no room.
    pub(super) fn store_text(&self, shape: Shape, text: &[u8], old: &[u8]) -> Option<Vec<u8>> {
        let room = self.capacity().checked_sub(text.len())?;
        let mut bytes = match self.storage {
            Storage::Pascal => [&[u8::try_from(text.len()).ok()?], text].concat(),
            Storage::Nul => [text, &[0]].concat(),
            Storage::RightAligned => [&vec![b' '; room], text].concat(),
            Storage::ZeroFilled => [&vec![b'0'; room], text].concat(),
            Storage::Spaced if shape != Shape::Fixed => [b" ", text, b" "].concat(),
            Storage::Spaced if room > 0 => [b" ", text].concat(),
            Storage::Quoted => [b"\"", text, b"\""].concat(),
            _ => text.to_vec(),
        };
        if shape == Shape::Fixed {
            let keeps_stale = matches!(self.storage, Storage::Pascal | Storage::Nul);
            if keeps_stale {
                bytes.extend(old.get(bytes.len()..).unwrap_or_default());
            }
            bytes.resize(self.width, if keeps_stale || self.storage.is_binary() { 0 } else { b' ' });
        }
        Some(bytes)
    }
}
