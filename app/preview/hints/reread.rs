//! Keeping a large source in step with the board while the sysop types.

use doorwright_formats::cp437;
use doorwright_formats::hints::HintSource;

/// Makes `source`, which was read from `old`, that of `new`. A change within one line is not a whole new reading.
pub fn reread(source: &mut HintSource, old: &[u8], new: &[u8]) {
    if retype(source, old, new).is_none() {
        *source = HintSource::parse(new);
    }
}

fn retype(source: &mut HintSource, old: &[u8], new: &[u8]) -> Option<()> {
    const BLOCK: usize = 256;
    let blocks =
        old.chunks_exact(BLOCK).zip(new.chunks_exact(BLOCK)).take_while(|(old, new)| old == new).count()
            * BLOCK;
    let same = blocks + old.iter().zip(new).skip(blocks).take_while(|(old, new)| old == new).count();
    let start = memchr::memrchr(b'\n', old.get(..same)?)? + 1;
    let line = memchr::memchr_iter(b'\n', old.get(..start)?).count();
    let length = source.lines().raw_line(line).filter(|_| source.lines().offset(line) == start)?.len();
    let typed =
        new.get(start..)?.strip_suffix(old.get(start + length..)?).filter(|typed| !typed.is_empty())?;
    source.replace_lines(line..line + 1, &[cp437::decode(typed)]).ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn rereading_gives_the_new_bytes(parts in prop::collection::vec("[a\r\n\x1A]{0,2}a?", 4)) {
            let file = |middle: &str| format!("TOPIC 1 T\n{}{middle}{}", parts[0], parts[3]).into_bytes();
            let (old, new) = (file(&parts[1]), file(&parts[2]));
            let mut source = HintSource::parse(&old);
            reread(&mut source, &old, &new);
            prop_assert_eq!(source.to_bytes(), new);
        }
    }
}
