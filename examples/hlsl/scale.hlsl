// Doubles each number of a buffer.
[[vk::binding(0, 0)]] RWStructuredBuffer<float> values;

[numthreads(64, 1, 1)]
void main(vector<unsigned int, 3> id : SV_DispatchThreadID) {
  values[id.x] *= 2.0f;
}
