// What the smallest launch, wait and copy cost.

#include <array>
#include <lockstep/measure.hpp>
#include <memory>

#include "driver/api.hpp"

namespace lockstep::kernels::driver {
namespace {

/// Adds one to a counter. The driver compiles it, for whichever GPU it has.
constexpr const char* count_kernel = R"(
.version 6.3
.target sm_60
.address_size 64
.visible .entry count(.param .u64 counter) {
  .reg .u64 %address;
  ld.param.u64 %address, [counter];
  red.add.u64 [%address], 1;
  ret;
}
)";

MeasureOptions call_options() {
  MeasureOptions options;
  options.attributes["iteration"] = "call";
  options.synchronize = [wait = LOCKSTEP_DRIVER(cuCtxSynchronize)] { require(wait()); };
  return options;
}

void require_value(const Word& word, std::uint64_t expected) {
  if (const std::uint64_t value = word.read(); value != expected) {
    throw std::runtime_error(std::to_string(value) + " in place of " + std::to_string(expected));
  }
}

void time_launches(benchmark::State& state, bool wait_for_each) {
  CUmodule loaded = nullptr;
  const CUresult status = LOCKSTEP_DRIVER(cuModuleLoadData)(&loaded, count_kernel);
  if (status == CUDA_ERROR_JIT_COMPILER_NOT_FOUND) throw Skip("this driver cannot compile PTX");
  require(status);
  const std::shared_ptr<CUmod_st> module(loaded, LOCKSTEP_DRIVER(cuModuleUnload));
  CUfunction kernel = nullptr;
  require(LOCKSTEP_DRIVER(cuModuleGetFunction)(&kernel, loaded, "count"));

  const Word counter(Memory::device);
  CUdeviceptr address = counter.address();
  std::array<void*, 1> arguments = {&address};
  const auto launch = LOCKSTEP_DRIVER(cuLaunchKernel);
  std::uint64_t launches = 0;
  MeasureOptions options = call_options();
  options.verify = [&] { require_value(counter, launches); };
  measure(
      state,
      [&] {
        require(launch(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments.data(), nullptr));
        ++launches;
        if (wait_for_each) options.synchronize();
      },
      options);
}

void time_idle_wait(benchmark::State& state) {
  const MeasureOptions options = call_options();
  measure(state, options.synchronize, options);
}

void time_copies(benchmark::State& state, Memory from, Memory to) {
  constexpr std::uint64_t pattern = 0x0123456789abcdef;
  const Word source(from);
  const Word target(to);
  source.write(pattern);
  const auto copy = LOCKSTEP_DRIVER(cuMemcpy);
  MeasureOptions options = call_options();
  options.verify = [&] { require_value(target, pattern); };
  measure(
      state,
      [&] {
        require(copy(target.address(), source.address(), sizeof pattern));
        options.synchronize();  // A small copy to the device may return before it has landed.
      },
      options);
}

void add_copy(Memory from, Memory to) {
  add_case("driver/copy/from:" + to_string(from) + "/to:" + to_string(to),
           [from, to](benchmark::State& state) { time_copies(state, from, to); });
}

[[maybe_unused]] const bool added = [] {
  add_case("driver/launch", [](benchmark::State& state) { time_launches(state, false); });
  add_case("driver/launch_and_wait", [](benchmark::State& state) { time_launches(state, true); });
  add_case("driver/synchronize", time_idle_wait);
  for (const Memory other : {Memory::host, Memory::pinned}) {
    add_copy(other, Memory::device);
    add_copy(Memory::device, other);
  }
  add_copy(Memory::device, Memory::device);
  return true;
}();

}  // namespace
}  // namespace lockstep::kernels::driver
