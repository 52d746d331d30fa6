#include "side/footprints/program.hpp"

#include <glob.h>
#include <unistd.h>

#include <algorithm>
#include <format>
#include <span>

#include "base/process/environment.hpp"
#include "base/secrets.hpp"
#include "build/libraries.hpp"

namespace lockstep::footprints {
namespace {

using Kind = Fact::Kind;

/// This parts two digests, of which either shows that a thing is the same.
constexpr char alternative_mark = '|';

Environment environment_of(const LaunchSpec& launch, const SideFolders& folders) {
  Environment all = launch.environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string setting = *entry;
    const std::string name = setting.substr(0, setting.find('='));
    if (!std::ranges::contains(launch.unset, name))
      all.emplace(name, environment_value(name.c_str()));
  }
  // An old side gets its own libraries put first. What the loader then finds is a fact of its own.
  std::vector<std::string> others = split(all["LD_LIBRARY_PATH"], ':');
  std::erase_if(others, [&](const std::string& each) { return folders.masked(each) != each; });
  all["LD_LIBRARY_PATH"] = join(others, ":");
  for (auto& setting : all) setting.second = folders.masked(setting.second);
  return all;
}

std::string describe(const std::vector<Program::Located>& parts) {
  std::string text;
  for (const auto& [image, part] : parts) text += *image + " " + part->name + "\n";
  return text;
}

/// Threads slow each other down if their variables share a cache line, with no change of code.
std::string digest_of_spacing(const binary::ElfFile& file, const std::vector<std::string>& names) {
  constexpr std::size_t cache_line = 64;
  std::map<binary::Address, const binary::Part*> in_order;
  for (const std::string& name : names) {
    if (const binary::Part* part = file.part_named(name)) in_order[part->range.begin] = part;
  }
  std::set<std::string> close_pairs;
  const binary::Part* previous = nullptr;
  for (const auto& [address, part] : in_order) {
    if (previous != nullptr &&
        address < std::max(previous->range.begin + cache_line, previous->range.end + 1))
      close_pairs.insert(std::min(previous->name, part->name) + " " +
                         std::max(previous->name, part->name));
    previous = part;
  }
  return digest(join({close_pairs.begin(), close_pairs.end()}, "\n"));
}

}  // namespace

Program::Program(const Side& side)
    : executable_(fs::canonical(side.executable)),
      folders_(side),
      stamps_(executable_, folders_),
      environment_(environment_of(side.launch, folders_)),
      library_path_(EnvironmentChange{settings_of(side.launch), side.launch.unset, {}}.value(
          "LD_LIBRARY_PATH")),
      libraries_(linked_libraries(executable_, settings_of(side.launch))) {
  constexpr std::uintmax_t largest_of_others = 32 << 20;
  images_.try_emplace("", executable_, text_mask());
  for (const auto& [name, linked] : own_libraries_among(libraries_, settings_of(side.launch))) {
    // A launcher may lead the loader elsewhere, which only a worker's own word tells.
    const auto loaded = side.library_paths.find(name);
    const fs::path path =
        fs::weakly_canonical(loaded == side.library_paths.end() ? linked : loaded->second);
    libraries_[name] = path;
    std::error_code gone;
    if (has_elf_section(path, ".symtab") &&
        (folders_.holds(path) || fs::file_size(path, gone) < largest_of_others))
      images_.try_emplace(name, path, text_mask());
  }
}

binary::TextMask Program::text_mask() {
  return [this](std::string_view text, bool is_for_data) {
    return stamps_.masked(folders_.masked(std::string(text)), is_for_data);
  };
}

std::set<fs::path> Program::linked_files() const {
  std::set<fs::path> files = {executable_};
  for (const auto& [name, path] : libraries_) files.insert(fs::weakly_canonical(path));
  return files;
}

std::vector<fs::path> Program::search_path() const {
  std::vector<fs::path> all;
  const auto add = [&](const std::string& list, const fs::path& origin) {
    for (const std::string& folder : split(list, ':'))
      all.emplace_back(
          replace_all(replace_all(folder, "${ORIGIN}", "$ORIGIN"), "$ORIGIN", origin.string()));
  };
  add(library_path_, {});
  for (const auto& [name, image] : images_) {
    for (const std::int64_t tag : {DT_RPATH, DT_RUNPATH})
      add(join(image.file().dynamic_strings(tag), ":"), image.file().path().parent_path());
  }
  return all;
}

Program::Located Program::part_of(const Fact& fact) const {
  const auto image = images_.find(fact.image);
  if (fact.kind > Kind::reachable_data || image == images_.end()) return {};
  return {&image->first, image->second.file().part_named(fact.name)};
}

const binary::Contents& Program::contents_of(const Located& located) {
  const binary::Part& part = *located.part;
  const binary::Contents& contents = images_.at(*located.image).contents_of(part);
  const std::optional<std::string> stamp = stamps_.digest_of_source(part);
  if (!stamp) return contents;
  // A stamp's code depends on the lengths of its strings, and from C++20 on a short std::string
  // holds its text from the start. So its source stands for both.
  binary::Contents& own = stamped_[located];
  if (!part.is_function) own = contents;
  own.digest = contents.digest + alternative_mark + *stamp;
  own.needs = contents.needs;
  return own;
}

std::vector<Program::Located> Program::exported_as(const std::string& symbol) const {
  std::vector<Located> parts;
  for (const auto& [name, image] : images_) {
    const auto exported = image.file().exports().find(symbol);
    if (exported == image.file().exports().end()) continue;
    if (const binary::Part* part = image.file().part_at(exported->second))
      parts.push_back({&name, part});
  }
  return parts;
}

std::vector<Program::Located> Program::exports_used_by(const fs::path& file) const {
  std::vector<Located> parts;
  for (const std::string& symbol : binary::dynamic_symbols_of(file))
    std::ranges::copy(exported_as(symbol), std::back_inserter(parts));
  return parts;
}

std::string Program::digest_of_libraries() {
  if (!digest_of_libraries_.empty()) return digest_of_libraries_;
  std::string text;
  for (const auto& [name, path] : libraries_)
    text += name + " " + (images_.contains(name) ? "" : digest_of_path(path)) + "\n";
  return digest_of_libraries_ = digest(text);
}

std::string Program::digest_of_path(const fs::path& path) {
  const auto [known, is_new] = paths_.try_emplace(path);
  std::string& state = known->second;
  if (!is_new) return state;
  std::error_code absent;
  const fs::path real = fs::canonical(path, absent);
  if (absent) return state = "absent";
  if (!fs::is_regular_file(real, absent)) return state = "no file";
  if (belongs_to_system(real) || !folders_.holds(real)) {  // It may be large, and is shared.
    state = std::format("{} {} {}", real.string(), fs::file_size(real, absent),
                        fs::last_write_time(real, absent).time_since_epoch().count());
  } else if (binary::is_linked_with_symbols(real)) {
    state = binary::Image(real, text_mask()).digest_of_all();
  } else {
    state = digest(MappedFile(real).bytes());
  }
  return state = digest(state + describe(exports_used_by(real)));
}

std::string Program::digest_of_listing(const fs::path& path) {
  std::string names;
  for (const fs::path& entry : folder_entries(path)) names += entry.filename().string() + "/";
  glob_t matches{};
  if (::glob(path.c_str(), 0, nullptr, &matches) == 0) {
    for (const char* match : std::span(matches.gl_pathv, matches.gl_pathc))
      names += match == path ? "" : fs::path(match).filename().string() + "/";
  }
  ::globfree(&matches);
  return digest(names);
}

std::string Program::digest_of(const Fact& fact) {
  const auto image = images_.find(fact.image);
  if (image == images_.end()) return "";
  switch (fact.kind) {
    case Kind::function:
    case Kind::data:
    case Kind::reachable_data: {
      const Located located = part_of(fact);
      return located.part == nullptr ? "" : contents_of(located).digest;
    }
    case Kind::spacing:
      return digest_of_spacing(image->second.file(), split(fact.name, '\n'));
    case Kind::leftover:
      return image->second.leftovers().contains(fact.name) ? "there" : "";
    case Kind::header:
      return image->second.header().digest;
    case Kind::symbol:
      return digest(describe(exported_as(fact.name)));
    case Kind::libraries:
      return digest_of_libraries();
    case Kind::variable:  // The cache may be shared, so it gets no digest of a secret.
      return environment_.contains(fact.name)
                 ? digest(hide_secrets(fact.name, environment_.at(fact.name)))
                 : "unset";
    case Kind::input:
    case Kind::loaded:
    case Kind::sought:
      return digest_of_path(folders_.path_of(fact.name));
    case Kind::listed:
      return digest_of_listing(folders_.path_of(fact.name));
    case Kind::output:
      break;
  }
  return "any";
}

bool Program::is_true(const Fact& fact) {
  const std::string own = digest_of(fact);
  if (own == fact.digest || (own.empty() && fact.kind == Kind::reachable_data)) return true;
  const std::vector<std::string> ours = split(own, alternative_mark);
  return std::ranges::find_first_of(ours, split(fact.digest, alternative_mark)) != ours.end();
}

}  // namespace lockstep::footprints
