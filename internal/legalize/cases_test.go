package legalize_test

import (
	"fmt"
	"strings"
)

// shape is an integer or a vector of integers.
type shape struct{ lanes, bits int }

func (s shape) of(scalar string) string {
	if s.lanes == 0 {
		return scalar
	}
	return fmt.Sprintf("<%d x %s>", s.lanes, scalar)
}

func (s shape) String() string { return s.of(fmt.Sprint("i", s.bits)) }

// stored has whole bytes, so that no bit in memory is unspecified.
func (s shape) stored() shape { return shape{s.lanes, (s.bits + 7) &^ 7} }

func (s shape) constant(n int) string {
	if s.lanes == 0 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("splat (i%d %d)", s.bits, n)
}

// convert is an instruction that makes %name, of the shape to, from a value of the shape s.
func (s shape) convert(name, value string, to shape) string {
	op := "bitcast"
	if s.bits < to.bits {
		op = "zext"
	} else if s.bits > to.bits {
		op = "trunc"
	}
	return fmt.Sprintf("%%%s = %s %v %s to %v\n", name, op, s, value, to)
}

// apply is a function's body that computes %r by code, from %a, %b and %c. In the code T is their type and
// B its bools; %d is a safe divisor, and %n a safe shift amount.
func (s shape) apply(code string) string {
	var body strings.Builder
	for i, name := range []string{"a", "b", "c"} {
		fmt.Fprintf(&body, "%%p%s = getelementptr i8, ptr addrspace(1) %%in, i64 %d\n", name, i*operandBytes)
		fmt.Fprintf(&body, "%%w%s = load %v, ptr addrspace(1) %%p%[1]s, align 1\n", name, s.stored())
		body.WriteString(s.stored().convert(name, "%w"+name, s))
	}
	if strings.Contains(code, "%d") {
		fmt.Fprintf(&body, "%%next = add T %%b, %s\n%%unsafe = icmp ule T %%next, %[1]s\n%%d = select B %%unsafe, T %[1]s, T %%b\n", s.constant(1))
	}
	if strings.Contains(code, "%n") {
		fmt.Fprintf(&body, "%%n = urem T %%c, %s\n", s.constant(s.bits))
	}
	body.WriteString(strings.ReplaceAll(code, "; ", "\n") + "\n" + s.convert("w", "%r", s.stored()))
	fmt.Fprintf(&body, "store %v %%w, ptr addrspace(1) %%out, align 1\n", s.stored())
	return strings.NewReplacer("T", s.String(), "B", s.of("i1")).Replace(body.String())
}

func each(format, words string) (codes []string) {
	for word := range strings.FieldsSeq(words) {
		codes = append(codes, strings.ReplaceAll(format, "OP", word))
	}
	return codes
}

func integerCases(s shape) (bodies []string) {
	lists := [][]string{
		each("%r = OP T %a, %b", "add sub mul and or xor"),
		each("%r = OP T %a, %n", "shl lshr ashr"),
		each("%t = icmp OP T %a, %b; %r = select B %t, T %c, T %a", "eq ne ult ule ugt uge slt sle sgt sge"),
		each("%r = call T @llvm.OP(T %a, T %b)", "smin smax umin umax sadd.sat ssub.sat uadd.sat usub.sat"),
		each("%r = call T @llvm.OP(T %a, T %n)", "sshl.sat ushl.sat"),
		each("%r = call T @llvm.OP(T %a, T %b, T %c)", "fshl fshr"),
		each("%r = call T @llvm.OP(T %a, i1 false)", "ctlz cttz abs"),
		each("%r = call T @llvm.OP(T %a)", "ctpop bitreverse"),
		each("%p = call {T, B} @llvm.OP.with.overflow(T %a, T %b); %v = extractvalue {T, B} %p, 0; "+
			"%o = extractvalue {T, B} %p, 1; %r = select B %o, T %c, T %v", "sadd uadd ssub usub smul umul"),
		{"%m = alloca {i8, T, [2 x T]}; %p = getelementptr {i8, T, [2 x T]}, ptr %m, i32 0, i32 2, i32 1; " +
			"store T %a, ptr %p; %r = load T, ptr %p"},
		{"%s = insertvalue {T, {}, T} zeroinitializer, T %a, 2; %m = alloca {T, {}, T}; store {T, {}, T} %s, ptr %m; " +
			"%l = load {T, {}, T}, ptr %m; %e = extractvalue {T, {}, T} %l, 2; %r = freeze T %e"},
	}
	if s.bits > 1 {
		lists = append(lists, each("%r = OP T %a, %d", "udiv sdiv urem srem"), each("%r = call T @llvm.OP(T %a, T %b)", "scmp ucmp"))
	}
	if s.bits%16 == 0 {
		lists = append(lists, each("%r = call T @llvm.OP(T %a)", "bswap"))
	}
	if s.lanes > 0 {
		scalar, whole := shape{0, s.bits}.String(), shape{0, s.lanes * s.bits}.String()
		lists = append(lists,
			each("%e = call "+scalar+" @llvm.vector.reduce.OP(T %a); %r = insertelement T %b, "+scalar+" %e, i32 0",
				"add mul and or xor smin smax umin umax"),
			[]string{"%e = bitcast T %a to " + whole + "; %s = lshr " + whole + " %e, 1; %r = bitcast " + whole + " %s to T",
				"%r = call T @llvm.vector.reverse(T %a)"})
	}
	for _, list := range lists {
		for _, code := range list {
			bodies = append(bodies, s.apply(code))
		}
	}
	return bodies
}

func floatCases(s shape, float string) (bodies []string) {
	const number = "; %u = fcmp uno F %z, %z; %i = bitcast F %z to T; %r = select B %u, T zeroinitializer, T %i" // NaNs may differ
	for _, list := range [][]string{
		each("%z = call F @llvm.OP(F %x, F %y)"+number, "minimum maximum copysign"),
		each("%z = call F @llvm.OP(F %x)"+number, "floor ceil trunc round roundeven fabs"),
		each("%t = fcmp OP F %x, %y; %r = zext B %t to T", "oeq one olt ord uno ueq une uge true false"),
		each("%t = call B @llvm.is.fpclass(F %x, i32 OP); %r = zext B %t to T", "1 2 3 4 24 96 144 264 516 1020"),
		each("%t = call "+s.of("i24")+" @llvm.OP.sat(F %x); %r = sext "+s.of("i24")+" %t to T", "fptosi fptoui"),
		each("%e = sext T %a to "+s.of("i128")+"; %m = mul "+s.of("i128")+" %e, %e; %z = OP "+s.of("i128")+" %m to F"+number, "sitofp uitofp"),
	} {
		for _, code := range list {
			bodies = append(bodies, s.apply(strings.ReplaceAll("%x = bitcast T %a to F; %y = bitcast T %b to F; "+code, "F", s.of(float))))
		}
	}
	return bodies
}

func atomicCases(s shape) (bodies []string) {
	const cell = "%p = getelementptr T, ptr addrspace(1) %out, i64 9; store T %a, ptr addrspace(1) %p; "
	codes := each("%r = atomicrmw OP ptr addrspace(1) %p, T %b monotonic",
		"xchg add sub and nand or xor min max umin umax uinc_wrap udec_wrap usub_cond usub_sat")
	codes = append(codes, each("%x = cmpxchg ptr addrspace(1) %p, T OP, T %c seq_cst acquire; %r = extractvalue {T, i1} %x, 0", "%a %b")...)
	codes = append(codes, "store atomic T %b, ptr addrspace(1) %p release, align 8; %r = load atomic T, ptr addrspace(1) %p acquire, align 8")
	for _, code := range codes {
		bodies = append(bodies, s.apply(cell+strings.ReplaceAll(code, "align 8", fmt.Sprint("align ", s.bits/8))))
	}
	return bodies
}

func memoryCases() (bodies []string) {
	const buffers = "%l = and T %a, 31; %p = getelementptr i8, ptr addrspace(1) %out, i64 16; %q = getelementptr i8, ptr addrspace(1) %p, T %n; " +
		"call void @llvm.memcpy(ptr addrspace(1) %p, ptr addrspace(1) %in, i64 64, i1 false); %r = add T %a, 0; "
	const mask = "%k = trunc T %b to i4; %m = bitcast i4 %k to <4 x i1>; %v = load <4 x i16>, ptr addrspace(1) %pc, align 1; "
	for _, code := range []string{
		"call void @llvm.memmove(ptr addrspace(1) %p, ptr addrspace(1) %q, T %l, i1 false)",
		"call void @llvm.memmove(ptr addrspace(1) %q, ptr addrspace(1) %p, T %l, i1 false)",
		"call void @llvm.memmove(ptr addrspace(1) %q, ptr addrspace(1) %p, T 13, i1 false)",
		"%v = trunc T %b to i8; call void @llvm.memset(ptr addrspace(1) %q, i8 %v, T %l, i1 false)",
		"call void @llvm.memset(ptr addrspace(1) %q, i8 7, T 21, i1 false)",
		mask + "call void @llvm.masked.store.v4i16.p1(<4 x i16> %v, ptr addrspace(1) align 1 %q, <4 x i1> %m)",
		mask + "%g = getelementptr i16, ptr addrspace(1) %p, <4 x i32> <i32 3, i32 0, i32 9, i32 3>; " +
			"%x = call <4 x i16> @llvm.masked.gather.v4i16.v4p1(<4 x ptr addrspace(1)> align 2 %g, <4 x i1> %m, <4 x i16> %v); " +
			"store <4 x i16> %x, ptr addrspace(1) %q, align 1",
	} {
		bodies = append(bodies, shape{0, 32}.apply(buffers+code))
	}
	return bodies
}
