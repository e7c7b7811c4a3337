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

// inWords has whole words. One access to less makes a shader access the whole buffer in bytes,
// which lavapipe is very slow to compile.
func (s shape) inWords() shape { return shape{s.lanes, (s.bits + 31) &^ 31} }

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
		fmt.Fprintf(&body, "%%w%s = load %v, ptr addrspace(1) %%p%[1]s, align 16\n", name, s.stored())
		body.WriteString(s.stored().convert(name, "%w"+name, s))
	}
	if strings.Contains(code, "%d") {
		fmt.Fprintf(&body, "%%next = add T %%b, %s\n%%unsafe = icmp ule T %%next, %[1]s\n%%d = select B %%unsafe, T %[1]s, T %%b\n", s.constant(1))
	}
	if strings.Contains(code, "%n") {
		fmt.Fprintf(&body, "%%n = urem T %%c, %s\n", s.constant(s.bits))
	}
	body.WriteString(strings.ReplaceAll(code, "; ", "\n") + "\n" + s.convert("w", "%r", s.inWords()))
	fmt.Fprintf(&body, "store %v %%w, ptr addrspace(1) %%out, align 16\n", s.inWords())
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
		lists = append(lists, each("%r = OP T %a, %d", "udiv sdiv urem srem"), each("%r = call T @llvm.OP(T %a, T %b)", "scmp ucmp"),
			each("%r = OP T %a, "+s.constant(4), "udiv sdiv urem srem"))
	}
	if s.bits > 1 && s.bits <= 64 && s.lanes == 0 { // lli fails on others
		lists = append(lists, each("%r = call T @llvm.OP(T %a, T %d, i32 2)", "smul.fix.sat umul.fix.sat udiv.fix.sat"),
			each("%r = call T @llvm.OP(T %a, T %b)", "clmul"))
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

// unalignedCopy is a body with the accesses that apply avoids: at odd addresses, and to parts of words.
func (s shape) unalignedCopy() string {
	return fmt.Sprintf(`%%from = getelementptr i8, ptr addrspace(1) %%in, i64 1
%%to = getelementptr i8, ptr addrspace(1) %%out, i64 3
%%v = load %[1]v, ptr addrspace(1) %%from, align 1
store %[1]v %%v, ptr addrspace(1) %%to, align 1
`, s.stored())
}

// floatCases for a device have no subnormal operands, as Vulkan may flush those to zero.
func floatCases(s shape, float string, onDevice bool) (bodies []string) {
	const number = "; %u = fcmp uno F %z, %z; %i = bitcast F %z to T; %r = select B %u, T zeroinitializer, T %i" // NaNs may differ
	operands, pairs := "%x = bitcast T %a to F; %y = bitcast T %b to F; ", []string(nil)
	if onDevice {
		operands = flushed("x", "a") + flushed("y", "b")
		pairs = append(each("%p = call {F, F} @llvm.modf(F %x); %z = extractvalue {F, F} %p, OP"+number, "0 1"),
			"%p = call {F, "+s.of("i32")+"} @llvm.frexp(F %x); %z = extractvalue {F, "+s.of("i32")+"} %p, 0"+number)
	}
	for _, list := range [][]string{
		pairs,
		each("%z = call F @llvm.OP(F %x, F %y)"+number, "minimum maximum copysign"),
		each("%z = call F @llvm.OP(F %x)"+number, "floor ceil trunc round roundeven fabs"),
		each("%t = call "+s.of("i100")+" @llvm.OP.sat(F %x); %h = lshr "+s.of("i100")+" %t, "+shape{s.lanes, 100}.constant(50)+
			"; %m = xor "+s.of("i100")+" %t, %h; %r = trunc "+s.of("i100")+" %m to T", "fptosi fptoui"),
		each("%t = fcmp OP F %x, %y; %r = zext B %t to T", "oeq one olt ord uno ueq une uge true false"),
		each("%t = call B @llvm.is.fpclass(F %x, i32 OP); %r = zext B %t to T", "1 2 3 4 24 96 144 264 516 1020"),
		each("%t = call "+s.of("i24")+" @llvm.OP.sat(F %x); %r = sext "+s.of("i24")+" %t to T", "fptosi fptoui"),
		each("%e = sext T %a to "+s.of("i128")+"; %m = mul "+s.of("i128")+" %e, %e; %z = OP "+s.of("i128")+" %m to F"+number, "sitofp uitofp"),
	} {
		for _, code := range list {
			bodies = append(bodies, s.apply(strings.ReplaceAll(operands+code, "F", s.of(float))))
		}
	}
	return bodies
}

func flushed(name, bits string) string {
	return fmt.Sprintf("%%%[1]s0 = bitcast T %%%[2]s to F; %%%[1]s1 = call B @llvm.is.fpclass(F %%%[1]s0, i32 144); "+
		"%%%[1]s = select B %%%[1]s1, F zeroinitializer, F %%%[1]s0; ", name, bits)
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
	// The length is 64, but a loop is far less code for a driver than 64 stores.
	const buffers = "%none = xor T %a, %a; %whole = add T %none, 64; %l = and T %a, 31; %p = getelementptr i8, ptr addrspace(1) %out, i64 16; %q = getelementptr i8, ptr addrspace(1) %p, T %n; " +
		"call void @llvm.memcpy(ptr addrspace(1) %p, ptr addrspace(1) %in, T %whole, i1 false); %r = add T %a, 0; "
	const mask = "%k = trunc T %b to i4; %m = bitcast i4 %k to <4 x i1>; %v = load <4 x i16>, ptr addrspace(1) %pc, align 1; "
	for _, code := range []string{
		"call void @llvm.memmove(ptr addrspace(1) %p, ptr addrspace(1) %q, T %l, i1 false)",
		"call void @llvm.memmove(ptr addrspace(1) %q, ptr addrspace(1) %p, T %l, i1 false)",
		"call void @llvm.memmove(ptr addrspace(1) %q, ptr addrspace(1) %p, T 13, i1 false)",
		"call void @llvm.memcpy(ptr addrspace(1) %q, ptr addrspace(1) %pb, i64 11, i1 false)",
		"%v = trunc T %b to i8; call void @llvm.memset(ptr addrspace(1) %q, i8 %v, T %l, i1 false)",
		"call void @llvm.memset(ptr addrspace(1) %q, i8 7, T 21, i1 false)",
		mask + "call void @llvm.masked.store.v4i16.p1(<4 x i16> %v, ptr addrspace(1) align 1 %q, <4 x i1> %m)",
		mask + "%g = getelementptr i16, ptr addrspace(1) %p, <4 x i32> <i32 3, i32 0, i32 9, i32 3>; " +
			"%x = call <4 x i16> @llvm.masked.gather.v4i16.v4p1(<4 x ptr addrspace(1)> align 2 %g, <4 x i1> %m, <4 x i16> %v); " +
			"store <4 x i16> %x, ptr addrspace(1) %q, align 1",
		mask + "%s = alloca i64; store i64 7, ptr %s; call void @llvm.masked.compressstore(<4 x i16> %v, ptr %s, <4 x i1> %m); " +
			"%x = load i64, ptr %s; store i64 %x, ptr addrspace(1) %p",
		mask + "%s = alloca i64; store i64 -123456789012345, ptr %s; " +
			"%x = call <4 x i16> @llvm.masked.expandload(ptr %s, <4 x i1> %m, <4 x i16> %v); store <4 x i16> %x, ptr addrspace(1) %p",
		"%k = and T %a, 7; call void @llvm.experimental.memset.pattern(ptr addrspace(1) %q, T %b, T %k, i1 false)",
		"%m = call ptr addrspace(1) @llvm.ptrmask(ptr addrspace(1) %q, i64 -4); store T %b, ptr addrspace(1) %m",
		"%t = icmp ult T %a, %b; %k = select i1 %t, T 4, T %l; %count = add T %k, 1; %m = alloca i16, T %count; " +
			"%last = getelementptr i16, ptr %m, T %k; store i16 9, ptr %m; store i16 7, ptr %last; " +
			"%v = load i16, ptr %m; store i16 %v, ptr addrspace(1) %p",
		"%t = icmp ult T %a, %b; %m = alloca [2 x ptr addrspace(1)]; %second = getelementptr ptr addrspace(1), ptr %m, i32 1; " +
			"store ptr addrspace(1) %pb, ptr %m; store ptr addrspace(1) %q, ptr %second; %k = zext i1 %t to i32; " +
			"%slot = getelementptr ptr addrspace(1), ptr %m, i32 %k; %from = load ptr addrspace(1), ptr %slot; " +
			"%v = load i24, ptr addrspace(1) %from, align 1; store i24 %v, ptr addrspace(1) %p",
		"%t = icmp ult T %a, %b; %one = insertvalue {i8, ptr addrspace(1)} zeroinitializer, ptr addrspace(1) %p, 1; " +
			"%other = insertvalue {i8, ptr addrspace(1)} %one, ptr addrspace(1) %q, 1; " +
			"%pair = select i1 %t, {i8, ptr addrspace(1)} %one, {i8, ptr addrspace(1)} %other; " +
			"%to = extractvalue {i8, ptr addrspace(1)} %pair, 1; store i8 5, ptr addrspace(1) %to",
		"%from = ptrtoint ptr addrspace(1) %p to i64; %to = ptrtoint ptr addrspace(1) %q to i64; %apart = sub i64 %to, %from; " +
			"store i64 %apart, ptr addrspace(1) %p",
	} {
		bodies = append(bodies, shape{0, 32}.apply(buffers+code))
	}
	return bodies
}

func vectorCases() (bodies []string) {
	for _, s := range []shape{{4, 32}, {8, 16}} {
		half, double := shape{s.lanes / 2, s.bits}.String(), shape{2 * s.lanes, s.bits}.String()
		lane := shape{0, s.bits}.String()
		for _, code := range []string{
			fmt.Sprintf("%%h = call %s @llvm.vector.extract(T %%a, i64 %d); %%r = call T @llvm.vector.insert(T %%b, %[1]s %%h, i64 0)", half, s.lanes/2),
			"%r = call T @llvm.vector.splice.left(T %a, T %b, i32 1)",
			"%r = call T @llvm.vector.splice.right(T %a, T %b, i32 1)",
			"%z = call " + double + " @llvm.vector.interleave2(T %a, T %b); %r = call T @llvm.vector.extract(" + double + " %z, i64 0)",
			"%p = call {" + half + ", " + half + "} @llvm.vector.deinterleave2(T %a); %h = extractvalue {" + half + ", " + half + "} %p, 1; " +
				"%r = call T @llvm.vector.insert(T %b, " + half + " %h, i64 0)",
			"%m = icmp ult T %a, %b; %r = call T @llvm.experimental.vector.compress(T %a, B %m, T %c)",
			"%m = icmp ult T %a, %b; %e = call " + lane + " @llvm.experimental.vector.extract.last.active(T %a, B %m, " + lane + " 5); " +
				"%r = insertelement T %b, " + lane + " %e, i32 0",
			"%m = icmp ult T %a, %b; %e = call " + lane + " @llvm.experimental.cttz.elts(B %m, i1 false); " +
				"%r = insertelement T %b, " + lane + " %e, i32 0",
			"%m = icmp ule T %a, %c; %f = call B @llvm.experimental.vector.match(T %a, T %b, B %m); %r = sext B %f to T",
			"%z = call " + double + " @llvm.vector.interleave2(T %a, T %b); %p = call T @llvm.vector.partial.reduce.add(T %c, " + double + " %z); " +
				"%e = call " + lane + " @llvm.vector.reduce.add(T %p); %r = insertelement T %b, " + lane + " %e, i32 0",
			"%s = call T @llvm.stepvector(); %r = add T %a, %s",
			"%x = extractelement T %n, i32 0; %y = extractelement T %n, i32 1; " +
				"%m = call B @llvm.get.active.lane.mask(" + lane + " %x, " + lane + " %y); %r = select B %m, T %a, T %b",
			"%x = extractelement T %c, i32 0; %i = trunc " + lane + " %x to i1; %e = extractelement T %a, i1 %i; " +
				"%r = insertelement T %b, " + lane + " %e, i1 %i",
		} {
			bodies = append(bodies, s.apply(code))
		}
	}
	return bodies
}
