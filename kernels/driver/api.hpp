#pragma once

#include <cuda.h>

#include <cstdint>
#include <lockstep/gpu.hpp>
#include <lockstep/worker.hpp>
#include <string>

/// The CUDA driver, called directly as MPI calls it, with neither Kokkos nor the runtime between.
namespace lockstep::kernels::driver {

template <class Function>
Function find(const char* name) {
  void* function = cuda_driver_function(name);
  if (function == nullptr) throw Skip(std::string("this driver has no ") + name);
  return reinterpret_cast<Function>(function);
}

/// A function of the driver that is loaded at run time. It takes two steps, so that cuda.h can turn
/// the name into that of its current version.
#define LOCKSTEP_DRIVER(function) LOCKSTEP_DRIVER_SYMBOL(function)
#define LOCKSTEP_DRIVER_SYMBOL(symbol) \
  ::lockstep::kernels::driver::find<decltype(&(symbol))>(#symbol)

/// "CUDA_ERROR_INVALID_VALUE"
std::string name_of(CUresult status);

inline void require(CUresult status) {
  if (status != CUDA_SUCCESS) throw std::runtime_error("the driver answered " + name_of(status));
}

enum class Memory { host, pinned, device };

std::string to_string(Memory memory);

/// Eight bytes of one kind of memory, in this thread's context.
class Word {
 public:
  explicit Word(Memory memory);
  Word(const Word&) = delete;
  Word& operator=(const Word&) = delete;
  ~Word();

  CUdeviceptr address() const { return reinterpret_cast<CUdeviceptr>(word_); }
  std::uint64_t* pointer() const { return word_; }

  std::uint64_t read() const;
  void write(std::uint64_t value) const;

 private:
  Memory memory_;
  decltype(&cuMemFree) free_ = LOCKSTEP_DRIVER(cuMemFree);
  decltype(&cuMemFreeHost) free_pinned_ = LOCKSTEP_DRIVER(cuMemFreeHost);
  std::uint64_t plain_ = 0;
  std::uint64_t* word_ = &plain_;
};

}  // namespace lockstep::kernels::driver
