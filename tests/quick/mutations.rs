//! Seeded damage to real classes and archives. The checks are those of the fuzz targets.

#[path = "../../fuzz/checks.rs"]
mod checks;

use std::cell::Cell;
use std::path::Path;

use jarfs::classfile::Class;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::support::zip_file::{Layout, deflated, entries, stored};
use crate::support::{JDK, PROJECT, Scratch};

#[derive(Clone, Debug)]
enum Damage {
    Set(Index, u8),
    Add(Index, i8),
    Insert(Index, u8),
    Remove(Index),
    Truncate(Index),
}

fn damage() -> impl Strategy<Value = Damage> {
    let byte = || prop_oneof![any::<u8>(), Just(0), Just(0xff)];
    prop_oneof![
        8 => (any::<Index>(), byte()).prop_map(|(at, byte)| Damage::Set(at, byte)),
        8 => (any::<Index>(), -2..3i8).prop_map(|(at, by)| Damage::Add(at, by)),
        1 => (any::<Index>(), byte()).prop_map(|(at, byte)| Damage::Insert(at, byte)),
        1 => any::<Index>().prop_map(Damage::Remove),
        1 => any::<Index>().prop_map(Damage::Truncate),
    ]
}

/// Runs `check` on so many damaged copies of the samples.
fn mutate(samples: &[Vec<u8>], cases: u32, check: impl Fn(&[u8])) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(2027),
        failure_persistence: None,
        ..Config::default()
    };
    let strategy = (any::<Index>(), prop::collection::vec(damage(), 1..4));
    let result = TestRunner::new(config).run(&strategy, |(sample, damages)| {
        let mut bytes = sample.get(samples).clone();
        for damage in damages {
            let place = |at: Index| at.index(bytes.len());
            match damage {
                _ if bytes.is_empty() => {}
                Damage::Set(at, byte) => *at.get_mut(&mut bytes) = byte,
                Damage::Add(at, by) => {
                    *at.get_mut(&mut bytes) = at.get(&bytes).wrapping_add_signed(by)
                }
                Damage::Insert(at, byte) => bytes.insert(place(at), byte),
                Damage::Remove(at) => _ = bytes.remove(place(at)),
                Damage::Truncate(at) => bytes.truncate(place(at)),
            }
        }
        check(&bytes);
        Ok(())
    });
    result.unwrap();
}

fn real_classes() -> Vec<Vec<u8>> {
    let archives =
        [Path::new(PROJECT).join("tests/fixtures/demo.jar"), JDK.join("jmods/jdk.jfr.jmod")];
    let files = archives.iter().flat_map(|it| entries(it));
    let classes = files.filter(|(name, bytes)| name.ends_with(".class") && bytes.len() < 3000);
    classes.map(|(_, bytes)| bytes).take(60).collect()
}

#[test]
fn a_hundred_thousand_damaged_classes_list_and_regenerate_exactly() {
    let (samples, decoded) = (real_classes(), Cell::new(0));
    mutate(&samples, 100_000, |bytes| {
        let is_damaged = samples.iter().all(|sample| sample != bytes);
        decoded.update(|count| count + u32::from(is_damaged && Class::decode(bytes).is_ok()));
        checks::round_trip(bytes);
        checks::rebuild(bytes);
        checks::views(bytes);
    });
    // The checks have nothing to do for bytes that do not decode.
    assert!(decoded.get() > 20_000, "only {} damaged classes decode", decoded.get());
}

#[test]
fn thirty_thousand_damaged_classes_are_decompiled_or_marked() {
    let whole = Cell::new(0);
    mutate(&real_classes(), 30_000, |bytes| {
        whole.update(|count| count + u32::from(checks::java(bytes)))
    });
    assert!(whole.get() > 3000, "only {} damaged classes are decompiled", whole.get());
}

/// A runtime image with a plain class, and one under both compressors.
fn small_image(class: &[u8]) -> Vec<u8> {
    let numbers = |all: &[u32]| Vec::from_iter(all.iter().flat_map(|it| it.to_le_bytes()));
    let strings = b"\0m\0p\0A\0B\0class\0zip\0compact-cp\0";
    let compressed = |name: u32, data: &[u8]| {
        [
            &numbers(&[0xcafe_fafa, data.len() as u32, 0, class.len() as u32, 0, name, !0])[..],
            &[0],
            data,
        ]
        .concat()
    };
    let packed =
        compressed(15, &miniz_oxide::deflate::compress_to_vec_zlib(&compressed(19, class), 6));
    let location = |base: u8, offset: usize, packed_size: usize| {
        let wide = [(5u8, offset), (6, packed_size), (7, class.len()), (9, 0)];
        let wide = wide.map(|(kind, value)| [kind << 3 | 1, (value >> 8) as u8, value as u8]);
        [&[8, 1, 16, 3, 24, base, 32, 9][..], &wide.concat(), &[0]].concat()
    };
    let locations = [location(5, 0, 0), location(7, class.len(), packed.len())];
    let size = locations[0].len() as u32;
    let tables =
        numbers(&[0xcafe_dada, 1 << 16, 0, 2, 2, 2 * size, strings.len() as u32, 0, 0, 0, size]);
    [&tables[..], &locations.concat(), strings, class, &packed].concat()
}

#[test]
fn ten_thousand_damaged_archives_are_walked_or_refused() {
    let scratch = Scratch::new();
    let class = scratch.demo_class("demo/internal/Task");
    let manifest = stored("META-INF/MANIFEST.MF", "Multi-Release: true\n");
    let inner = Layout::default().zip(&[deflated("p/A.class", &class)]);
    let entries = [
        manifest,
        deflated("META-INF/versions/9/p/A.class", &class),
        stored("p/", ""),
        stored("a.jar", &inner),
        deflated("b.jar", &inner),
    ];
    let archives = [false, true].map(|has_zip64| {
        Layout { has_zip64, prefix: b"#!", is_adjusted: true, ..Layout::default() }.zip(&entries)
    });
    let samples = [&archives[..], &[small_image(&class)]].concat();
    if let Some(corpus) = std::env::var_os("FUZZ_SEEDS") {
        for (sample, name) in samples.iter().zip(["plain", "zip64", "image"]) {
            std::fs::write(Path::new(&corpus).join(name), sample).unwrap();
        }
    }
    samples.iter().for_each(|it| assert!(checks::tree(it) > 0));
    let walked = Cell::new(0);
    mutate(&samples, 10_000, |bytes| {
        walked.update(|count| count + u32::from(checks::tree(bytes) > 0));
    });
    assert!(walked.get() > 5000, "only {} damaged archives have a readable file", walked.get());
}
