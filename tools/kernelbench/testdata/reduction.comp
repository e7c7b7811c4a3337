#version 460
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) writeonly buffer Result { float result[]; };
layout(push_constant) uniform Size { int n; };
shared float sums[128];

void main() {
  int i = int(gl_GlobalInvocationID.x), own = int(gl_LocalInvocationID.x);
  sums[own] = i < n ? x[i] : 0;
  for (int step = 64; step > 0; step /= 2) {
    barrier();
    if (own < step) sums[own] += sums[own + step];
  }
  if (own == 0) result[gl_WorkGroupID.x] = sums[0];
}
