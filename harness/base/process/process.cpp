#include "base/process/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

namespace lockstep {
namespace {

/// A file, not a pipe: nobody has to wake up and drain it while a turn is timed.
Descriptor nameless_file() {
  std::error_code unusable;
  const fs::path folder = fs::temp_directory_path(unusable);
  std::string name = (unusable ? fs::path("/tmp") : folder) / "lockstep-XXXXXX";
  Descriptor file(checked(::mkostemp(name.data(), O_CLOEXEC | O_APPEND), "create " + name));
  ::unlink(name.c_str());
  return file;
}

}  // namespace

Process::Process(const Command& command) : output_(nameless_file()) {
  std::array<int, 2> ends{};
  checked(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "open a socket");
  link_ = Descriptor(ends[0]);
  const Descriptor far_end(ends[1]);
  guardian_ = checked(::fork(), "start a process");
  if (guardian_ == 0) guard(command, far_end.get(), output_.get());
}

Process::~Process() {
  link_ = Descriptor();
  ::waitpid(guardian_, nullptr, 0);
}

bool Process::wait(Clock::time_point deadline) {
  if (ending_) return true;
  std::vector<pollfd> watched = {{fd(), POLLIN, 0}};
  if (!wait_readable(watched, deadline)) return false;
  Ending ending;
  const bool reported = ::read(fd(), &ending, sizeof ending) == sizeof ending;
  ending_ = reported ? ending : Ending{W_EXITCODE(0, SIGKILL)};
  return true;
}

std::string Process::describe_end() const {
  if (!ending_) return "is still running";
  const int status = ending_->status;
  if (WIFEXITED(status)) return fmt::format("exited with code {}", WEXITSTATUS(status));
  return fmt::format("was killed by signal {} ({})", WTERMSIG(status),
                     ::strsignal(WTERMSIG(status)));
}

std::string Process::output(std::int64_t most) const {
  struct stat file {};
  ::fstat(output_.get(), &file);
  std::string text(static_cast<std::size_t>(std::min<off_t>(file.st_size, most)), '\0');
  std::size_t done = 0;
  for (ssize_t read = 1; read > 0 && done < text.size(); done += std::max<ssize_t>(read, 0)) {
    const std::size_t left = text.size() - done;
    read = ::pread(output_.get(), &text[done], left, file.st_size - static_cast<off_t>(left));
  }
  text.resize(done);
  return text;
}

Outcome run_to_end(Command command) {
  command.is_tool = true;
  Process process(command);
  process.wait();
  return {process.succeeded(), process.output(INT64_MAX)};
}

}  // namespace lockstep
