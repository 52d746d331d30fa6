#include "worker/machine/cpu_binding.hpp"

#include <sched.h>
#include <sys/utsname.h>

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

}  // namespace lockstep
