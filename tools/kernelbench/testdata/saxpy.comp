#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) readonly buffer Y { float y[]; };
layout(binding = 2) writeonly buffer Result { float result[]; };
layout(push_constant) uniform Size { int n; };

void main() {
  int i = int(gl_GlobalInvocationID.x);
  if (i < n) result[i] = 2.5 * x[i] + y[i];
}
