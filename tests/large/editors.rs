//! Syntax highlighting, in VS Code's own TextMate engine and in Vim.

use crate::support::Scratch;

/// A piece of text, its TextMate scope and its Vim group.
const EXPECTED: &[(&str, &str, &str)] = &[
    ("public", "storage.modifier", "Modifier"),
    ("throws", "keyword.other", "Keyword"),
    ("int", "storage.type.primitive", "Primitive"),
    ("largest", "entity.name.function", "Method"),
    ("<init>", "entity.name.function", "Method"),
    ("invokevirtual", "keyword.control.instruction", "Instruction"),
    ("iconst_m1", "keyword.control.instruction", "Instruction"),
    ("dup", "keyword.control.instruction", "Instruction"),
    ("2", "entity.name.label", "Label"),
    (".line", "keyword.other.directive", "Line"),
    ("start local", "keyword.other.directive", "Directive"),
    ("/* best */", "comment.block", "Comment"),
    ("// append", "comment.line.double-slash", "Comment"),
    ("missing", "string.quoted.double", "String"),
    ("\\ud800", "constant.character.escape", "Escape"),
    ("'!'", "string.quoted.single", "String"),
    ("-1L", "constant.numeric", "Number"),
    ("5.0E-324d", "constant.numeric", "Number"),
    ("ACC_STATIC", "constant.language", "Constant"),
    ("@java.lang.Deprecated", "storage.type.annotation", "Annotation"),
    ("LocalVariableTable", "entity.name.tag", "Title"),
    ("(Ljava/io/Reader;)I", "entity.name.type", "Descriptor"),
];

/// Checks the tokens that `command` prints for a whole listing and for the pieces of one.
fn assert_highlights(scratch: &Scratch, command: &str, pick: impl Fn(&str, &str) -> String) {
    scratch.sh("jarfs cat demo.jar > whole.listing; jarfs export demo.jar out; cat out/demo/{Flow,Constants,Note}/*.{method,attr} out/demo/Constants/*.fields > pieces.method");
    for file in ["whole.listing", "pieces.method"] {
        let tokens = scratch.sh(&command.replace("FILE", file));
        let tokens: Vec<_> = tokens.lines().filter_map(|it| it.split_once('\t')).collect();
        for (text, scope, group) in EXPECTED {
            let kind = pick(scope, group);
            let is_it = |(found, piece): &(&str, &str)| {
                *found == kind && piece.trim_matches([' ', '"', ':']) == *text
            };
            assert!(tokens.iter().any(is_it), "{text} is never {kind} in {file}");
        }
        // A word of the listing is no instruction, and no instruction is anything else.
        let instruction = pick("keyword.control.instruction", "Instruction");
        for (kind, piece) in tokens {
            assert!(
                !["public", "from", "descriptor", "default"].contains(&piece.trim())
                    || kind != instruction,
                "{piece}"
            );
            assert!(
                !["aload", "return", "goto", "ldc"].contains(&piece.trim()) || kind == instruction,
                "{piece} is {kind}"
            );
        }
    }
}

#[test]
fn the_packed_extension_highlights_in_a_textmate_engine() {
    let scratch = Scratch::new();
    scratch.sh("$PROJECT/scripts/build-vsix jarfs.vsix; unzip -q jarfs.vsix; python3 -c 'import sys, xml.dom.minidom as x; [x.parse(it) for it in sys.argv[1:]]' extension.vsixmanifest *.xml");
    assert_highlights(
        &scratch,
        "node $PROJECT/tests/textmate/scopes.ts extension FILE",
        |scope, _| format!("{scope}.jarfs"),
    );
}

#[test]
fn vim_highlights() {
    let scratch = Scratch::new();
    scratch.write(
        "groups.vim",
        r#"
        let tokens = []
        for row in range(1, line('$'))
          let last = -1
          for column in range(1, col([row, '$']) - 1)
            let group = synID(row, column, 1)
            if group != last | call add(tokens, synIDattr(group, 'name') . "\t") | endif
            let [tokens[-1], last] = [tokens[-1] . getline(row)[column - 1], group]
          endfor
        endfor
        call writefile(tokens, 'tokens')
        quit"#,
    );
    let vim = "vim -Nesu NONE -i NONE --cmd \"set rtp+=$PROJECT/editors/vim enc=utf-8\" --cmd 'syntax on' -S groups.vim FILE; cat tokens";
    assert_highlights(&scratch, vim, |_, group| format!("jarfs{group}"));
}

#[test]
fn vim_follows_references_in_a_mount() {
    let scratch = Scratch::new();
    let code = "class Base { static class Inner { int first, second; void run() {} } }
        class Heir extends Base.Inner {}
        class X { java.util.List<Heir> all; int use(Heir heir) { heir.run(); return heir.second; } }";
    scratch.compile("app", "", &[("X.java", code)]);
    scratch.sh("jarfs mount --show tags app mnt");
    let follow = |file: &str, cursor: &str| {
        let report = "put =expand('%:.') . ' ' . getline('.') | print | quit!";
        scratch.write(
            "follow.vim",
            format!(
                "call search('{cursor}')\nexecute \"normal! \\<C-]>\"\nset noreadonly\n{report}\n"
            ),
        );
        scratch.sh(&format!("vim -Nesu NONE -i NONE --cmd \"set rtp+=$PROJECT/editors/vim\" --cmd 'filetype plugin on' -S follow.vim mnt/X/{file} </dev/null"))
    };
    let method = "use,Heir.method";
    assert_eq!(follow(method, "run:"), "mnt/Base$Inner/run.method void run();\n");
    assert_eq!(follow(method, "getfield"), "mnt/Base$Inner/Base$Inner.fields int second;\n");
    for (file, cursor) in [(method, "Heir;"), ("X.fields", "Heir>")] {
        assert_eq!(follow(file, cursor), "mnt/Heir/Heir.header class Heir extends Base$Inner\n");
    }
}
