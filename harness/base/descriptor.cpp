#include "base/descriptor.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/error.hpp"

namespace lockstep {

Descriptor::~Descriptor() {
  if (fd_ >= 0) ::close(fd_);
}

int checked(int result, std::string_view action) {
  if (result >= 0) return result;
  const std::string cause = std::strerror(errno);
  throw Error(ExitCode::failed, "cannot " + std::string(action) + ": " + cause);
}

}  // namespace lockstep
