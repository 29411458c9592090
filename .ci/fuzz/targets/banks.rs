//! Any question bank reads, and exports.

#![no_main]

use doorwright_formats::dos::cp437;
use doorwright_formats::trivia::banks::{Bank, Encoding, Export, dos_spelling};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(bank) = Bank::parse(bytes, Encoding::default()) else { return };
    let questions = bank.for_export();
    for export in [Export::Csv, Export::Json, Export::Qa] {
        let text = export.write(&questions);
        assert!(!text.contains(|code: char| code.is_control() && !matches!(code, '\r' | '\n')));
        let _ = Bank::parse(text.as_bytes(), Encoding::default());
    }
    for entry in &bank.entries {
        let _ =
            entry.correction.map(|correction| correction.apply(&bank.entries[0].question, &entry.question));
    }
    let with_ids = Bank::parse(Export::CsvWithIds.write(&questions).as_bytes(), Encoding::default());
    for entry in with_ids.iter().flat_map(|bank| &bank.entries) {
        let _ = entry
            .correction
            .map(|correction| correction.apply(questions[correction.place].2, &entry.question));
    }
    for (.., question) in questions {
        let _ = cp437::encode(&dos_spelling(&question.text));
    }
});
