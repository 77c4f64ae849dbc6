//! Tests of the binary and of real mounts that need only one JDK.

#[path = "../support/mod.rs"]
mod support;

mod analysis;
mod api_view;
mod archives;
mod breaking;
mod cat_symbols;
mod changes;
mod check;
mod class_path;
mod class_path_syntax;
mod class_references;
mod command_line;
mod diff_command;
mod diff_view;
mod disguised_classes;
mod following;
mod following_at_random;
mod java_diff;
mod java_members;
mod java_view;
mod layers;
mod lifecycle;
mod limits;
mod listing;
mod load;
mod manual;
mod merging;
mod mount;
mod mounts_in_a_source;
mod mutations;
mod odd_classes;
mod options;
mod pairing;
mod refs;
mod regeneration;
mod show_java;
mod show_refs_and_tags;
mod single_changes;
mod source_kinds;
mod sources;
mod stack_effects;
mod symbols;
mod walking;
mod which;
