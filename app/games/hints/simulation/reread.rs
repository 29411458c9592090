//! Keeping a large source in step with the board while the sysop types.

use doorwright_formats::DosText;
use doorwright_formats::hints::HintSource;

const BLOCK: usize = 256;

/// Makes `source`, which was read from `old`, that of `new`, reading only the lines that differ where it can.
pub fn reread(source: &mut HintSource, old: &[u8], new: &[u8]) {
    if retype(source, old, new).is_none() || source.to_bytes() != new {
        *source = HintSource::parse(new);
    }
}

fn retype(source: &mut HintSource, old: &[u8], new: &[u8]) -> Option<()> {
    let head = alike(old.chunks_exact(BLOCK), new.chunks_exact(BLOCK));
    let start = memchr::memrchr(b'\n', old.get(..head)?).map_or(0, |feed| feed + 1);
    let first = memchr::memchr_iter(b'\n', old.get(..start)?).count();
    let (old, new) = (old.get(start..)?, new.get(start..)?);
    let tail = old.get(old.len() - alike(old.rchunks_exact(BLOCK), new.rchunks_exact(BLOCK))..)?;
    let kept = memchr::memchr(b'\n', tail).map_or(0, |feed| tail.len() - feed - 1);
    let (old, new) =
        (DosText::parse(old.get(..old.len() - kept)?), DosText::parse(new.get(..new.len() - kept)?));
    source.replace_lines(first..first + old.len(), &new.lines().collect::<Vec<_>>()).ok()
}

/// The bytes in the first blocks that are the same.
fn alike<'a>(old: impl Iterator<Item = &'a [u8]>, new: impl Iterator<Item = &'a [u8]>) -> usize {
    old.zip(new).take_while(|(old, new)| old == new).count() * BLOCK
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_line_break_in_a_long_source_needs_no_new_reading() {
        let filler = "TOPIC 1 T\r\nQUESTION 1 Q\r\nANSWER 1 A\r\n".repeat(50);
        let [old, new] = ["ANSWER 2 one two", "ANSWER 2 one\r\n         two"]
            .map(|middle| format!("{filler}{middle}\r\n{filler}"));
        let mut source = HintSource::parse(old.as_bytes());
        retype(&mut source, old.as_bytes(), new.as_bytes()).unwrap();
        assert_eq!(
            (source.to_bytes(), source.hints()),
            (new.clone().into_bytes(), HintSource::parse(new.as_bytes()).hints())
        );
    }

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
