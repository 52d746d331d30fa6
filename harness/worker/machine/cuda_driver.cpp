#include "worker/machine/cuda_driver.hpp"

#include <array>

#include "base/files.hpp"

namespace lockstep::cuda {
namespace {

/// Of CUdevice_attribute.
enum Attribute : int { l2_cache_size = 38, capability_major = 75, capability_minor = 76 };

std::string name_of(int status) {
  if (status == SharedLibrary::missing) return "the driver lacks it";
  const char* name = nullptr;
  driver().call("cuGetErrorName", status, &name);
  return name == nullptr ? "error " + std::to_string(status) : name;
}

template <class... Arguments>
void call(const char* function, Arguments... arguments) {
  const int status = driver().call(function, arguments...);
  if (status != 0) throw Failure(std::string(function) + ": " + name_of(status));
}

std::string text_from(const char* function, int device) {
  std::array<char, 256> text{};
  call(function, text.data(), static_cast<int>(text.size() - 1), device);
  return text.data();
}

int attribute(Attribute which, int device) {
  int value = 0;
  call("cuDeviceGetAttribute", &value, static_cast<int>(which), device);
  return value;
}

}  // namespace

const SharedLibrary& driver() {
  static const SharedLibrary library("libcuda.so.1");
  return library;
}

const std::string& absence() {
  static const std::string reason = []() -> std::string {
    if (!driver()) return "the driver's libcuda.so.1 was not found";
    try {
      call("cuInit", 0U);
      return device_count() == 0 ? "the driver sees none" : "";
    } catch (const Failure& error) {
      return error.what();
    }
  }();
  return reason;
}

bool is_broken() {
  constexpr int stub_library = 34;
  constexpr int no_device = 100;
  const int status = driver() ? driver().call("cuInit", 0U) : no_device;
  return status != 0 && status != stub_library && status != no_device;
}

int device_count() {
  int count = 0;
  call("cuDeviceGetCount", &count);
  return count;
}

std::optional<int> current_device() {
  int device = 0;  // A device's handle is its ordinal.
  return driver().call("cuCtxGetDevice", &device) == 0 ? std::optional(device) : std::nullopt;
}

Device describe_device(int ordinal) {
  int device = 0;
  call("cuDeviceGet", &device, ordinal);
  const int capability =
      10 * attribute(capability_major, device) + attribute(capability_minor, device);
  return {text_from("cuDeviceGetName", device), text_from("cuDeviceGetPCIBusId", device),
          "sm_" + std::to_string(capability),
          static_cast<std::size_t>(attribute(l2_cache_size, device))};
}

std::string api_version() {
  int version = 0;
  call("cuDriverGetVersion", &version);
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

std::string driver_file() {
  Dl_info library{};
  if (::dladdr(driver().symbol("cuInit"), &library) == 0) return "";
  std::error_code ignored;
  return fs::weakly_canonical(library.dli_fname, ignored);
}

void synchronize() {
  void* context = nullptr;
  call("cuCtxGetCurrent", &context);
  if (context != nullptr) call("cuCtxSynchronize");
}

Buffer::Buffer(std::size_t bytes) : bytes_(bytes) {
  call("cuMemAlloc_v2", &address_, bytes);
}

Buffer::~Buffer() {
  driver().call("cuMemFree_v2", address_);
}

void Buffer::overwrite() const {
  call("cuMemsetD8_v2", address_, static_cast<unsigned char>(0), bytes_);
  synchronize();
}

}  // namespace lockstep::cuda
