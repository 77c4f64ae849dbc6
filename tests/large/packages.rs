//! jarfs as users install it, outside the checkout.

use crate::in_namespace;
use crate::support::manual::blocks;
use crate::support::{Scratch, assert_has};

const MOUNTS_A_JAR: &str =
    "jarfs mount demo.jar mnt; cat mnt/demo/settings.properties; jarfs unmount mnt";

/// The builds share their dependencies, and need no tuning to show that they work.
const QUICK_BUILD: &str = "export CARGO_TARGET_DIR=$PROJECT/target/install CARGO_PROFILE_RELEASE_LTO=off \
    CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_CODEGEN_UNITS=16";

/// Puts a writable layer over the system's directories, so that an installation leaves no trace.
const OVERLAY: &str = r#"
    for top in usr var etc; do mkdir -p layer/$top work/$top; mount -t overlay -o lowerdir=/$top,upperdir=layer/$top,workdir=work/$top overlay /$top; done
    export PATH=${PATH#*:}; if command -v jarfs; then exit 1; fi
"#;

/// A call of each command that needs no mount, and what it prints. `broken.jar` lacks a class.
const CALLS_WITHOUT_A_MOUNT: [(&str, &str); 5] = [
    (
        "cat --view java demo.jar demo.Main.answer",
        "static int answer(int a, int b) {\n    return a * b;\n}\n",
    ),
    ("which demo.jar demo.Flow", "demo.Flow\t.\twins\n"),
    (
        "refs demo.jar demo.Main.answer",
        "call\tdemo.Main.answer:(II)I\tdemo/Main/main,String+.method\tMain.java:8\n",
    ),
    (
        "check broken.jar",
        "NoClassDefFoundError\tdemo.shapes.Shape$Square\tdemo/Main/main,String+.method\tMain.java:9\n",
    ),
    ("diff --summary demo.jar broken.jar", "D demo/shapes/Shape$Square/\n"),
];

/// Checks the binary at this path, and not the one that the tests are built with.
#[track_caller]
fn assert_works_without_a_mount(scratch: &Scratch, binary: &str) {
    scratch.sh("cp demo.jar broken.jar; zip -qd broken.jar 'demo/shapes/Shape$Square.class'");
    for (arguments, expected) in CALLS_WITHOUT_A_MOUNT {
        let ran = scratch.run(&format!("JAVA_HOME=$JDK {binary} {arguments}"));
        let status = i32::from(arguments.contains("broken.jar"));
        assert_eq!((ran.status, &*ran.out, &*ran.err), (status, expected, ""), "{arguments}");
    }
}

fn installation_commands() -> [String; 4] {
    blocks("docs/install.md", "sh").try_into().expect("the page has changed")
}

#[test]
fn mount_8_finds_the_binary_only_once_it_is_copied_as_the_manual_says() {
    let scratch = Scratch::new();
    let [_, copy, _, _] = installation_commands();
    let body = format!(
        r#"{OVERLAY}
        sudo() {{ "$@"; }}; mkdir mnt; PATH=$(dirname "$JARFS"):$PATH
        if mount -t fuse.jarfs demo.jar mnt; then exit 1; fi; {copy}
        mount -t fuse.jarfs demo.jar mnt -o 'uid=12,nosymfollow,allow_root,auto_unmount,fsname="a,b"'
        stat -c %u mnt/demo; findmnt -no SOURCE mnt; umount mnt"#
    );
    assert_eq!(scratch.sh(&in_namespace(&scratch, &body)), "12\na,b\n");
}

#[test]
fn the_deb_brings_the_manual_and_serves_mount_8() {
    let scratch = Scratch::new();
    let [_, _, install, _] = installation_commands();
    let fstab = &blocks("docs/usage.md", "fstab")[0];
    let body = format!(
        r#"{OVERLAY}
        sudo() {{ "$@"; }}; rm -f /etc/dpkg/dpkg.cfg.d/*; (cd "$PROJECT"; {install}) >&2; {MOUNTS_A_JAR}
        man jarfs | sed -n 1p; man 5 jarfs | sed -n 1p; ldd /usr/bin/jarfs; cp /usr/bin/jarfs installed
        mount -t fuse.jarfs demo.jar mnt -o view=diff; ls mnt/demo/Main; umount mnt
        mount -t tmpfs none /srv; cp demo.jar /srv/app.jar; mkdir /srv/app; echo '{fstab}' > /etc/fstab; mount /srv/app; ls /srv/app/demo; umount /srv/app
        vim -Nesu NONE -i NONE --cmd 'syntax on' -c 'put =b:current_syntax . \" in vim\" | print | quit!' x.method
        ls /usr/share/{{bash-completion/completions/jarfs,zsh/vendor-completions/_jarfs,fish/vendor_completions.d/jarfs.fish,jarfs/jarfs.vsix}}"#
    );
    let said = scratch.sh(&in_namespace(&scratch, &body));
    for part in [
        "name=demo\n",
        "JARFS(1)",
        "JARFS(5)",
        "greeting.method\n",
        "Main.listing\n",
        "jarfs in vim",
    ] {
        assert_has(&said, part);
    }
    assert!(
        !said.contains("Main.class") && !said.contains("libfuse") && !said.contains("libjvm"),
        "{said}"
    );
    assert_works_without_a_mount(&scratch, "./installed");
}

#[test]
fn cargo_installs_from_a_git_url_and_from_the_crate() {
    let scratch = Scratch::new();
    let [from_git, _, _, without_fuse] = installation_commands();
    let setup = format!(
        "{QUICK_BUILD}; export CARGO_INSTALL_ROOT=$PWD/root PATH=$PWD/root/bin:${{PATH#*:}}"
    );
    let from_crate = "rm -rf $CARGO_TARGET_DIR/package; cargo package --allow-dirty --no-verify --manifest-path $PROJECT/Cargo.toml; mkdir crate
        tar -xf $CARGO_TARGET_DIR/package/jarfs-*.crate -C crate --strip-components 1; cargo install --locked --path crate";
    for install in [&format!("URL=file://$PROJECT; {from_git}"), from_crate] {
        assert_eq!(
            scratch.sh(&format!("{setup}; rm -rf root; {install}\n{MOUNTS_A_JAR}")),
            "name=demo\n"
        );
        assert_works_without_a_mount(&scratch, "root/bin/jarfs");
    }
    let script = format!(
        "{setup}; rm -r root; (cd crate; {without_fuse}); jarfs export demo.jar out; jarfs cat demo.jar demo.Main | sed -n 1p"
    );
    assert_eq!(scratch.sh(&script), "public class demo.Main\n");
    assert_works_without_a_mount(&scratch, "root/bin/jarfs");
    assert_has(&scratch.refusal("root/bin/jarfs mount demo.jar mnt"), "built without FUSE");
}

#[test]
fn the_readmes_first_commands_mount_a_jar_and_test() {
    let scratch = Scratch::new();
    let block = &blocks("README.md", "sh")[0];
    let [mount, "scripts/test"] =
        block.lines().map(|line| line.split(" #").next().unwrap().trim()).collect::<Vec<_>>()[..]
    else {
        panic!("the first commands have changed: {block}")
    };
    // The second command is what runs the other suite.
    let script = format!(
        "ln -s $PROJECT/{{Cargo.toml,Cargo.lock,src,tests}} .; {QUICK_BUILD}
        {mount}; cat mnt/demo/settings.properties"
    );
    assert_eq!(scratch.sh(&script), "name=demo\n");
}

#[test]
fn a_build_for_an_old_glibc_mounts_reads_and_unmounts() {
    let scratch = Scratch::new();
    let prefixes = ["GLIBC_2_17", "GLIBC_2_28"]
        .map(|variable| std::env::var(variable).expect("run scripts/test --large"));
    let sysroot = |prefix: &str| format!("{prefix}/x86_64-conda-linux-gnu/sysroot");
    let (oldest, libgcc) = (sysroot(&prefixes[0]), format!("{}/lib", prefixes[0]));
    // Only the last step differs from the other builds, so their dependencies serve this one too.
    scratch.sh(&format!(
        "{QUICK_BUILD}; cargo rustc --locked --release --bin jarfs --manifest-path $PROJECT/Cargo.toml -- \
        --emit link=$PWD/old -L '{libgcc}' -L '{oldest}/usr/lib64' -C link-arg=-B'{oldest}/usr/lib64' -C link-arg=--sysroot='{oldest}'"
    ));
    for prefix in &prefixes {
        let libraries = format!("{}/lib64", sysroot(prefix));
        let script = format!(
            r#"old=('{libraries}/ld-linux-x86-64.so.2' --library-path '{libraries}:{libgcc}' ./old)
            jarfs() {{ timeout 30 "${{old[@]}}" "$@"; }}
            serve() {{ "${{old[@]}}" mount -f demo.jar mnt &> log & until grep -qF "$PWD/mnt " /proc/mounts; do sleep 0.01; done; }}
            end() {{ timeout 30 cat mnt/demo/settings.properties; kill -$1 $!; wait $! || true; }}
            # Until the kernel has forgotten the attributes, even a dead mount answers `lstat`.
            die() {{ end KILL; while [ -e mnt ]; do sleep 0.1; done; }}
            ln -sfn mnt link; serve; end TERM
            serve; die; jarfs unmount link/
            serve; die; {MOUNTS_A_JAR}"#
        );
        assert_eq!(scratch.sh(&script), "name=demo\n".repeat(4));
        assert_eq!(scratch.mounts(), [""; 0]);
    }
}
