#include "gpu/capture/scratch_folder.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "base/files.hpp"

namespace lockstep::capture {

ScratchFolder::ScratchFolder() {
  std::string name = fs::temp_directory_path() / "lockstep-capture-XXXXXX";
  checked(::mkdtemp(name.data()) == nullptr ? -1 : 0, "make " + name);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::vector<fs::path> ScratchFolder::files(std::string_view extension) const {
  std::vector<fs::path> found;
  for (const fs::path& file : fs::directory_iterator(path_)) {
    if (file.extension() == extension) found.push_back(file);
  }
  return found;
}

ScratchFolder::Finished ScratchFolder::run(Words command, int stream) const {
  const fs::path log = path_ / "output";
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_addopen(&actions, stream, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  pid_t child = 0;
  const int fault =
      ::posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  errno = fault;
  checked(fault == 0 ? 0 : -1, "run " + command[0]);

  int status = 0;
  checked(::waitpid(child, &status, 0), "wait for " + command[0]);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 1, read_file(log).value_or("")};
}

}  // namespace lockstep::capture
