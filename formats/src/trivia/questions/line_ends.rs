//! Where the lines of a large text end.

use wide::u8x16;

const BLOCK: usize = u64::BITS as usize;

/// The place after each LF. A bank's lines are so short that a search for each costs more than reading the
/// file, so this finds those of a whole block at once, and `nth` skips blocks by counting.
pub(super) struct LineEnds<'a> {
    text: &'a [u8],
    block_start: usize,
    /// A bit for each LF of the block that is still to come.
    feeds: u64,
}

impl<'a> LineEnds<'a> {
    pub(super) fn new(text: &'a [u8]) -> Self {
        Self { text, block_start: 0, feeds: feeds_at_start(text) }
    }

    #[inline]
    fn next_block(&mut self) -> Option<()> {
        self.feeds = 0;
        self.feeds = feeds_at_start(self.text.get(self.block_start + BLOCK..)?);
        self.block_start += BLOCK;
        Some(())
    }
}

impl Iterator for LineEnds<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        while self.feeds == 0 {
            self.next_block()?;
        }
        let end = self.block_start + self.feeds.trailing_zeros() as usize + 1;
        self.feeds &= self.feeds - 1;
        Some(end)
    }

    #[inline]
    fn nth(&mut self, mut skipped: usize) -> Option<usize> {
        while skipped > 0
            && let Some(rest) = skipped.checked_sub(self.feeds.count_ones() as usize)
        {
            self.next_block()?;
            skipped = rest;
        }
        (0..skipped).for_each(|_| self.feeds &= self.feeds - 1);
        self.next()
    }
}

/// The place after each CR LF.
pub(super) fn ends_of_dos_lines(text: &[u8]) -> impl Iterator<Item = usize> {
    LineEnds::new(text).filter(|end| text[..*end].ends_with(b"\r\n"))
}

#[inline]
fn feeds_at_start(text: &[u8]) -> u64 {
    let Some(block) = text.first_chunk::<BLOCK>() else {
        return memchr::memchr_iter(b'\n', text).fold(0, |feeds, at| feeds | 1 << at);
    };
    let feeds = |lane: &[u8; 16]| u8x16::from_array(*lane).simd_eq(u8x16::splat(b'\n')).to_bitmask();
    block.as_chunks().0.iter().rev().fold(0, |later, lane| later << 16 | u64::from(feeds(lane)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn they_are_the_ends_that_a_plain_search_finds(text in "(a{0,70}\n{0,5}){0,12}", step in 1..12_usize) {
            let plainly = text.match_indices('\n').map(|(at, _)| at + 1);
            let found: Vec<_> = LineEnds::new(text.as_bytes()).step_by(step).collect();
            prop_assert_eq!(found, plainly.step_by(step).collect::<Vec<_>>());
        }
    }
}
