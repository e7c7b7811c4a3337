#version 460
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer Result { float result[]; };
layout(push_constant) uniform Size { int n; };
shared float left[8][8], right[8][8];

void main() {
  int column = int(gl_GlobalInvocationID.x), row = int(gl_GlobalInvocationID.y);
  int x = int(gl_LocalInvocationID.x), y = int(gl_LocalInvocationID.y);
  float sum = 0;
  for (int tile = 0; tile < n; tile += 8) {
    left[y][x] = a[row * n + tile + x];
    right[y][x] = b[(tile + y) * n + column];
    barrier();
    for (int k = 0; k < 8; k++) sum += left[y][k] * right[k][x];
    barrier();
  }
  result[row * n + column] = sum;
}
