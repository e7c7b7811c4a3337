package adapt_test

import (
	"slices"
	"testing"
)

const amdgcnHead = "%own = alloca i64, addrspace(5)\n%slot = addrspacecast ptr addrspace(5) %own to ptr\n%lane = call i32 @llvm.amdgcn.workitem.id.x()\n"

func TestAMDGPUArithmetic(t *testing.T) {
	t.Parallel()
	runChecks(t, "amdgcn", amdgcnHead, 1, slices.Concat(calls("llvm.amdgcn.", `
		float rcp.f32(float 4.0) = ~0.25
		float rsq.f32(float 4.0) = ~0.5
		float log.f32(float 8.0) = ~3.0
		float sin.f32(float 0.25) = ~1.0
		float fract.f32(float -1.25) = 0.75
		float frexp.mant.f32(float 12.0) = 0.75
		i32 frexp.exp.i32.f64(double 12.0) = 4
		i1 class.f32(float -0.0, i32 32) = true
		i1 class.f32(float 1.0, i32 %lane) = false
		float fmed3.f32(float 5.0, float 1.0, float 3.0) = 3.0
		i32 mul.i24(i32 u0xffffff, i32 5) = -5
		i32 mulhi.u24(i32 u0xff800000, i32 u0x800000) = u0x4000
		i32 ubfe.i32(i32 u0xabcd, i32 4, i32 8) = u0xbc
		i32 sbfe.i32(i32 u0xabcd, i32 4, i32 8) = -68
		i32 alignbyte(i32 u0x44332211, i32 u0xddccbbaa, i32 1) = u0x11ddccbb
		i32 sffbh.i32(i32 -17) = 27
		i32 perm(i32 u0x77665544, i32 u0x33228100, i32 u0x080c0d04) = u0xff00ff44
		i32 sad.u8(i32 u0x0105, i32 u0x0302, i32 10) = 15
		i32 sdot4(i32 u0x01ff, i32 u0x0203, i32 10, i1 false) = 9
		i32 udot8(i32 u0x21, i32 u0xf3, i32 -2, i1 true) = -1`),
		calls("__oc", `
		float ml_exp_f32(float 1.0) = ~2.718
		double ml_pown_f64(double -2.0, i32 3) = ~-8.0
		half ml_floor_f16(half 2.5) = 2.0
		float ml_native_sqrt_f32(float 9.0) = ~3.0
		float ml_len3_f32(float 2.0, float 3.0, float 6.0) = ~7.0
		float ml_sub_rte_f32(float 2.0, float 3.0) = -1.0
		half ml_cvtrtp_f16_f32(float 2049.0) = 2050.0
		i32 ml_isnan_f32(float 0x7FF8000000000000) = 1
		i32 ml_ilogb_f32(float 0x7FF8000000000000) = 2147483647
		i32 kl_mul_hi_u32(i32 -1, i32 2) = 1`),
		[]check{
			stored("float", "call float @__ocml_sincos_f32(float 0.0, ptr %slot)", "1.0"),
			stored("float", "call float @__ocml_fract_f32(float -1.25, ptr %slot)", "-2.0"),
			stored("i32", "store i32 0, ptr %slot; call i32 @llvm.amdgcn.atomic.dec.i32.p0(ptr %slot, i32 9, i32 2, i32 0, i1 false)", "9"),
		}))
}

func TestWavefront(t *testing.T) {
	t.Parallel()
	const call, odd = "%r. = call i32 @llvm.amdgcn.", 0xaaaaaaaaaaaaaaaa
	head := amdgcnHead + "%odd = trunc i32 %lane to i1\n%packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()\n" +
		"%implicit = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()\n"
	launch := func(t, table, offset string, want int) check {
		return byLane(t, "%field. = getelementptr i8, ptr addrspace(4) "+table+", i64 "+offset+"; %r. = load "+t+", ptr addrspace(4) %field.", func(int) int { return want })
	}
	runChecks(t, "amdgcn", head, 64, []check{
		launch("i32", "%packet", "4", 1<<16|64), launch("i32", "%packet", "12", 64), launch("i16", "%packet", "2", 1),
		launch("i32", "%implicit", "0", 1), launch("i16", "%implicit", "12", 64), launch("i64", "%implicit", "40", 0),
		byLane("i64", "%r. = call i64 @__ockl_get_local_size(i32 0)", func(int) int { return 64 }),
		byLane("i32", call+"wavefrontsize()", func(int) int { return 64 }),
		byLane("i32", "%low. = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0); "+call+"mbcnt.hi(i32 -1, i32 %low.)", func(lane int) int { return lane }),
		byLane("i64", "%r. = call i64 @llvm.amdgcn.ballot.i64(i1 %odd)", func(int) uint64 { return odd }),
		byLane("i64", "%r. = call i64 @llvm.amdgcn.icmp.i64.i32(i32 %lane, i32 40, i32 36)", func(int) uint64 { return 1<<40 - 1 }),
		byLane("i1", "%r. = call i1 @llvm.amdgcn.inverse.ballot.i64(i64 u0x100000002)", func(lane int) bool { return lane == 1 || lane == 32 }),
		byLane("i32", call+"readfirstlane.i32(i32 %lane)", func(int) int { return 0 }),
		byLane("i32", call+"readlane.i32(i32 %lane, i32 50)", func(int) int { return 50 }),
		byLane("i32", call+"writelane.i32(i32 0, i32 9, i32 %lane)", func(lane int) int { return lane * flag(lane != 9) }),
		byLane("i32", "%bytes. = mul i32 %lane, 12; "+call+"ds.bpermute(i32 %bytes., i32 %lane)", func(lane int) int { return 3 * lane % 64 }),
		byLane("i32", call+"ds.swizzle(i32 %lane, i32 u0x801b)", func(lane int) int { return lane ^ 3 }),
		byLane("i32", call+"ds.swizzle(i32 %lane, i32 u0x401f)", func(lane int) int { return lane ^ 16 }),
		byLane("i32", call+"wave.reduce.umax.i32(i32 %lane, i32 0)", func(int) int { return 63 }),
		byLane("i32", "%r. = call i32 @__ockl_wgred_or_i32(i32 %lane)", func(int) int { return 63 }),
	})
}
