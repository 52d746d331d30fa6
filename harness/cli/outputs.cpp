#include "cli/outputs.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <format>
#include <fstream>
#include <set>

#include "base/elf.hpp"
#include "base/installation.hpp"
#include "base/process/console.hpp"
#include "base/secrets.hpp"
#include "base/seed.hpp"
#include "base/text.hpp"
#include "build/git.hpp"
#include "model/dates.hpp"
#include "report/report.hpp"
#include "store/answer_json.hpp"

namespace lockstep::commands {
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
  return !is_elf(file) && lower_case(start).contains("lockstep");
}

}  // namespace

void OutputFlags::add_json_to(CLI::App& app) {
  app.add_option("--json", paths["json"], "Also write the answer to this file")->type_name("FILE");
}

void OutputFlags::add_reports_to(CLI::App& app) {
  add_json_to(app);
  for (const ReportFormat& format : report_formats()) {
    std::string& path = paths[format.name];
    CLI::Option* flag =
        format.is_printed
            ? app.add_flag_callback(
                  "--" + format.name, [&path] { path = standard_output; }, format.help)
            : app.add_option("--" + format.name, path, format.help)->type_name("FILE");
    flag->group("Reports");
  }
}

Outputs::Outputs(const OutputFlags& flags, const std::vector<std::string>& inputs)
    : paths_(flags.paths) {
  std::erase_if(paths_, [](const auto& each) { return each.second.empty(); });
  were_asked_for_ = !paths_.empty();
  if (paths_.empty() && flags.markdown_by_default) paths_["markdown"] = standard_output;
  std::set<fs::path> taken;
  for (const std::string& input : inputs) {
    std::error_code is_no_path;
    // A bisect's state may be yet to come.
    if (!input.empty() &&
        (fs::is_regular_file(input, is_no_path) || !fs::exists(input, is_no_path)))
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

void Outputs::write(const Answer& answer) const {
  if (paths_.contains("json")) write_output(paths_.at("json"), answer_to_json(answer));
  std::optional<report::Document> document;
  for (const ReportFormat& format : report_formats()) {
    if (!paths_.contains(format.name)) continue;
    if (!document) document = document_of(answer);
    write_output(paths_.at(format.name), format.render(*document));
  }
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
    if (!refused) print_to(stderr, std::format("lockstep: moved {0} to {0}.old\n", path));
  }
}

void print_report(const std::string& text) {
  if (print_to(stdout, text) || errno == EPIPE) return;
  throw Error(ExitCode::failed,
              std::string("cannot write to standard output: ") + std::strerror(errno));
}

Provenance provenance_of(std::span<char*> arguments) {
  std::string command = "lockstep";
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    const std::string word = arguments[i];
    const std::string flag = word.starts_with("--") ? word.substr(2, word.find('=') - 2) : "";
    const auto format = std::ranges::find(report_formats(), flag, &ReportFormat::name);
    const bool is_report = format != report_formats().end();
    if (flag == "json" || flag == "history" || (is_report && !format->is_printed)) {
      i += !word.contains('=') ? 1 : 0;
    } else if (!is_report) {
      command += " " + shell_quote(hide_secrets(word));
    }
  }
  const std::optional<Repository> repository = Repository::holding({"."});
  return {installation::version, time_stamp(),
          repository ? repository->find_commit("HEAD").value_or("") : "", command, run_seed()};
}

}  // namespace lockstep::commands
