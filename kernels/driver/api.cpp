#include "driver/api.hpp"

namespace lockstep::kernels::driver {

std::string name_of(CUresult status) {
  const char* name = nullptr;
  LOCKSTEP_DRIVER(cuGetErrorName)(status, &name);
  return name == nullptr ? "error " + std::to_string(status) : name;
}

std::string to_string(Memory memory) {
  if (memory == Memory::host) return "host";
  return memory == Memory::pinned ? "pinned" : "device";
}

Word::Word(Memory memory) : memory_(memory) {
  if (memory == Memory::pinned) {
    require(LOCKSTEP_DRIVER(cuMemAllocHost)(reinterpret_cast<void**>(&word_), sizeof *word_));
  } else if (memory == Memory::device) {
    CUdeviceptr allocated = 0;
    require(LOCKSTEP_DRIVER(cuMemAlloc)(&allocated, sizeof *word_));
    word_ = reinterpret_cast<std::uint64_t*>(allocated);  // NOLINT(performance-no-int-to-ptr)
  }
  write(0);
}

Word::~Word() {
  if (memory_ == Memory::pinned) free_pinned_(word_);
  if (memory_ == Memory::device) free_(address());
}

std::uint64_t Word::read() const {
  if (memory_ != Memory::device) return *word_;
  std::uint64_t value = 0;
  require(LOCKSTEP_DRIVER(cuMemcpyDtoH)(&value, address(), sizeof value));
  return value;
}

void Word::write(std::uint64_t value) const {
  if (memory_ == Memory::device) {
    require(LOCKSTEP_DRIVER(cuMemcpyHtoD)(address(), &value, sizeof value));
  } else {
    *word_ = value;
  }
}

}  // namespace lockstep::kernels::driver
