// A bad neighbour, until its parent ends. It sleeps, computes, sleeps and sweeps 64 MB of memory,
// each for a random 10 ms to 1 s. With any argument, it leaves out the sleep.

#include <sys/prctl.h>

#include <chrono>
#include <cmath>
#include <csignal>
#include <random>
#include <thread>
#include <vector>

int main(int argc, char** /*argv*/) {
  using Clock = std::chrono::steady_clock;
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::mt19937 random(std::random_device{}());
  const auto end_of_spell = [&] {
    const double seconds = std::pow(10, std::uniform_real_distribution(-2.0, 0.0)(random));
    return Clock::now() + std::chrono::duration<double>(seconds);
  };

  std::vector<double> memory(8 << 20, 1);
  for (bool sweeps = false; std::isfinite(memory.front()); sweeps = !sweeps) {
    if (argc == 1) std::this_thread::sleep_until(end_of_spell());
    const std::size_t length = sweeps ? memory.size() : 1024;
    for (const auto end = end_of_spell(); Clock::now() < end;) {
      for (std::size_t i = 0; i < length; ++i) memory[i] = 0.5 * memory[i] + 1;
    }
  }
}
