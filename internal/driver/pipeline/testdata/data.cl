// Types, constants and control flow whose spelling differs between LLVM's versions.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

struct outer;
struct inner { global struct outer *parent; char tag; };
struct outer { struct inner first, pair[2]; float3 place; };
struct __attribute__((packed)) wire { char kind; long stamp; short parts[3]; };
union either { float4 lanes; ulong words[2]; uchar bytes[16]; };
enum shade { dark = -1, light = 1 << 20 };

constant float reals[] = {0.1f, -0.0f, 1e-42f, 3e38f, INFINITY, -INFINITY, __builtin_nanf("0x12"), 1.0f / 3};
constant double doubles[] = {0.1, 5e-324, 1e308, __builtin_nan("")};
constant half halves[] = {0.1h, 65504.0h, -6e-8h};
constant struct wire wires[2] = {{1, -2, {3, 4, 5}}, {0}};
constant int4 splats[] = {(int4)7, (int4)(1, 2, 3, 4)};
constant float *constant middle = &reals[3];

__attribute__((noinline)) struct wire later(struct wire w, int by) { w.stamp += by; return w; }

kernel void walk(global struct inner *node, global union either *u, global float *out, int n, enum shade shade) {
  union either copy = *u;
  struct wire w = later(wires[n & 1], n);
  float4 sum = (float4)0.1f;
#pragma unroll 2
  for (int i = 0; i < n; i++) sum = sum * 1.5f + copy.lanes.wzyx + reals[i & 7] + *middle;
  switch (copy.bytes[n & 15]) {
  case 0: sum.x = halves[n % 3]; break;
  case 1: case 200: sum.y = doubles[n & 3]; break;
  default: sum += convert_float4(splats[n & 1] << 3);
  }
  u[1] = copy;
  *(global long *)(u + 2) = *(global long *)(u + 3);
  out[0] = sum.x + sum.y + sum.z + sum.w + w.stamp + node->parent->pair[n].tag + node->parent->place.z + (shade == dark);
  atomic_add((volatile global int *)out + 1, min(n, 5));
}

kernel __attribute__((reqd_work_group_size(4, 1, 1))) void again(global struct inner *node, global union either *u, global float *out) {
  walk(node, u, out, 3, light);
}
