#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <string>

#include "base/text.hpp"
#include "helpers/scratch.hpp"

namespace lockstep::test {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

inline void PrintTo(const Finished& finished, std::ostream* out) {
  *out << "exit code " << finished.code << " after:\n" << finished.output;
}

MATCHER_P(Exits, code, "exits with " + std::to_string(code)) {
  return arg.code == code;
}

MATCHER_P(Says, text, "says '" + std::string(text) + "'") {
  return arg.output.find(text) != std::string::npos;
}

/// Runs the real command in a scratch folder. Scripts know $LOCKSTEP, $SCRIPTED, $PLAIN, $KERNELS,
/// $PLANTED and $RANKS. $WORKERS is the folder of those that are built with each Google Benchmark.
class CommandTest : public ::testing::Test {
 protected:
  explicit CommandTest(const fs::path& parent = fs::temp_directory_path()) : scratch_(parent) {}

  Finished sh(const std::string& script) const {
    return scratch_.sh("BIN=" + shell_quote(BIN_DIR) + R"(
      export WORKERS=${WORKERS:-$BIN}
      export LOCKSTEP=$BIN/lockstep SCRIPTED=$WORKERS/scripted-worker PLAIN=$WORKERS/plain-worker
      export KERNELS=$BIN/lockstep-kernels PLANTED=$BIN/lockstep-kernels-planted
      export RANKS=$BIN/ranks-worker
      # Lists the processes that have TRACER=$PWD in their environment.
      traced() { grep -slzxF "TRACER=$PWD" /proc/[0-9]*/environ | cut -d/ -f3; }
      # Waits up to 20 s for a command to succeed.
      await() { for _ in $(seq 400); do eval "$1" && return; sleep 0.05; done; return 1; }
      )" + script);
  }

  Finished lockstep(const std::string& arguments, const std::string& script_before = "") const {
    return sh(script_before + "\"$LOCKSTEP\" " + arguments + " --json out.json");
  }

  /// Makes `prefix` a link to an installed Lockstep. Tests share one, so that ccache can help them.
  /// It is copied there, as CMake may remove files that another test is using to install them anew.
  Finished link_to_installation() const {
    return sh("build=" + shell_quote(BUILD_DIR) + R"(
      export build
      flock "$build/tests" sh -c 'cmake --install "$build" --prefix "$build/tests/staging" &&
          cp -auT "$build/tests/staging" "$build/tests/prefix"' &&
        ln -s "$build/tests/prefix" prefix)");
  }

  nlohmann::json json() const { return nlohmann::json::parse(scratch_.read("out.json")); }

  /// The row of the last answer whose name starts so.
  nlohmann::json row(const std::string& name, const std::string& basis = "live") const {
    const nlohmann::json rows = json().at("cases");
    for (const nlohmann::json& each : rows) {
      if (each.at("name").get<std::string>().starts_with(name) &&
          each.value("basis", "live") == basis) {
        return each;
      }
    }
    throw std::runtime_error("no " + basis + " row for " + name + " in " + rows.dump());
  }

  std::string verdict(const std::string& name, const std::string& basis = "live") const {
    return row(name, basis).at("verdict");
  }

  double ratio(const std::string& name, const std::string& basis = "live") const {
    return row(name, basis).at("cost_ratio");
  }

  Scratch scratch_;
};

}  // namespace lockstep::test
