//! The difference between two versions of a file, so that undo holds no copies of a large bank.

use std::sync::Arc;

use super::Bytes;

const BLOCK: usize = 1024;

/// Turns one version of a file into another.
pub(super) enum Delta {
    Absent,
    /// The first `head` bytes with `patches` laid over them, then `middle`, then the last `tail` bytes.
    Spliced {
        head: usize,
        patches: Vec<(usize, Vec<u8>)>,
        middle: Vec<u8>,
        tail: usize,
    },
}

impl Delta {
    pub fn between(from: Option<&Bytes>, to: Option<&Bytes>) -> Self {
        let Some(to) = to else { return Self::Absent };
        let from = from.map_or(&[][..], |bytes| bytes.as_slice());
        let same_blocks = from.rchunks_exact(BLOCK).zip(to.rchunks_exact(BLOCK)).take_while(|(a, b)| a == b);
        let tail = same_blocks.count() * BLOCK;
        let head = from.len().min(to.len()) - tail;
        let blocks = from[..head].chunks(BLOCK).zip(to[..head].chunks(BLOCK)).enumerate();
        let patches = blocks.filter(|(_, (a, b))| a != b).map(|(index, (_, b))| (index * BLOCK, b.to_vec()));
        Self::Spliced { head, patches: patches.collect(), middle: to[head..to.len() - tail].to_vec(), tail }
    }

    /// `from` must be the version that the delta was taken from.
    pub fn apply(&self, from: Option<&Bytes>) -> Option<Bytes> {
        let Self::Spliced { head, patches, middle, tail } = self else { return None };
        let from = from.map_or(&[][..], |bytes| bytes.as_slice());
        let mut bytes = [&from[..*head], middle, &from[from.len() - tail..]].concat();
        for (offset, patch) in patches {
            bytes[*offset..offset + patch.len()].copy_from_slice(patch);
        }
        Some(Arc::new(bytes))
    }

    pub fn size(&self) -> usize {
        match self {
            Self::Absent => 0,
            Self::Spliced { patches, middle, .. } => patches.len() * BLOCK + middle.len(),
        }
    }
}
