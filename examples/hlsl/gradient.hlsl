vector<float, 4> main(vector<float, 4> position : SV_Position, vector<float, 4> colour : COLOR) : SV_Target {
  colour.z = position.x;
  return colour;
}
