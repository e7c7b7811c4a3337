float ease(float x) { return x * x * (3 - 2 * x); }

double precise_ease(double x) { return x * x * (3 - 2 * x); }
