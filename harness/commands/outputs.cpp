#include "commands/outputs.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include <cstdio>
#include <set>

#include "base/elf.hpp"
#include "base/installation.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"
#include "commands/recording.hpp"
#include "report/console.hpp"
#include "report/outputs/publish.hpp"

namespace lockstep::cli {
namespace {

constexpr const char* standard_output = "-";

void require_writable(const std::string& flag, const fs::path& file) {
  const fs::path folder = fs::absolute(file).parent_path();
  if (fs::is_directory(file) || ::access((fs::exists(file) ? file : folder).c_str(), W_OK) != 0) {
    throw Error(ExitCode::usage, "--" + flag + " cannot write " + file.string(),
                "Name a file in a folder that exists and that you can write to.");
  }
}

void write_output(const std::string& path, const std::string& content) {
  if (path == standard_output) {
    print_report(content);
  } else {
    write_file_atomically(path, content);
  }
}

bool is_report_file(const std::string& path) {
  std::error_code is_none;
  return path != standard_output && !path.starts_with("/dev/") && !path.starts_with("/proc/") &&
         fs::is_regular_file(path, is_none);
}

/// Exports do not name Lockstep.
bool looks_like_report(const std::string& flag, const fs::path& file) {
  if (flag == "--csv") return file.extension() == ".csv";
  if (flag == "--benchmark-json" || flag == "--old-benchmark-json") {
    return file.extension() == ".json";
  }
  if (flag != "--json" && flag != "--html" && flag != "--markdown" && flag != "--junit") {
    return false;
  }
  std::string start(1024, '\0');
  std::ifstream(file).read(start.data(), std::ssize(start));
  return !is_elf(file) && lower_case(start).find("lockstep") != std::string::npos;
}

}  // namespace

Outputs::Outputs(const Options& options) : paths_(options.outputs) {
  if (options.cdash) paths_["cdash"] = standard_output;
  std::erase_if(paths_, [](const auto& each) { return each.second.empty(); });
  std::set<fs::path> taken;
  std::vector<std::string> inputs = options.workers;
  inputs.insert(inputs.end(), {options.results_to_add, options.rules});
  for (const std::string& input : inputs) {
    std::error_code is_no_path;
    if (fs::is_regular_file(input, is_no_path))
      taken.insert(fs::weakly_canonical(fs::absolute(input), is_no_path));
  }
  for (const auto& [flag, path] : paths_) {
    if (path == standard_output) continue;
    require_writable(flag, path);
    if (fs::exists(path) && !fs::is_regular_file(path)) continue;
    if (!taken.insert(fs::weakly_canonical(fs::absolute(path))).second) {
      throw Error(ExitCode::usage,
                  std::string("--").append(flag).append(" would overwrite ").append(path) +
                      ", which is an input or another output");
    }
  }
}

void Outputs::remove_earlier() const {
  for (const auto& [flag, path] : paths_) {
    if (is_report_file(path)) fs::remove(fs::canonical(path));
  }
}

void Outputs::write(const std::string& json) const {
  publish::Kinds kinds;
  for (const auto& [flag, path] : paths_) {
    if (flag == "json") write_output(path, json);
    if (flag != "json") kinds.push_back(flag);
  }
  if (kinds.empty()) return;
  const std::vector<std::string> reports = publish::reports_from(json, "the answer", kinds);
  for (std::size_t i = 0; i < kinds.size(); ++i) write_output(paths_.at(kinds[i]), reports[i]);
}

void set_earlier_reports_aside(std::span<char*> arguments) {
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    const std::string word = arguments[i];
    const std::size_t equals = word.find('=');
    const std::string next = i + 1 < arguments.size() ? arguments[i + 1] : "";
    const std::string path = equals == std::string::npos ? next : word.substr(equals + 1);
    if (!is_report_file(path) || !looks_like_report(word.substr(0, equals), path)) continue;
    const auto names_it = [&](const char* other) {
      std::error_code is_none;
      return fs::equivalent(other, path, is_none);
    };
    if (std::ranges::count_if(arguments, names_it) > (equals == std::string::npos ? 1 : 0))
      continue;
    std::error_code refused;
    fs::rename(path, path + ".old", refused);
    if (!refused) print_to(stderr, fmt::format("lockstep: moved {0} to {0}.old\n", path));
  }
}

void print_report(const std::string& text) {
  if (print_to(stdout, text) || errno == EPIPE) return;
  throw Error(ExitCode::failed,
              std::string("cannot write to standard output: ") + std::strerror(errno));
}

Provenance provenance_of(std::span<char*> arguments, const Options& options) {
  std::string command = "lockstep";
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    const std::string word = arguments[i];
    const std::string flag = word.starts_with("--") ? word.substr(2, word.find('=') - 2) : "";
    if (options.outputs.contains(flag) || flag == "history") {
      i += word.find('=') == std::string::npos ? 1 : 0;
    } else if (flag != "cdash") {
      command += " " + shell_quote(hide_secrets(word));
    }
  }
  const std::optional<Repository> repository = Repository::holding({"."});
  return {installation::version, time_stamp(),
          repository ? repository->find_commit("HEAD").value_or("") : "", command};
}

}  // namespace lockstep::cli
