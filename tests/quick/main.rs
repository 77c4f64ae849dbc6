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
mod command_line;
mod diff_command;
mod diff_view;
mod following;
mod following_model;
mod hidden_classes;
mod java_diff;
mod java_files;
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
mod mutations;
mod odd_classes;
mod options;
mod own_mount;
mod pairing;
mod references;
mod refs;
mod refs_and_tags_files;
mod regeneration;
mod single_changes;
mod source_kinds;
mod sources;
mod spelling;
mod stack_effects;
mod symbols;
mod which;
