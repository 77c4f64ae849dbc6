//! Decompiled programs compile again, and then do what the originals do.

use crate::support::JDK;
use crate::support::round_trip::{
    assert_random_programs_behave_the_same, assert_same_behaviour, assert_source_comes_back,
};

#[test]
fn the_test_programs_of_java_8_behave_the_same() {
    assert_same_behaviour(JDK.to_str().unwrap(), 8, "javac -g", "javac");
}

#[test]
fn the_test_programs_of_java_17_behave_the_same() {
    for compiler in ["javac -g", "javac -g:none"] {
        assert_same_behaviour(JDK.to_str().unwrap(), 17, compiler, "javac");
    }
}

#[test]
fn the_forms_of_java_8_and_17_come_back_as_they_were_written() {
    [8, 17].into_iter().for_each(|level| assert_source_comes_back(JDK.to_str().unwrap(), level));
}

#[test]
fn random_programs_and_random_flow_behave_the_same() {
    assert_random_programs_behave_the_same(
        JDK.to_str().unwrap(),
        "--count 40 javac javac-g newer flow",
        160,
    );
}

#[test]
fn a_handler_in_its_own_range_and_classes_in_copied_or_dead_code_behave_the_same() {
    assert_random_programs_behave_the_same(
        JDK.to_str().unwrap(),
        "flow:1552 javac-g:2890 javac-g:2936",
        3,
    );
}
