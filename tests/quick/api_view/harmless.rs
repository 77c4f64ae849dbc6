//! Changes that no caller can notice give no difference.

use super::versions::Versions;

#[test]
fn the_order_of_throws_and_of_interfaces() {
    let versions = Versions::new(
        &["public class A implements Serializable, Cloneable {
            public void f() throws IOException, InterruptedException {}
            public <E extends Error> void g() throws IOException, E, IOException {} }"],
        &["public class A implements Cloneable, Serializable {
            public void f() throws InterruptedException, IOException {}
            public <E extends Error> void g() throws E, IOException {} }"],
    );
    versions.assert_still_works("new A().f(); new A().g();");
    versions.assert_differences(&[]);
}
