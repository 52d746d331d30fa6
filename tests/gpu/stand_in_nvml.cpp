// Stands in for libnvidia-ml.so.1. It has no function that changes a setting.
//
//   DRIVER          the driver's version
//   CLOCK_BITS      the reasons for the clocks, as a number
//   EVERY           they hold for one question in so many; 1 by default
//   STRANGERS       processes on the GPU that are no workers
//   MIG             1 divides the GPU; its slices cannot be looked up
//
// Each worker counts itself in with a file that it locks for life, in the current folder.

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>

namespace {

std::string setting(const char* name, const char* fallback) {
  const char* value = std::getenv(name);
  return value == nullptr ? fallback : value;
}

bool is_locked(const std::filesystem::path& file) {
  const int fd = ::open(file.c_str(), O_RDONLY);
  const bool locked = ::flock(fd, LOCK_EX | LOCK_NB) != 0;
  ::close(fd);
  return locked;
}

}  // namespace

extern "C" {

int nvmlInit_v2() {
  return 0;
}

int nvmlSystemGetDriverVersion(char* version, unsigned length) {
  std::snprintf(version, length, "%s", setting("DRIVER", "580.95.05").c_str());
  return 0;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char* address, std::string** device) {
  static std::string folder = std::string("users-of-") + address;
  std::filesystem::create_directories(folder);
  const std::string own = folder + "/" + std::to_string(::getpid());
  ::flock(::open(own.c_str(), O_CREAT | O_RDWR, 0600), LOCK_SH);
  *device = &folder;
  return 0;
}

int nvmlDeviceGetMigMode(std::string* /*device*/, unsigned* mode, unsigned* pending) {
  *mode = *pending = std::stoi(setting("MIG", "0"));
  return 0;
}

int nvmlDeviceGetCurrentClocksEventReasons(std::string* /*device*/, unsigned long long* reasons) {
  static int questions = 0;
  const bool holds = ++questions % std::stoi(setting("EVERY", "1")) == 0;
  *reasons = holds ? std::stoull(setting("CLOCK_BITS", "0"), nullptr, 0) : 0;
  return 0;
}

int nvmlDeviceGetComputeRunningProcesses_v3(std::string* device, unsigned* count, void* /*all*/) {
  *count = std::stoi(setting("STRANGERS", "0"));
  for (const auto& user : std::filesystem::directory_iterator(*device)) {
    if (is_locked(user)) ++*count;
  }
  return 0;
}
}
