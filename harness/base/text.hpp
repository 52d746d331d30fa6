#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

/// This holds named values that describe something, such as a machine or a build.
using Properties = std::map<std::string, std::string>;

/// Environment variables, by name.
using Environment = std::map<std::string, std::string>;

std::string trim(std::string_view text);

/// Gives the non-empty parts.
std::vector<std::string> split(std::string_view text, char separator);

std::string join(const std::vector<std::string>& parts, std::string_view separator);

std::string replace_all(std::string text, std::string_view from, std::string_view to);

std::string lower_case(std::string text);

/// Gives the candidate that is the fewest edits away, whatever the case, or nothing if none is near
/// enough.
std::string nearest(const std::string& word, const std::vector<std::string>& candidates,
                    std::size_t max_edits);

/// "Did you mean 'X'?" if `word` looks like a slip for a candidate, and otherwise a list of them.
std::string suggest(const std::string& word, const std::vector<std::string>& candidates);

/// Gives a text such as "1 case", "2 cases".
template <class Integer>
std::string counted(Integer count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

/// Gives the last `count` non-empty lines, less their secrets, indented to sit under a message.
std::string quote_last_lines(std::string_view text, std::size_t count);

/// Gives the word as it would be typed into a POSIX shell.
std::string shell_quote(std::string_view word);

/// Gives the regular expression that matches just this name.
std::string pattern_for(const std::string& name);

/// Gives 16 hexadecimal digits that name the content (FNV-1a). It is meant for cache keys, not for
/// security.
std::string digest(std::string_view content);

/// Spells a number in full, with an exponent only below 0.0001 and from 1e16 on. Stored digests are
/// made of this, so it must never change.
std::string exact_text(double number);

/// Gives an environment variable's value, or nothing if it is not set.
std::string environment_value(const char* name);

}  // namespace lockstep
