//! The files that `--show refs` and `--show tags` add to a tree.

use crate::support::{Scratch, assert_has, eventually};

const LIBRARY: &str = "package p;
    public class Base { public int first, second; public void run() {} public static class Heir extends Base {} }";

fn compile_user(scratch: &Scratch, body: &str) {
    let code = format!("class User {{ void use(p.Base.Heir heir, int[] all) {{ {body} }} }}");
    scratch.compile("app", "-cp lib", &[("User.java", &code)]);
    scratch.sh("jar -cf next.jar -C app .; mv next.jar app.jar");
}

fn compiled() -> Scratch {
    let scratch = Scratch::new();
    scratch.compile("lib", "", &[("Base.java", LIBRARY)]);
    compile_user(&scratch, "heir.run();");
    scratch
}

#[test]
fn a_refs_file_has_the_text_of_the_command() {
    let scratch = compiled();
    let expected = scratch.sh("jarfs refs app.jar:lib p.Base");
    assert_has(
        &expected,
        "call\tp.Base.run:()V\tapp/User/use,Base.Heir,int+.method\tUser.java:1\n",
    );
    scratch.sh("jarfs export --show refs app.jar:lib out; jarfs export --flat --show refs app.jar:lib flat");
    assert_eq!(scratch.text("out/lib/p/Base/Base.refs"), expected);
    assert_eq!(scratch.text("flat/lib/p/Base.refs"), expected);
}

#[test]
fn both_follow_a_rebuild_of_another_jar() {
    let scratch = compiled();
    scratch.sh("jarfs mount --show refs,tags app.jar:lib mnt");
    let text = |name: &str| scratch.run(&format!("cat mnt/{name}")).out;
    let (refs, alias) = ("lib/p/Base/Base.refs", "\np.Base$Heir.second:I\t");
    assert!(text(refs).contains("call\tp.Base.run") && !text("tags").contains(alias));
    compile_user(&scratch, "heir.second++;");
    eventually("the new uses", || {
        text(refs).contains("write\tp.Base.second:I") && text("tags").contains(alias)
    });
    assert!(!text(refs).contains("call\tp.Base.run"));
    scratch.sh("jarfs export --show refs,tags app.jar:lib out; diff -r mnt out");
}

#[test]
fn every_tag_points_at_its_declaration_in_each_layout() {
    let scratch = compiled();
    compile_user(&scratch, "heir.run(); heir.second = all.clone().length;");
    for (number, options) in
        ["", "--flat", "--merge", "--view diff --show offsets"].iter().enumerate()
    {
        scratch.sh(&format!("jarfs export --show tags {options} app.jar:lib {number}; LC_ALL=C sort -c {number}/tags"));
        let tags = scratch.text(&format!("{number}/tags"));
        let declaration = |symbol: &str| {
            let tag = tags.lines().find_map(|line| line.strip_prefix(&format!("{symbol}\t")));
            let (path, line) =
                tag.unwrap_or_else(|| panic!("no {symbol} in {tags}")).split_once('\t').unwrap();
            let text = scratch.text(&format!("{number}/{path}"));
            text.lines().nth(line.parse::<usize>().unwrap() - 1).unwrap().trim().to_owned()
        };
        assert_eq!(declaration("p.Base"), "public class p.Base");
        assert_eq!(declaration("p.Base.first:I"), "public int first;");
        assert_eq!(declaration("p.Base$Heir.second:I"), "public int second;");
        assert_eq!(declaration("p.Base$Heir.run:()V"), "public void run();");
        assert!(!tags.contains("java.lang.Object"), "the JDK is not in the tree");
    }
}

#[test]
fn a_tag_leads_to_the_copy_that_wins_and_never_to_a_command() {
    let scratch = compiled();
    scratch.sh("cp -r lib zlib; cp -r app '`date`'; touch zlib/tags");
    let tags = scratch.sh("jarfs cat --show tags 'zlib:lib:`date`' tags");
    assert_has(&tags, "\np.Base\tzlib/p/Base/Base.header\t1\n");
    assert!(!tags.contains("\tlib/") && !tags.contains('`'), "{tags}");
    assert_eq!(
        scratch.sh("jarfs mount --show tags zlib mnt; ls mnt; wc -c <mnt/tags"),
        "p\ntags\ntags~2\n0\n"
    );
}

#[test]
fn options_without_an_effect_get_a_warning_and_a_wrong_jdk_an_error() {
    let scratch = compiled();
    for (number, (options, warning)) in [
        ("--view api --show refs app.jar", "--show refs has no effect in the api view"),
        ("--changes --show tags app.jar lib", "--show tags has no effect in a comparison"),
        ("--jdk none app.jar", "--jdk has no effect"),
    ]
    .into_iter()
    .enumerate()
    {
        assert_has(&scratch.run(&format!("jarfs export {options} {number}")).err, warning);
    }
    assert_has(
        &scratch.refusal("jarfs mount --show refs --jdk lib app.jar mnt"),
        "there is no JDK here",
    );
}
