// Says for each pixel how long its point takes to leave a Julia set, on a logarithmic scale.
kernel void julia(global float *lingering, float2 c) {
  float2 size = (float2)(get_global_size(0), get_global_size(1));
  float2 z = (2 * (float2)(get_global_id(0), get_global_id(1)) + 1 - size) * (1.05f / size.y);
  int steps = 0;
  for (; steps < 250 && dot(z, z) < 4; steps++)
    z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
  lingering[get_global_id(1) * get_global_size(0) + get_global_id(0)] = log1p((float)steps);
}
