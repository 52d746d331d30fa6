#include <algorithm>
#include <cstdint>

#include "loop.hpp"

namespace {

void add_first_searches() {
  add_loop<int>(10, "find", [](const int* x, const int* /*y*/, int n) {
    int i = 0;
    while (i < n && x[i] != 0) ++i;
    return i;
  });
  add_loop<std::int8_t>(11, "find_byte", [](const std::int8_t* x, const std::int8_t* /*y*/, int n) {
    int i = 0;
    while (i < n && x[i] != 9) ++i;
    return i;
  });
  add_loop<int>(12, "mismatch", [](const int* x, const int* y, int n) {
    int i = 0;
    while (i < n && x[i] == y[i]) ++i;
    return i;
  });
  add_loop<int>(13, "count", [](const int* x, const int* /*y*/, int n) {
    int hits = 0;
    for (int i = 0; i < n; ++i) hits += x[i] == 3 ? 1 : 0;
    return hits;
  });
  add_loop<int>(14, "largest", [](const int* x, const int* /*y*/, int n) {
    int most = 0;
    for (int i = 0; i < n; ++i) most = std::max(most, x[i]);
    return most;
  });
}

}  // namespace

void add_searches() {
  add_first_searches();
  add_loop<int>(15, "gather", [](const int* x, const int* y, int n) {
    int sum = 0;
    for (int i = 0; i < n; ++i) sum += y[x[i]];
    return sum;
  });
  add_loop<double>(16, "bounded", [](const double* x, const double* /*y*/, int n) {
    int i = 0;
    while (i < n && x[i] < 100) ++i;
    return i;
  });
  add_loop<float>(17, "clamp", [](const float* x, float* y, int n) {
    for (int i = 0; i < n; ++i) y[i] = std::min(x[i], 4.0F);
    return y[0];
  });
  add_loop<std::int64_t>(18, "reverse", [](const std::int64_t* x, std::int64_t* y, int n) {
    for (int i = 0; i < n; ++i) y[i] = x[n - 1 - i];
    return y[0];
  });
  add_loop<std::int64_t>(19, "until", [](const std::int64_t* x, const std::int64_t* /*y*/, int n) {
    std::int64_t sum = 0;
    for (int i = 0; i < n && sum >= 0; ++i) sum += x[i];
    return sum;
  });
}
