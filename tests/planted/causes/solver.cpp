#include "solver.hpp"

void relax(double* values, int count) {
  for (int i = 1; i < count; ++i) {
    values[i] =
        planted ? (values[i] + values[i - 1]) / 2.001 : (values[i] + values[i - 1]) * 0.4997;
  }
  values[0] = 1;
}
