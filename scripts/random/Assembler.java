import java.util.ArrayList;
import java.util.List;

/** Encodes the instructions and the exception table of one method. */
final class Assembler {
    static final class Label {
        int offset;
    }

    private record Reference(int position, int width, int origin, Label target) {}

    private final ClassFile.Bytes code = new ClassFile.Bytes();
    private final ClassFile.Bytes handlers = new ClassFile.Bytes();
    private final List<Reference> references = new ArrayList<>();
    private final List<Integer> starts = new ArrayList<>();
    private int handlerCount;

    /** The offsets of the instructions so far. */
    List<Integer> starts() {
        return List.copyOf(starts);
    }

    int offset() {
        return code.size();
    }

    void place(Label label) {
        label.offset = offset();
    }

    void emit(int opcode, long... operandBytes) {
        starts.add(offset());
        code.put(1, opcode).put(1, operandBytes);
    }

    void emitWithIndex(int opcode, int poolIndex) {
        emit(opcode, poolIndex >> 8, poolIndex);
    }

    void jump(int opcode, Label target) {
        int origin = offset();
        emit(opcode);
        refer(2, origin, target);
    }

    /** The keys ascend, and for a tableswitch they are consecutive. */
    void select(int opcode, List<Integer> keys, List<Label> targets, Label otherwise) {
        int origin = offset();
        emit(opcode);
        code.put(new byte[-offset() & 3]);
        refer(4, origin, otherwise);
        if (opcode == Opcodes.TABLESWITCH) {
            code.put(4, keys.get(0), keys.get(keys.size() - 1));
        } else {
            code.put(4, keys.size());
        }
        for (int index = 0; index < keys.size(); index++) {
            if (opcode == Opcodes.LOOKUPSWITCH) {
                code.put(4, keys.get(index));
            }
            refer(4, origin, targets.get(index));
        }
    }

    void protect(int start, int end, Label handler, int typeIndex) {
        handlers.put(2, start, end, handler.offset, typeIndex);
        handlerCount++;
    }

    byte[] codeAttribute(int maxStack, int maxLocals) {
        byte[] bytes = code.toArray();
        for (Reference reference : references) {
            int distance = reference.target().offset - reference.origin();
            byte[] encoded = new ClassFile.Bytes().put(reference.width(), distance).toArray();
            System.arraycopy(encoded, 0, bytes, reference.position(), encoded.length);
        }
        return new ClassFile.Bytes().put(2, maxStack, maxLocals).put(4, bytes.length).put(bytes)
                .put(2, handlerCount).put(handlers.toArray()).put(2, 0).toArray();
    }

    private void refer(int width, int origin, Label target) {
        references.add(new Reference(offset(), width, origin, target));
        code.put(width, 0);
    }
}
