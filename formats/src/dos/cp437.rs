//! Code page 437, the character set of DOS. Each of its 256 bytes is one character, so any bytes
//! survive decoding and encoding.
//!
//! ```
//! use doorwright_formats::dos::cp437;
//!
//! assert_eq!(cp437::decode(b"Caf\x82"), "Café");
//! assert!(cp437::encode("5 €").is_err());
//! ```

use oem_cp::code_table::{DECODING_TABLE_CP437, ENCODING_TABLE_CP437};

use crate::Invalid;

/// The text that DOS would show for `bytes`. Control bytes stay control characters.
pub fn decode(bytes: &[u8]) -> String {
    oem_cp::decode_string_complete_table(bytes, &DECODING_TABLE_CP437)
}

pub fn encode_char(character: char) -> Option<u8> {
    oem_cp::encode_char_checked(character, &ENCODING_TABLE_CP437)
}

/// The bytes for `text`, or a refusal naming the first character that DOS lacks.
pub fn encode(text: &str) -> Result<Vec<u8>, Invalid> {
    let missing = |character: char| {
        let code = u32::from(character);
        Invalid::new(format!("DOS has no character {character} (U+{code:04X}). Use one from code page 437."))
    };
    text.chars().map(|character| encode_char(character).ok_or_else(|| missing(character))).collect()
}
