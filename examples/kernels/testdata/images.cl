constant sampler_t in_texels = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void volume(global float *out, read_only image3d_t image, sampler_t given) {
  out[0] = read_imagef(image, (int4)(2, 1, 3, 0)).x;
  out[1] = read_imagef(image, in_texels, (int4)(1, 1, 9, 0)).x;
  out[2] = read_imagef(image, given, (float4)(0.9f, 0.3f, 0.6f, 0)).x;
  out[3] = get_image_width(image) * 100 + get_image_height(image) * 10 + get_image_depth(image);
  out[4] = get_image_channel_order(image) == CLK_RGBA && get_image_channel_data_type(image) == CLK_FLOAT;
}
