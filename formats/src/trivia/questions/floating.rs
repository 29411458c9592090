//! Whole numbers in four bytes of floating point, which is how BASIC keeps a number of no declared type.

use super::Storage;

/// Every whole number up to this one is exact.
const LARGEST: u32 = 1 << 24;
/// Microsoft's format has its sign below its exponent, which is 2 more than IEEE's.
const MBF_SIGN: u32 = 1 << 23;
const MBF_BIAS: u32 = 2;
const MANTISSA: u32 = MBF_SIGN - 1;

pub(super) const STORAGES: [Storage; 2] = [Storage::Single, Storage::MbfSingle];

/// `None` unless it is whole and not negative.
pub(super) fn read(storage: Storage, raw: &[u8]) -> Option<u64> {
    let bits = u32::from_le_bytes(raw.try_into().ok()?);
    let value = f32::from_bits(match storage {
        Storage::MbfSingle if bits >> 24 == 0 => 0,
        Storage::MbfSingle if bits & MBF_SIGN != 0 => return None,
        Storage::MbfSingle => (bits >> 24).checked_sub(MBF_BIAS)? << 23 | bits & MANTISSA,
        _ => bits,
    });
    ((0.0..=LARGEST as f32).contains(&value) && value.fract() == 0.0).then_some(value as u64)
}

/// `None` if it would not be exact.
pub(super) fn write(storage: Storage, value: usize) -> Option<[u8; 4]> {
    let bits = (u32::try_from(value).ok().filter(|value| *value <= LARGEST)? as f32).to_bits();
    let is_moved = storage == Storage::MbfSingle && value > 0;
    Some(if is_moved { ((bits >> 23) + MBF_BIAS) << 24 | bits & MANTISSA } else { bits }.to_le_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_have_the_bytes_that_basic_gives_them() {
        for (value, ieee, mbf) in [
            (0, [0, 0, 0, 0], [0, 0, 0, 0]),
            (1, [0, 0, 0x80, 0x3F], [0, 0, 0, 0x81]),
            (10, [0, 0, 0x20, 0x41], [0, 0, 0x20, 0x84]),
        ] {
            for (storage, bytes) in STORAGES.into_iter().zip([ieee, mbf]) {
                assert_eq!(write(storage, value), Some(bytes));
                assert_eq!(read(storage, &bytes), Some(value as u64));
            }
        }
    }

    #[test]
    fn a_half_a_negative_number_and_an_inexact_one_are_refused() {
        for (ieee, mbf) in [([0, 0, 0, 0x3F], [0, 0, 0, 0x80]), ([0, 0, 0x80, 0xBF], [0, 0, 0x80, 0x81])] {
            assert_eq!((read(Storage::Single, &ieee), read(Storage::MbfSingle, &mbf)), (None, None));
        }
        assert_eq!(write(Storage::Single, LARGEST as usize + 1), None);
    }
}
