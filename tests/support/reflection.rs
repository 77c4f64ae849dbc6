//! What the JVM's reflection says about a class.

use super::Scratch;

/// Prints `expression`, in which `a` is the class `A` that `bytes` define.
pub fn reflect(scratch: &Scratch, bytes: &[u8], expression: &str) -> String {
    let body = format!("Class<?> a = Class.forName(\"A\"); System.out.print({expression});");
    let main = "public static void main(String[] arguments) throws Exception";
    scratch.write("Reflect.java", format!("class Reflect {{ {main} {{ {body} }} }}"));
    scratch.write("A.class", bytes);
    scratch.sh("java -cp . Reflect.java")
}
