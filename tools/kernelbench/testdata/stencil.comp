#version 460
layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) readonly buffer Grid { float grid[]; };
layout(binding = 1) writeonly buffer Result { float result[]; };
layout(push_constant) uniform Size { int n; };

void main() {
  int x = int(gl_GlobalInvocationID.x), y = int(gl_GlobalInvocationID.y), i = y * n + x;
  if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
    result[i] = 0.2 * (grid[i] + grid[i - 1] + grid[i + 1] + grid[i - n] + grid[i + n]);
}
