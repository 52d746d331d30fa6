#include "worker/machine/this_process.hpp"

#include <sched.h>
#include <sys/utsname.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <thread>
#include <vector>

#include "base/files.hpp"
#include "base/text.hpp"

namespace lockstep {

std::string host_name() {
  utsname names{};
  ::uname(&names);
  return names.nodename;
}

std::string loopback_identity() {
  std::error_code ignored;
  return digest(read_file("/proc/sys/kernel/random/boot_id").value_or(host_name()) +
                fs::read_symlink("/proc/self/ns/net", ignored).string());
}

std::vector<int> allowed_cpus() {
  cpu_set_t all{};
  for (const auto& task : fs::directory_iterator("/proc/self/task")) {
    cpu_set_t mask{};
    if (::sched_getaffinity(std::stoi(task.path().filename()), sizeof mask, &mask) == 0) {
      CPU_OR(&all, &all, &mask);
    }
  }
  std::vector<int> cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &all)) cpus.push_back(cpu);
  }
  return cpus;
}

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

std::int64_t peak_resident_bytes() {
  // It is not getrusage, whose peak is inherited from the launcher.
  constexpr std::string_view label = "\nVmHWM:";
  const std::string status = read_file("/proc/self/status").value_or("");
  const std::size_t at = status.find(label);
  return at == std::string::npos ? 0 : 1024 * std::strtoll(&status[at + label.size()], nullptr, 10);
}

Properties digests_of_settings(const std::vector<std::string>& names) {
  Properties digests;
  for (const std::string& setting : split(read_file("/proc/self/environ").value_or(""), '\0')) {
    const std::string name = setting.substr(0, setting.find('='));
    if (name.size() < setting.size() && std::ranges::count(names, name) > 0) {
      digests.emplace(name, digest(setting.substr(name.size() + 1)));
    }
  }
  return digests;
}

}  // namespace lockstep
