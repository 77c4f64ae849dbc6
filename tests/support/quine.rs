//! A zip whose one entry is the zip itself, after Russ Cox's "Zip Files All The Way Down".
//!
//! Deflate is taken as a language of two instructions of equal size: print the next `n` bytes, and
//! repeat the last `n` bytes.

use super::zip_file::{self, Entry, stored};

const UNIT: usize = 10;

/// An empty stored block, then the header of one with `n` bytes.
fn print(n: usize) -> Vec<u8> {
    [&[0, 0, 0, 0xff, 0xff, 0][..], &(n as u16).to_le_bytes(), &(!n as u16).to_le_bytes()].concat()
}

/// A block of fixed codes with one match, padded with empty blocks. `n` is from 35 to 114.
fn repeat(n: usize, is_last: bool) -> Vec<u8> {
    let (mut bits, mut count) = (0u64, 0);
    let mut put = |value: usize, width: usize| {
        (bits, count) = (bits | (value as u64) << count, count + width)
    };
    let code = |value: usize, width: usize| value.reverse_bits() >> (usize::BITS as usize - width);
    let (length, distance) = (n - 3, n - 1);
    let (length_extra, distance_extra) =
        (length.ilog2() as usize - 2, distance.ilog2() as usize - 1);
    put(0b010, 3);
    put(code(1 + 4 * length_extra + (length >> length_extra), 7), 7);
    put(length % (1 << length_extra), length_extra);
    put(code(2 * distance_extra + (distance >> distance_extra), 5), 5);
    put(distance % (1 << distance_extra), distance_extra);
    put(0, 7);
    put(0b010, 10);
    put(is_last.into(), 3);
    assert!((41..=48).contains(&count));
    [&bits.to_le_bytes()[..6], &[0, 0, 0xff, 0xff]].concat()
}

/// Deflated data that inflates to `prefix`, itself and `suffix`.
fn program(prefix: &[u8], suffix: &[u8]) -> Vec<u8> {
    let (print_p, repeat_p) = (print(prefix.len() + UNIT), repeat(prefix.len() + UNIT, false));
    let (print_s, repeat_s) = (print(suffix.len() + UNIT), repeat(suffix.len() + UNIT, true));
    let (print_0, print_1, print_4, repeat_4) =
        (print(0), print(UNIT), print(4 * UNIT), repeat(4 * UNIT, false));
    #[rustfmt::skip]
    let lines: [&[u8]; _] = [
        &print_p, prefix, &print_p, &repeat_p,
        &print_1, &repeat_p, &print_1, &print_1,
        &print_4, &repeat_p, &print_1, &print_1, &print_4, &repeat_4,
        &print_4, &repeat_4, &print_4, &repeat_4, &print_4, &repeat_4,
        &print_4, &repeat_4, &print_0, &print_0, &print_s, &repeat_4, &print_0, &print_0,
        &print_s, &repeat_s, suffix, &repeat_s,
    ];
    lines.concat()
}

fn with_crc(crc32: u32) -> Vec<u8> {
    const PREFIX: usize = 30 + "a.jar".len();
    let around = |data: Vec<u8>, size: usize| {
        zip_file::zip(&[Entry { data, size: size as u64, crc32, method: 8, ..stored("a.jar", "") }])
    };
    let wrap =
        |zip: &[u8], data_length: usize| program(&zip[..PREFIX], &zip[PREFIX + data_length..]);
    let length = wrap(&around(Vec::new(), 0), 0).len();
    let size = around(vec![0; length], 0).len();
    around(wrap(&around(vec![0; length], size), length), size)
}

/// The CRC is of bytes that hold it. It is linear, so elimination finds the value that fits.
pub fn zip() -> Vec<u8> {
    let misfit = |crc32| crc32fast::hash(&with_crc(crc32)) ^ crc32;
    let mut basis: Vec<(u32, u32)> = Vec::new();
    let reduce = |basis: &[(u32, u32)], start| {
        basis.iter().fold(start, |(misfit, crc32): (u32, u32), it| {
            if misfit ^ it.0 < misfit { (misfit ^ it.0, crc32 ^ it.1) } else { (misfit, crc32) }
        })
    };
    for bit in (0..32).map(|it| 1 << it) {
        basis.push(reduce(&basis, (misfit(bit) ^ misfit(0), bit)));
    }
    with_crc(reduce(&basis, (misfit(0), 0)).1)
}
