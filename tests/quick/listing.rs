//! The text format, on our own fixtures. `UPDATE_EXPECTED=1` writes the expected files anew.

use crate::support::class_file::ClassFile;
use crate::support::{PROJECT, Scratch, assert_has};

#[test]
fn the_fixtures_are_listed_as_expected() {
    let scratch = Scratch::new();
    for (name, arguments) in [
        ("demo.listing", "demo.jar"),
        ("demo.api", "--view api demo.jar"),
        ("diff-view.listing", "--view diff demo.jar demo.Main demo.Annotated module-info"),
        ("offsets-and-pool.listing", "--show offsets,pool demo.jar demo.Main"),
    ] {
        let path = format!("{PROJECT}/tests/expected/{name}");
        if std::env::var_os("UPDATE_EXPECTED").is_some() {
            scratch.sh(&format!("jarfs cat {arguments} > '{path}'"));
        }
        scratch.sh(&format!("jarfs cat {arguments} | diff -u '{path}' -"));
    }
}

#[test]
fn listings_agree_with_javap() {
    let script = "$PROJECT/scripts/compare-with-javap demo.jar $JDK/jmods/java.logging.jmod";
    assert_eq!(Scratch::new().sh(script).matches(" 0 differences\n").count(), 2);
}

#[test]
fn a_class_directory_holds_the_whole_listing_in_pieces() {
    let scratch = Scratch::new();
    let whole = scratch.sh("jarfs export demo.jar out; jarfs cat demo.jar demo.Annotated");
    let piece = |name: &str| scratch.text(&format!("out/demo/Annotated/{name}"));
    let members = ["Annotated.fields", "new.method", "names,Object.method", "check,Number+.method"];
    let indent = |line: &str| if line == "\n" { line.to_owned() } else { format!("  {line}") };
    let members =
        members.map(|name| piece(name).split_inclusive('\n').map(indent).collect::<String>());
    let attributes = [
        "Signature",
        "SourceFile",
        "InnerClasses",
        "RuntimeVisibleAnnotations",
        "RuntimeInvisibleTypeAnnotations",
    ];
    let mut attributes = attributes.map(|name| piece(&format!("{name}.attr")));
    attributes[3..].sort();
    assert_eq!(
        whole,
        format!(
            "{}{{\n{}}}\n{}",
            piece("Annotated.header"),
            members.join("\n"),
            attributes.concat()
        )
    );
    assert_eq!(scratch.names("out/demo/Annotated").len(), 11);
    assert_eq!(scratch.sh("jarfs cat --flat demo.jar demo/Annotated.listing"), whole);
}

#[test]
fn files_are_named_after_their_methods() {
    let scratch = Scratch::new();
    scratch.sh("jarfs export --show pool demo.jar out");
    let task = ["SourceFile.attr", "Task.class", "Task.header", "Task.pool"];
    let methods = ["clone.method", "clone@Object.method", "new.method", "run.method"];
    assert_eq!(scratch.names("out/demo/internal/Task"), [&task[..], &methods].concat());
    for path in [
        "Main/main,String+.method",
        "Main/lambda$main$0,Double.method",
        "shapes/Shape$Fill/static.method",
    ] {
        assert!(scratch.path("out/demo").join(path).is_file(), "{path}");
    }
}

#[test]
fn the_attributes_of_the_jdks_own_tools_are_decoded() {
    let scratch = Scratch::new();
    scratch.compile(
        "out",
        "-Xjcov",
        &[("A.java", "class A { int f(int a) { return a > 0 ? 1 : 2; } }")],
    );
    let listing =
        scratch.sh("jarfs cat out; jarfs export --view classes out again; cmp {out,again}/A.class");
    for part in [
        "CharacterRangeTable:\n        0 to ",
        "flow-controller",
        "CompilationID: \"",
        "SourceID: \"",
    ] {
        assert_has(&listing, part);
    }
    let modules = scratch.sh("for it in $JDK/jmods/{java.base,jdk.incubator.vector}.jmod; do jarfs cat $it module-info; done");
    for part in [
        "ModuleTarget: linux-",
        "ModuleHashes:\n  algorithm: SHA-256\n",
        "DO_NOT_RESOLVE_BY_DEFAULT, WARN_INCUBATING",
    ] {
        assert_has(&modules, part);
    }
    assert!(!(listing + &modules).contains(": length = "));
}

#[test]
fn of_all_bytes_only_plain_ascii_stands_for_itself_in_a_name() {
    let (scratch, mut class) = (Scratch::new(), ClassFile::new("A"));
    // A short name, and one that is too long for the faster way.
    let names = [1, 100].into_iter().flat_map(|length| {
        (0..=255).map(move |byte| (byte, [&[byte][..], &vec![b'z'; length]].concat()))
    });
    for (_, name) in names.clone() {
        let field = class.member(0, name, "I", &[]);
        class.fields.push(field);
    }
    scratch.write("A.class", class.bytes());
    let listed = scratch.sh("jarfs cat A.class | sed -n 's/^  int \\(.*\\);$/\\1/p'");
    assert_eq!(listed.lines().count(), 512);
    for ((byte, name), line) in names.zip(listed.lines()) {
        let is_plain = matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\');
        assert_eq!(line.as_bytes() == name, is_plain, "{line}");
    }
}

#[test]
fn a_special_byte_is_escaped_at_any_position_of_a_name() {
    let spellings: [(u8, &str); 9] = [
        (0x1f, "\\u001f"),
        (b'!', "!"),
        (b'"', "\\\""),
        (b'/', "/"),
        (b'\\', "\\\\"),
        (b'~', "~"),
        (0x7f, "\\u007f"),
        (0x80, "\\x80"),
        (0xff, "\\xff"),
    ];
    let (scratch, mut class, mut expected) = (Scratch::new(), ClassFile::new("A"), String::new());
    // Names of up to 64 bytes take a faster way than longer ones.
    for length in [1, 2, 16, 17, 63, 64, 65, 100] {
        for position in 0..length {
            let (before, after) = ("a".repeat(position), "z".repeat(length - position - 1));
            let space = (b' ', if after.is_empty() { "\\u0020" } else { " " });
            for (byte, spelling) in spellings.into_iter().chain([space]) {
                let name = [before.as_bytes(), &[byte], after.as_bytes()].concat();
                let field = class.member(0, name, "I", &[]);
                class.fields.push(field);
                expected += &format!("  int {before}{spelling}{after};\n");
            }
        }
    }
    scratch.write("A.class", class.bytes());
    assert!(scratch.sh("jarfs cat A.class | grep '^  int '") == expected);
}
