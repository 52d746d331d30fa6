#include "fuzz/every_reader.hpp"

#include <map>

#include "formats/read.hpp"
#include "helpers/scratch.hpp"
#include "report/report.hpp"
#include "stats/compare.hpp"
#include "store/answer_json.hpp"
#include "store/baseline_json.hpp"
#include "store/bisect_state.hpp"
#include "store/history_folder.hpp"
#include "store/plan_toml.hpp"
#include "store/rules_toml.hpp"
#include "tersoff/potential.hpp"

namespace lockstep::test {
namespace {

void diff_with_itself(const Run& reported) {
  const Comparison comparison = judge::compare_separate_runs(reported, reported);
  for (const Finding& row : comparison.cases) {
    if (row.verdict == Verdict::slower || row.verdict == Verdict::faster ||
        (row.ratio && row.ratio->estimate != 1)) {
      throw std::logic_error(row.name + " differs from itself");
    }
  }
  Answer answer{comparison};
  conclude(answer);
  terminal_report(answer, {});
  answer_to_json(answer);
}

void feed_results(const std::string& bytes) {
  diff_with_itself(readers::read_results(bytes, "file", {}));
}

void feed_regex(const std::string& bytes) {
  diff_with_itself(readers::read_results(bytes, "file", {R"((\w+) of (\S+))", "ms", {}}));
}

fs::path as_file(const std::string& bytes) {
  static const Scratch scratch;
  scratch.write("file", bytes);
  return scratch.path() / "file";
}

void feed_archive(const std::string& bytes) {
  for (const auto& [metadata, run] : readers::read_dated_runs(as_file(bytes), {}))
    diff_with_itself(run);
}

void feed_plan(const std::string& bytes) {
  if (!bytes.contains("environment")) {
    read_plan(as_file(bytes), {});
  } else {
    read_environments(as_file(bytes), {});
  }
}

void feed_tersoff(const std::string& bytes) {
  try {
    kernels::tersoff::parse_potential(bytes, "file").cutoff();
  } catch (const std::runtime_error& refusal) {
    throw Error(ExitCode::usage, refusal.what());
  }
}

void feed_baseline(const std::string& bytes) {
  baseline_to_json(baseline_from_json(bytes, "file"));
}

void feed_bisect(const std::string& bytes) {
  bisect_state_to_json(bisect_state_from_json(bytes, "file"));
}

void feed_run(const std::string& bytes) {
  history_entry_to_json(history_entry_from_json(bytes, "file"));
}

void feed_rules(const std::string& bytes) {
  read_rules(as_file(bytes));
}

void feed_report(const std::string& bytes) {
  const report::Document document = document_of(read_saved_answer(bytes, "file"));
  for (const ReportFormat& format : report_formats()) format.render(document);
}

}  // namespace

void feed(const std::string& reader, const std::string& bytes) {
  static const std::map<std::string, void (*)(const std::string&)> all = {
      {"results", feed_results}, {"regex", feed_regex},     {"archive", feed_archive},
      {"plan", feed_plan},       {"tersoff", feed_tersoff}, {"baseline", feed_baseline},
      {"bisect", feed_bisect},   {"run", feed_run},         {"rules", feed_rules},
      {"report", feed_report}};
  try {
    all.at(reader)(bytes);
  } catch (const Error& refusal) {
    if (refusal.code() != ExitCode::usage) throw;
  }
}

}  // namespace lockstep::test
