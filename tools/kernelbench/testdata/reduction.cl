kernel void reduction(global const float *x, global float *out, int n) {
  local float sums[128];
  int i = get_global_id(0), own = get_local_id(0);
  sums[own] = i < n ? x[i] : 0;
  for (int step = 64; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own < step) sums[own] += sums[own + step];
  }
  if (own == 0) out[get_group_id(0)] = sums[0];
}
