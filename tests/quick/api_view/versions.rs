//! Two versions of a library in the package `p`, with javac and the JVM as judges of a change.

use crate::support::{Scratch, assert_has};

/// Compiles top-level declarations of the package `p`, each as a file of its own.
#[track_caller]
pub fn compile(scratch: &Scratch, into: &str, options: &str, declarations: &[&str]) {
    let file = |declaration: &&str| {
        let mut words = declaration.split([' ', '<', '(']);
        words.find(|word| ["class", "interface", "@interface", "enum", "record"].contains(word));
        let imports = "import java.io.*; import java.util.*; import java.lang.annotation.*;";
        (format!("p/{}.java", words.next().unwrap()), format!("package p; {imports} {declaration}"))
    };
    let files: Vec<_> = declarations.iter().map(file).collect();
    let sources: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
    scratch.compile(into, options, &sources);
}

/// The directories `old` and `new`.
pub struct Versions(pub Scratch);

impl Versions {
    #[track_caller]
    pub fn new(old: &[&str], new: &[&str]) -> Self {
        let scratch = Scratch::new();
        compile(&scratch, "old", "", old);
        compile(&scratch, "new", "", new);
        Self(scratch)
    }

    /// Checks the lines that the api view loses (`<`) and gains (`>`).
    #[track_caller]
    pub fn assert_differences(&self, expected: &[&str]) {
        let differences = self.0.sh("jarfs export --changes --view api old new out
            { diff -rN out/old out/new || true; } | sed -n '/^[<>]/p'");
        assert_eq!(differences.lines().collect::<Vec<_>>(), expected);
    }

    /// Compiles statements of a class in another package against the old version, and runs them.
    #[track_caller]
    fn build_caller(&self, statements: &str) {
        let caller = format!(
            "import p.*; class Caller {{ public static void main(String[] arguments) throws Exception {{ {statements} }} }}"
        );
        self.0.compile("caller", "-cp old", &[("Caller.java", &caller)]);
        self.0.sh("java -cp old:caller Caller");
    }

    /// Checks that a caller of the old version ends with this error on the new one.
    #[track_caller]
    pub fn assert_fails_to_link(&self, statements: &str, error: &str) {
        self.build_caller(statements);
        assert_has(&self.0.run("java -cp new:caller Caller").err, error);
    }

    /// Checks that javac rejects a caller of the old version against the new one.
    #[track_caller]
    pub fn assert_stops_compiling(&self, statements: &str) {
        self.build_caller(statements);
        assert_has(&self.0.run("javac -cp new -d caller caller.src/Caller.java").err, " error: ");
    }

    /// Checks that a caller of the old version runs on the new one, and compiles against it.
    #[track_caller]
    pub fn assert_still_works(&self, statements: &str) {
        self.build_caller(statements);
        self.0.sh("java -cp new:caller Caller; javac -cp new -d caller caller.src/Caller.java");
    }
}
