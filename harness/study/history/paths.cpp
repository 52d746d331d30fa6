#include "study/history/paths.hpp"

#include <re2/re2.h>

#include <cctype>

#include "base/text.hpp"
#include "model/dates.hpp"

namespace lockstep {

std::string commit_in(const std::string& path) {
  static const RE2 word("([0-9A-Za-z]+)");
  static const RE2 hash("g?([0-9a-f]{7,40})");
  std::string last;
  std::string each;
  std::string digits;
  for (re2::StringPiece rest(path); RE2::FindAndConsume(&rest, word, &each);) {
    const bool is_hash = RE2::FullMatch(each, hash, &digits) && !without_digits(digits).empty() &&
                         without_digits(digits) != digits;
    if (is_hash) last = digits;
  }
  return last;
}

fs::path lasting_part(const fs::path& path) {
  static const RE2 loose_ends("^[-_. ]+|[-_. ]+$");
  std::string text = (path.parent_path() / path.stem()).string();
  for (std::string commit; !(commit = commit_in(text)).empty();)
    text = replace_all(text, commit, "");
  fs::path lasting;
  for (const fs::path& part : fs::path(without_times(text + "/."))) {
    std::string name = part;
    RE2::GlobalReplace(&name, loose_ends, "");
    if (!name.empty() && name != "/") lasting /= name;
  }
  return lasting;
}

std::string without_digits(std::string text) {
  std::erase_if(text, [](unsigned char c) { return std::isdigit(c) != 0; });
  return text;
}

}  // namespace lockstep
