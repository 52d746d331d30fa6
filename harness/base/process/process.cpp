#include "base/process/process.hpp"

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
#include <format>
#include <map>
#include <sstream>
#include <thread>

#include "base/process/interrupt.hpp"

namespace lockstep {
namespace {

/// A launcher gets this long to end its remote ranks and remove its files.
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

std::vector<int> numbered_entries(const fs::path& folder) {
  std::vector<int> numbers;
  std::error_code ignored;
  for (fs::directory_iterator entry(folder, ignored), end; entry != end; entry.increment(ignored)) {
    int number = 0;
    if (std::istringstream(entry->path().filename()) >> number) numbers.push_back(number);
  }
  return numbers;
}

std::vector<pid_t> descendants_of(pid_t ancestor) {
  std::multimap<pid_t, pid_t> children;
  for (const pid_t pid : numbered_entries("/proc")) {
    const std::string stat = read_file("/proc/" + std::to_string(pid) + "/stat").value_or(")");
    std::istringstream after_name(stat.substr(stat.rfind(')') + 1));
    char state = 0;
    pid_t parent = 0;
    if (after_name >> state >> parent) children.emplace(parent, pid);
  }
  std::vector<pid_t> found = {ancestor};
  for (std::size_t i = 0; i < found.size(); ++i) {
    const auto [begin, end] = children.equal_range(found[i]);
    for (auto child = begin; child != end; ++child) found.push_back(child->second);
  }
  return {found.begin() + 1, found.end()};
}

// NOLINTNEXTLINE(bugprone-exception-escape): better to abort than to unwind a copy of Lockstep.
void guard(const Command& command, int link, int output) noexcept {
  ::setpgid(0,
            0);  // That puts it out of reach of Ctrl-C, and of a kill of Lockstep's process group.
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
  if (WIFEXITED(status)) return std::format("exited with code {}", WEXITSTATUS(status));
  return std::format("was killed by signal {} ({})", WTERMSIG(status),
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
