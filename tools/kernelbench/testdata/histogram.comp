#version 460
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) buffer Result { uint result[]; };
layout(push_constant) uniform Size { int n; };
shared uint counts[128];

void main() {
  int own = int(gl_LocalInvocationID.x);
  counts[own] = 0;
  barrier();
  for (int i = int(gl_GlobalInvocationID.x); i < n; i += int(gl_NumWorkGroups.x) * 128) atomicAdd(counts[int(128 * x[i])], 1);
  barrier();
  atomicAdd(result[own], counts[own]);
}
