package legalize_test

import "strings"

// predicates defines a mask %m, a length %l from 1 to 4, and the lanes %on that both leave on.
const predicates = "%m = icmp ult T %a, %c; %l0 = extractelement T %b, i32 0; %l1 = and i32 %l0, 3; %l = add i32 %l1, 1; " +
	"%below = call B @llvm.get.active.lane.mask(i32 0, i32 %l); %on = and B %m, %below; "

// predicatedEquivalents look only at the lanes that are on.
func predicatedEquivalents() []equivalent {
	const (
		kept  = "; %r = select B %on, T %z, T %c"
		first = "; %r = insertelement T %b, i32 %z, i32 0"
		own   = "%s = alloca [2 x T]; store [2 x T] zeroinitializer, ptr %s; "
	)
	return []equivalent{
		{"%z = call T @llvm.vp.sub(T %a, T %b, B %m, i32 %l)" + kept, "%z = sub T %a, %b" + kept},
		{"%z = call T @llvm.vp.umax(T %a, T %b, B %m, i32 %l)" + kept, "%z = call T @llvm.umax(T %a, T %b)" + kept},
		{"%z = call T @llvm.vp.urem(T %b, T %c, B %m, i32 %l)" + kept, "%k = select B %m, T %c, T splat (i32 1); %z = urem T %b, %k" + kept},
		{`%t = call B @llvm.vp.icmp(T %a, T %b, metadata !"sle", B %m, i32 %l); %z = call T @llvm.vp.sext(B %t, B %m, i32 %l)` + kept,
			"%t = icmp sle T %a, %b; %z = sext B %t to T" + kept},
		{"%r = call T @llvm.vp.merge(B %m, T %a, T %b, i32 %l)", "%r = select B %on, T %a, T %b"},
		{"%z = call i32 @llvm.vp.reduce.add(i32 7, T %a, B %m, i32 %l)" + first,
			"%k = select B %on, T %a, T zeroinitializer; %e = call i32 @llvm.vector.reduce.add(T %k); %z = add i32 %e, 7" + first},
		{"%z = call i32 @llvm.vp.cttz.elts(B %m, i1 false, B splat (i1 true), i32 %l)" + first,
			"%e = call i32 @llvm.experimental.cttz.elts(B %m, i1 false); %z = call i32 @llvm.umin(i32 %e, i32 %l)" + first},
		{"%v = call T @llvm.experimental.vp.reverse(T %a, B splat (i1 true), i32 %l); %z = extractelement T %v, i32 0" + first,
			"%z = extractelement T %a, i32 %l1" + first},
		{"%r = call T @llvm.experimental.vp.splice(T %a, T %b, i32 -1, B splat (i1 true), i32 3, i32 4)",
			"%r = shufflevector T %a, T %b, T <i32 2, i32 4, i32 5, i32 6>"},
		{own + "call void @llvm.vp.store(T %a, ptr %s, B %m, i32 %l); %r = load T, ptr %s", "%r = select B %on, T %a, T zeroinitializer"},
		{own + "call void @llvm.experimental.vp.strided.store(T %a, ptr %s, i32 8, B splat (i1 true), i32 4); " +
			"%z = call T @llvm.vp.load(ptr %s, B %m, i32 %l)" + kept, "%z = shufflevector T %a, T zeroinitializer, T <i32 0, i32 4, i32 1, i32 4>" + kept},
	}
}

func addressEquivalents() []equivalent {
	const (
		copied = "%s = alloca T; store T %a, ptr %s; "
		loaded = "; %r = load T, ptr %s"
		second = "%p = getelementptr i32, ptr %s, i32 1; "
		// The first lane and the third name one bucket, and the last is off.
		histogram = copied + "%g = getelementptr i32, ptr %s, T <i32 1, i32 2, i32 1, i32 0>; " +
			"call void @llvm.experimental.vector.histogram.OP(<4 x ptr> %g, i32 9, B <i1 true, i1 true, i1 true, i1 false>)" + loaded
		apart = copied + "%p = getelementptr i8, ptr %s, i32 8; %m = call B @llvm.loop.dependence.OP, i64 4); %r = select B %m, T %a, T %b"
	)
	with := func(code, op string) string { return strings.Replace(code, "OP", op, 1) }
	return []equivalent{
		{with(histogram, "add"), "%r = add T %a, <i32 0, i32 18, i32 9, i32 0>"},
		{with(histogram, "uadd.sat"), "%r = call T @llvm.uadd.sat(T %a, T <i32 0, i32 18, i32 9, i32 0>)"},
		{with(histogram, "umin"), "%r = call T @llvm.umin(T %a, T <i32 -1, i32 9, i32 9, i32 -1>)"},
		{with(apart, "war.mask(ptr %s, ptr %p"), "%r = shufflevector T %a, T %b, T <i32 0, i32 1, i32 6, i32 7>"},
		{with(apart, "war.mask(ptr %p, ptr %s"), "%r = add T %a, zeroinitializer"},
		{with(apart, "raw.mask(ptr %p, ptr %s"), "%r = shufflevector T %a, T %b, T <i32 0, i32 1, i32 6, i32 7>"},
		{copied + "call void @llvm.memcpy.element.unordered.atomic(ptr align 4 %s, ptr addrspace(1) align 4 %pb, i32 8, i32 4)" + loaded,
			"%r = shufflevector T %a, T %b, T <i32 4, i32 5, i32 2, i32 3>"},
		{copied + second + "call void @llvm.memmove.element.unordered.atomic(ptr align 4 %p, ptr align 4 %s, i32 12, i32 4)" + loaded,
			"%r = shufflevector T %a, T %a, T <i32 0, i32 0, i32 1, i32 2>"},
		{copied + second + "call void @llvm.memset.element.unordered.atomic(ptr align 4 %p, i8 1, i32 4, i32 4)" + loaded,
			"%r = insertelement T %a, i32 16843009, i32 1"},
		{copied + second + "store i32 12, ptr %p; %q = call ptr @llvm.load.relative.i32(ptr %s, i32 4); store i32 5, ptr %q" + loaded,
			"%r = shufflevector T %a, T <i32 12, i32 5, i32 0, i32 0>, T <i32 0, i32 4, i32 2, i32 5>"},
		{copied + "%u = call ptr @llvm.preserve.union.access.index(ptr %s, i32 1); " +
			"%f = call ptr @llvm.preserve.struct.access.index(ptr elementtype({i32, [3 x i32]}) %u, i32 1, i32 6); " +
			"%e = call ptr @llvm.preserve.array.access.index(ptr elementtype([3 x i32]) %f, i32 1, i32 2); store i32 5, ptr %e" + loaded,
			"%r = insertelement T %a, i32 5, i32 3"},
		{"call void @llvm.pcmarker(i32 1); call void @llvm.set.rounding(i32 1); %t = call i1 @llvm.experimental.widenable.condition(); " +
			"%k = call i32 @llvm.experimental.get.vector.length(i64 9, i32 4, i1 false); %z = insertelement T %a, i32 %k, i32 0; %r = select i1 %t, T %z, T %b",
			"%r = insertelement T %a, i32 4, i32 0"},
	}
}
