#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Bodies { vec4 bodies[]; };
layout(binding = 1) writeonly buffer Result { vec4 result[]; };
layout(push_constant) uniform Size { int n; };

void main() {
  int i = int(gl_GlobalInvocationID.x);
  vec3 own = bodies[i].xyz, pull = vec3(0);
  for (int j = 0; j < n; j++) {
    vec4 other = bodies[j];
    vec3 d = other.xyz - own;
    float inverse = inversesqrt(dot(d, d) + 0.01);
    pull += d * (other.w * inverse * inverse * inverse);
  }
  result[i] = vec4(pull, 0);
}
