kernel void nbody(global const float4 *bodies, global float4 *out, int n) {
  int i = get_global_id(0);
  float3 own = bodies[i].xyz, pull = 0;
  for (int j = 0; j < n; j++) {
    float4 other = bodies[j];
    float3 d = other.xyz - own;
    float inverse = rsqrt(dot(d, d) + 0.01f);
    pull += d * (other.w * inverse * inverse * inverse);
  }
  out[i] = (float4)(pull, 0);
}
