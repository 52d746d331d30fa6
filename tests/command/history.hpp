#pragma once

#include "command/fixture.hpp"

namespace lockstep::test {

/// Bisects a scratch repository. Its worker is the scripted one, with the product of the commit's
/// `factors` for a cost, and its build fails while there is a file `broken`.
class History : public CommandTest {
 protected:
  void SetUp() override {
    scratch_.write(
        "repo/worker",
        "#!/bin/sh\ncd \"$(dirname \"$0\")\"\n[ -e settings ] && . ./settings\n"
        "export COST=$(cat factors/* | awk '{ p = (NR > 1 ? p : 1) * $1 } END { print p }')\n"
        "exec \"$SCRIPTED\" \"$@\"\n");
    scratch_.write("repo/factors/start", "1\n");
    ASSERT_THAT(in_repo("chmod +x worker && git init -q -b trunk && commit start && git tag good"),
                Exits(0));
  }

  /// `commit NAME [FACTOR]` also tags the commit with its name, and `commits FROM TO` changes no
  /// cost.
  Finished in_repo(const std::string& script) const {
    return sh(R"(
      export GIT_AUTHOR_NAME=Tester GIT_AUTHOR_EMAIL=tester@example.org
      export GIT_COMMITTER_NAME=Tester GIT_COMMITTER_EMAIL=tester@example.org
      top=$PWD
      commit() { echo "${2:-1}" > "factors/$1" && git add -A && git commit -qm "Change $1" && git tag "$1"; }
      commits() { for i in $(seq "$1" "$2"); do commit "c$i"; done; }
      bisect() {
        "$LOCKSTEP" bisect --repo . --worker worker --json "$top/out.json" "$@" \
          --build "echo {checkout} >> $top/builds; eval \"\$ALSO\"; ! ls broken"
      }
      cd repo || exit 99
      )" + script);
  }

  Finished bisect(const std::string& flags = "") const {
    return in_repo("bisect --good good --bad HEAD " + flags);
  }

  /// The subjects of each culprit's commits, less "Change ".
  std::vector<std::string> culprits() const {
    std::vector<std::string> all;
    for (const auto found = json().at("culprits"); const auto& culprit : found) {
      const auto hashes = culprit.at("commits").get<std::vector<std::string>>();
      const std::string subjects =
          in_repo("git log --no-walk=unsorted --format=%s " + join(hashes, " ")).output;
      all.push_back(join(split(replace_all(subjects, "Change ", ""), '\n'), " "));
    }
    return all;
  }

  std::size_t builds() const { return split(scratch_.read("builds"), '\n').size(); }
};

}  // namespace lockstep::test
