#include "build/build_actions.hpp"

#include <algorithm>
#include <map>

#include "base/process/process.hpp"
#include "base/text.hpp"
#include "build/link_command.hpp"
#include "build/recipe.hpp"

namespace lockstep {
namespace {

class ActionReader {
 public:
  ActionReader(fs::path build, fs::path manifest)
      : build_(std::move(build)), manifest_(std::move(manifest)), is_ninja_(!manifest_.empty()) {
    if (is_ninja_) read_ninja_dependencies();
  }

  std::vector<BuildAction> read(const fs::path& program) && {
    add_link(program);
    if (!actions_.empty()) add_configuration();
    return std::move(actions_);
  }

 private:
  /// Most headers are met many times.
  const fs::path& real(const fs::path& path) {
    const auto [known, is_new] = real_paths_.try_emplace(path.string());
    std::error_code unreadable;
    if (is_new) known->second = fs::weakly_canonical(path, unreadable);
    return known->second;
  }

  std::vector<std::string> ask_ninja(const std::vector<std::string>& query) const {
    Command command{
        {cmake_cache_value(build_, "CMAKE_MAKE_PROGRAM"), "-f", manifest_, "-t"}, {}, build_};
    command.arguments.append_range(query);
    return split(run_to_end(command).output, '\n');
  }

  void read_ninja_dependencies() {
    fs::path object;
    for (const std::string& line : ask_ninja({"deps"})) {
      if (line.starts_with(' ')) {
        ninja_dependencies_[object].insert(real(build_ / trim(line)));
      } else {
        object = real(build_ / line.substr(0, line.rfind(": #deps")));
      }
    }
  }

  std::set<fs::path> sources_of(const fs::path& object) {
    if (is_ninja_) return ninja_dependencies_[object];
    const std::string name = object.string();
    const fs::path directory = name.substr(0, name.rfind("/CMakeFiles/"));
    std::string rule = replace_all(read_file(name + ".d").value_or(""), "\\\n", " ");
    rule = replace_all(rule.substr(0, rule.find('\n')), "\\ ", "\n");
    std::set<fs::path> sources;
    for (const std::string& word :
         split(rule.substr(std::min(rule.find(": "), rule.size())), ' ')) {
      if (word != ":") sources.insert(real(directory / replace_all(word, "\n", " ")));
    }
    return sources;
  }

  std::set<fs::path> files_in(const LinkCommand& link) {
    std::vector<std::string> names;
    for (const std::string& word : link.words) {
      std::ranges::copy(word.starts_with("-Wl,") ? split(word, ',') : std::vector{word},
                        std::back_inserter(names));
      if (!word.starts_with("-L")) continue;
      for (const std::string& library : link.words) {
        if (!library.starts_with("-l")) continue;
        const std::string stem = word.substr(2) + "/lib" + library.substr(2);
        names.insert(names.end(), {stem + ".so", stem + ".a"});
      }
    }
    std::set<fs::path> files;
    for (const std::string& name : names) {
      std::error_code is_none;
      const bool is_code = name.ends_with(".o") || name.ends_with(".a") || name.contains(".so");
      if (is_code && fs::is_regular_file(link.directory / name, is_none))
        files.insert(real(link.directory / name));
    }
    return files;
  }

  void add_link(const fs::path& file) {
    // A newer Lockstep must not make another build of the user's.
    const std::string name = file.filename();
    const bool is_harness =
        name.starts_with("liblockstep_") && !name.starts_with("liblockstep_kernel");
    if (!seen_.insert(file).second || is_harness) return;
    const std::optional<LinkCommand> link =
        build_folder_for(file) == build_ ? find_link_command(file) : std::nullopt;
    if (!link) return;
    std::set<fs::path> inputs = files_in(*link);
    inputs.erase(file);
    actions_.push_back({BuildAction::Kind::link, file, inputs});
    for (const fs::path& input : inputs) {
      if (input.extension() != ".o") {
        add_link(input);
      } else if (is_inside(input, build_) && seen_.insert(input).second) {
        actions_.push_back({BuildAction::Kind::compile, input, sources_of(input)});
      }
    }
  }

  void add_configuration() {
    BuildAction action{BuildAction::Kind::configure, build_ / "CMakeFiles/cmake.check_cache", {}};
    const std::vector<std::string> lines =
        is_ninja_ ? ask_ninja({"query", manifest_})
                  : split(read_file(build_ / "CMakeFiles/Makefile.cmake").value_or(""), '\n');
    for (const std::string& line : lines) {  // A path may be written as | /path, or as "/path".
      const std::string name = trim(replace_all(replace_all(line, "\"", ""), "| ", ""));
      if (name.starts_with('/') && !is_inside(real(name), build_)) action.inputs.insert(real(name));
    }
    actions_.push_back(action);
  }

  fs::path build_;
  fs::path manifest_;
  bool is_ninja_;
  std::map<std::string, fs::path> real_paths_;
  std::map<fs::path, std::set<fs::path>> ninja_dependencies_;
  std::set<fs::path> seen_;
  std::vector<BuildAction> actions_;
};

}  // namespace

std::vector<BuildAction> actions_behind(const fs::path& program) {
  if (!fs::is_regular_file(program)) return {};
  const fs::path real = fs::canonical(program);
  // Reading a large build takes a second, and one run asks several times.
  static std::map<std::pair<fs::path, fs::file_time_type>, std::vector<BuildAction>> known;
  const auto [entry, is_new] = known.try_emplace({real, fs::last_write_time(real)});
  if (const std::optional<LinkCommand> link = is_new ? find_link_command(real) : std::nullopt) {
    entry->second = ActionReader(build_folder_for(real).value(), link->manifest).read(real);
  }
  return entry->second;
}

std::set<fs::path> inputs_of(const std::vector<BuildAction>& actions) {
  std::set<fs::path> inputs;
  for (const BuildAction& action : actions) {
    if (action.kind != BuildAction::Kind::configure)
      inputs.insert(action.inputs.begin(), action.inputs.end());
  }
  for (const BuildAction& action : actions) inputs.erase(action.output);
  return inputs;
}

std::optional<fs::path> changed_since_built(const std::vector<BuildAction>& actions,
                                            const fs::path& root) {
  const std::set<fs::path> taken = inputs_of(actions);
  for (const BuildAction& action : actions) {
    std::error_code gone;
    const fs::file_time_type made = fs::last_write_time(action.output, gone);
    for (const fs::path& input : gone ? std::set<fs::path>() : action.inputs) {
      // A program need not be linked again for a shared library, or one that is not of its build.
      const bool counts =
          action.kind == BuildAction::Kind::link
              ? !taken.contains(input) && (input.extension() == ".o" || input.extension() == ".a")
              : is_inside(input, root);
      if (counts && (fs::last_write_time(input, gone) > made || gone)) return input;
    }
  }
  return std::nullopt;
}

}  // namespace lockstep
