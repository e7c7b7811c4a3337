kernel void histogram(global const float *x, global uint *out, int n) {
  local uint counts[128];
  int own = get_local_id(0);
  counts[own] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_global_id(0); i < n; i += (int)get_global_size(0)) atomic_inc(&counts[(int)(128 * x[i])]);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&out[own], counts[own]);
}
