kernel void bytes(global uchar *to, global const ushort *from) {
  size_t i = get_global_id(0);
  to[i] += from[i] >> 4;
}
