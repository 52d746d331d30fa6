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

/// This says why there is no GPU to use.
struct MissingGpu {
  std::string reason;
  bool broken_driver = false;  ///< There is a driver, and it fails.
};

/// This stands for one vendor's GPUs. Its libraries are loaded on first use, so building takes no
/// toolkit and starting takes no GPU. Nothing here changes a clock or any other setting.
class Device {
 public:
  struct Names {
    std::string vendor;   ///< It is such as "NVIDIA".
    std::string wanted;   ///< It is such as "an NVIDIA GPU".
    std::string backend;  ///< It is named as Kokkos calls it: "Cuda".
    std::string code;     ///< It is such as "CUDA".
    std::string monitor;  ///< It is the library that tells of throttling, or nothing if none does.
    std::string tool;     ///< It is the program that lists the GPUs and their users.
    std::vector<std::string> driver_libraries;  ///< Starts of their file names.
  };

  struct Description {
    std::string name;
    std::string address;  ///< Tells it from the others of its host. It is empty for a CPU.
    std::string arch;     ///< It is such as "sm_90".
    std::size_t cache_bytes = 0;
  };

  /// This is memory in this thread's context.
  class Buffer {
   public:
    virtual ~Buffer() = default;

    /// Writes all of it, and waits for that.
    virtual void overwrite() const = 0;
  };

  explicit Device(Names names) : names_(std::move(names)) {}
  virtual ~Device() = default;

  const Names& names() const { return names_; }

  // These functions say what can be told without the driver.

  /// Says whether an object file, library or program has code for these GPUs.
  virtual bool has_code_in(const fs::path& file) const = 0;

  /// Gives the model of the host's first GPU, or nothing if it has none. `root` holds proc and sys.
  virtual std::string installed_model(const fs::path& root) const = 0;

  /// Says what a program that died while starting has printed, if that says that it lacks its GPU.
  virtual std::optional<MissingGpu> explain_death(const fs::path& program,
                                                  const std::string& output) = 0;

  /// It gives nothing if there is a GPU. All that follows needs one.
  virtual const std::optional<MissingGpu>& missing() = 0;

  /// It gives 0 if that cannot be told.
  virtual int count() = 0;

  /// Makes it this thread's GPU.
  virtual void select(int gpu) = 0;

  /// Gives the GPU of this thread's context. It gives nothing if it has none.
  virtual std::optional<int> current() = 0;

  virtual const Description& describe(int gpu) = 0;

  /// It is for the fingerprint.
  virtual Properties describe_driver() = 0;

  /// Says why its clocks are held down just now, such as "power cap", and empty if they are not. It
  /// gives nothing if the monitor cannot tell.
  virtual std::optional<std::string> throttling(int gpu) = 0;

  /// Says how many processes compute on it.
  virtual std::optional<int> processes(int gpu) = 0;

  /// It is false where only the program knows its queues.
  virtual bool can_synchronize() const { return true; }

  /// Waits for all work in this thread's context, if it has one.
  virtual void synchronize() = 0;

  virtual std::unique_ptr<Buffer> allocate(std::size_t bytes) = 0;

 private:
  Names names_;
};

/// Gives one for each vendor.
const std::vector<Device*>& devices();

/// The result is null for a back end that runs on the host.
Device* device_for_backend(const std::string& backend);

/// Throws if this release does not know the vendor.
Device& device_of(const std::string& vendor);

/// Says whether a library belongs to any vendor's driver, going by its file name.
bool is_gpu_driver(const std::string& library_name);

/// Says whether it is part of an MPI, which may bring GPU code even to a program that has none.
bool is_beneath_mpi(const std::string& library_name);

}  // namespace lockstep
