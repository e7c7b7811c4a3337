kernel void ranges(global uint *out) {
  global uint *own = out + 8 * get_global_linear_id();
  own[0] = get_global_id(0) * 100 + get_global_id(1);
  own[1] = get_group_id(0) * 100 + get_group_id(1);
  own[2] = get_local_id(0) * 100 + get_local_id(1);
  own[3] = get_local_size(0) * 100 + get_local_size(1);
  own[4] = get_enqueued_local_size(0) * 100 + get_enqueued_local_size(1);
  own[5] = get_num_groups(0) * 100 + get_num_groups(1);
  own[6] = get_global_offset(0) * 100 + get_global_offset(1);
  own[7] = get_work_dim();
}

kernel void prints(int n, float x) {
  printf("%d %.2f %s %v3hld %lx %c%%\n", n, x, "text", (int3)(1, -2, 3), 1L << 40, 'a');
  printf("%s %v2hhu\n", n < 0 ? "negative" : "positive", (uchar2)(200, n));
}

kernel void collectives(global int *out) {
  int i = get_local_id(0);
  global int *own = out + 7 * get_global_id(0);
  own[0] = work_group_reduce_add(i + 1);
  own[1] = work_group_scan_inclusive_add(i + 1);
  own[2] = work_group_scan_exclusive_max(-i);
  own[3] = work_group_broadcast((long)i << 33, 2) >> 33;
  own[4] = 10 * work_group_any(i == 9) + work_group_all(i < 9);
  own[5] = sub_group_reduce_add(1) == get_sub_group_size();
  own[6] = sub_group_broadcast(i, 0) == i - get_sub_group_local_id();
}

kernel void copies(global const short *in, global short *out, local short *staged, int count) {
  event_t fetched = async_work_group_strided_copy(staged, in, count, 2, 0);
  wait_group_events(1, &fetched);
  event_t written = async_work_group_copy(out, staged, count, 0);
  wait_group_events(1, &written);
}

struct node {
  global struct node *next;
  int value;
};
global struct node last = {0, 30}, first = {&last, 12};
constant int squares[] = {0, 1, 4, 9};

__attribute__((noinline)) global struct node *after(global struct node *n) { return n->next; }

kernel void pointers(global int *out, global int *absent, int which) {
  local int shared;
  int own = 7;
  shared = 8, out[0] = 9;
  int *volatile any = which == 0 ? (int *)&own : which == 1 ? (int *)&shared : (int *)out;
  out[1] = *any;
  out[2] = 100 * !!to_private(any) + 10 * !!to_local(any) + !!to_global(any);
  atomic_fetch_add((atomic_int *)any, 10);
  out[3] = own + shared + out[0];
  for (global struct node *n = &first; n; n = after(n)) out[4] += n->value++;
  out[5] = absent ? *absent : squares[which + 1];
}

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
kernel void longs(global long *out, local long *given) {
  local long own[2];
  own[1] = given[1] = 1L << 40;
  atom_add(&own[1], 2);
  atom_add(&given[1], 3);
  *out = own[1] + given[1];
}

struct wide {
  char tag;
  int numbers[40];
};

kernel void values(global long *out, struct wide w, char c, long3 v, int index) {
  long (^plus)(long) = ^(long x) { return x + c; };
  *out = plus(w.tag + w.numbers[index] + v.z);
}
