#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "base/files.hpp"
#include "base/text.hpp"

namespace lockstep {

/// Thrown by any call that a GPU's driver refuses.
class DeviceFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Why there is no GPU to use.
struct MissingGpu {
  std::string reason;
  bool broken_driver = false;  ///< There is a driver, and it fails.
};

/// One vendor's GPUs. Its libraries are loaded on first use, so building takes no toolkit and
/// starting takes no GPU. Nothing here changes a clock or any other setting.
class Device {
 public:
  struct Names {
    std::string vendor;   ///< "NVIDIA"
    std::string wanted;   ///< "an NVIDIA GPU"
    std::string backend;  ///< As Kokkos calls it: "Cuda".
    std::string code;     ///< "CUDA"
    std::string monitor;  ///< The library that tells of throttling; empty if none does.
    std::string tool;     ///< The program that lists the GPUs and their users.
    std::vector<std::string> driver_libraries;  ///< Starts of their file names.
  };

  struct Description {
    std::string name;
    std::string address;  ///< Tells it from the others of its host. Empty for a CPU.
    std::string arch;     ///< "sm_90"
    std::size_t cache_bytes = 0;
  };

  /// Memory in this thread's context.
  class Buffer {
   public:
    virtual ~Buffer() = default;

    /// Writes all of it, and waits for that.
    virtual void overwrite() const = 0;
  };

  explicit Device(Names names) : names_(std::move(names)) {}
  virtual ~Device() = default;

  const Names& names() const { return names_; }

  // What can be told without the driver.

  /// Whether an object file, library or program has code for these GPUs.
  virtual bool has_code_in(const fs::path& file) const = 0;

  /// The model of the host's first GPU; empty if it has none. `root` holds proc and sys.
  virtual std::string installed_model(const fs::path& root) const = 0;

  /// What a program that died while starting has printed, if that says that it lacks its GPU.
  virtual std::optional<MissingGpu> explain_death(const fs::path& program,
                                                  const std::string& output) = 0;

  /// Nothing if there is a GPU. All that follows needs one.
  virtual const std::optional<MissingGpu>& missing() = 0;

  /// 0 if that cannot be told.
  virtual int count() = 0;

  /// Makes it this thread's GPU.
  virtual void select(int gpu) = 0;

  /// The GPU of this thread's context. Nothing if it has none.
  virtual std::optional<int> current() = 0;

  virtual const Description& describe(int gpu) = 0;

  /// For the fingerprint.
  virtual Properties describe_driver() = 0;

  /// Why its clocks are held down just now, such as "power cap", and empty if they are not. Nothing
  /// if the monitor cannot tell.
  virtual std::optional<std::string> throttling(int gpu) = 0;

  /// How many processes compute on it.
  virtual std::optional<int> processes(int gpu) = 0;

  /// False where only the program knows its queues.
  virtual bool can_synchronize() const { return true; }

  /// Waits for all work in this thread's context, if it has one.
  virtual void synchronize() = 0;

  virtual std::unique_ptr<Buffer> allocate(std::size_t bytes) = 0;

 private:
  Names names_;
};

/// One for each vendor.
const std::vector<Device*>& devices();

/// Null for a back end that runs on the host.
Device* device_for_backend(const std::string& backend);

/// Throws if this release does not know the vendor.
Device& device_of(const std::string& vendor);

/// Whether a library belongs to any vendor's driver, going by its file name.
bool is_gpu_driver(const std::string& library_name);

/// Whether it is part of an MPI, which may bring GPU code even to a program that has none.
bool is_beneath_mpi(const std::string& library_name);

}  // namespace lockstep
