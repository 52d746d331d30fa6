#pragma once

#include <cstdint>
#include <functional>
#include <lockstep/measure.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "common/launch.hpp"

/// Single Kokkos operations, each of which has had a regression of its own.
///
/// A primitive is a class that is made from its size, and has `step()` and `check(steps)`. Values
/// are small whole numbers, so every answer is exact in any order of summation.
namespace lockstep::kernels::primitives {

/// For tests: takes `taken` steps, and checks the answer as after `claimed` ones.
struct Trial {
  std::string name;
  std::function<void(int size, int taken, int claimed)> run;
};

inline std::vector<Trial>& trials() {
  static std::vector<Trial> all;
  return all;
}

/// Varied, so that a value in the wrong place shows.
KOKKOS_INLINE_FUNCTION double pattern(int index) {
  return 1 + index % 13;
}

inline Doubles patterned(const std::string& label, int size) {
  std::vector<double> values(size);
  for (int i = 0; i < size; ++i) values[i] = pattern(i);
  return to_device(label, values);
}

inline void expect(double found, double right, const char* what, int index = 0) {
  if (found == right) return;
  throw std::runtime_error(std::string(what) + " " + std::to_string(index) + " is " +
                           std::to_string(found) + ", not " + std::to_string(right));
}

/// Throws unless each element, in the order of memory, is `right(index)`.
template <class View, class Right>
void expect_each(const View& view, const Right& right) {
  const auto host = to_host(view);
  const auto size = static_cast<int>(host.size());
  for (int i = 0; i < size; ++i) expect(host.data()[i], right(i), "element", i);
}

/// A base for primitives that report no attributes.
struct Plain {
  static Attributes describe() { return {}; }
};

template <class Primitive>
void add_timed(const std::string& name, int size, Size kind) {
  const auto body = [size](benchmark::State& state) {
    MeasureOptions options;
    options.attributes = Primitive::describe();
    Primitive primitive(size);
    std::int64_t steps = 0;
    options.synchronize = [] { Kokkos::fence(); };
    options.verify = [&] { primitive.check(steps); };
    const auto step = [&] {
      primitive.step();
      ++steps;
    };
    step();  // A case may be closed without a turn.
    measure(state, step, options);
  };
  add_case("primitives/" + name, body, kind);
}

template <class Primitive>
void add_trial(const std::string& name) {
  trials().push_back({name, [](int size, int taken, int claimed) {
                        Primitive primitive(size);
                        for (int i = 0; i < taken; ++i) primitive.step();
                        primitive.check(claimed);
                      }});
}

/// Sizes count elements. The first fits in a core's cache, and the last, with --large, fills a GPU.
struct Sizes {
  int small = 1024;
  int medium = 262144;
  int large = 16777216;
};

template <class Primitive>
void add_sized(const std::string& name, Sizes sizes = {}) {
  for (const int size : {sizes.small, sizes.medium, sizes.large}) {
    add_timed<Primitive>(name + "/size:" + std::to_string(size), size,
                         size == sizes.large ? Size::large : Size::normal);
  }
  add_trial<Primitive>(name);
}

/// For an overhead, which has no size.
template <class Primitive>
void add_unsized(const std::string& name) {
  add_timed<Primitive>(name, 1, Size::normal);
  add_trial<Primitive>(name);
}

}  // namespace lockstep::kernels::primitives
