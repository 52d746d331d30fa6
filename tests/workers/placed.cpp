// A loop that reports a time of its own making, which depends on where its code and its data lie.
// OFFSET moves the code within its object file, and the setting EARLIER moves the data.
// Each set-up adds its process and the address of its data to the file "addresses".

#include <benchmark/benchmark.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <vector>

asm(".pushsection .text.placed, \"ax\"\n.balign 16\n.skip " OFFSET "\n.popsection");

namespace {

// A sanitizer's own heap cannot be shifted.
const std::uintptr_t bytes_that_matter = std::getenv("ANY_HEAP") == nullptr ? 4096 : 1;

[[gnu::noinline, gnu::section(".text.placed"),
  gnu::no_sanitize("address", "thread", "undefined")]] unsigned
hash(const unsigned* values, std::size_t count) {
  unsigned sum = 0;
  for (int pass = 0; pass < 256; ++pass) {
    for (std::size_t i = 0; i < count; ++i) sum = sum * 31 + values[i];
  }
  return sum;
}

void placed(benchmark::State& state) {
  const char* bytes = std::getenv("EARLIER");
  std::vector<char> earlier(bytes == nullptr ? 20000 : std::strtoul(bytes, nullptr, 10));
  benchmark::DoNotOptimize(earlier.data());
  std::vector<unsigned> values(8000, 1);
  const auto code = static_cast<double>(reinterpret_cast<std::uintptr_t>(&hash) % 256);
  const auto data =
      static_cast<double>(reinterpret_cast<std::uintptr_t>(values.data()) % bytes_that_matter);
  std::ofstream("addresses", std::ios::app) << ::getpid() << ' ' << values.data() << '\n';
  for ([[maybe_unused]] auto _ : state) {
    benchmark::DoNotOptimize(values.data());
    benchmark::DoNotOptimize(hash(values.data(), values.size()));
    state.SetIterationTime(1 + code / 256 + data / 4096);
  }
  state.SetItemsProcessed(state.iterations());
  state.counters["a counter with a long name"] = 1;
}
BENCHMARK(placed)->UseManualTime();

}  // namespace
