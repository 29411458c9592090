//! Any batch file survives reading, and is rewired or refused.

#![no_main]

use doorwright_formats::dos::batch::{Batch, Environment, lay_out};
use doorwright_formats::spitfire::menu::{Letter, Menu};
use doorwright_formats::spitfire::wiring::{LetterMap, Wiring};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let batch = Batch::parse(bytes);
    assert_eq!(batch.to_bytes(), bytes);
    batch.problems();
    batch.trace(Environment::default(), &|_, _| None);
    let menu = Menu::parse(b"One,1\r\nTwo,2\r\nThree,3\r\n");
    let Ok(wiring) = Wiring::read(&batch, &menu, &LetterMap::new()) else { return };
    let Ok(wiring) = Wiring::read(&batch, &menu, wiring.proposal().unwrap_or(&LetterMap::new())) else {
        return;
    };
    wiring.problems();
    let [a, b, c, d] = ['A', 'B', 'C', 'D'].map(|letter| Letter::from_char(letter).unwrap());
    wiring.script(b);
    let added = wiring.add_block(d, &["GAME".into()], &r"C:\SF".parse().unwrap());
    for rewrite in [wiring.remove_door(b), wiring.move_door(c, a), added].into_iter().flatten() {
        drop(lay_out(bytes, &rewrite.bytes));
    }
});
