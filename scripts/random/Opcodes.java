/** Opcodes of JVMS 6.5. Where they form a run, only the first and last have names. */
final class Opcodes {
    static final int NOP = 0, ACONST_NULL = 1, ICONST_0 = 3, BIPUSH = 16, LDC_W = 19, LDC2_W = 20,
            ILOAD = 21, IALOAD = 46, ISTORE = 54, ASTORE = 58, IASTORE = 79, POP = 87, POP2 = 88,
            DUP = 89, DUP2 = 92, SWAP = 95, IADD = 96, INEG = 116, ISHL = 120, IAND = 126,
            IINC = 132, I2L = 133, I2B = 145, I2S = 147, LCMP = 148, FCMPL = 149, FCMPG = 150,
            DCMPL = 151, DCMPG = 152, IFEQ = 153, IFGT = 157, IFLE = 158, IF_ICMPEQ = 159,
            IF_ICMPLE = 164, GOTO = 167, JSR = 168, RET = 169, TABLESWITCH = 170,
            LOOKUPSWITCH = 171, IRETURN = 172, INVOKEVIRTUAL = 182, INVOKESPECIAL = 183,
            INVOKESTATIC = 184, NEW = 187, NEWARRAY = 188, ARRAYLENGTH = 190, ATHROW = 191,
            CHECKCAST = 192, INSTANCEOF = 193, IFNULL = 198, IFNONNULL = 199;

    private Opcodes() {}
}
