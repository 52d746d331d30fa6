#include "report/report.hpp"

#include <algorithm>
#include <optional>
#include <variant>

#include "base/text.hpp"
#include "report/bisection.hpp"
#include "report/conclusion.hpp"
#include "report/outputs/formats.hpp"
#include "report/sections.hpp"
#include "store/answer_json.hpp"

namespace lockstep {
namespace {

using report::Detail;
using report::Paragraph;
using report::Section;

template <class Body>
constexpr bool has_verdict = requires(const Body& body) {
  report::conclusion(body);
};

std::optional<Verdict> verdict_of_body(const Bisection& bisection) {
  return plain_verdict(bisection.verdict, bisection);
}

template <class Body>
std::optional<Verdict> verdict_of_body(const Body& body) {
  return overall_verdict(body);
}

report::Sections sections_of_answer(const Answer& answer) {
  return std::visit([](const auto& body) { return report::sections_of(body); }, answer.body);
}

/// Gives that of what was run last, or else of the first cell that ran.
Fingerprint fingerprint_of(const Answer::Body& body) {
  if (const auto* comparison = std::get_if<Comparison>(&body))
    return comparison->new_side.fingerprint;
  if (const auto* run = std::get_if<Run>(&body)) return run->fingerprint;
  if (const auto* bisection = std::get_if<Bisection>(&body)) return bisection->fingerprint;
  const Shape none{"", 0, 0, 0};
  if (const auto* resources = std::get_if<Resources>(&body))
    return {{}, none, resources->toolchain};
  const auto* matrix = std::get_if<Matrix>(&body);
  if (matrix == nullptr) return {{}, none, {}};
  const auto has_run = [](const Cell& cell) { return !cell.fingerprint.shape.backend.empty(); };
  const auto cell = std::ranges::find_if(matrix->cells, has_run);
  return cell == matrix->cells.end() ? Fingerprint{{}, none, {}} : cell->fingerprint;
}

/// Gives the command and the versions that a bug report needs.
Section reproduction_section(const Answer& answer) {
  Section section{"reproduce", "Versions, and how to reproduce it", "", Section::Place::appendix};
  if (!answer.made.command.empty()) section.add(report::CodeBlock{answer.made.command});
  const auto add = [&](const std::string& name, const std::string& value) {
    const bool is_minor = name.starts_with("library.") || name.starts_with("KOKKOS_");
    if (!value.empty() && !is_minor)
      section.add(Paragraph{value, Paragraph::Kind::property, Detail::summary, name});
  };
  const Fingerprint print = fingerprint_of(answer.body);
  for (const Properties* half : {&print.hardware, &print.software}) {
    for (const auto& [name, value] : *half) add(name, value);
  }
  add("run", describe(print.shape));
  add("commit", answer.made.commit);
  if (answer.made.seed) add("seed", std::to_string(*answer.made.seed));
  add("lockstep", trim(answer.made.version + " " + answer.made.time));
  return section;
}

/// It is for an answer without a verdict.
std::string plain_headline(const Answer::Body& body, std::size_t records) {
  if (const auto* failure = std::get_if<Failure>(&body)) return failure->text;
  if (const auto* summary = std::get_if<Summary>(&body)) return summary->text;
  const auto* resources = std::get_if<Resources>(&body);
  return (resources == nullptr ? counted(records, "case")
                               : counted(resources->kernels.size(), "GPU kernel")) +
         ".";
}

}  // namespace

void conclude(Answer& answer) {
  std::visit(
      [&]<class Body>(const Body& body) {
        if constexpr (has_verdict<Body>) {
          answer.verdict = verdict_of_body(body);
          answer.headline = report::headline_of(body);
        }
      },
      answer.body);
}

std::string terminal_report(const Answer& answer, const Terminal& terminal) {
  std::string conclusion;
  std::visit(
      [&]<class Body>(const Body& body) {
        if constexpr (has_verdict<Body>)
          conclusion = answer.verdict ? report::conclusion(body) : "";
      },
      answer.body);
  return report::to_terminal(sections_of_answer(answer), answer.verdict, conclusion, terminal);
}

std::string note_lines(const Notes& notes) {
  const std::string text = report::to_terminal({report::notes_section(notes)}, {}, "", {});
  return text.empty() ? "" : "\n" + text;
}

report::Document document_of(const Answer& answer) {
  report::Document document{kind_of(answer),
                            answer.verdict,
                            passes(answer),
                            answer.headline,
                            sections_of_answer(answer),
                            report::records_of(answer.body),
                            answer.made,
                            "",
                            "",
                            0};
  if (const auto* bisection = std::get_if<Bisection>(&answer.body))
    document.sections.push_back(report::issue_section(*bisection, answer.made.command));
  document.sections.push_back(reproduction_section(answer));
  std::ranges::stable_sort(document.sections, {}, &Section::place);
  if (document.headline.what.empty())
    document.headline.what = plain_headline(answer.body, document.records.size());
  if (const auto* run = std::get_if<Run>(&answer.body);
      run != nullptr && exit_code(*run) == ExitCode::failed) {
    document.verdict = Verdict::failed;
  }
  if (const auto* matrix = std::get_if<Matrix>(&answer.body)) document.seconds = matrix->seconds;
  if (const auto* comparison = std::get_if<Comparison>(&answer.body)) {
    document.old_name = comparison->old_side.name;
    document.new_name = comparison->new_side.name;
    document.seconds = comparison->seconds;
  }
  return document;
}

Answer read_saved_answer(const std::string& text, const std::string& file_name) {
  Answer answer = answer_from_json(text, file_name);
  try {
    document_of(answer);
    return answer;
  } catch (const std::out_of_range&) {  // NOLINT(*-empty-catch): both end in the error below.
  } catch (const std::bad_optional_access&) {  // NOLINT(*-empty-catch)
  }
  throw Error(ExitCode::usage,
              file_name + " is damaged: one of its parts refers to another that it lacks",
              "Give a file that --json wrote.");
}

const std::vector<ReportFormat>& report_formats() {
  static const std::vector<ReportFormat> formats = {
      {"html", "One page that needs nothing else", report::to_html},
      {"markdown", "For a pull request or a bug report", report::to_markdown},
      {"junit", "JUnit XML", report::to_junit},
      {"csv", "A row for each case", report::to_csv},
      {"benchmark-json", "The new side, as Google Benchmark's JSON", report::to_benchmark_json},
      {"old-benchmark-json", "The old side, likewise", report::to_old_benchmark_json},
      {"cdash", "Print measurements for CTest to pass on to CDash", report::to_cdash, true}};
  return formats;
}

}  // namespace lockstep
