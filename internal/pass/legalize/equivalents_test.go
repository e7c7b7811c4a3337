package legalize_test

import (
	"fmt"
	"strings"
	"testing"
)

// equivalent is code that lli cannot run, and code that it can with the same result.
type equivalent struct{ code, reference string }

func TestEquivalents(t *testing.T) {
	var groups []group
	check := func(name string, wrap func(code string) string, list []equivalent) {
		var bodies, references []string
		for _, e := range list {
			bodies, references = append(bodies, wrap(e.code)), append(references, wrap(e.reference))
		}
		groups = append(groups, group{name, bodies, references})
	}
	for _, s := range []shape{{0, 32}, {2, 16}, {3, 64}} {
		check("bits of "+s.String(), s.apply, bitEquivalents(s))
	}
	check("lanes", shape{4, 32}.apply, laneEquivalents)
	check("predicated", func(code string) string { return shape{4, 32}.apply(predicates + code) }, predicatedEquivalents())
	check("addresses", shape{4, 32}.apply, addressEquivalents())
	check("bfloat", shape{0, 32}.apply, bfloatEquivalents())
	for _, float := range []string{"float", "double"} {
		for _, s := range []shape{{0, 32}, {3, 32}} {
			check(s.of(float), func(code string) string { return s.onSmallFloats(float, code) }, floatEquivalents(s, float))
		}
	}
	checkOnDevices(t, groups)
}

func bitEquivalents(s shape) []equivalent {
	words := s.of("i32")
	found := func(count, flips string) string {
		return fmt.Sprintf("%%k = call T @llvm.%s(T %%x, i1 false); %%at = xor T %%k, %s; %%none = icmp eq T %%x, %s; "+
			"%%r = select B %%none, T %s, T %%at", count, flips, s.constant(0), s.constant(-1))
	}
	search := func(name string) string {
		return "%f = call " + words + " @llvm.spv." + name + "(T %a); %e = sext " + words + " %f to " + s.of("i128") + "; %r = trunc " + s.of("i128") + " %e to T"
	}
	return []equivalent{
		{"%r = call T @llvm.pext(T %a, T " + s.constant(0x0F30) + ")",
			"%l = lshr T %a, " + s.constant(4) + "; %h = lshr T %a, " + s.constant(6) + "; %x = and T %l, " + s.constant(3) +
				"; %y = and T %h, " + s.constant(0x3C) + "; %r = or T %x, %y"},
		{"%e = call T @llvm.pext(T %a, T %b); %r = call T @llvm.pdep(T %e, T %b)", "%r = and T %a, %b"},
		{search("firstbitlow"), "%x = add T %a, zeroinitializer; " + found("cttz", s.constant(0))},
		{search("firstbituhigh"), "%x = add T %a, zeroinitializer; " + found("ctlz", s.constant(s.bits-1))},
		{search("firstbitshigh"), "%s = ashr T %a, " + s.constant(s.bits-1) + "; %x = xor T %a, %s; " + found("ctlz", s.constant(s.bits-1))},
		{search("sign"), "%r = call T @llvm.scmp(T %a, T zeroinitializer)"},
		{"%l = call T @llvm.smin(T %b, T %c); %h = call T @llvm.smax(T %b, T %c); %r = call T @llvm.spv.sclamp(T %a, T %l, T %h)",
			"%l = call T @llvm.smin(T %b, T %c); %h = call T @llvm.smax(T %b, T %c); %m = call T @llvm.smax(T %a, T %l); %r = call T @llvm.smin(T %m, T %h)"},
	}
}

func packed(clamp string) string {
	return clamp + "%bytes = trunc T %x to <4 x i8>; %k = bitcast <4 x i8> %bytes to i32; %r = insertelement T %b, i32 %k, i32 0"
}

func packedBy(name string) string {
	return "%k = call i32 @llvm.spv.pack." + name + "(T %a); %r = insertelement T %b, i32 %k, i32 0"
}

func byteDot(extend string) string {
	return "%i = extractelement T %a, i32 0; %j = extractelement T %a, i32 1; %s = extractelement T %a, i32 2; " +
		"%p = bitcast i32 %i to <4 x i8>; %q = bitcast i32 %j to <4 x i8>; %x = " + extend + " <4 x i8> %p to T; %y = " + extend + " <4 x i8> %q to T; " +
		"%m = mul T %x, %y; %e = call i32 @llvm.vector.reduce.add(T %m); %k = add i32 %e, %s; %r = insertelement T %b, i32 %k, i32 0"
}

func byteDotBy(name string) string {
	return "%i = extractelement T %a, i32 0; %j = extractelement T %a, i32 1; %s = extractelement T %a, i32 2; " +
		"%k = call i32 @llvm.spv.dot4add." + name + "(i32 %s, i32 %i, i32 %j); %r = insertelement T %b, i32 %k, i32 0"
}

var laneEquivalents = []equivalent{
	{"%z = call <12 x i32> @llvm.vector.interleave3(T %a, T %b, T %c); %r = call T @llvm.vector.extract(<12 x i32> %z, i64 4)",
		"%s = shufflevector T %a, T %b, T <i32 5, i32 0, i32 2, i32 6>; %r = shufflevector T %s, T %c, T <i32 0, i32 5, i32 2, i32 3>"},
	{"%z = shufflevector T %a, T %b, <12 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 0, i32 1, i32 2, i32 3>; " +
		"%p = call {T, T, T} @llvm.vector.deinterleave3(<12 x i32> %z); %r = extractvalue {T, T, T} %p, 1",
		"%r = shufflevector T %a, T %b, T <i32 1, i32 4, i32 7, i32 2>"},
	{"%r = call T @llvm.vector.splice(T %a, T %b, i32 -1)", "%r = shufflevector T %a, T %b, T <i32 3, i32 4, i32 5, i32 6>"},
	{"%e = extractelement T %c, i32 0; %k = and i32 %e, 1; %r = call T @llvm.vector.splice.left(T %a, T %b, i32 %k)",
		"%e = extractelement T %c, i32 0; %k = trunc i32 %e to i1; %s = shufflevector T %a, T %b, T <i32 1, i32 2, i32 3, i32 4>; %r = select i1 %k, T %s, T %a"},
	{"%m = icmp ne T %b, zeroinitializer; %q = call T @llvm.masked.urem(T %a, T %b, B %m); %r = select B %m, T %q, T %c",
		"%m = icmp ne T %b, zeroinitializer; %s = select B %m, T %b, T splat (i32 1); %q = urem T %a, %s; %r = select B %m, T %q, T %c"},
	{"%r = call T @llvm.matrix.transpose(T %a, i32 2, i32 2)", "%r = shufflevector T %a, T %a, T <i32 0, i32 2, i32 1, i32 3>"},
	{"%r = call T @llvm.matrix.column.major.load(ptr addrspace(1) %pa, i64 16, i1 false, i32 2, i32 2)",
		"%r = shufflevector T %a, T %b, T <i32 0, i32 1, i32 4, i32 5>"},
	{"%s = call elementtype({i8, [2 x T]}) ptr @llvm.structured.alloca(); store {i8, [2 x T]} zeroinitializer, ptr %s; " +
		"%p = call ptr (ptr, ...) @llvm.structured.gep(ptr elementtype({i8, [2 x T]}) %s, i64 1, i64 1); store T %a, ptr %p; " +
		"%q = call ptr (ptr, <2 x i32>, ...) @llvm.structured.gep(ptr elementtype({i8, [2 x T]}) %s, <2 x i32> splat (i32 3), i32 1, i32 1); %r = load T, ptr %q",
		"%r = add T %a, zeroinitializer"},
	{packedBy("u8"), packed("%x = add T %a, zeroinitializer; ")},
	{packedBy("clamp.u8"), packed("%m = call T @llvm.smax(T %a, T zeroinitializer); %x = call T @llvm.smin(T %m, T splat (i32 255)); ")},
	{packedBy("clamp.s8"), packed("%m = call T @llvm.smax(T %a, T splat (i32 -128)); %x = call T @llvm.smin(T %m, T splat (i32 127)); ")},
	{byteDotBy("i8packed"), byteDot("sext")},
	{byteDotBy("u8packed"), byteDot("zext")},
}

// bfloatEquivalents keep to normal numbers. The references round a number's magnitude as an integer, to the nearest even.
func bfloatEquivalents() []equivalent {
	const (
		normal = "%k = and T %a, -1082130433; %f = or T %k, 536870912; "
		result = "; %h = bitcast bfloat %z to i16; %r = zext i16 %h to T"
	)
	rounded := func(dropped, bias int) string {
		return fmt.Sprintf("; %%odd0 = lshr i64 %%bits, %[1]d; %%odd = and i64 %%odd0, 1; %%up0 = add i64 %%bits, %[2]d; %%up = add i64 %%up0, %%odd; "+
			"%%kept = lshr i64 %%up, %[1]d; %%rebased = sub i64 %%kept, %[3]d; %%r = trunc i64 %%rebased to T", dropped, 1<<(dropped-1)-1, bias<<7)
	}
	const double = "%k = and T %a, 1073741823; %j = or T %k, 1; %e = uitofp T %j to double; "
	return []equivalent{
		{normal + "%x = bitcast T %f to float; %z = fptrunc float %x to bfloat" + result, normal + "%bits = zext T %f to i64" + rounded(16, 0)},
		{double + "%z = fptrunc double %e to bfloat" + result, double + "%bits = bitcast double %e to i64" + rounded(45, 1023-127)},
		{double + "%z = uitofp T %j to bfloat" + result, double + "%bits = bitcast double %e to i64" + rounded(45, 1023-127)},
		{normal + "%t = lshr T %f, 16; %s = trunc T %t to i16; %x = bitcast i16 %s to bfloat; %m = fneg bfloat %x; " +
			"%y = call bfloat @llvm.fabs(bfloat %m); %z = call bfloat @llvm.fma(bfloat %y, bfloat 2.0, bfloat 0.0)" + result,
			normal + "%t = lshr T %f, 16; %s = and T %t, 32767; %r = add T %s, 128"},
	}
}

// onSmallFloats is a body whose code computes %z from %x, %y and %v, of the type F with lanes of the type E.
// The operands are small and not zero, and the result is rounded, so that a device's accuracy does not matter.
func (s shape) onSmallFloats(float, code string) string {
	var operands string
	for i, name := range []string{"x", "y", "v"} {
		operands += fmt.Sprintf("%%%[1]s0 = ashr T %%%[2]c, %[3]s; %%%[1]s1 = sitofp T %%%[1]s0 to F; %%%[1]s = fadd F %%%[1]s1, #0.25; ", name, 'a'+i, s.constant(29))
	}
	code = operands + code + "; %scaled = fmul F %z, #7.0; %shifted = fadd F %scaled, #0.0078125; %whole = call F @llvm.floor(F %shifted); %r = fptosi F %whole to T"
	words := strings.Fields(code)
	for i, word := range words {
		if number, ok := strings.CutPrefix(word, "#"); ok && s.lanes > 0 {
			end := len(strings.TrimRight(number, ",;)"))
			words[i] = "splat (E " + number[:end] + ")" + number[end:]
		} else if ok {
			words[i] = number
		}
	}
	return s.apply(strings.NewReplacer("F", s.of(float), "E", float).Replace(strings.Join(words, " ")))
}

func floatEquivalents(s shape, float string) []equivalent {
	spread := func(name, scalar string) string {
		if s.lanes == 0 {
			return fmt.Sprintf("%%%s = bitcast E %%%s to F; ", name, scalar)
		}
		return fmt.Sprintf("%%%[1]s.0 = insertelement F poison, E %%%[2]s, i32 0; %%%[1]s = shufflevector F %%%[1]s.0, F poison, T zeroinitializer; ", name, scalar)
	}
	dot := func(name, x, y string) string {
		if s.lanes == 0 {
			return fmt.Sprintf("%%%s = fmul F %%%s, %%%s; ", name, x, y)
		}
		return fmt.Sprintf("%%%[1]s.m = fmul F %%%[2]s, %%%[3]s; %%%[1]s.s = call E @llvm.vector.reduce.fadd(E 0.0, F %%%[1]s.m); ", name, x, y) + spread(name, name+".s")
	}
	scalar := func(call string) string {
		return "%e = call E @llvm.spv." + call + "; " + strings.TrimSuffix(spread("z", "e"), "; ")
	}
	list := []equivalent{
		{scalar("fdot(F %x, F %y)"), dot("q", "x", "y") + "%z = fadd F %q, #0.0"},
		{scalar("length(F %x)"), dot("q", "x", "x") + "%z = call F @llvm.sqrt(F %q)"},
		{scalar("distance(F %x, F %y)"), "%g = fsub F %x, %y; " + dot("q", "g", "g") + "%z = call F @llvm.sqrt(F %q)"},
		{"%z = call F @llvm.spv.normalize(F %x)", dot("q", "x", "x") + "%l = call F @llvm.sqrt(F %q); %z = fdiv F %x, %l"},
		{"%z = call F @llvm.spv.reflect(F %x, F %y)", dot("q", "x", "y") + "%t = fadd F %q, %q; %m = fmul F %t, %y; %z = fsub F %x, %m"},
		{"%z = call F @llvm.spv.faceforward(F %x, F %y, F %v)", dot("q", "y", "v") + "%t = fcmp olt F %q, #0.0; %m = fneg F %x; %z = select B %t, F %x, F %m"},
		{"%z = call F @llvm.spv.refract(F %x, F %y, E 2.0)", dot("q", "x", "y") + "%q2 = fmul F %q, %q; %o = fsub F #1.0, %q2; %o4 = fmul F %o, #4.0; " +
			"%k = fsub F #1.0, %o4; %root = call F @llvm.sqrt(F %k); %t = fmul F %q, #2.0; %f = fadd F %t, %root; %fy = fmul F %f, %y; " +
			"%ex = fmul F %x, #2.0; %g = fsub F %ex, %fy; %neg = fcmp olt F %k, #0.0; %z = select B %neg, F #0.0, F %g"},
		{"%z = call F @llvm.spv.frac(F %x)", "%f = call F @llvm.floor(F %x); %z = fsub F %x, %f"},
		{"%z = call F @llvm.spv.degrees(F %x)", "%z = fmul F %x, #57.295780181884765625"},
		{"%z = call F @llvm.spv.saturate(F %x)", "%m = call F @llvm.maxnum(F %x, F #0.0); %z = call F @llvm.minnum(F %m, F #1.0)"},
		{"%z = call F @llvm.spv.lerp(F %x, F %y, F #0.25)", "%g = fsub F %y, %x; %m = fmul F %g, #0.25; %z = fadd F %x, %m"},
		{"%z = call F @llvm.spv.step(F %x, F %y)", "%t = fcmp oge F %y, %x; %z = uitofp B %t to F"},
		{"%g = fsub F %x, %y; %t = call B @llvm.spv.isnormal(F %g); %z = uitofp B %t to F", "%t = fcmp one F %x, %y; %z = uitofp B %t to F"},
		{"%g = fsub F %x, %y; %q = fdiv F #1.0, %g; %t = call B @llvm.spv.isfinite(F %q); %z = uitofp B %t to F", "%t = fcmp one F %x, %y; %z = uitofp B %t to F"},
		{"%z = call F @llvm.ldexp(F %x, T %y0)", "%f = sitofp T %y0 to F; %p = call F @llvm.exp2(F %f); %z = fmul F %x, %p"},
	}
	if float == "float" { // a shader has none of these on double
		list = append(list,
			equivalent{"%z = call F @llvm.powi(F %x, i32 3)", "%q = fmul F %x, %x; %z = fmul F %q, %x"},
			equivalent{"%h = fmul F %x, #0.5; %z = call F @llvm.exp10(F %h)", "%h = fmul F %x, #0.5; %z = call F @llvm.pow(F #10.0, F %h)"},
			equivalent{"%p = call {F, F} @llvm.sincospi(F %x); %z = extractvalue {F, F} %p, 1", "%h = fmul F %x, #3.140625; %z = call F @llvm.cos(F %h)"})
	}
	return list
}
