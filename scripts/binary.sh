# shellcheck shell=bash
# Sourced by the scripts that test jarfs. JARFS names the binary, and defaults to a fresh release build.

if [ -z "${JARFS:-}" ]; then
    JARFS=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && cargo build --release --locked --quiet &&
        realpath "${CARGO_TARGET_DIR:-target}/release/jarfs")
fi
export JARFS
