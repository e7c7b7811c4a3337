package adapt_test

import (
	"math/bits"
	"slices"
	"testing"
)

const nvvmHead = "%slot = alloca i64\n%lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n"

// stored checks what a call leaves in %slot.
func stored(t, call, want string) check {
	return check{t, call + "; %r. = load " + t + ", ptr %slot", func(int) string { return want }}
}

func TestNVVMArithmetic(t *testing.T) {
	t.Parallel()
	runChecks(t, "nvptx64", nvvmHead, 1, slices.Concat(calls("llvm.nvvm.", `
		float add.rn.f(float 1.5, float 2.0) = 3.5
		float add.rp.f(float 16777216.0, float 0.5) = 16777218.0
		double mul.rm.d(double -3.0, double 0x3FD5555555555556) = 0xBFF0000000000001
		float rcp.rz.f(float 3.0) = 0x3FD5555540000000
		float add.rn.sat.f(float 1.5, float 2.0) = 1.0
		float mul.rn.ftz.f(float 0x36A0000000000000, float 0x47E0000000000000) = 0.0
		double div.rn.d(double 3.0, double 2.0) = 1.5
		float div.approx.f(float 3.0, float 2.0) = ~1.5
		half fma.rn.relu.f16(half 2.0, half -3.0, half 1.0) = 0.0
		float rcp.rn.f(float 4.0) = ~0.25
		float sqrt.approx.ftz.f(float 9.0) = ~3.0
		double rsqrt.approx.d(double 4.0) = ~0.5
		float ex2.approx.f32(float 3.0) = ~8.0
		float lg2.approx.f(float 8.0) = ~3.0
		float cos.approx.f(float 1.0) = ~0.5403
		float round.f(float 2.5) = 2.0
		double floor.d(double -2.5) = -3.0
		float fabs.f32(float -2.5) = 2.5
		float saturate.f(float 0x7FF8000000000000) = 0.0
		float fmin.f(float 0x7FF8000000000000, float 2.0) = 2.0
		float fmax.xorsign.abs.f(float -3.0, float 2.0) = -3.0
		i32 f2i.rn(float 3.5) = 4
		i32 f2i.rm(float -3.5) = -4
		i32 f2i.rz(float 0x7FF8000000000000) = 0
		i32 f2ui.rp(float -7.0) = 0
		i32 d2i.rz(double 1.0e100) = 2147483647
		i32 d2i.rz(double 0x7FF8000000000000) = -2147483648
		i64 f2ull.rp(float 2.25) = 3
		float i2f.rp(i32 16777217) = 16777218.0
		float ui2f.rz(i32 -1) = 4294967040.0
		float d2f.rm(double -16777217.0) = -16777218.0
		i16 f2h.rn(float 1.0) = 15360
		i32 d2i.hi(double 1.0) = u0x3ff00000
		double lohi.i2d(i32 0, i32 u0x40000000) = 2.0
		i32 bitcast.f2i(float 1.0) = u0x3f800000
		i32 mul24.i(i32 u0x7fffffff, i32 3) = -3
		i32 mul24.ui(i32 u0x7f000002, i32 3) = 6
		i32 mulhi.i(i32 -1, i32 2) = -1
		i64 mulhi.ull(i64 -1, i64 2) = 1
		i32 sad.i(i32 -2, i32 3, i32 10) = 15
		i32 max.ui(i32 -2, i32 3) = -2
		i32 prmt(i32 u0x33221180, i32 u0x77665544, i32 u0x8704) = u0xff778044
		i32 fshl.clamp.i32(i32 1, i32 u0x80000000, i32 4) = 24
		i32 fshr.clamp.i32(i32 7, i32 1, i32 99) = 7
		i32 bmsk.clamp(i32 4, i32 40) = -16
		i32 bmsk.wrap(i32 36, i32 34) = 48
		i32 sext.wrap(i32 12, i32 36) = -4
		i32 zext.clamp(i32 -1, i32 0) = 0
		i32 flo.u.i32(i32 16, i1 false) = 4
		i32 flo.s.i32(i32 -1, i1 false) = -1
		i32 flo.s.i32(i32 -17, i1 true) = 27
		i32 idp4a.s.u(i32 u0x01ff, i32 u0x02ff, i32 1) = -252
		i32 idp2a.u.s(i32 u0x00020003, i32 u0xff050000, i1 true, i32 0) = 13
		i32 rotate.b32(i32 u0x80000001, i32 1) = 3`),
		calls("__nv_", `
		float erff(float 1.0) = ~0.8427
		double erf(double 1.0) = ~0.8427
		float fmodf(float -7.0, float 4.0) = -3.0
		float powif(float -2.0, i32 3) = ~-8.0
		double scalbn(double 3.0, i32 2) = 12.0
		float rnorm3df(float 2.0, float 3.0, float 6.0) = ~0.1429
		float rcbrtf(float 8.0) = ~0.5
		float fast_powf(float 2.0, float 3.0) = ~8.0
		float fast_fdividef(float 1.0, float 4.0) = ~0.25
		float fast_exp10f(float 1.0) = ~10.0
		float nearbyintf(float 2.5) = 2.0
		i64 llroundf(float 2.5) = 3
		i64 llrint(double 2.5) = 2
		i32 ilogbf(float 0.0) = -2147483648
		i32 ilogb(double 9.0) = 3
		i32 isinff(float 0xFFF0000000000000) = 1
		i32 isnand(double 1.0) = 0
		i32 finitef(float 1.0) = 1
		i32 signbitf(float -0.0) = 1
		float fmaf_rn(float 2.0, float 3.0, float 1.0) = 7.0
		float fmaf_rd(float -4097.0, float 4097.0, float 0.0) = -16785410.0
		double dsqrt_rz(double 2.0) = 0x3FF6A09E667F3BCC
		double ddiv_ru(double 1.0, double 3.0) = 0x3FD5555555555556
		double dsub_rn(double 2.0, double 3.0) = -1.0
		float frsqrt_rn(float 4.0) = ~0.5
		i32 float2int_ru(float 2.25) = 3
		i32 double2uint_rd(double 2.75) = 2
		float ll2float_rz(i64 -16777217) = -16777216.0
		float half2float(i16 15360) = 1.0
		double hiloint2double(i32 u0x40000000, i32 0) = 2.0
		i32 clzll(i64 1) = 63
		i32 ffs(i32 8) = 4
		i32 ffsll(i64 0) = 0
		i32 popcll(i64 -1) = 64
		i32 brev(i32 1) = u0x80000000
		i64 llabs(i64 -5) = 5
		i64 ullmin(i64 -5, i64 2) = 2
		i64 mul64hi(i64 -1, i64 2) = -1
		i32 urhadd(i32 -1, i32 -2) = -1
		i32 byte_perm(i32 u0x33221180, i32 u0x77665544, i32 u0x8704) = u0x80778044
		i32 vaddus4(i32 u0xf0010203, i32 u0x20010101) = u0xff020304
		i32 vsubss2(i32 u0x80000005, i32 u0x00010007) = u0x8000fffe
		i32 vabs4(i32 u0x80ff0100) = u0x80010100
		i32 vabsss4(i32 u0x80ff0100) = u0x7f010100
		i32 vabsdiffs2(i32 u0xffff0001, i32 u0x00010004) = u0x00020003
		i32 vavgs4(i32 u0xff01, i32 u0xfe02) = u0xfe02
		i32 vcmpgts4(i32 u0xff05, i32 u0x0102) = u0x00ff
		i32 vsetleu2(i32 u0xffff0001, i32 u0x00010001) = 1
		i32 vsadu4(i32 u0xff000102, i32 u0x00010201) = 258`),
		[]check{
			{"float", "%zero. = uitofp i32 %lane to float; %x. = fadd float %zero., 1.0; %r. = call afn float @llvm.log2.f32(float %x.)", func(int) string { return "0.0" }},
			byLane("i32", "%second. = getelementptr i32, ptr addrspace(3) @tile, i32 1; store volatile i32 0, ptr addrspace(3) %second.; "+
				"store <2 x i32> <i32 5, i32 6>, ptr addrspace(3) @tile; %r. = load volatile i32, ptr addrspace(3) %second.", func(int) int { return 6 }),
			byLane("i64", "%r. = add i64 0, ptrtoint (ptr getelementptr ({i8, i128}, ptr null, i32 0, i32 1) to i64)", func(int) int { return 16 }),
			byLane("i1", "%r. = call i1 @llvm.nvvm.isspacep.global(ptr %out)", func(int) bool { return true }),
			byLane("i1", "%r. = call i1 @llvm.nvvm.isspacep.shared(ptr %out)", func(int) bool { return false }),
			stored("i32", "call float @__nv_frexpf(float 8.0, ptr %slot)", "4"),
			stored("double", "call double @__nv_modf(double 2.5, ptr %slot)", "2.0"),
			stored("i32", "call float @__nv_remquof(float 7.0, float 2.0, ptr %slot)", "4"),
			stored("float", "%sine. = alloca float; call void @__nv_sincospif(float 1.0, ptr %sine., ptr %slot)", "~-1.0"),
			stored("i32", "store i32 5, ptr %slot; call i32 @llvm.nvvm.atomic.load.inc.32.p0(ptr %slot, i32 5)", "0"),
			stored("i32", "store i32 5, ptr %slot; call i32 @llvm.nvvm.atomic.cas.gen.i.cta.i32.p0(ptr %slot, i32 5, i32 6)", "6"),
			stored("float", "store float 1.0, ptr %slot; call float @llvm.nvvm.atomic.add.gen.f.sys.f32.p0(ptr %slot, float 2.0)", "3.0"),
		}))
}

func TestWarp(t *testing.T) {
	t.Parallel()
	const call = "%r. = call i32 @llvm.nvvm."
	// The two halves of the warp are groups of their own in %half.
	head := nvvmHead + "%low = icmp ult i32 %lane, 16\n%half = select i1 %low, i32 u0xffff, i32 u0xffff0000\n" +
		"%third = urem i32 %lane, 3\n%thirds = icmp eq i32 %third, 0\n"
	half := func(lane int) uint32 { return 0xffff << (lane & 16) }
	const thirds = 0x49249249
	runChecks(t, "nvptx64", head, 32, []check{
		byLane("i32", call+"read.ptx.sreg.laneid()", func(lane int) int { return lane }),
		byLane("i32", call+"read.ptx.sreg.ntid.x()", func(int) int { return 32 }),
		byLane("i32", call+"read.ptx.sreg.nctaid.x()", func(int) int { return 1 }),
		byLane("i32", call+"read.ptx.sreg.ctaid.x()", func(int) int { return 0 }),
		byLane("i32", call+"read.ptx.sreg.lanemask.le()", func(lane int) uint32 { return 2<<lane - 1 }),
		byLane("i32", call+"read.ptx.sreg.lanemask.gt()", func(lane int) uint32 { return -(2 << lane) }),
		byLane("i32", call+"shfl.sync.idx.i32(i32 -1, i32 %lane, i32 11, i32 u0x181f)", func(lane int) int { return lane&24 + 3 }),
		byLane("i32", call+"shfl.sync.down.i32(i32 -1, i32 %lane, i32 3, i32 u0x101f)", func(lane int) int { return lane + 3*flag(lane%16 < 13) }),
		byLane("i32", call+"shfl.up.i32(i32 %lane, i32 2, i32 u0x1800)", func(lane int) int { return lane - 2*flag(lane%8 >= 2) }),
		byLane("i32", call+"shfl.sync.bfly.i32(i32 -1, i32 %lane, i32 8, i32 u0x181f)", func(lane int) int { return lane &^ 8 }),
		byLane("i1", "%pair. = call {float, i1} @llvm.nvvm.shfl.sync.up.f32p(i32 -1, float 1.0, i32 5, i32 0); %r. = extractvalue {float, i1} %pair., 1",
			func(lane int) bool { return lane >= 5 }),
		byLane("i32", call+"vote.ballot.sync(i32 %half, i1 %thirds)", func(lane int) uint32 { return thirds & half(lane) }),
		byLane("i1", "%r. = call i1 @llvm.nvvm.vote.all.sync(i32 %half, i1 %low)", func(lane int) bool { return lane < 16 }),
		byLane("i1", "%r. = call i1 @llvm.nvvm.vote.any.sync(i32 %half, i1 %low)", func(lane int) bool { return lane < 16 }),
		byLane("i1", "%r. = call i1 @llvm.nvvm.vote.uni.sync(i32 %half, i1 %low)", func(int) bool { return true }),
		byLane("i1", "%r. = call i1 @llvm.nvvm.vote.uni(i1 %low)", func(int) bool { return false }),
		byLane("i1", "%r. = call i1 @llvm.nvvm.vote.any.sync(i32 -1, i1 %low)", func(int) bool { return true }),
		byLane("i1", "%r. = call i1 @llvm.nvvm.vote.all(i1 %low)", func(int) bool { return false }),
		byLane("i32", "call void @llvm.nvvm.bar.warp.sync(i32 -1); "+call+"activemask()", func(int) int { return -1 }),
		byLane("i32", call+"redux.sync.add(i32 %lane, i32 -1)", func(int) int { return 496 }),
		byLane("i32", call+"redux.sync.umax(i32 %lane, i32 %half)", func(lane int) int { return lane | 15 }),
		byLane("i32", call+"match.any.sync.i32(i32 -1, i32 %third)", func(lane int) uint32 { return thirds << (lane % 3) }),
		byLane("i32", "%pair. = call {i32, i1} @llvm.nvvm.match.all.sync.i32p(i32 %half, i32 %half); %r. = extractvalue {i32, i1} %pair., 0", half),
		byLane("i1", "%pair. = call {i32, i1} @llvm.nvvm.elect.sync(i32 %half); %r. = extractvalue {i32, i1} %pair., 1", func(lane int) bool { return lane%16 == 0 }),
		byLane("i32", call+"barrier0.popc(i32 %third)", func(int) int { return 32 - bits.OnesCount(thirds) }),
		byLane("i1", "%r. = call i1 @llvm.nvvm.barrier.cta.red.or.aligned.all(i32 0, i1 %low)", func(int) bool { return true }),
		byLane("i32", call+"barrier0.and(i32 %lane)", func(int) int { return 0 }),
	})
}

func flag(b bool) int {
	if b {
		return 1
	}
	return 0
}
