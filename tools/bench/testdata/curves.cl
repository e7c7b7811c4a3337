kernel void curves(global float *data, int i) {
  data[i] = erf(data[i]) + erfc(data[i + 1]) * atan(data[i + 2]) + tanh(data[i + 3]);
}
