#include <cstdint>

#include "loop.hpp"

namespace {

[[maybe_unused]] const bool registered = [] {
  add_loop<int>(0, "sum", [](const int* x, const int* /*y*/, int n) {
    int sum = 0;
    for (int i = 0; i < n; ++i) sum += x[i];
    return sum;
  });
  add_loop<std::int64_t>(1, "wide_sum",
                         [](const std::int64_t* x, const std::int64_t* /*y*/, int n) {
                           std::int64_t sum = 0;
                           for (int i = 0; i < n; ++i) sum += x[i];
                           return sum;
                         });
  add_loop<int>(2, "parity", [](const int* x, const int* /*y*/, int n) {
    int bits = 0;
    for (int i = 0; i < n; ++i) bits ^= x[i];
    return bits;
  });
  add_loop<int>(3, "dot", [](const int* x, const int* y, int n) {
    int sum = 0;
    for (int i = 0; i < n; ++i) sum += x[i] * y[i];
    return sum;
  });
  add_loop<float>(4, "scale", [](const float* x, float* y, int n) {
    for (int i = 0; i < n; ++i) y[i] = 3 * x[i];
    return y[0];
  });
  add_loop<double>(5, "triad", [](const double* x, double* y, int n) {
    for (int i = 0; i < n; ++i) y[i] = 0.5 * y[i] + x[i];
    return y[0];
  });
  add_loop<std::int16_t>(6, "offset", [](const std::int16_t* x, std::int16_t* y, int n) {
    for (int i = 0; i < n; ++i) y[i] = static_cast<std::int16_t>(x[i] + 3);
    return y[0];
  });
  add_loop<int>(7, "prefix", [](const int* x, int* y, int n) {
    int sum = 0;
    for (int i = 0; i < n; ++i) y[i] = sum += x[i];
    return sum;
  });
  add_loop<double>(8, "difference", [](const double* x, double* y, int n) {
    for (int i = 1; i < n; ++i) y[i] = x[i] - x[i - 1];
    return y[1];
  });
  add_loop<int>(9, "strided", [](const int* x, const int* /*y*/, int n) {
    int sum = 0;
    for (int i = 0; i < n; i += x[0] + 1) sum += x[i];
    return sum;
  });
  add_searches();
  return true;
}();

}  // namespace
