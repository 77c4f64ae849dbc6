//! Classes as old compilers, other languages and obfuscators leave them.

use crate::support::class_file::{ClassFile, PUBLIC_STATIC, RETURN, THIS, load, table, u2s};
use crate::support::reflection::reflect;
use crate::support::zip_file::{stored, zip};
use crate::support::{Scratch, assert_has};

/// The listing of a class that must regenerate exactly, with no `.error` file.
#[track_caller]
fn exported(bytes: &[u8]) -> (Scratch, String) {
    let scratch = Scratch::new();
    scratch.write("A.class", bytes);
    let listing =
        scratch.sh("jarfs export A.class out; cmp A.class out/A/A.class; jarfs cat A.class");
    assert!(
        listing.lines().all(|line| !line.ends_with(' ') && !line.contains(char::is_control)),
        "{listing}"
    );
    (scratch, listing)
}

#[track_caller]
fn assert_lists(class: &ClassFile, parts: &[&str]) {
    let (_, listing) = exported(&class.bytes());
    parts.iter().for_each(|part| assert_has(&listing, part));
}

#[test]
fn any_version_is_listed() {
    for [minor, major] in [[3, 45], [0xffff, 69], [0, 999]] {
        let mut class = ClassFile::new("A");
        class.version = [minor, major];
        class.add_code("f", &[RETURN], &[]);
        assert_lists(
            &class,
            &[&format!("minor version: {minor}\n  major version: {major}\n"), "return\n"],
        );
    }
}

#[test]
fn code_from_before_java_1_0_2_has_shorter_sizes() {
    let mut class = ClassFile::new("A");
    class.version = [2, 45];
    let code = class.attribute("Code", &[2, 3, 0, 1, RETURN, 0, 0, 0, 0]);
    class.add_method(PUBLIC_STATIC, "f", "()V", &[code]);
    assert_lists(&class, &["stack=2, locals=3, args_size=0\n            return\n"]);
}

#[test]
fn subroutines_and_wide_forms_are_folded() {
    let mut class = ClassFile::new("A");
    #[rustfmt::skip]
    class.add_code("f", &[
        0xa8, 0, 13,                // jsr
        0xc9, 0, 0, 0, 10,          // jsr_w
        0xc8, 0, 0, 0, 19,          // goto_w
        0xc4, 0x3a, 1, 44,          // wide astore 300
        0xc4, 0x84, 1, 45, 0xff, 0, // wide iinc 301 -256
        0xc4, 0xa9, 1, 44,          // wide ret 300
        RETURN,
    ], &[]);
    let lines = [
        "jsr 0",
        "   jsr 0",
        "   goto 1",
        "0: astore 300",
        "   iinc 301 -256",
        "   ret 300",
        "1: return",
    ];
    assert_lists(&class, &[&lines.join("\n         ")]);
}

#[test]
fn a_method_of_64_kb_is_listed() {
    let mut class = ClassFile::new("A");
    let lines = class.attribute("LineNumberTable", &table(&[u2s(&[65534, 7])]));
    class.add_code("f", &[vec![0; 65534], vec![RETURN]].concat(), &[lines]);
    let (_, listing) = exported(&class.bytes());
    assert_eq!(listing.matches("nop\n").count(), 65534);
    assert_has(&listing, "0: .line 7\n            return\n");
}

#[test]
fn dynamic_constants_nest() {
    let mut class = ClassFile::new("A");
    let outer = class.dynamic_constants(&[vec![1], vec![]]);
    class.add_code("f", &[load(outer), vec![RETURN]].concat(), &[]);
    let expected = "ldc dynamic value:I
              bootstrap invokestatic Boot.strap:()I
                dynamic value:I
                  bootstrap invokestatic Boot.strap:()I
            return\n";
    assert_lists(&class, &[expected]);
}

#[test]
fn a_method_handle_may_have_an_invalid_kind() {
    let mut class = ClassFile::new("A");
    let method = class.method_ref("B", "g", "()V");
    let handle = class.constant(15, &[&[10], &u2s(&[method])[..]].concat());
    class.add_code("f", &[load(handle), vec![RETURN]].concat(), &[]);
    assert_lists(&class, &["ldc reference_kind_10 B.g:()V\n"]);
}

#[test]
fn debug_tables_may_point_anywhere() {
    let mut class = ClassFile::new("A");
    let lines = [[0, 1], [0, 2], [1, 3], [4, 4]].map(|row| u2s(&row));
    let lines = class.attribute("LineNumberTable", &table(&lines));
    let (name, int, generic) = (class.utf8("<this>"), class.utf8("I"), class.utf8("TT;"));
    let locals = class.attribute(
        "LocalVariableTable",
        &table(&[u2s(&[1, 9, name, int, 0]), u2s(&[3, 0, name, int, 1])]),
    );
    let stray =
        class.attribute("LocalVariableTypeTable", &table(&[u2s(&[0, 4, name, generic, 5])]));
    class.add_code("f", &[0x11, 1, 0, RETURN], &[lines, locals, stray]);
    let expected = "        start local 0 // int <this>
         0: .line 1
            .line 2
            .line 3 at 0+1
            sipush 256
        start local 1 // int <this>
        end local 1 // int <this>
         1: return
        end local 0 // int <this>
         2: .line 4
      LocalVariableTable:
        Start  End  Slot    Name  Signature
            0+1    2+6     0  <this>  I
            1    1     1  <this>  I
      LocalVariableTypeTable:
        Start  End  Slot    Name  Signature
            0    2     5  <this>  TT;\n";
    assert_lists(&class, &[expected]);
}

#[test]
fn the_old_stack_map_is_listed_as_frames() {
    let mut class = ClassFile::new("A");
    let frame = [&u2s(&[1, 2])[..], &[1, 7], &u2s(&[THIS, 1]), &[8, 0, 0]].concat();
    let frames = class.attribute("StackMap", &table(&[frame]));
    class.add_code("f", &[0, RETURN], &[frames]);
    assert_lists(
        &class,
        &[
            "StackMap locals: int A // full\n      StackMap stack: uninitialized 0\n         1: return",
        ],
    );
}

/// A class with a strict field, and a constructor whose one frame is wrapped in `wrappers`.
fn value_class(version: [u16; 2], wrappers: &[&[&str]]) -> ClassFile {
    let mut class = ClassFile::new("A");
    (class.version, class.flags) = (version, 0x0011);
    let lines = class.attribute("LineNumberTable", &table(&[u2s(&[0, 1])]));
    let field = class.member(0x0812, "x", "I", &[]);
    class.fields.push(field);
    let mut frame = Vec::new();
    for unset in wrappers {
        let fields = unset.iter().map(|name| u2s(&[class.name_and_type(name, "I")]));
        frame.extend([vec![246], table(&fields.collect::<Vec<_>>())].concat());
    }
    frame.extend([252, 0, 1, 1]);
    let frames = class.attribute("StackMapTable", &table(&[frame]));
    class.add_code("<init>", &[0, RETURN], &[lines, frames]);
    let descriptor = u2s(&[class.utf8("Ljava/lang/Integer;")]);
    class.add_attribute("LoadableDescriptors", &table(&[descriptor]));
    class
}

#[test]
fn a_value_class_is_decoded_and_survives_stripping() {
    for major in [70, 72] {
        let (scratch, listing) = exported(&value_class([0xffff, major], &[&["x", "y"]]).bytes());
        let stripped = scratch
            .sh("jarfs export --view classes --strip lines A.class stripped; jarfs cat stripped");
        for part in [
            "public final value class A\n",
            "flags: (0x0812) ACC_PRIVATE, ACC_FINAL, ACC_STRICT_INIT\n",
            "      StackMap unset: x:I y:I\n      StackMap locals: int // append\n",
            "LoadableDescriptors:\n  Ljava/lang/Integer;\n",
        ] {
            assert_has(&listing, part);
            assert_has(&stripped, part);
        }
    }
    assert_lists(&value_class([0xffff, 72], &[&[]]), &["StackMap unset:\n"]);
    assert_lists(&value_class([0xffff, 72], &[&[], &[]]), &[": unknown frame type 246\n"]);
}

#[test]
fn only_a_preview_class_has_the_flags_of_value_classes() {
    assert_lists(&value_class([0, 72], &[]), &["public final class A\n", "ACC_FINAL, 0x0800\n"]);
    for (version, in_header, in_row) in [
        ([0xffff, 72], "ACC_IDENTITY", "identity"),
        ([0, 72], "ACC_SUPER", "0x0020"),
        ([0xffff, 69], "ACC_SUPER", "0x0020"),
    ] {
        let mut class = ClassFile::new("A");
        class.version = version;
        let row = u2s(&[class.class("A$1"), 0, 0, 0x0020]);
        class.add_attribute("InnerClasses", &table(&[row]));
        let flags = format!("(0x0021) ACC_PUBLIC, {in_header}\n");
        assert_lists(&class, &["public class A\n", &flags, &format!("A$1 // {in_row}\n")]);
    }
}

#[test]
fn nothing_unusual_is_dropped() {
    let mut class = ClassFile::new("A");
    class.flags = 0x0121;
    let parameters = class.attribute("MethodParameters", &[1, 0, 0, 0x80, 0x01]);
    let (synthetic, deprecated) =
        (class.attribute("Synthetic", &[]), class.attribute("Deprecated", &[]));
    class.add_method(0x0401, "f", "(I)V", &[parameters, synthetic, deprecated]);
    class.add_attribute("ScalaSig", &[5, 0, 0xff]);
    class.add_attribute("Code", &[1]);
    class.add_attribute("SourceDebugExtension", b"SMAP\nA.kt\n*E\n");
    assert_lists(
        &class,
        &[
            "flags: (0x0121) ACC_PUBLIC, ACC_SUPER, 0x0100\n",
            "<no name>  mandated 0x0001\n",
            "    Deprecated: true\n",
            "    Synthetic: true\n",
            "ScalaSig: length = 3 // unknown attribute\n  05 00 ff\n",
            "Code: length = 1 // misplaced attribute\n  01\n",
            "SourceDebugExtension:\n  SMAP\n  A.kt\n  *E\n",
        ],
    );
}

#[test]
fn the_own_row_of_a_nested_class_says_where_it_disagrees_with_the_header() {
    let scratch = Scratch::new();
    for (header, row, remark) in [
        (0x4031, 0x4019, ""),
        (0x4031, 0x0019, " // unlike the header: not enum"),
        (0x0601, 0x2609, " // unlike the header: annotation"),
        (0x2601, 0x0409, " // unlike the header: not interface, not annotation"),
    ] {
        let mut class = ClassFile::new("A");
        class.flags = header;
        // A second pool entry for the same class must be recognized too.
        let row_bytes = u2s(&[class.class("A"), class.class("Outer"), class.utf8("A"), row]);
        class.add_attribute("InnerClasses", &table(&[row_bytes]));
        assert_eq!(reflect(&scratch, &class.bytes(), "a.getModifiers()"), row.to_string());
        scratch.write("A.class", class.bytes());
        for view in ["full", "diff"] {
            let listing = scratch.sh(&format!("jarfs cat --view {view} A.class"));
            assert_has(&listing, &format!("A = A of Outer{remark}\n"));
        }
    }
}

#[test]
fn strings_and_names_stay_on_their_line() {
    let mut class = ClassFile::new("A");
    let odd = b"a\xc0\x80\n\x1b[2J\xed\xa0\x80\xc2\x9b\xe2\x80\xae\xc1\x81\xff\"\\ ";
    let (string, owner) = (class.string(odd), class.class("p/trailing "));
    class.add_code("f", &[load(string), vec![0xc0], u2s(&[owner]), vec![RETURN]].concat(), &[]);
    class.add_method(0x0401, b"x\ny\xed\xa0\x80", "()V", &[]);
    let (scratch, listing) = exported(&class.bytes());
    assert_has(&listing, r#"ldc "a\u0000\n\u001b[2J\ud800\u009b\u202eA\xff\"\\ ""#);
    assert_has(&listing, "checkcast p.trailing\\u0020\n");
    assert_has(
        &scratch.text("out/A/x%0Ay%ED%A0%80.method"),
        "public abstract void x\\ny\\ud800();\n",
    );
}

#[test]
fn floats_read_back_exactly() {
    let mut class = ClassFile::new("A");
    let floats = [0x7fc0_0001u32, 0xffc0_0000, 0x8000_0000, 1, 0x4b18_9680]
        .map(|it| class.constant(4, &it.to_be_bytes()));
    let doubles = [0x7ff8 << 48 | 1u64, 0.001f64.to_bits(), 0.0001f64.to_bits()]
        .map(|it| class.constant(6, &it.to_be_bytes()));
    let loads = floats.into_iter().chain(doubles).flat_map(load);
    class.add_code("f", &loads.collect::<Vec<_>>(), &[]);
    let shown = [
        "NaN(0x7fc00001)f",
        "NaN(0xffc00000)f",
        "-0.0f",
        "1.0E-45f",
        "1.0E7f",
        "NaN(0x7ff8000000000001)d",
        "0.001d",
        "1.0E-4d",
    ];
    assert_lists(&class, &[&shown.join("\n            ldc ")]);
}

#[test]
fn what_has_no_meaning_is_regenerated_too() {
    let mut class = ClassFile::new("A");
    class.utf8(b"\xe0\x81\x81 overlong");
    class.class("A");
    class.add_code("f", &[0x03, 0xab, 0xde, 0xad, 0, 0, 0, 11, 0, 0, 0, 0, RETURN], &[]);
    let (_, listing) = exported(&[class.bytes(), b"tail".to_vec()].concat());
    assert_has(&listing, "lookupswitch {\n              default: 0\n            }\n");
    assert_has(&listing, "  trailing bytes: 4\n    74 61 69 6c\n");
}

#[test]
fn a_malformed_signature_falls_back_to_the_descriptor() {
    let mut class = ClassFile::new("A");
    let deep = format!("({}TT;{})V", "Lp<".repeat(9000), ">;".repeat(9000));
    for (name, signature) in [("f", "(Ljava/util/List<"), ("g", &deep)] {
        let signature = u2s(&[class.utf8(signature)]);
        let signature = class.attribute("Signature", &signature);
        class.add_method(0x0401, name, "(Ljava/util/List;)V", &[signature]);
    }
    let lie = u2s(&[class.utf8("<T:Ljava/lang/Object;>Lsome/Other<TT;>;")]);
    class.add_attribute("Signature", &lie);
    assert_lists(
        &class,
        &[
            "public class A<T>\n",
            "void f(java.util.List);",
            "void g(java.util.List);",
            "Signature: (Ljava/util/List<\n",
        ],
    );
}

#[test]
fn every_method_has_a_file() {
    let mut class = ClassFile::new("A");
    let long = "n".repeat(400);
    let methods = [
        ("a", "()I"),
        ("a", "()J"),
        ("A", "()I"),
        ("twice", "()V"),
        ("twice", "()V"),
        (&long, "()V"),
        (&long, "(I)V"),
        ("is empty", "()Z"),
        ("-deprecated_url", "()V"),
        ("fill", "([[II)V"),
        ("add", "(Ljava/util/Map$Entry;Lscala/None$;)V"),
        ("größe", "()I"),
        ("../up", "()V"),
        ("broken", "(("),
    ];
    methods.iter().for_each(|(name, descriptor)| class.add_method(0x0401, name, descriptor, &[]));
    class.add_attribute("odd/name", &[]);
    class.add_attribute("odd/name", &[1]);
    let hashed = |stem: &str, identity: &str| {
        format!("{stem}~{:06x}", crc32fast::hash(identity.as_bytes()) >> 8)
    };
    let stems = [
        hashed("a", "a()I"),
        hashed("a", "a()J"),
        hashed("A", "A()I"),
        hashed("twice", "twice()V"),
        hashed("twice", "twice()V") + "~2",
        hashed(&long[..241], &format!("{long}()V")),
        hashed(&long[..241], &format!("{long}(I)V")),
    ];
    let plain = [
        "is%20empty",
        "%2Ddeprecated_url",
        "fill,int++,int",
        "add,Map.Entry,None$",
        "größe",
        "%2E%2E%2Fup",
        "broken",
    ];
    let mut expected: Vec<_> =
        stems.iter().map(String::as_str).chain(plain).map(|it| format!("{it}.method")).collect();
    let attribute = hashed("odd%2Fname", "odd/name");
    expected.extend([
        "A.class".into(),
        "A.header".into(),
        format!("{attribute}.attr"),
        format!("{attribute}~2.attr"),
    ]);
    expected.sort();
    assert_eq!(exported(&class.bytes()).0.names("out/A"), expected);
}

#[test]
fn a_malformed_part_is_a_hex_dump_and_the_rest_is_listed() {
    let mut class = ClassFile::new("A");
    class.add_code("opcode", &[0, 0xfe], &[]);
    class.add_code("index", &load(9999), &[]);
    class.add_code("jump", &[0xa7, 0x7f, 0], &[]);
    let lines = class.attribute("LineNumberTable", &[0, 2, 0, 0]);
    class.add_code("good", &[RETURN], &[lines]);
    class.add_attribute("SourceFile", &u2s(&[THIS]));
    let bytes = class.bytes();
    let opcode = bytes.iter().rposition(|&byte| byte == 0xfe).unwrap();
    assert_lists(
        &class,
        &[
            &format!(
                "Code: length = 14 // malformed at byte {opcode}: unknown opcode 254\n      00 04 01 90 00 00 00 02 00 fe 00 00 00 00\n"
            ),
            "constant-pool index 9999 names no entry\n",
            "a jump leaves the code\n",
            "return\n      LineNumberTable: length = 4 // malformed at byte ",
            "constant-pool index 2 names an entry of the wrong kind, Class\n  00 02\n",
        ],
    );
}

#[test]
fn a_class_that_does_not_decode_keeps_its_bytes_in_every_view() {
    let scratch = Scratch::new();
    let good = scratch.demo_class("demo/Main");
    let bad_tag = [&good[..10], &[99], &good[11..]].concat();
    scratch.write(
        "a.jar",
        zip(&[
            stored("p/Cut.class", &good[..50]),
            stored("p/Tag.class", &bad_tag),
            stored("demo/Main.class", &good),
        ]),
    );
    let lines = "jarfs: p/Cut.class: at byte 50: the bytes end too early\njarfs: p/Tag.class: at byte 10: unknown constant-pool tag 99\n";
    for (options, directory) in [
        ("", "/Tag"),
        ("--view diff", "/Tag"),
        ("--flat", ""),
        ("--view api", ""),
        ("--view classes", ""),
    ] {
        let ran = scratch.run(&format!("rm -rf out; jarfs export {options} a.jar out 2>&1 | sort"));
        assert_eq!((ran.status, ran.out.as_str()), (1, lines), "{options}");
        assert_eq!(scratch.bytes(&format!("out/p{directory}/Tag.class")), bad_tag);
        assert_has(lines, &scratch.text(&format!("out/p{directory}/Tag.error")));
        assert_eq!(scratch.names("out/demo").len(), 1);
    }
    let ran = scratch.run("jarfs cat a.jar");
    assert_eq!(
        (ran.status, ran.err.as_str(), ran.out),
        (1, lines, scratch.sh("jarfs cat demo.jar demo.Main"))
    );
}
