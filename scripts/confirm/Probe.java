import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.instruction.ConstantInstruction.LoadConstantInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LineNumber;
import java.lang.classfile.instruction.NewMultiArrayInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.classfile.instruction.NewReferenceArrayInstruction;
import java.lang.classfile.instruction.TypeCheckInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * One attempt to make the JVM throw. A class gets `code` as its initializer, and of its own code
 * keeps only the method `verified`. If `isDetached`, it also loses its supertypes, so that it loads
 * without them. The class `instantiated` stops being abstract, so that its constructor can be called.
 */
record Probe(
        String className,
        Consumer<CodeBuilder> code,
        MethodModel verified,
        String instantiated,
        boolean isDetached) {

    static List<Probe> allFor(Finding finding, URLClassLoader jars) {
        String name = finding.className();
        List<Probe> probes = new ArrayList<>();
        if (finding.file().endsWith(".header")) {
            probes.add(new Probe(name, code -> {}, null, null, false));
            if (finding.isAboutMember()) {
                probes.add(new Probe(name, code -> call(finding, code), null, null, false));
            }
            // The JVM stops at the first supertype that is at fault.
            ClassModel model = ProbeLoader.parse(jars, name);
            for (ClassEntry supertype : ProbeLoader.supertypes(model)) {
                probes.add(new Probe(name, code -> resolve(supertype, code), null, null, true));
            }
            return probes;
        }
        boolean isDetached = new Probe(name, code -> {}, null, null, false).run(jars) != null;
        for (MethodModel method : ProbeLoader.parse(jars, name).methods()) {
            String stem = method.methodName().stringValue().replace("<init>", "new").replace("<clinit>", "static");
            if (method.code().isPresent() && finding.file().contains(stem)) {
                addInstructions(finding, method.code().get(), isDetached, probes);
                probes.add(new Probe(name, code -> {}, method, null, isDetached));
            }
        }
        // The verifier stops at the first class that it misses, so a later one is resolved alone.
        if (finding.error().equals("NoClassDefFoundError")) {
            ClassDesc missing = ClassDesc.of(finding.symbol());
            probes.add(new Probe(name, code -> code.iconst_0().anewarray(missing), null, null, isDetached));
        }
        return probes;
    }

    private static void addInstructions(
            Finding finding, CodeModel body, boolean isDetached, List<Probe> probes) {
        int line = 0;
        for (CodeElement element : body) {
            if (element instanceof LineNumber number) {
                line = number.line();
            }
            Consumer<CodeBuilder> code = finding.line() == 0 || line == finding.line() ? alone(element) : null;
            if (code != null) {
                String owner = element instanceof InvokeInstruction call ? call.owner().asInternalName() : null;
                probes.add(new Probe(finding.className(), code, null, owner, isDetached));
            }
        }
    }

    /** The instruction with zeros for its operands, or null if it links nothing. */
    private static Consumer<CodeBuilder> alone(CodeElement element) {
        return switch (element) {
            case FieldInstruction field -> code -> {
                code.aconst_null();
                if (field.opcode() == Opcode.PUTFIELD || field.opcode() == Opcode.PUTSTATIC) {
                    pushZeros(List.of(field.typeSymbol()), code);
                }
                code.with(field);
            };
            case InvokeInstruction call -> code -> {
                if (call.name().equalsString("<init>")) {
                    code.new_(call.owner());
                } else {
                    code.aconst_null();
                }
                pushZeros(call.typeSymbol().parameterList(), code).with(call);
            };
            case InvokeDynamicInstruction site ->
                    code -> pushZeros(site.typeSymbol().parameterList(), code).with(site);
            case NewObjectInstruction creation -> code -> code.with(creation);
            case LoadConstantInstruction constant -> code -> code.with(constant);
            case TypeCheckInstruction test -> code -> resolve(test.type(), code);
            case NewReferenceArrayInstruction array -> code -> resolve(array.componentType(), code);
            case NewMultiArrayInstruction array -> code -> resolve(array.arrayType(), code);
            default -> null;
        };
    }

    /** A cast of null resolves nothing, and old classes cannot load a class constant. */
    private static void resolve(ClassEntry type, CodeBuilder code) {
        code.iconst_0().anewarray(type);
    }

    /** Calls the finding's method on an instance of its class. */
    private static void call(Finding finding, CodeBuilder code) {
        ClassDesc self = ClassDesc.ofInternalName(finding.className());
        MethodTypeDesc type = MethodTypeDesc.ofDescriptor(finding.descriptor());
        MethodTypeDesc allocate = MethodTypeDesc.of(ConstantDescs.CD_Object);
        code.invokestatic(ClassDesc.of("ProbeLoader"), "allocate", allocate).checkcast(self);
        pushZeros(type.parameterList(), code).invokevirtual(self, finding.name(), type);
    }

    private static CodeBuilder pushZeros(List<ClassDesc> types, CodeBuilder code) {
        for (ClassDesc type : types) {
            switch (TypeKind.from(type)) {
                case REFERENCE -> code.aconst_null();
                case LONG -> code.lconst_0();
                case FLOAT -> code.fconst_0();
                case DOUBLE -> code.dconst_0();
                default -> code.iconst_0();
            }
        }
        return code;
    }

    /** What the JVM throws, or null. */
    Throwable run(URLClassLoader jars) {
        try {
            Class.forName(className.replace('/', '.'), true, new ProbeLoader(jars, this));
            return null;
        } catch (ClassNotFoundException | LinkageError thrown) {
            return thrown;
        }
    }
}
