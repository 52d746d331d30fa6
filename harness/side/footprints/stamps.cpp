#include "side/footprints/stamps.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <chrono>

#include "base/process/pattern.hpp"
#include "build/build_actions.hpp"
#include "build/libraries.hpp"
#include "model/dates.hpp"

namespace lockstep::footprints {
namespace {

constexpr const char* stamp_mark = "{stamp}";

/// This is one `name = "value";` of a source.
struct Definition {
  std::string declaration;
  std::string value;
};

/// Gives nothing if the source has more than such definitions, namespaces, includes and comments.
/// So no function of its own, and no macro's value, can hide in a stamp.
std::optional<std::vector<Definition>> string_definitions(const std::string& text) {
  static const auto filler = compile_pattern(
      "",
      R"(\s+|//[^\n]*|/\*(?s:.*?)\*/|#\s*include[^\n]*|namespace\s*[\w:]*\s*\{|extern\s*"C"\s*\{|\})");
  static const auto definition = compile_pattern(
      "", R"re(([\w\s:*\[\]]+)=\s*(?:"((?:[^"\\\n]|\\.)*)"|R"\w*\(([^\n]*)\)\w*")\s*;)re");
  std::vector<Definition> all;
  for (re2::StringPiece rest(text); !rest.empty();) {
    if (RE2::Consume(&rest, *filler)) continue;
    std::string raw;
    Definition& each = all.emplace_back();
    if (!RE2::Consume(&rest, *definition, &each.declaration, &each.value, &raw))
      return std::nullopt;
    each.value += raw;
  }
  return all;
}

/// Says whether the text starts with the day on which a file was written, here or in UTC.
bool is_date_of(const std::string& text, const fs::path& file) {
  std::error_code gone;
  const std::time_t time =
      std::chrono::system_clock::to_time_t(std::chrono::time_point_cast<std::chrono::seconds>(
          std::chrono::file_clock::to_sys(fs::last_write_time(file, gone))));
  static const auto is_date = searcher_for("", R"(^\d{4}-\d\d-\d\d([T_ ][\d:+\- ]+(Z|UTC)?)?$)");
  std::tm local{};
  ::localtime_r(&time, &local);
  const auto starts_with_day_of = [&](std::time_t moment) {
    return text.starts_with(format_time(moment).substr(0, 10));
  };
  return is_date(text) && (starts_with_day_of(time) || starts_with_day_of(time + local.tm_gmtoff));
}

/// Weak ones are left out, since the linker may take another object's.
std::vector<std::string> global_variables_of(const fs::path& object) {
  const std::string bytes = read_file(object).value_or("");
  std::vector<std::string> names;
  for (const ElfSymbol& symbol : elf_symbols(elf_sections(bytes), SHT_SYMTAB)) {
    if (symbol.is_defined() && symbol.entry.st_info == ELF64_ST_INFO(STB_GLOBAL, STT_OBJECT))
      names.emplace_back(symbol.name);
  }
  return names;
}

}  // namespace

Stamps::Stamps(const fs::path& program, const SideFolders& folders) : folders_(folders) {
  if (folders.build().empty()) return;
  std::multiset<std::string> names;
  for (const BuildAction& action : actions_behind(program)) {
    if (action.kind != BuildAction::Kind::compile) continue;
    const std::string name = action.output.stem();
    names.insert(name);
    const auto source = std::ranges::find(action.inputs, fs::path(name), &fs::path::filename);
    if (source == action.inputs.end() || !is_inside(*source, folders.build())) continue;
    std::optional<std::string> rest = read_source(*source);
    if (!rest) continue;
    for (const fs::path& header : action.inputs) {
      if (header != *source && !belongs_to_system(header)) *rest += digest_of_file(header);
    }
    sources_[name] = digest(*rest);
    for (const std::string& variable : global_variables_of(action.output))
      variables_[variable] = name;
  }
  // A symbol tells only the name of its source, and not the folder.
  std::erase_if(sources_, [&](const auto& each) { return names.count(each.first) > 1; });
}

std::optional<std::string> Stamps::read_source(const fs::path& source) {
  auto definitions = string_definitions(read_file(source).value_or(""));
  if (!definitions) return std::nullopt;
  std::set<std::string> commits;
  bool has_date = false;
  for (const Definition& each : *definitions) {
    without_hashes(each.value, commits);
    has_date = has_date || is_date_of(each.value, source);
  }
  if (commits.empty() && !has_date) return std::nullopt;

  // A value is a stamp only if git says so, and its name agrees.
  std::multimap<std::string, std::string> words = {
      {"clean|dirty|stat", "clean"}, {"clean|dirty|stat", "dirty"}, {"branch", "head"}};
  const auto add = [&](const char* names, const std::vector<std::string>& question) {
    for (const std::string& line :
         folders_.repository()->ask(question).value_or(std::vector<std::string>()))
      words.emplace(names, lower_case(line));
  };
  for (const std::string& commit : commits) {
    add("desc|subject|message|title", {"log", "-1", "--format=%s", commit});
    add("date|time",
        {"log", "-1", "--format=%cI%n%ci%n%cd%n%cs%n%ct%n%aI%n%ai%n%ad%n%as%n%at", commit});
    add("branch", {"for-each-ref", "--format=%(refname:short)", "refs/heads"});
  }
  std::string rest;
  for (const auto& [declaration, value] : *definitions) {
    const auto is_it = [&, &declaration = declaration, &value = value](const auto& word) {
      return word.second == lower_case(value) &&
             searcher_for("", word.first)(lower_case(declaration));
    };
    const bool is_stamp = is_date_of(value, source) || std::ranges::any_of(words, is_it);
    if (is_stamp) strings_.insert(value);
    rest += declaration + "=" +
            (is_stamp ? stamp_mark : without_hashes(folders_.masked(value), commits)) + ";";
  }
  return rest;
}

std::string Stamps::without_hashes(const std::string& text, std::set<std::string>& commits) {
  constexpr std::size_t most_questions = 100;
  // This also takes what git describe puts around a hash.
  static const auto pattern =
      compile_pattern("", R"((?s)(.*?)(?:-\d+-g|\b)([0-9a-f]{7,64})\b(?:-dirty)?)");
  const std::optional<Repository>& repository = folders_.repository();
  std::string masked;
  re2::StringPiece rest(text);
  re2::StringPiece before;
  std::string hash;
  while (repository && RE2::Consume(&rest, *pattern, &before, &hash)) {
    if (!commits_.contains(hash) && commits_.size() < most_questions)
      commits_[hash] = repository->find_commit(hash);
    const std::string commit = commits_.contains(hash) ? commits_.at(hash).value_or("") : "";
    if (commit.starts_with(hash)) {
      commits.insert(commit);
      masked += std::string(before.data(), before.size()) + stamp_mark;
    } else {
      masked.append(before.data(), rest.data());
    }
  }
  return masked.append(rest.data(), rest.size());
}

std::string Stamps::masked(std::string text, bool is_for_data) {
  if (is_for_data && strings_.contains(text)) return stamp_mark;
  std::set<std::string> commits;
  text = without_hashes(text, commits);
  if (!commits.empty()) found_.insert("the commit's hash in a string");
  return text;
}

std::optional<std::string> Stamps::digest_of_source(const binary::Part& part) {
  const auto variable = variables_.find(part.symbol);
  const bool is_global = part.source.empty() && variable != variables_.end();
  const auto source = sources_.find(is_global ? std::string_view(variable->second) : part.source);
  if (source == sources_.end()) return std::nullopt;
  found_.insert(source->first);
  return source->second;
}

}  // namespace lockstep::footprints
