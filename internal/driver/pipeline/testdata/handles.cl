// Images, samplers and events that pass through variables, helpers and branches.
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

float4 fetch(read_only image2d_t image, sampler_t sampler, int2 at) { return read_imagef(image, sampler, at); }
float4 twice(read_only image2d_t image, int2 at) { return fetch(image, nearest, at) + fetch(image, nearest, at + 1); }
void put(write_only image2d_t image, int2 at, float4 colour) { write_imagef(image, at, colour); }
int unused(read_only image3d_t volume, sampler_t sampler) { return 1; }

kernel void blend(read_only image2d_t a, read_only image3d_t volume, write_only image2d_t out, sampler_t given) {
  const sampler_t linear = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
  int2 at = (int2)(get_global_id(0), get_image_width(a) + unused(volume, given));
  put(out, at, twice(a, at) + fetch(a, given, at) + read_imagef(a, linear, (float2)0.5f));
}

event_t start(local int *to, global const int *from, event_t earlier) { return async_work_group_copy(to, from, 16, earlier); }

kernel void stage(global int *data, int rounds) {
  local int tile[32];
  event_t events[2];
  events[0] = start(tile, data, 0);
  events[1] = async_work_group_strided_copy(tile + 16, data, 16, 2, 0);
  wait_group_events(2, events);
  event_t chained = 0;
  for (int i = 0; i < rounds; i++) chained = async_work_group_copy(data + 16 * i, tile, 16, chained);
  wait_group_events(1, &chained);
}

kernel void caller(global int *data) {
  printf("%d %s %v2f\n", data[0], "text", (float2)(1.5f, -0.0f));
}
