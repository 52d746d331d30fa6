#include "build/withheld.hpp"

#include "base/process/pattern.hpp"
#include "base/secret_spans.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"
#include "worker/machine/software.hpp"

namespace lockstep {
namespace {

constexpr std::string_view withheld_start = "(hidden";

std::string check_of(const std::string& value) {
  return std::string(withheld_start) + " " + digest(value).substr(12) + ")";
}

bool is_public(const std::string& name, const std::string& value,
               const std::optional<Repository>& repository) {
  static const auto is_number_or_path =
      searcher_for("a value", R"(^([-+.0-9e]+$|/|\.+/|\{checkout\}))");
  if (is_plain_value(value)) return true;
  if (hide_secrets(value) != value) return false;
  const bool says_how_to_build = name.starts_with("CMAKE_") || name.starts_with("LOCKSTEP_");
  if (secrecy_of_name(name) == Secrecy::none &&
      (says_how_to_build || is_performance_setting(name) || is_search_path(name) ||
       is_number_or_path(value))) {
    return true;
  }
  return repository && repository->ask({"grep", "--quiet", "-IF", "-e", value, "HEAD"});
}

}  // namespace

std::string value_for_storing(const std::string& name, const std::string& value,
                              const std::optional<Repository>& repository) {
  if (is_public(name, value, repository)) return without_home(value);
  return secrecy_of_name(name) == Secrecy::surely ? std::string(hidden_mark) : check_of(value);
}

bool is_withheld(const std::string& stored) {
  return stored.find(withheld_start) != std::string::npos;
}

bool matches_withheld(const std::string& stored, const std::string& value) {
  return stored == check_of(value) || stored == hidden_mark ||
         stored == without_home(hide_secrets(value));
}

std::string without_home(const std::string& value) {
  const fs::path home = environment_value("HOME");
  return home.has_relative_path() ? replace_all(value, (home / "").string(), "{home}/") : value;
}

}  // namespace lockstep
