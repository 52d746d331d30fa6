#include "base/process/guardian.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <thread>

#include "base/process/descendants.hpp"
#include "base/process/interrupt.hpp"

namespace lockstep {
namespace {

/// Time for a launcher to end its remote ranks and remove its files.
constexpr Seconds grace{3};
constexpr int cannot_run = 127;

/// A copy of another worker's socket here would hide Lockstep's death from that worker.
void close_all_but(int link, int output) {
  const int null = ::open("/dev/null", O_RDONLY);
  ::dup2(null, STDIN_FILENO);
  ::dup2(output, STDOUT_FILENO);
  ::dup2(output, STDERR_FILENO);
  for (const int fd : numbered_entries("/proc/self/fd")) {
    // What Lockstep itself inherited stays open: a batch system may have handed it down.
    if (fd > STDERR_FILENO && fd != link && (fd == null || (::fcntl(fd, F_GETFD) & FD_CLOEXEC))) {
      ::close(fd);
    }
  }
}

[[noreturn]] void become(const Command& command) {
  ::prctl(PR_SET_PDEATHSIG, SIGTERM);
  // It leaves the guardian's group, because a launcher may signal its own.
  command.is_tool ? ::setsid() : ::setpgid(0, 0);
  sigset_t none{};
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  for (const std::string& name : command.unset) ::unsetenv(name.c_str());
  for (const auto& [name, value] : command.environment) ::setenv(name.c_str(), value.c_str(), 1);

  std::vector<std::string> arguments = command.arguments;
  std::vector<char*> argv(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();
  if (command.directory.empty() || ::chdir(command.directory.c_str()) == 0) {
    ::execvp(arguments.front().c_str(), argv.data());
  }
  ::dprintf(STDERR_FILENO, "cannot run %s: %s\n", argv[0], std::strerror(errno));
  ::_exit(cannot_run);
}

/// Collects the children that have ended. False once there are none at all.
bool reap(pid_t command, std::optional<int>& command_status) {
  while (true) {
    int status = 0;
    const pid_t ended = ::waitpid(-1, &status, WNOHANG);
    if (ended <= 0) return ended == 0;
    if (ended == command) command_status = status;
  }
}

/// A moment is allowed for such as the tee of a process substitution.
bool has_left_work(pid_t command, std::optional<int>& status) {
  const Clock::time_point deadline = from_now(Seconds(0.05));
  while (reap(command, status) && ::kill(-command, 0) == 0) {
    if (Clock::now() > deadline) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return false;
}

/// Looks at the size of the output seldom, so as not to disturb a turn, unless it grows fast.
class OutputCap {
 public:
  explicit OutputCap(bool applies) : applies_(applies) {}

  int milliseconds_to_wait() const { return is_growing_ ? 5 : 100; }
  bool has_cut() const { return has_cut_; }

  void enforce() {
    constexpr off_t mebibyte = 1 << 20;
    if (!applies_) return;
    struct stat file {};
    ::fstat(STDOUT_FILENO, &file);
    is_growing_ = file.st_size > size_ + mebibyte;
    size_ = file.st_size;
    if (size_ <= max_output_mebibytes * mebibyte || ::ftruncate(STDOUT_FILENO, 0) != 0) return;
    size_ = 0;
    has_cut_ = true;
  }

 private:
  bool applies_;
  off_t size_ = 0;
  bool is_growing_ = false;
  bool has_cut_ = false;
};

void end_descendants(pid_t command, std::optional<int>& status, OutputCap& cap) {
  if (!reap(command, status)) return;
  for (const pid_t pid : descendants_of(::getpid())) {
    ::kill(pid, SIGTERM);
    ::kill(pid, SIGCONT);
  }
  const Clock::time_point deadline = from_now(grace);
  while (reap(command, status)) {
    // A process of another user, as under sudo, cannot be ended from here.
    const auto kill = [](pid_t pid) { return ::kill(pid, SIGKILL) == 0 || errno != EPERM; };
    if (Clock::now() > deadline && std::ranges::count_if(descendants_of(::getpid()), kill) == 0)
      return;
    cap.enforce();
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

Seconds cpu_time_of_children() {
  rusage usage{};
  ::getrusage(RUSAGE_CHILDREN, &usage);
  return std::chrono::seconds(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         std::chrono::microseconds(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): better to abort than to unwind a copy of Lockstep.
void guard(const Command& command, int link, int output) noexcept {
  ::setpgid(0, 0);  // Out of reach of Ctrl-C, and of a kill of Lockstep's process group.
  ::prctl(PR_SET_NAME, "guardian");
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);  // Orphans become our children, so none is lost from sight.
  close_all_but(link, output);

  sigset_t signals{};
  ::sigemptyset(&signals);
  for (const int signal : {SIGCHLD, SIGINT, SIGTERM, SIGHUP}) ::sigaddset(&signals, signal);
  ::sigprocmask(SIG_BLOCK, &signals, nullptr);
  const int signal_source = ::signalfd(-1, &signals, SFD_CLOEXEC);

  const Clock::time_point start = Clock::now();
  const pid_t child = ::fork();
  if (child == 0) become(command);
  if (child < 0) ::dprintf(STDERR_FILENO, "cannot start a process: %s\n", std::strerror(errno));

  std::optional<int> status;
  OutputCap cap(!command.is_tool);
  while (reap(child, status) && !status) {
    cap.enforce();
    std::array<pollfd, 2> watched = {{{link, POLLIN, 0}, {signal_source, POLLIN, 0}}};
    if (::poll(watched.data(), watched.size(), cap.milliseconds_to_wait()) <= 0) continue;
    signalfd_siginfo signal{};
    if (watched[0].revents != 0 || ::read(signal_source, &signal, sizeof signal) <= 0 ||
        signal.ssi_signo != SIGCHLD) {
      break;
    }
  }
  const Seconds wall = Clock::now() - start;
  const bool left_work = status && has_left_work(child, status);
  end_descendants(child, status, cap);

  const Ending reported{status.value_or(W_EXITCODE(cannot_run, 0)), wall, cpu_time_of_children(),
                        left_work, cap.has_cut()};
  ::send(link, &reported, sizeof reported, MSG_NOSIGNAL);
  ::_exit(0);
}

}  // namespace lockstep
