kernel void stencil(global const float *grid, global float *out, int n) {
  int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
  if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
    out[i] = 0.2f * (grid[i] + grid[i - 1] + grid[i + 1] + grid[i - n] + grid[i + n]);
}
