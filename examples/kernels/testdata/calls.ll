target triple = "spir64"

define internal i32 @negated(i32 %x) {
  %r = sub i32 0, %x
  ret i32 %r
}

define internal i32 @doubled(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

define internal i32 @sum(i32 %first, ...) {
  %rest = alloca ptr
  call void @llvm.va_start(ptr %rest)
  %second = va_arg ptr %rest, i32
  %third = va_arg ptr %rest, i32
  call void @llvm.va_end(ptr %rest)
  %two = add i32 %first, %second
  %all = add i32 %two, %third
  ret i32 %all
}

define spir_kernel void @calls(ptr addrspace(1) %out, i32 %which) {
  %doubles = icmp ne i32 %which, 0
  %change = select i1 %doubles, ptr @doubled, ptr @negated
  %x = call i32 (i32, ...) @sum(i32 3, i32 4, i32 5)
  %r = call i32 %change(i32 %x)
  store i32 %r, ptr addrspace(1) %out
  ret void
}
