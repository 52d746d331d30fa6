#include "worker/machine/sycl_device.hpp"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "base/elf.hpp"
#include "base/text.hpp"
#include "worker/include/lockstep/sycl_runtime.hpp"

namespace lockstep {
namespace {

SyclRuntime& sycl_runtime() {
  static SyclRuntime given;
  return given;
}

/// Its exceptions are failures of the device.
template <class Call>
auto call_sycl(const Call& call) {
  try {
    return call();
  } catch (const std::exception& error) {
    throw DeviceFailure(std::string("SYCL: ") + error.what());
  }
}

class SyclBuffer : public Device::Buffer {
 public:
  explicit SyclBuffer(std::function<void()> overwrite) : overwrite_(std::move(overwrite)) {}

  void overwrite() const override { call_sycl(overwrite_); }

 private:
  std::function<void()> overwrite_;
};

class SyclDevice : public Device {
 public:
  SyclDevice()
      : Device({"SYCL",
                "a SYCL device",
                "SYCL",
                "SYCL",
                "",
                "sycl-ls",
                {"libsycl.", "libur_", "libpi_", "libze_", "libOpenCL.", "libintelocl."}}) {}

  bool has_code_in(const fs::path& file) const override {
    const MappedFile mapped(file);
    return std::ranges::any_of(elf_sections(mapped.bytes()), [](const ElfSection& section) {
      return section.name.starts_with("__CLANG_OFFLOAD_BUNDLE__sycl");
    });
  }

  /// Only a GPU with no display counts, such as a Data Center GPU Max.
  std::string installed_model(const fs::path& root) const override {
    for (const fs::path& card : folder_entries(root / "sys/class/drm")) {
      const auto field = [&](const char* name) {
        return trim(read_file(card / "device" / name).value_or(""));
      };
      if (field("vendor") == "0x8086" && field("class") == "0x038000" &&
          field("boot_vga").empty() &&
          !fs::canonical(card / "device").filename().string().starts_with("0000:00:")) {
        return "Intel GPU " + field("device");
      }
    }
    return "";
  }

  std::optional<MissingGpu> explain_death(const fs::path& program,
                                          const std::string& output) override {
    if (!has_code_in(program)) return std::nullopt;
    for (const char* sign : {"No device of requested type", "no GPU available for execution"}) {
      if (output.find(sign) != std::string::npos) return MissingGpu{sign, should_have_one()};
    }
    return std::nullopt;
  }

  const std::optional<MissingGpu>& missing() override {
    if (!sycl_runtime().count || asked_) return missing_;
    asked_ = true;
    try {
      if (count() == 0) missing_ = {"the SYCL runtime sees none", should_have_one()};
    } catch (const DeviceFailure& failure) {
      missing_ = {failure.what(), true};
    }
    return missing_;
  }

  int count() override { return sycl_runtime().count ? call_sycl(sycl_runtime().count) : 0; }

  void select(int /*gpu*/) override {}  // A SYCL thread has no current device.

  std::optional<int> current() override {
    return sycl_runtime().allocate ? std::optional(0) : std::nullopt;
  }

  const Description& describe(int /*gpu*/) override {
    if (sycl_runtime().describe) {
      const SyclRuntime::Description given = call_sycl(sycl_runtime().describe);
      description_ = {given.name, given.pci_address, "sycl", given.cache_bytes};
    }
    return description_;
  }

  Properties describe_driver() override {
    if (!sycl_runtime().describe) return {};
    const SyclRuntime::Description given = call_sycl(sycl_runtime().describe);
    return {{"gpu.driver", given.driver}, {"gpu.platform", given.platform}};
  }

  std::optional<std::string> throttling(int /*gpu*/) override { return std::nullopt; }

  std::optional<int> processes(int /*gpu*/) override { return std::nullopt; }

  bool can_synchronize() const override { return false; }

  void synchronize() override {}

  std::unique_ptr<Buffer> allocate(std::size_t bytes) override {
    return std::make_unique<SyclBuffer>(call_sycl([&] { return sycl_runtime().allocate(bytes); }));
  }

 private:
  /// The runtime leaves out a GPU whose driver fails, and says nothing.
  bool should_have_one() const {
    std::error_code absent;
    return fs::exists("/dev/dri", absent) && !installed_model("/").empty() &&
           std::getenv("ONEAPI_DEVICE_SELECTOR") == nullptr &&
           std::getenv("ZE_AFFINITY_MASK") == nullptr;
  }

  bool asked_ = false;
  std::optional<MissingGpu> missing_;
  Description description_{"SYCL device", "", "sycl", 0};
};

}  // namespace

Device& sycl_device() {
  static SyclDevice device;
  return device;
}

void use_sycl_runtime(SyclRuntime runtime) {
  sycl_runtime() = std::move(runtime);
}

}  // namespace lockstep
