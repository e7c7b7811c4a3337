float ease(float x);
float unused_helper(float x) { return x + 1; }

kernel void smooth(global float *data) {
  size_t i = get_global_id(0);
  data[i] = ease(data[i]);
}
