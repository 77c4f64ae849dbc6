//! A tree that is built again as a whole. This is no unit test, because it reaches nearly the whole
//! library, which would then be compiled twice.

use std::sync::Arc;
use std::sync::mpsc::channel;
use std::time::Duration;

use jarfs::error::Error;
use jarfs::source::Store;
use jarfs::source::host::{HostOptions, Observer};
use jarfs::tree::{Inputs, Progress, ReloadingTree, Tree};
use parking_lot::Mutex;

use crate::support::Scratch;

#[test]
fn an_old_node_is_stale_at_once_while_the_tree_is_built_again() {
    let scratch = Scratch::new();
    let inputs = Inputs::open(&[scratch.path("demo.jar")], Default::default(), Default::default());
    let inner = inputs.unwrap().into_tree(&|| ()).unwrap();
    let old = inner.root();
    let store = Store::new(HostOptions { follows: true, excluded: None }, None, 1 << 20);
    let ((started, starts), (allow, allowed)) = (channel(), channel());
    let allowed = Mutex::new(allowed);
    let build = move |observer: &Observer, _: Progress| {
        observer.distrust();
        started.send(()).unwrap();
        allowed.lock().recv_timeout(Duration::from_secs(20)).expect("a request has waited");
        Ok(Arc::clone(&inner))
    };
    allow.send(()).unwrap();
    let tree = ReloadingTree::new(store, Box::new(build), &|| ()).unwrap();
    starts.recv().unwrap();
    assert!(tree.stat(old).is_ok());
    std::thread::scope(|scope| {
        // A change is noticed at most twice a second.
        std::thread::sleep(Duration::from_millis(600));
        scope.spawn(|| tree.stat(tree.root()).unwrap());
        starts.recv_timeout(Duration::from_secs(20)).unwrap();
        assert!(matches!(tree.stat(old), Err(Error::Stale)));
        allow.send(()).unwrap();
    });
}
