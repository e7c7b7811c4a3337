cmake_minimum_required(VERSION 3.20)
project(kernels NONE)

find_program(CLANG NAMES clang-22 clang REQUIRED)
find_program(LLSPV llspv REQUIRED)

# add_spirv_kernel(TARGET SOURCE) builds TARGET.spv from OpenCL C, and again when a header changes.
function(add_spirv_kernel target source)
  cmake_path(ABSOLUTE_PATH source)
  add_custom_command(
    OUTPUT ${target}.spv
    BYPRODUCTS ${target}.bc
    COMMAND ${CLANG} --target=spirv64 -O2 -emit-llvm -c ${source} -o ${target}.bc -MD -MF ${target}.d -MT ${target}.spv
    COMMAND ${LLSPV} ${target}.bc -o ${target}.spv
    DEPENDS ${source} ${LLSPV}
    DEPFILE ${target}.d
    VERBATIM)
  add_custom_target(${target} ALL DEPENDS ${target}.spv)
endfunction()

add_spirv_kernel(sigmoid ../opencl/sigmoid.cl)
