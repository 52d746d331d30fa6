#include "store/json_reader.hpp"

#include <algorithm>
#include <format>

#include "base/error.hpp"

namespace lockstep {
namespace {

int nesting_of(const std::string& text) {
  int deepest = 0;
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') in_string = !in_string;
    if (in_string) continue;
    if (c == '[' || c == '{') deepest = std::max(deepest, ++depth);
    if (c == ']' || c == '}') --depth;
  }
  return deepest;
}

}  // namespace

JsonReader::JsonReader(const std::string& text, std::string title, std::string remedy)
    : title_(std::move(title)), remedy_(std::move(remedy)) {
  constexpr int deepest = 16;
  if (text.contains("\n<<<<<<< ")) fail("it holds a git merge conflict");
  // The parser's own callback could tell, but takes quadratic time over a long array.
  if (nesting_of(text) > deepest) fail("it is nested too deeply");
  try {
    root_ = Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string what = error.what();
    fail(what.substr(what.find("] ") + 2));
  }
}

int JsonReader::version(const std::string& format, int newest) const {
  require(words("/format") == format, "it is some other kind of file");
  const int found = get<int>("/format_version");
  require(found >= 1, "/format_version must be 1 or more");
  if (found > newest) {
    throw Error(ExitCode::usage,
                std::format("{} has format version {}; this Lockstep reads up to {}", title_, found,
                            newest),
                "A newer Lockstep wrote it. Upgrade this one.");
  }
  return found;
}

std::string JsonReader::words(const std::string& path) const {
  return get<std::string>(path);
}

std::vector<std::string> JsonReader::elements(const std::string& path) const {
  require(at(path).is_array(), path + " has the wrong type");
  std::vector<std::string> paths(at(path).size());
  for (std::size_t i = 0; i < paths.size(); ++i) paths[i] = path + "/" + std::to_string(i);
  return paths;
}

const Json& JsonReader::at(const std::string& path) const {
  const Json::json_pointer pointer(path);
  if (!path.empty() && !root_.contains(pointer)) fail(path + " is missing");
  return root_.at(pointer);
}

void JsonReader::fail(const std::string& fault) const {
  throw Error(ExitCode::usage, std::format("{} is damaged: {}", title_, fault), remedy_);
}

}  // namespace lockstep
