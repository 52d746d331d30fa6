#include "helpers/scratch.hpp"

#include <sys/wait.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "base/text.hpp"

namespace lockstep::test {

Scratch::Scratch(const fs::path& parent) {
  std::string name = parent / "lockstep-test-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
  path_ = fs::canonical(name);
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

Finished Scratch::sh(const std::string& script) const {
  const std::string whole = "exec 2>&1 </dev/null; cd " + shell_quote(path_.string()) +
                            " || exit 99; export LOCKSTEP_CACHE=\"$PWD/cache\"\n" +
                            // Most tests compare like with like, and would prove nothing untimed.
                            "export LOCKSTEP_TIME_ALL=${LOCKSTEP_TIME_ALL-1}\n" + script;
  // NOLINTNEXTLINE(cert-env33-c,bugprone-command-processor): running a shell is the purpose.
  std::FILE* pipe = ::popen(whole.c_str(), "r");
  if (pipe == nullptr) throw std::runtime_error("cannot start a shell");
  std::string output;
  for (int c = 0; (c = std::fgetc(pipe)) != EOF;) output += static_cast<char>(c);
  const int status = ::pclose(pipe);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output};
}

std::string Scratch::read(const fs::path& file) const {
  return read_file(path_ / file).value();
}

void Scratch::write(const fs::path& file, const std::string& content) const {
  fs::create_directories((path_ / file).parent_path());
  write_file_atomically(path_ / file, content);
}

}  // namespace lockstep::test
