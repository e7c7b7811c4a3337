kernel void saxpy(global const float *x, global const float *y, global float *out, int n) {
  int i = get_global_id(0);
  if (i < n) out[i] = 2.5f * x[i] + y[i];
}
