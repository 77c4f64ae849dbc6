//! Two versions of a library in the package `p`, with javac and the JVM as judges of a change.

use crate::support::java_text::declared_name;
use crate::support::{Scratch, assert_has};

/// Compiles top-level declarations of the package `p`, each as a file of its own.
#[track_caller]
pub fn compile(scratch: &Scratch, into: &str, declarations: &[&str]) {
    let file = |declaration: &&str| {
        let imports = "import java.io.*; import java.util.*; import java.lang.annotation.*;";
        (
            format!("p/{}.java", declared_name(declaration)),
            format!("package p; {imports} {declaration}"),
        )
    };
    let files: Vec<_> = declarations.iter().map(file).collect();
    let sources: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
    scratch.compile(into, "", &sources);
}

pub struct Versions {
    /// It has the classes in the directories `old` and `new`.
    pub scratch: Scratch,
}

impl Versions {
    #[track_caller]
    pub fn new(old: &[&str], new: &[&str]) -> Self {
        let scratch = Scratch::new();
        compile(&scratch, "old", old);
        compile(&scratch, "new", new);
        Self { scratch }
    }

    /// Checks the lines that the api view loses (`<`) and gains (`>`).
    #[track_caller]
    pub fn assert_differences(&self, expected: &[&str]) {
        let differences = self.scratch.sh("jarfs export --changes --view api old new out
            { diff -rN out/old out/new || true; } | sed -n '/^[<>]/p'");
        assert_eq!(differences.lines().collect::<Vec<_>>(), expected);
    }

    /// Compiles statements of a class in another package against the old version, and runs them.
    #[track_caller]
    fn build_caller(&self, statements: &str) {
        let caller = format!(
            "import p.*; class Caller {{ public static void main(String[] arguments) throws Exception {{ {statements} }} }}"
        );
        self.scratch.compile("caller", "-cp old", &[("Caller.java", &caller)]);
        self.scratch.sh("java -cp old:caller Caller");
    }

    /// Checks that a caller of the old version ends with this error on the new one.
    #[track_caller]
    pub fn assert_fails_to_link(&self, statements: &str, error: &str) {
        self.build_caller(statements);
        assert_has(&self.scratch.run("java -cp new:caller Caller").err, error);
    }

    /// Checks that javac rejects a caller of the old version against the new one.
    #[track_caller]
    pub fn assert_stops_compiling(&self, statements: &str) {
        self.build_caller(statements);
        assert_has(
            &self.scratch.run("javac -cp new -d caller caller.src/Caller.java").err,
            " error: ",
        );
    }

    /// Checks that a caller of the old version runs on the new one, and compiles against it.
    #[track_caller]
    pub fn assert_still_works(&self, statements: &str) {
        self.build_caller(statements);
        self.scratch
            .sh("java -cp new:caller Caller; javac -cp new -d caller caller.src/Caller.java");
    }
}
