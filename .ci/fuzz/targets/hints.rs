//! Any hint source, UHS file or walkthrough survives reading, repair and conversion.

#![no_main]

use doorwright_formats::hints::{HintSource, Hints, HotKey, is_hint_source};
use doorwright_formats::trivia::banks::Encoding;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    is_hint_source(bytes);
    let _ = String::from_utf8_lossy(bytes).parse::<HotKey>();
    let mut source = HintSource::parse(bytes);
    assert_eq!(source.to_bytes(), bytes);
    let walkthroughs = [Encoding::default(), "cp437".parse().unwrap()]
        .map(|encoding| Hints::from_walkthrough(bytes, encoding));
    for hints in
        [source.hints()].into_iter().chain(Hints::from_uhs(bytes)).chain(walkthroughs.into_iter().flatten())
    {
        hints.to_html();
        let _ = hints.to_source();
        let _ = hints.to_uhs().map(|(uhs, _)| Hints::from_uhs(&uhs));
    }
    let _ = source.repair(source.faults().into_iter().filter_map(|fault| fault.repair));
    if let (Some(from), Some(to)) = (source.place_at(9), source.place_at(20)) {
        let _ = (source.move_item(from, to), source.set_text(to, "a\nb"), source.remove(from));
        let _ = source.paste_answers(to, &String::from_utf8_lossy(bytes));
    }
    let _ = source.rewrap(None);
});
