// Replaces each number x with 1 / (1 + e^-x).
kernel void sigmoid(global float *values) {
  size_t i = get_global_id(0);
  values[i] = 1.0f / (1.0f + exp(-values[i]));
}
