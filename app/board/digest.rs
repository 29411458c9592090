//! A short text that stands for some bytes, and is the same in every release and on every computer.

/// The first 128 bits of their BLAKE3 hash, in hexadecimal.
pub fn digest(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex().chars().take(32).collect()
}

#[test]
fn the_digest_is_blake3s_published_one() {
    assert_eq!(digest(b""), "af1349b9f5f9a1a6a0404dea36dcc949");
}
