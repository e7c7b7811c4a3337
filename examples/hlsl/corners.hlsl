struct Corner {
  vector<float, 4> position : SV_Position;
  vector<float, 4> colour : COLOR;
};

Corner main(vector<float, 4> position : POSITION, vector<float, 4> colour : COLOR) {
  Corner corner = {position, colour};
  return corner;
}
