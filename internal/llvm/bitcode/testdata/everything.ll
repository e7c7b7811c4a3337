; All that the writers can write, in forms that the IR holds without loss.
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

%pair = type { i32, <3 x float> }
%"packed one" = type <{ i8, %pair, [0 x i16] }>
%hidden = type opaque

@text = private addrspace(2) constant [4 x i8] c"a\22\FF\00", align 1
@table = internal addrspace(1) global [3 x i64] [i64 -9223372036854775808, i64 -1, i64 7], section "data", align 8
@floats = weak_odr addrspace(1) global { half, bfloat, <2 x float>, double } { half 0xH7E01, bfloat 0xR3F80, <2 x float> <float -0.0, float 0x7FF8000020000000>, double 1.5 }
@odd = linkonce_odr hidden addrspace(1) global { i1, i7, i130, <2 x i1>, [2 x i8] } { i1 true, i7 -3, i130 -36893488147419103233, <2 x i1> <i1 true, i1 false>, [2 x i8] [i8 undef, i8 1] }
@self = addrspace(1) externally_initialized global [2 x ptr addrspace(4)] [ptr addrspace(4) addrspacecast (ptr addrspace(1) getelementptr inbounds ([2 x ptr addrspace(4)], ptr addrspace(1) @self, i64 0, i64 1) to ptr addrspace(4)), ptr addrspace(4) null]
@distance = addrspace(1) global i64 sub (i64 ptrtoint (ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @table, i64 99) to i64), i64 ptrtoint (ptr addrspace(1) @odd to i64))
@shared = internal addrspace(3) global %"packed one" undef, align 16, !dbg !20
@outside = external addrspace(1) global %hidden, !note !1
@0 = private thread_local global %pair zeroinitializer
@other = alias [3 x i64], ptr addrspace(1) @table

declare !note !1 spir_func signext i8 @import(ptr byval(%pair) align 16, i16 zeroext) convergent nounwind memory(read)
declare spir_func i32 @printf(ptr addrspace(2), ...)

define spir_kernel void @kernel(ptr addrspace(1) noalias nocapture readonly dereferenceable(4) %p, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image) "key"="value" "flag" !note !1 {
  ret void
}

define internal spir_func float @numbers(i32 %i, float %f, <4 x float> %v, ptr %p) alwaysinline willreturn {
  %sum = add nuw nsw i32 %i, -5
  %"a b" = sub nsw i32 %sum, %i
  %m = mul i32 %"a b", 1000000
  %ud = udiv i32 %m, %i
  %sd = sdiv i32 %ud, %i
  %ur = urem i32 %sd, %i
  %sr = srem i32 %ur, %i
  %shl = shl nuw i32 %sr, 1
  %lshr = lshr i32 %shl, 2
  %ashr = ashr i32 %lshr, 3
  %and = and i32 %ashr, %i
  %or = or i32 %and, %i
  %xor = xor i32 %or, -1
  %neg = fneg nnan float %f
  %fa = fadd ninf nsz float %neg, 1.0
  %fs = fsub arcp float %fa, %f
  %fm = fmul contract float %fs, %f
  %fd = fdiv afn float %fm, %f, !fpmath !2
  %fr = frem reassoc float %fd, %f
  %t = trunc i32 %xor to i7
  %z = zext i7 %t to i64
  %s = sext i7 %t to i128
  %fu = fptoui float %fr to i8
  %fi = fptosi float %fr to i8
  %uf = uitofp i8 %fu to double
  %if = sitofp i8 %fi to half
  %narrow = fptrunc double %uf to float
  %wide = fpext half %if to float
  %number = ptrtoint ptr %p to i64
  %pointer = inttoptr i64 %z to ptr addrspace(1)
  %bits = bitcast float %wide to <2 x i16>
  %generic = addrspacecast ptr %p to ptr addrspace(4)
  %less = icmp slt i64 %z, %number
  %unordered = fcmp fast ueq <4 x float> %v, zeroinitializer
  %pick = select i1 %less, float %narrow, float %wide
  %frozen = freeze float %pick
  %lane = extractelement <4 x float> %v, i64 %z
  %with = insertelement <4 x float> %v, float %frozen, i32 3
  %mixed = shufflevector <4 x float> %with, <4 x float> %v, <3 x i32> <i32 7, i32 poison, i32 0>
  %whole = insertvalue %"packed one" poison, <3 x float> %mixed, 1, 1
  %part = extractvalue %"packed one" %whole, 1, 0
  %fused = call nsz float @llvm.fmuladd.f32(float %lane, float %f, float %f)
  ret float %fused
}

define spir_func void @memory(ptr addrspace(1) %p, ptr %callee, i64 %n) noinline optnone {
  %a = alloca %pair, align 2147483648
  %many = alloca i8, i64 %n, align 1
  %field = getelementptr inbounds %pair, ptr %a, i64 0, i32 0
  %x = load volatile i32, ptr %field, align 4, !nontemporal !3
  store i32 %x, ptr addrspace(1) %p, align 2
  %y = load atomic i32, ptr addrspace(1) %p syncscope("workgroup") acquire, align 4
  store atomic volatile i32 %y, ptr addrspace(1) %p syncscope("singlethread") release, align 4
  fence syncscope("device") acq_rel
  %swap = cmpxchg volatile ptr addrspace(1) %p, i32 %x, i32 %y syncscope("subgroup") seq_cst monotonic, align 8
  %old = atomicrmw umax ptr addrspace(1) %p, i32 %y monotonic, align 4
  call void @llvm.memcpy.p0.p1.i64(ptr align 16 %a, ptr addrspace(1) align 4 %p, i64 %n, i1 false)
  %c = call spir_func signext i8 @import(ptr byval(%pair) align 16 %a, i16 zeroext 3) convergent nounwind memory(read)
  %r = call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @text, ptr byval(%pair) %a, double 2.0)
  %d = call spir_func zeroext i1 %callee(ptr sret(%pair) %a, i8 signext %c) nobuiltin
  %e = call i32 asm sideeffect "mov $0, $1", "=r,r"(i32 %r)
  ret void
}

define spir_func i32 @flow(i32 %n) !dbg !12 {
entry:
  call void @llvm.dbg.value(metadata i32 7, metadata !15, metadata !DIExpression()), !dbg !16
  br label %loop, !dbg !16
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ], [ %n, %test ], [ %n, %test ]
  %next = add i32 %i, 1, !dbg !17
  call void @llvm.dbg.value(metadata i32 %next, metadata !15, metadata !DIExpression(DW_OP_constu, 3, DW_OP_mul, DW_OP_lit0, DW_OP_shra, DW_OP_LLVM_convert, 32, DW_ATE_signed, DW_OP_stack_value)), !dbg !17
  %more = icmp ult i32 %next, %n, !dbg !17
  br i1 %more, label %loop, label %test, !llvm.loop !4
test:
  switch i32 %next, label %done [ i32 -1, label %loop
                                  i32 5, label %loop
                                  i32 6, label %never ]
never:
  unreachable
done:
  ret i32 %next
}

declare float @llvm.fmuladd.f32(float, float, float)
declare void @llvm.memcpy.p0.p1.i64(ptr, ptr addrspace(1), i64, i1)
declare void @llvm.dbg.value(metadata, metadata, metadata)

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!10}
!list.of.things = !{!1, !2}
!empty = !{}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{!"", null, ptr @kernel, !{}, !"text"}
!2 = !{float 2.5}
!3 = !{i32 1}
!4 = distinct !{!4, !{!"llvm.loop.unroll.disable"}}
!10 = distinct !DICompileUnit(language: DW_LANG_C99, file: !11, producer: "a test", isOptimized: true, flags: "-g", emissionKind: FullDebug, enums: !{!25}, retainedTypes: !{!26}, globals: !{!20}, imports: !{!28}, macros: !{!30})
!11 = !DIFile(filename: "a.cl", directory: "/src")
!12 = distinct !DISubprogram(name: "flow", linkageName: "_Z4flow", scope: !27, file: !11, line: 3, type: !13, scopeLine: 4, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !10, retainedNodes: !{!15, !DILabel(scope: !12, name: "again", file: !11, line: 9)})
!13 = !DISubroutineType(types: !{!14, null})
!14 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!15 = !DILocalVariable(name: "n", arg: 1, scope: !12, file: !11, line: 3, type: !14)
!16 = !DILocation(line: 5, column: 2, scope: !12)
!17 = !DILocation(line: 6, scope: !DILexicalBlockFile(scope: !18, file: !11, discriminator: 0), inlinedAt: !19)
!18 = distinct !DILexicalBlock(scope: !12, file: !11, line: 6, column: 1)
!19 = distinct !DILocation(line: 8, column: 3, scope: !12)
!20 = !DIGlobalVariableExpression(var: !21, expr: !DIExpression())
!21 = distinct !DIGlobalVariable(name: "shared", scope: !10, file: !11, line: 1, type: !22, isLocal: true, isDefinition: true)
!22 = !DICompositeType(tag: DW_TAG_structure_type, name: "node", file: !11, line: 1, size: 128, elements: !{!23}, templateParams: !{!DITemplateTypeParameter(name: "T", type: null), !DITemplateValueParameter(name: "N", type: !14, value: i32 4)}, identifier: "_ZTS4node")
!23 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !22, baseType: !24, size: 64, offset: 64)
!24 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !22, size: 64, dwarfAddressSpace: 0)
!25 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "e", baseType: !14, elements: !{!DIEnumerator(name: "a", value: -2), !DIEnumerator(name: "b", value: 18446744073709551615, isUnsigned: true)})
!26 = !DICompositeType(tag: DW_TAG_array_type, baseType: !DIStringType(name: "s", size: 8), elements: !{!DISubrange(count: 3, lowerBound: 1)})
!27 = !DINamespace(name: "space", scope: null)
!28 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !10, entity: !DIModule(scope: null, name: "m", file: !11, line: 2), file: !11, line: 2)
!30 = !DIMacroFile(file: !11, nodes: !{!DIMacro(type: DW_MACINFO_define, line: 1, name: "M", value: "1")})
