; ModuleID = 'shapes.5dce62c398d70995-cgu.0'
source_filename = "shapes.5dce62c398d70995-cgu.0"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@alloc_19fbd84b9d5c1369dfd1426addae0955 = private unnamed_addr constant [31 x i8] c"assertion failed: *value != 0.0", align 1
@alloc_3b1a4f891d84c779a3ec160850dd0a16 = private unnamed_addr constant [10 x i8] c"shapes.rs\00", align 1
@alloc_883061d1c8ce35f968c853bf559e0ff4 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_3b1a4f891d84c779a3ec160850dd0a16, [16 x i8] c"\09\00\00\00\00\00\00\00!\00\00\00\05\00\00\00" }>, align 8

; <shapes::Square as shapes::Shape>::area
; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read)
define internal noundef float @_RNvXCs83kluDFpnCr_6shapesNtB2_6SquareNtB2_5Shape4area(ptr noalias noundef readonly align 4 captures(none) dereferenceable(4) %self) unnamed_addr #0 {
start:
  %_2 = load float, ptr %self, align 4, !noundef !2
  %_0 = fmul float %_2, %_2
  ret float %_0
}

; <shapes::Disc as shapes::Shape>::area
; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read)
define internal noundef float @_RNvXs_Cs83kluDFpnCr_6shapesNtB4_4DiscNtB4_5Shape4area(ptr noalias noundef readonly align 4 captures(none) dereferenceable(4) %self) unnamed_addr #0 {
start:
  %_3 = load float, ptr %self, align 4, !noundef !2
  %_2 = fmul float %_3, 0x400921FB60000000
  %_0 = fmul float %_3, %_2
  ret float %_0
}

; Function Attrs: convergent nounwind
define ptx_kernel void @areas(ptr noundef captures(none) %values) unnamed_addr #1 {
start:
  %disc = alloca [4 x i8], align 4
  %square = alloca [4 x i8], align 4
  %_6 = tail call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %_7 = tail call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %_5 = mul i32 %_6, %_7
  %_8 = tail call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %_4 = add i32 %_5, %_8
  %_3 = zext i32 %_4 to i64
  %value = getelementptr inbounds nuw float, ptr %values, i64 %_3
  %_10 = load float, ptr %value, align 4, !noundef !2
  %_9 = fcmp une float %_10, 0.000000e+00
  br i1 %_9, label %bb1, label %bb2, !prof !3

bb2:                                              ; preds = %start
; call core::panicking::panic
  tail call void @_RNvNtCsjYlAz7NZ3Sw_4core9panicking5panic(ptr noalias noundef nonnull readonly captures(address, read_provenance) @alloc_19fbd84b9d5c1369dfd1426addae0955, i64 noundef 31, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_883061d1c8ce35f968c853bf559e0ff4) #5
  unreachable

bb1:                                              ; preds = %start
  %_17 = fneg float %_10
  call void @llvm.lifetime.start.p0(ptr nonnull %square)
  store float %_10, ptr %square, align 4
  call void @llvm.lifetime.start.p0(ptr nonnull %disc)
  store float %_17, ptr %disc, align 4
  %_19 = fcmp ogt float %_10, 0.000000e+00
  %square.disc = select i1 %_19, ptr %square, ptr %disc
  %0 = select i1 %_19, ptr @_RNvXCs83kluDFpnCr_6shapesNtB2_6SquareNtB2_5Shape4area, ptr @_RNvXs_Cs83kluDFpnCr_6shapesNtB4_4DiscNtB4_5Shape4area
  %_24 = call noundef float %0(ptr noundef nonnull %square.disc) #6
  store float %_24, ptr %value, align 4
  call void @llvm.lifetime.end.p0(ptr nonnull %disc)
  call void @llvm.lifetime.end.p0(ptr nonnull %square)
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 2147483647) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() unnamed_addr #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 1, 1025) i32 @llvm.nvvm.read.ptx.sreg.ntid.x() unnamed_addr #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() unnamed_addr #2

; core::panicking::panic
; Function Attrs: cold convergent noinline noreturn nounwind
declare void @_RNvNtCsjYlAz7NZ3Sw_4core9panicking5panic(ptr noalias noundef nonnull readonly captures(address, read_provenance), i64 noundef, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #4

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #4

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) "target-cpu"="sm_30" }
attributes #1 = { convergent nounwind "target-cpu"="sm_30" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { cold convergent noinline noreturn nounwind "target-cpu"="sm_30" }
attributes #4 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #5 = { noinline noreturn nounwind }
attributes #6 = { inlinehint nounwind }

!llvm.module.flags = !{!0}
!llvm.ident = !{!1}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{!"rustc version 1.96.0 (ac68faa20 2026-05-25)"}
!2 = !{}
!3 = !{!"branch_weights", !"expected", i32 2000, i32 1}
