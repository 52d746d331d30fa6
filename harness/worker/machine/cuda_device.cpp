#include "worker/machine/cuda_device.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/elf.hpp"
#include "base/text.hpp"
#include "worker/machine/nvml.hpp"

namespace lockstep {
namespace {

/// These are values of CUdevice_attribute.
enum Attribute : int { l2_cache_size = 38, capability_major = 75, capability_minor = 76 };

std::string name_of_status(int status) {
  if (status == SharedLibrary::missing) return "the driver lacks it";
  const char* name = nullptr;
  cuda_driver().call("cuGetErrorName", status, &name);
  return name == nullptr ? "error " + std::to_string(status) : name;
}

template <class... Arguments>
void call(const char* function, Arguments... arguments) {
  const int status = cuda_driver().call(function, arguments...);
  if (status != 0) throw DeviceFailure(std::string(function) + ": " + name_of_status(status));
}

std::string text_from(const char* function, int handle) {
  std::array<char, 256> text{};
  call(function, text.data(), static_cast<int>(text.size() - 1), handle);
  return text.data();
}

int attribute(Attribute which, int handle) {
  int value = 0;
  call("cuDeviceGetAttribute", &value, static_cast<int>(which), handle);
  return value;
}

std::string uuid_of(int handle) {
  std::array<unsigned char, 16> bytes{};
  call("cuDeviceGetUuid_v2", bytes.data(), handle);
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    text += {digits[bytes[i] / 16], digits[bytes[i] % 16]};
  }
  return text;
}

class CudaBuffer : public Device::Buffer {
 public:
  explicit CudaBuffer(std::size_t bytes) : bytes_(bytes) {
    call("cuMemAlloc_v2", &address_, bytes);
  }
  CudaBuffer(const CudaBuffer&) = delete;
  CudaBuffer& operator=(const CudaBuffer&) = delete;
  ~CudaBuffer() override { cuda_driver().call("cuMemFree_v2", address_); }

  void overwrite() const override {
    call("cuMemsetD8_v2", address_, static_cast<unsigned char>(0), bytes_);
    cuda_device().synchronize();
  }

 private:
  unsigned long long address_ = 0;
  std::size_t bytes_;
};

class CudaDevice : public Device {
 public:
  CudaDevice()
      : Device({"NVIDIA",
                "an NVIDIA GPU",
                "Cuda",
                "CUDA",
                "NVML",
                "nvidia-smi",
                {"libcuda.", "libnvidia-"}}) {}

  bool has_code_in(const fs::path& file) const override { return has_cuda_code(file); }

  std::string installed_model(const fs::path& root) const override {
    constexpr std::string_view label = "Model:";
    for (const fs::path& gpu : folder_entries(root / "proc/driver/nvidia/gpus")) {
      for (const std::string& line : split(read_file(gpu / "information").value_or(""), '\n')) {
        if (line.starts_with(label)) return trim(line.substr(label.size()));
      }
    }
    return "";
  }

  std::optional<MissingGpu> explain_death(const fs::path& program,
                                          const std::string& output) override {
    std::vector<std::string> signs = {"error while loading shared libraries: libcuda.so.1",
                                      "cudaErrorNoDevice", "cudaErrorStubLibrary"};
    // The runtime says the same of a driver that is too old, and of none at all.
    std::vector<std::string> signs_of_age = {"cudaErrorInsufficientDriver"};
    if (has_code_in(program)) {  // From any other, these may be a GPU-aware MPI's warnings.
      signs.emplace_back("no CUDA-capable device is detected");
      signs_of_age.emplace_back("CUDA driver version is insufficient");
    }
    const auto is_printed = [&](const std::string& sign) {
      return output.find(sign) != std::string::npos;
    };
    if (const auto sign = std::ranges::find_if(signs, is_printed); sign != signs.end()) {
      return MissingGpu{*sign};
    }
    const auto sign = std::ranges::find_if(signs_of_age, is_printed);
    if (sign == signs_of_age.end()) return std::nullopt;
    return MissingGpu{*sign, !missing() || missing()->broken_driver};
  }

  const std::optional<MissingGpu>& missing() override {
    static const std::optional<MissingGpu> found = start_driver();
    return found;
  }

  int count() override {
    int gpus = 0;
    call("cuDeviceGetCount", &gpus);
    return gpus;
  }

  void select(int gpu) override {
    void* context = nullptr;
    call("cuDevicePrimaryCtxRetain", &context, gpu);
    call("cuCtxSetCurrent", context);
  }

  std::optional<int> current() override {
    int gpu = 0;  // A device's handle is its ordinal.
    return cuda_driver().call("cuCtxGetDevice", &gpu) == 0 ? std::optional(gpu) : std::nullopt;
  }

  const Description& describe(int gpu) override { return look_up(gpu).description; }

  Properties describe_driver() override {
    int api = 0;  // This is the newest CUDA that it supports. Many drivers share one.
    call("cuDriverGetVersion", &api);
    Dl_info library{};
    std::error_code ignored;
    const bool is_found = ::dladdr(cuda_driver().symbol("cuInit"), &library) != 0;
    return {{"gpu.driver", nvml::driver_version().value_or("unknown without NVML")},
            {"gpu.driver_api", std::to_string(api / 1000) + "." + std::to_string(api % 1000 / 10)},
            {"gpu.libcuda", is_found ? fs::weakly_canonical(library.dli_fname, ignored) : ""}};
  }

  std::optional<std::string> throttling(int gpu) override {
    return look_up(gpu).monitor.throttling();
  }

  std::optional<int> processes(int gpu) override { return look_up(gpu).monitor.processes(); }

  void synchronize() override {
    void* context = nullptr;
    call("cuCtxGetCurrent", &context);
    if (context != nullptr) call("cuCtxSynchronize");
  }

  std::unique_ptr<Buffer> allocate(std::size_t bytes) override {
    return std::make_unique<CudaBuffer>(bytes);
  }

 private:
  struct Known {
    Description description;
    nvml::GpuHandle monitor;
  };

  std::optional<MissingGpu> start_driver() {
    constexpr int stub_library = 34;
    constexpr int no_device = 100;
    if (!cuda_driver()) return MissingGpu{"the driver's libcuda.so.1 was not found"};
    if (const int status = cuda_driver().call("cuInit", 0U); status != 0) {
      return MissingGpu{"cuInit: " + name_of_status(status),
                        status != stub_library && status != no_device};
    }
    try {
      return count() == 0 ? std::optional(MissingGpu{"the driver sees none"}) : std::nullopt;
    } catch (const DeviceFailure& failure) {
      return MissingGpu{failure.what(), true};
    }
  }

  const Known& look_up(int gpu) {
    if (known_.contains(gpu)) return known_.at(gpu);
    int handle = 0;
    call("cuDeviceGet", &handle, gpu);
    const int capability =
        10 * attribute(capability_major, handle) + attribute(capability_minor, handle);
    Description description{text_from("cuDeviceGetName", handle),
                            text_from("cuDeviceGetPCIBusId", handle),
                            "sm_" + std::to_string(capability),
                            static_cast<std::size_t>(attribute(l2_cache_size, handle))};
    nvml::GpuHandle monitor(description.address);
    if (monitor.is_divided()) {  // MIG slices share the card's address.
      const std::string slice = "MIG-" + uuid_of(handle);
      monitor.narrow_to(slice);
      description.address += " " + slice;
    }
    return known_.emplace(gpu, Known{description, monitor}).first->second;
  }

  std::map<int, Known> known_;
};

}  // namespace

Device& cuda_device() {
  static CudaDevice device;
  return device;
}

const SharedLibrary& cuda_driver() {
  static const SharedLibrary library("libcuda.so.1");
  return library;
}

}  // namespace lockstep
