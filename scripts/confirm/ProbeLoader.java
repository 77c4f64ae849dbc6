import static java.lang.classfile.ClassFile.ACC_ABSTRACT;
import static java.lang.classfile.ClassFile.ACC_INTERFACE;
import static java.lang.classfile.ClassFile.ACC_STATIC;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.AccessFlags;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassElement;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.Interfaces;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Superclass;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.constant.ConstantDescs;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Loads the jars' classes with their declarations but without their code, so that none of it runs. */
public class ProbeLoader extends ClassLoader {
    private static final Set<String> JDK_PACKAGES = ModuleLayer.boot().modules().stream()
            .flatMap(module -> module.getPackages().stream())
            .collect(Collectors.toSet());
    private static final ClassFile FORMAT = ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS);

    private final URLClassLoader jars;
    private final Probe probe;

    ProbeLoader(URLClassLoader jars, Probe probe) {
        super(null);
        this.jars = jars;
        this.probe = probe;
    }

    /** An instance of the class that calls this, made without a constructor. */
    public static Object allocate() throws ReflectiveOperationException {
        var walker = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
        Class<?> unsafe = Class.forName("sun.misc.Unsafe");
        var instance = unsafe.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        var allocate = unsafe.getMethod("allocateInstance", Class.class);
        return allocate.invoke(instance.get(null), walker.getCallerClass());
    }

    /** Null if no jar has the class of this internal name. */
    static ClassModel parse(URLClassLoader jars, String name) {
        URL url = jars.findResource(name + ".class");
        try (InputStream bytes = url == null ? null : url.openStream()) {
            return bytes == null ? null : FORMAT.parse(bytes.readAllBytes());
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    static List<ClassEntry> supertypes(ClassModel model) {
        return Stream.concat(model.superclass().stream(), model.interfaces().stream()).toList();
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.equals(ProbeLoader.class.getName())) {
            return ProbeLoader.class;
        } else if (JDK_PACKAGES.contains(name.substring(0, Math.max(name.lastIndexOf('.'), 0)))) {
            return getSystemClassLoader().loadClass(name);
        } else if (findLoadedClass(name) instanceof Class<?> loaded) {
            return loaded;
        }
        ClassModel model = parse(jars, name.replace('.', '/'));
        if (model == null) {
            throw new ClassNotFoundException(name);
        }
        byte[] bytes = rewrite(model);
        return defineClass(name, bytes, 0, bytes.length);
    }

    private byte[] rewrite(ClassModel model) {
        String name = model.thisClass().asInternalName();
        ClassTransform transform = (builder, element) -> rewrite(name, builder, element);
        if (name.equals(probe.className())) {
            transform = transform.andThen(ClassTransform.endHandler(builder -> builder.withMethodBody(
                    "<clinit>", ConstantDescs.MTD_void, ACC_STATIC, probe.code().andThen(code -> code.return_()))));
        }
        return FORMAT.transformClass(model, transform);
    }

    private void rewrite(String name, ClassBuilder builder, ClassElement element) {
        boolean isProbed = name.equals(probe.className());
        switch (element) {
            case Superclass _ when isProbed && probe.isDetached() -> builder.withSuperclass(ConstantDescs.CD_Object);
            case Interfaces _ when isProbed && probe.isDetached() -> {}
            case AccessFlags flags when name.equals(probe.instantiated()) && (flags.flagsMask() & ACC_INTERFACE) == 0 ->
                    builder.withFlags(flags.flagsMask() & ~ACC_ABSTRACT);
            case MethodModel method when isProbed && isVerified(method) -> keep(method, builder);
            case MethodModel method when method.methodName().equalsString("<clinit>") -> {}
            case MethodModel method when method.code().isPresent() -> builder.withMethodBody(
                    method.methodName(), method.methodType(), method.flags().flagsMask(), code -> code.aconst_null().athrow());
            default -> builder.with(element);
        }
    }

    private boolean isVerified(MethodModel method) {
        return probe.verified() instanceof MethodModel verified
                && verified.methodName().equals(method.methodName())
                && verified.methodType().equals(method.methodType());
    }

    /** An initializer gets another name, so that it is verified and not run. */
    private static void keep(MethodModel method, ClassBuilder builder) {
        if (method.methodName().equalsString("<clinit>")) {
            builder.withMethod("initializer$", ConstantDescs.MTD_void, ACC_STATIC, copy -> copy.with(method.code().get()));
        } else {
            builder.with(method);
        }
    }
}
