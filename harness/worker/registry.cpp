#include "worker/registry.hpp"

#include <iostream>

#include "base/secrets.hpp"
#include "base/text.hpp"
#include "worker/benchmark_runner.hpp"
#include "worker/device_wait.hpp"

namespace lockstep {

void note(const std::string& name, const std::string& value) {
  const std::string words = join(split(replace_all(value, "\t", " "), ' '), " ");
  worker::registry().notes[name] = hide_secrets(name, words);
}

void note_kokkos(int version) {
  if (!worker::has_kokkos()) return;  // Its headers may be the system's.
  note("kokkos.version", join({std::to_string(version / 10000), std::to_string(version / 100 % 100),
                               std::to_string(version % 100)},
                              "."));
}

void add_case(const std::string& name, std::function<void(benchmark::State&)> body, Size size) {
  worker::registry().cases.push_back({name, std::move(body), size});
}

namespace worker {

Registry& registry() {
  static Registry instance;
  return instance;
}

void register_added_cases(bool with_large) {
  for (const AddedCase& added : registry().cases) {
    if (added.size == Size::large && !with_large) continue;
    const auto body = [&added](benchmark::State& state) {
      run_guarded(state, [&] { added.body(state); });
    };
    // Ranks that all report the slowest one's time all pick the same iteration count.
    // NOLINTNEXTLINE(readability-redundant-string-cstr): 1.7 takes no string.
    benchmark::RegisterBenchmark(added.name.c_str(), body)
        ->UseManualTime()
        ->Unit(benchmark::kMicrosecond);
  }
}

void run_guarded(benchmark::State& state, const std::function<void()>& part) {
  try {
    part();
  } catch (const Skip& skip) {
    skip_benchmark(state, skip.what());
  } catch (const std::exception& error) {
    registry().any_failed = true;
    if (registry().session == nullptr && registry().ranks.rank > 0) {  // Only rank 0 reports.
      std::cerr << "rank " << registry().ranks.rank << ": " << error.what() << '\n';
    }
    state.SkipWithError(error.what());
  }
}

}  // namespace worker
}  // namespace lockstep
