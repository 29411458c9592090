//! Any question bank reads, and exports.

#![no_main]

use doorwright_formats::dos::cp437;
use doorwright_formats::trivia::banks::{Bank, Encoding, Export, csv_with_ids, dos_spelling};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(bank) = Bank::parse(bytes, Encoding::default()) else { return };
    let questions: Vec<_> =
        bank.entries.iter().map(|entry| (entry.category.as_str(), &entry.question)).collect();
    for export in [Export::Csv, Export::Json, Export::Qa] {
        let text = export.write(&questions);
        assert!(!text.contains(|code: char| code.is_control() && !matches!(code, '\r' | '\n')));
        let _ = Bank::parse(text.as_bytes(), Encoding::default());
    }
    for entry in &bank.entries {
        let _ =
            entry.correction.map(|correction| correction.apply(&bank.entries[0].question, &entry.question));
    }
    let placed: Vec<_> =
        (0..).zip(&questions).map(|(place, (name, question))| (place, *name, *question)).collect();
    for entry in Bank::parse(csv_with_ids(&placed).as_bytes(), Encoding::default())
        .iter()
        .flat_map(|bank| &bank.entries)
    {
        let _ = entry
            .correction
            .map(|correction| correction.apply(questions[correction.place].1, &entry.question));
    }
    for (_, question) in questions {
        let _ = cp437::encode(&dos_spelling(&question.text));
    }
});
