//! Every size and depth limit, each with its reason. `docs/limits.md` lists them for users.

const MIB: usize = 1 << 20;

/// A class is inflated whole. The largest generated classes reach a few MiB.
pub const CLASS_SIZE: usize = 32 * MIB;

/// One byte of a class can decode to a whole frame, so the model has a bound of its own.
pub const MODEL_SIZE: usize = 96 * MIB;

/// Three bytes of code can name a 64 KB string, so the text has a bound of its own.
pub const TEXT_SIZE: usize = 96 * MIB;

/// Annotation values are read and listed by recursion.
pub const ANNOTATION_DEPTH: usize = 64;

/// Type arguments are read and listed by recursion.
pub const SIGNATURE_DEPTH: usize = 128;

/// The arguments of a dynamic constant can be dynamic constants, or the constant itself.
pub const DYNAMIC_CONSTANT_DEPTH: usize = 64;

/// A lambda's name in the diff view holds the names of all lambdas around it.
pub const LAMBDA_DEPTH: usize = 64;

/// Bounds a walk through enclosing classes or supertypes, which may form a cycle.
pub const RELATED_CLASSES: usize = 256;

/// The resolver lists all supertypes of each class. A Scala collection has about a hundred.
pub const SUPERTYPES: usize = 1024;

/// A step copies or compares one type. Thousands of blocks can each have thousands of locals and
/// handlers, so the size of the code alone does not bound the work.
pub const ANALYSIS_STEPS: usize = 8_000_000;

/// A step handles one instruction, block or expression. Copies of subroutines, of `finally` clauses
/// and of lambdas can make a method's Java far longer than its code.
pub const DECOMPILER_STEPS: usize = 40_000_000;

/// Statements and expressions are decompiled by recursion. Each `else if` counts as one level.
pub const JAVA_DEPTH: usize = 4096;

/// A zip can contain itself. An EAR of WARs of jars inside a distribution zip needs four.
pub const ARCHIVE_DEPTH: usize = 8;

/// A compressed archive is inflated once to find its end, which holds its directory.
pub const NESTED_ARCHIVE_SIZE: u64 = 2048 * MIB as u64;

/// An archive's directory is held in memory. A million entries take about 100 MiB.
pub const DIRECTORY_SIZE: u64 = 128 * MIB as u64;

/// Tools walk directories by recursion, and so does jarfs.
pub const PATH_DEPTH: usize = 128;

/// Linux's `NAME_MAX`.
pub const NAME_LENGTH: usize = 255;

/// Linux's `MAXSYMLINKS`.
pub const SYMLINK_HOPS: usize = 40;

/// Files that are read whole and are no class, such as manifests and compressed image entries.
pub const WHOLE_FILE_SIZE: usize = 256 * MIB;

/// Java ignores the size that a zip records for a resource, so jarfs inflates one to learn its
/// size. For a larger one that would make listing its directory slow, and the record is trusted.
pub const MEASURED_RESOURCE_SIZE: u64 = 4 * MIB as u64;

/// A pipe cannot seek, so a source that comes through one is held in memory.
pub const PIPED_SOURCE_SIZE: usize = 1024 * MIB;

/// More would gain little. Under a low `ulimit -n`, it is a quarter of what that allows.
pub const OPEN_FILES: usize = 64;

/// Bounds each cache beside `--cache-size`: archive indexes, directory rows and indexes of Java sources.
pub const METADATA_CACHE_SIZE: usize = 24 * MIB;

/// `refs --depth` does not follow a call through a supertype that more classes than this make. Any
/// iterator may be the one that `Iterator.next` calls, so that would list half of a class path.
pub const COMMON_CALL: usize = 100;

/// Bounds what `refs` keeps of the classes that it has decoded, for the next question.
pub const USES_CACHE_SIZE: usize = 128 * MIB;

/// The words with which every refusal names its limit.
pub fn exceeded(what: &str, limit: impl std::fmt::Display) -> String {
    format!("{what} is past the limit of {limit}")
}

/// [`exceeded`], for a limit in bytes.
pub fn exceeded_size(what: &str, limit: u64) -> String {
    exceeded(what, format_args!("{} MiB", limit / MIB as u64))
}
