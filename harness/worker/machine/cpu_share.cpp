#include "worker/machine/cpu_share.hpp"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <thread>
#include <vector>

#include "worker/machine/cpu_binding.hpp"

namespace lockstep {

double available_cpu_share() {
  using std::chrono::steady_clock;
  const std::size_t cpus = std::max<std::size_t>(1, allowed_cpus().size());
  const std::clock_t used_before = std::clock();
  const steady_clock::time_point start = steady_clock::now();
  std::vector<std::thread> threads(cpus);
  for (std::thread& thread : threads) {
    thread = std::thread([start] {
      while (steady_clock::now() < start + std::chrono::milliseconds(300)) {
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  const std::chrono::duration<double> wall = steady_clock::now() - start;
  const double used = static_cast<double>(std::clock() - used_before) / CLOCKS_PER_SEC;
  return std::min(1.0, used / wall.count() / static_cast<double>(cpus));
}

}  // namespace lockstep
