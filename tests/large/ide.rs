//! Eclipse's Java language server, with a mount of the java view as a source root.

mod language_server;

use serde_json::{Value, json};

use crate::support::{Scratch, assert_has};
use language_server::LanguageServer;

const USER: &str = "import com.google.common.base.Joiner;
class Use { Joiner joiner() { return Joiner.on(\", \"); } }
";

struct Editor<'a> {
    scratch: &'a Scratch,
    server: LanguageServer,
    /// The address of the project's folder, with a final slash.
    root: String,
}

impl<'a> Editor<'a> {
    /// The set-up of `docs/editors.md`, in the folder `project`.
    fn start(scratch: &'a Scratch) -> Self {
        let home = std::env::var("JDTLS_HOME").expect("run scripts/test --large");
        // It looks for new versions of Gradle when it starts, so it gets no network.
        let mut command = scratch.shell(
            "exec unshare --net \"$CONDA_PREFIX/bin/jdtls\" -data data -configuration \"$PWD/configuration\" \"--jvm-arg=-Duser.home=$PWD\"",
        );
        command.env("CONDA_PREFIX", home).env("JAVA_HOME", crate::jdk(21));
        let mut server = LanguageServer::start(command);
        let root = format!("file://{}/", scratch.path("project").canonicalize().unwrap().display());
        let settings = json!({ "java": { "project": { "sourcePaths": ["src", "guava"] } } });
        server.request(
            "initialize",
            json!({
                "processId": std::process::id(),
                "rootUri": root,
                "capabilities": {},
                "initializationOptions": { "settings": settings, "triggerFiles": [format!("{root}src/Use.java")] },
            }),
        );
        server.notify("initialized", json!({}));
        server.wait_for(|message| message["params"]["type"] == "ServiceReady");
        Self { scratch, server, root }
    }

    /// Opens a file, and goes to the definition of the first `name` after `context`. Returns the
    /// file that it reaches, and its text from there on.
    fn follow(&mut self, path: &str, context: &str, name: &str) -> (String, String) {
        let (uri, text) = ([&self.root, path].concat(), self.text(path));
        let document = json!({ "uri": uri, "languageId": "java", "version": 1, "text": text });
        self.server.notify("textDocument/didOpen", json!({ "textDocument": document }));
        let start = text.find(context).unwrap();
        let before = &text[..start + text[start..].find(name).unwrap()];
        let position = json!({
            "line": before.matches('\n').count(),
            "character": before.rsplit('\n').next().unwrap().len(),
        });
        let found = self.server.request(
            "textDocument/definition",
            json!({ "textDocument": { "uri": uri }, "position": position }),
        );
        let target = found[0]["uri"].as_str().and_then(|uri| uri.strip_prefix(&self.root));
        let target = target.unwrap_or_else(|| panic!("{name} in {path} leads to {found}"));
        (target.to_owned(), self.text_from(target, &found[0]["range"]["start"]))
    }

    fn text(&self, path: &str) -> String {
        self.scratch.text(&format!("project/{path}"))
    }

    fn text_from(&self, path: &str, position: &Value) -> String {
        let number = |name: &str| position[name].as_u64().unwrap() as usize;
        let lines: String = self.text(path).split_inclusive('\n').skip(number("line")).collect();
        lines[number("character")..].to_owned()
    }
}

#[test]
fn go_to_definition_leads_into_a_mounted_library_and_across_its_files() {
    let scratch = Scratch::new();
    scratch.write("project/src/Use.java", USER);
    scratch.sh("jarfs mount --view java /usr/share/java/guava.jar project/guava");
    let mut editor = Editor::start(&scratch);

    let (joiner, text) = editor.follow("src/Use.java", "return", "on(");
    assert_eq!(joiner, "guava/com/google/common/base/Joiner.java");
    assert!(text.starts_with("on(String separator)"), "{text:.200}");

    // The method has many overloads, and only types can tell which is meant.
    let (preconditions, text) = editor.follow(&joiner, "Joiner(String separator)", "checkNotNull(");
    assert_eq!(preconditions, "guava/com/google/common/base/Preconditions.java");
    assert_has(text.lines().next().unwrap(), "T reference) {");
}
