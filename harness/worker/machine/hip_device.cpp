#include "worker/machine/hip_device.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/elf.hpp"
#include "base/text.hpp"
#include "worker/machine/rocm_smi.hpp"
#include "worker/machine/shared_library.hpp"
#include "worker/machine/software.hpp"

namespace lockstep {
namespace {

/// Gives the very runtime that the program has, as two in a process would not know of each other's
/// work.
const SharedLibrary& hip_runtime() {
  static const SharedLibrary library{loaded_library("libamdhip64."), "libamdhip64.so"};
  return library;
}

std::string name_of_hip_status(int status) {
  const auto name = reinterpret_cast<const char* (*)(int)>(hip_runtime().symbol("hipGetErrorName"));
  return status == SharedLibrary::missing || name == nullptr ? "the runtime lacks it"
                                                             : name(status);
}

template <class... Arguments>
void call_hip(const char* function, Arguments... arguments) {
  const int status = hip_runtime().call(function, arguments...);
  if (status != 0) throw DeviceFailure(std::string(function) + ": " + name_of_hip_status(status));
}

std::string text_from_hip(const char* function, int gpu) {
  std::array<char, 256> text{};
  call_hip(function, text.data(), static_cast<int>(text.size() - 1), gpu);
  return text.data();
}

/// Gives "gfx90a". Only hipDeviceProp_t has it, at a place that differs between releases.
std::string arch_of(int gpu) {
  alignas(std::uint64_t) std::array<char, 4096> properties{};
  call_hip("hipGetDeviceProperties", static_cast<void*>(properties.data()), gpu);
  const std::string_view all(properties.data(), properties.size());
  const std::string_view rest = all.substr(std::min(all.rfind("gfx"), all.size()));
  const std::string_view arch = rest.substr(0, rest.find_first_of(std::string_view(":\0", 2)));
  return arch.empty() ? "unknown" : std::string(arch);
}

/// The runtime says "no device" also of a GPU that it cannot drive.
bool should_have_a_gpu(const Device& device) {
  constexpr std::array hiding = {"HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES",
                                 "CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"};
  std::error_code absent;
  return fs::exists("/dev/kfd", absent) && !device.installed_model("/").empty() &&
         std::ranges::none_of(hiding,
                              [](const char* name) { return std::getenv(name) != nullptr; });
}

class HipBuffer : public Device::Buffer {
 public:
  explicit HipBuffer(std::size_t bytes) : bytes_(bytes) { call_hip("hipMalloc", &address_, bytes); }
  HipBuffer(const HipBuffer&) = delete;
  HipBuffer& operator=(const HipBuffer&) = delete;
  ~HipBuffer() override { hip_runtime().call("hipFree", address_); }

  void overwrite() const override {
    call_hip("hipMemset", address_, 0, bytes_);
    hip_device().synchronize();
  }

 private:
  void* address_ = nullptr;
  std::size_t bytes_;
};

class HipDevice : public Device {
 public:
  HipDevice()
      : Device({"AMD",
                "an AMD GPU",
                "HIP",
                "HIP",
                "ROCm SMI",
                "rocm-smi",
                {"libamdhip64.", "libhsa-runtime", "libhsakmt.", "libamd_comgr.", "librocm_smi"}}) {
  }

  bool has_code_in(const fs::path& file) const override {
    return has_elf_section(file, ".hip_fatbin");
  }

  /// Only an Instinct counts. The graphics of a laptop's processor do not make it another machine.
  std::string installed_model(const fs::path& root) const override {
    static const std::map<std::string, std::string> models = {
        {"90008", "gfx908"}, {"90010", "gfx90a"}, {"90402", "gfx942"}, {"90500", "gfx950"}};
    for (const fs::path& node : folder_entries(root / "sys/class/kfd/kfd/topology/nodes")) {
      for (const std::string& line : split(read_file(node / "properties").value_or(""), '\n')) {
        const auto model = models.find(replace_all(line, "gfx_target_version ", ""));
        if (model != models.end()) return "AMD " + model->second;
      }
    }
    return "";
  }

  std::optional<MissingGpu> explain_death(const fs::path& program,
                                          const std::string& output) override {
    if (!has_code_in(program)) return std::nullopt;
    for (const char* sign : {"hipErrorNoDevice", "hipErrorInvalidDevice", "no ROCm-capable device",
                             "hipErrorInsufficientDriver", "libraries: libamdhip64."}) {
      if (output.find(sign) == std::string::npos) continue;
      return MissingGpu{sign,
                        should_have_a_gpu(*this) || std::string_view(sign).ends_with("Driver")};
    }
    return std::nullopt;
  }

  const std::optional<MissingGpu>& missing() override {
    static const std::optional<MissingGpu> found = start_runtime();
    return found;
  }

  int count() override {
    int gpus = 0;
    call_hip("hipGetDeviceCount", &gpus);
    return gpus;
  }

  void select(int gpu) override { call_hip("hipSetDevice", gpu); }

  std::optional<int> current() override {
    int gpu = 0;
    call_hip("hipGetDevice", &gpu);
    return gpu;
  }

  const Description& describe(int gpu) override { return look_up(gpu).description; }

  Properties describe_driver() override {
    int runtime = 0;
    call_hip("hipRuntimeGetVersion", &runtime);
    return {{"gpu.driver", rocm_smi::driver_version().value_or("unknown without ROCm SMI")},
            {"gpu.hip_runtime", std::to_string(runtime)}};
  }

  std::optional<std::string> throttling(int gpu) override {
    return look_up(gpu).monitor.throttling();
  }

  std::optional<int> processes(int gpu) override { return look_up(gpu).monitor.processes(); }

  void synchronize() override { call_hip("hipDeviceSynchronize"); }

  std::unique_ptr<Buffer> allocate(std::size_t bytes) override {
    return std::make_unique<HipBuffer>(bytes);
  }

 private:
  struct Known {
    Description description;
    rocm_smi::GpuHandle monitor;
  };

  std::optional<MissingGpu> start_runtime() const {
    constexpr int no_device = 100;
    constexpr int invalid_device = 101;
    if (!hip_runtime()) return MissingGpu{"the runtime's libamdhip64.so was not found"};
    int gpus = 0;
    const int status = hip_runtime().call("hipGetDeviceCount", &gpus);
    if (status == 0 && gpus > 0) return std::nullopt;
    const bool sees_none = status == 0 || status == no_device || status == invalid_device;
    return MissingGpu{"hipGetDeviceCount: " + name_of_hip_status(status == 0 ? no_device : status),
                      !sees_none || should_have_a_gpu(*this)};
  }

  const Known& look_up(int gpu) {
    if (known_.contains(gpu)) return known_.at(gpu);
    constexpr int l2_cache_size_attribute = 19;
    int cache_bytes = 0;
    call_hip("hipDeviceGetAttribute", &cache_bytes, l2_cache_size_attribute, gpu);
    const std::string arch = arch_of(gpu);
    // Some releases give no name, or the same for every model.
    const Description description{trim(text_from_hip("hipDeviceGetName", gpu) + " " + arch),
                                  text_from_hip("hipDeviceGetPCIBusId", gpu), arch,
                                  static_cast<std::size_t>(cache_bytes)};
    return known_.emplace(gpu, Known{description, rocm_smi::GpuHandle(description.address)})
        .first->second;
  }

  std::map<int, Known> known_;
};

}  // namespace

Device& hip_device() {
  static HipDevice device;
  return device;
}

}  // namespace lockstep
