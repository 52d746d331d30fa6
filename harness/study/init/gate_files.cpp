#include "study/init/gate_files.hpp"

#include <algorithm>
#include <cmath>

#include <format>
#include <iterator>
#include <map>
#include <nlohmann/json.hpp>

#include "base/process/pattern.hpp"
#include "base/text.hpp"

namespace lockstep::init {
namespace {

/// JSON's strings are TOML's and YAML's too.
std::string double_quoted(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string toml_text(const std::string& text) {
  const bool is_plain =
      std::ranges::none_of(text, [](unsigned char c) { return c == '\'' || c < ' '; });
  return is_plain ? "'" + text + "'" : double_quoted(text);
}

/// Gives one on each line.
std::string any_of_patterns(std::vector<std::string> patterns) {
  if (patterns.size() == 1) return toml_text(patterns.front());
  for (std::string& pattern : patterns) {
    const std::string quoted = double_quoted(pattern);
    pattern = quoted.substr(1, quoted.size() - 2);
  }
  return std::format("{0}\\\n  {1}{0}", R"(""")", join(patterns, "|\\\n  "));
}

std::string with_backslashes(const std::string& text, std::string_view special) {
  std::string word;
  for (const char c : text) {
    if (special.contains(c)) word += '\\';
    word += c;
  }
  return word;
}

std::string cmake_word(const std::string& text) {
  const std::string word = with_backslashes(text, "\"\\$;");
  return word == text && text.find_first_of(" \t()#") == std::string::npos ? text
                                                                           : '"' + word + '"';
}

std::string family_of(const std::string& name) {
  return name.substr(0, name.find('/'));
}

/// Gives what the rule for a case says, or nothing if it needs none.
std::string rule_for(const CaseCost& each) {
  return each.exclusion.empty() ? "" : "reason = " + toml_text(each.exclusion);
}

/// A family whose cases all have one rule gets one pattern.
std::map<std::string, std::vector<std::string>> patterns_by_rule(const Gates& gates,
                                                                 const std::string& target) {
  std::map<std::string, std::map<std::string, std::vector<std::string>>>
      families;  // Each family is then split by rule.
  for (const CaseCost& each : gates.cases) {
    if (each.target == target)
      families[family_of(each.name)][rule_for(each)].push_back(pattern_for(each.name));
  }
  std::map<std::string, std::vector<std::string>> lists;
  for (const auto& [family, rules] : families) {
    for (const auto& [rule, patterns] : rules) {
      std::string whole = pattern_for(family);
      whole.replace(whole.size() - 1, 1, "(/|$)");
      std::ranges::copy(rules.size() == 1 && patterns.size() > 1 ? std::vector{whole} : patterns,
                        std::back_inserter(lists[rule]));
    }
  }
  lists.erase("");
  return lists;
}

std::string option_words(const Gates& gates) {
  std::vector<std::string> words;
  if (!gates.source_dir.empty()) words = {"-S", shell_quote(gates.source_dir)};
  for (const auto& [name, value] : gates.cmake_options)
    words.push_back(shell_quote(std::format("-D{}={}", name, value)));
  return join(words, " ");
}

}  // namespace

std::string rules_text(const Gates& gates) {
  std::map<std::string, std::vector<std::string>> lists;  // They go by rule.
  const std::map<std::string, double> targets = forecast_for(gates.cases).by_target;
  for (const auto& target : targets) {
    for (const auto& [rule, patterns] : patterns_by_rule(gates, target.first)) {
      for (const std::string& pattern : patterns) {
        const bool is_shared = std::ranges::any_of(gates.programs, [&](const auto& other) {
          return other.first != target.first && targets.contains(other.first) &&
                 std::ranges::any_of(other.second.cases, searcher_for("a case", pattern));
        });
        const std::string program =
            is_shared ? "\nprogram = " + toml_text(gates.programs.at(target.first).file_name) : "";
        lists[rule + program].push_back(pattern);
      }
    }
  }
  std::string text =
      "# How much slower a case may get, and which cases are left out. The first entry that "
      "matches holds.\n"
      "# Any other case has the usual threshold, which for most is 2%.\n";
  for (const auto& [rule, patterns] : lists) {
    text += std::format("\n[[exclude]]\n{}\ncases = {}\n", rule, any_of_patterns(patterns));
  }
  return text;
}

std::string cmake_text(const Gates& gates) {
  std::string text = std::format(
      R"(# The performance gates, for ctest -L perf. Include this at the end of the top CMakeLists.txt.
option(LOCKSTEP_GATES "Add the performance gates to the tests" ON)
enable_testing()
if(NOT LOCKSTEP_GATES)
  return()
endif()
if(NOT TARGET Lockstep::worker)
  find_package(Lockstep QUIET GLOBAL)
endif()
if(NOT TARGET Lockstep::worker)
  # Gates that cannot run must not look as if they had passed.
  set(advice "Lockstep is not installed. Put its bin on PATH, or configure with -DLOCKSTEP_GATES=OFF.")
  message(STATUS ${{advice}})
  add_test(NAME lockstep-is-installed COMMAND ${{CMAKE_COMMAND}} -E echo ${{advice}})
  set_tests_properties(lockstep-is-installed PROPERTIES LABELS perf WILL_FAIL ON)
  return()
endif()
set(LOCKSTEP_AGAINST {} CACHE STRING "The branch that the performance gates compare with")
)",
      cmake_word(gates.against));
  std::string more = gates.filter.empty() ? "" : " FILTER " + cmake_word(gates.filter);
  for (const std::string& flag : gates.flags)
    more += (&flag == &gates.flags.front() ? " ARGS " : " ") + cmake_word(flag);

  const Forecast forecast = forecast_for(gates.cases);
  const std::map<std::string, double>& targets = forecast.by_target;
  const double whole = std::max(forecast.seconds, 1.0);
  // The spare time is shared equally, since a noisy day may strike any gate, however cheap.
  const double planned = std::min(forecast.seconds, gates.seconds);
  for (const auto& [name, seconds] : targets) {
    const double budget =
        planned * seconds / whole + (gates.seconds - planned) / static_cast<double>(targets.size());
    const std::string& directory = gates.programs.at(name).directory;
    const std::string place =
        directory.empty()
            ? ""
            : "\n  WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR}" +
                  (directory == "." ? "" : "/" + with_backslashes(directory, "\"\\$; ()#"));
    // The gate stands outside the condition, so that it fails if its target is gone.
    text += std::format(R"(
if(TARGET {0})
  set_property(TARGET {0} APPEND PROPERTY LINK_LIBRARIES Lockstep::worker)
endif()
lockstep_add_gate(NAME {0}-speed WORKER {0} FAIL_SKIPPED{3}
  AGAINST ${{LOCKSTEP_AGAINST}} BUDGET {1:.0f}s{2})
)",
                        name, std::max(1.0, std::round(budget)), more, place);
  }
  return text;
}

std::string github_workflow(const Gates& gates) {
  return std::format(
      R"(name: Performance
on: pull_request
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      # Install here what the project needs to build.
      - name: Fetch Lockstep
        env:
          LOCKSTEP_URL: {}
        run: git clone --depth 1 "${{LOCKSTEP_URL:?}}" .lockstep
      - uses: ./.lockstep/ci/action
        with:
          cmake-options: {}
)",
      gates.address.empty() ? "${{ vars.LOCKSTEP_URL }}" : double_quoted(gates.address),
      double_quoted(option_words(gates)));
}

std::string gitlab_job(const Gates& gates) {
  return std::format(
      R"(# Include this in .gitlab-ci.yml. The runner needs GCC 16, CMake 4.4, git, and what the project needs to build.
performance:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    LOCKSTEP_CACHE: $CI_PROJECT_DIR/.lockstep-cache{}
  cache:
    key: lockstep
    paths: [.lockstep-cache, .lockstep-install]
  script:
    - git clone --depth 1 "${{LOCKSTEP_URL:?}}" .lockstep
    - .lockstep/ci/recipes/install .lockstep-install
    - export PATH="$PWD/.lockstep-install/bin:$PATH"
    - {}
  artifacts:
    when: always
    paths: [lockstep-reports]
    reports:
      junit: lockstep-reports/*.xml
)",
      gates.address.empty() ? "" : "\n    LOCKSTEP_URL: " + double_quoted(gates.address),
      double_quoted(trim(".lockstep/ci/recipes/ctest-gates $CI_MERGE_REQUEST_DIFF_BASE_SHA " +
                         option_words(gates))));
}

}  // namespace lockstep::init
