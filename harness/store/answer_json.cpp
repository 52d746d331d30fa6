// NOLINTBEGIN(misc-use-internal-linkage): JsonMapping finds these by their argument.

#include "store/answer_json.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "store/json_fields.hpp"
#include "store/json_reader.hpp"

namespace lockstep {

void map_fields(JsonMapping& io, Summary& summary) {
  io("summary", summary.text);
}

void map_fields(JsonMapping& io, Failure& failure) {
  io.derived("cases", [] { return std::vector<std::string>(); });
  io("error", failure.text);
}

void map_fields(JsonMapping& io, CaseList& list) {
  io.list("cases", list.cases, [](JsonMapping& each, CaseList::Entry& entry) {
    each("name", entry.name);
    if (entry.seconds) each("seconds_for_a_verdict", entry.seconds);
    if (!entry.reason.empty()) each("reason", entry.reason);
  });
}

void map_fields(JsonMapping& io, CacheListing& listing) {
  io.list("items", listing.items, [](JsonMapping& each, CacheItem& item) {
    each("kind", item.kind);
    each("name", item.name);
    each("description", item.description);
    each("bytes", item.bytes);
    each("idle_seconds", item.idle_seconds);
  });
}

void map_fields(JsonMapping& io, Checkup& checkup) {
  io("budget", checkup.budget);
  io("seconds", checkup.seconds);
  io.list("cases", checkup.cases, [](JsonMapping& each, Sensitivity& row) {
    each("name", row.name);
    each("reason", row.problem);
    each("rounds", row.rounds);
    each.derived("noise", [&] {
      return row.problem.empty() && row.rounds > 1 ? std::optional(row.noise) : std::nullopt;
    });
    each("detectable", row.detectable);
    each("threshold", row.threshold);
  });
  io.list("findings", checkup.diagnoses, [](JsonMapping& each, Diagnosis& diagnosis) {
    each("kind", diagnosis.kind);
    each("symptom", diagnosis.symptom);
    each("remedy", diagnosis.remedy);
  });
  io("notes", checkup.notes);
  io("fingerprint", checkup.fingerprint);
}

void map_fields(JsonMapping& io, Answer& answer) {
  if (answer.verdict || io.has("verdict") || std::holds_alternative<Matrix>(answer.body))
    io("verdict", answer.verdict);
  if (answer.verdict) io.derived("passes", [&] { return passes(answer); });
  std::visit([&](auto& body) { io.map(body); }, answer.body);
  if (!answer.headline.what.empty() || io.has("headline")) {
    io.within("headline", [&](JsonMapping& headline) {
      headline("what", answer.headline.what);
      headline("details", answer.headline.details);
      headline("causes", answer.headline.causes);
    });
  }
  if (answer.made.seed || io.has("seed")) io("seed", answer.made.seed);
  io.within("made", [&](JsonMapping& made) {
    made("version", answer.made.version);
    made("time", answer.made.time);
    made("commit", answer.made.commit);
    made("command", answer.made.command);
  });
}

// NOLINTEND(misc-use-internal-linkage)

namespace {

struct AnswerKind {
  std::string name;
  Answer::Body blank;
  const char* needed_field;  ///< It is null for a kind that has no report, and so is never read.
};

const std::vector<AnswerKind>& answer_kinds() {
  static const std::vector<AnswerKind> kinds = {
      {"verdict", Comparison(), "/cases"},    {"matrix", Matrix(), "/cases"},
      {"bisect", Bisection(), "/cases"},      {"result", Run(), "/cases"},
      {"resources", Resources(), "/kernels"}, {"history", History(), "/cases"},
      {"error", Failure(), "/cases"},         {"summary", Summary(), "/format"},
      {"list", CaseList(), nullptr},          {"cache", CacheListing(), nullptr},
      {"doctor", Checkup(), nullptr}};
  return kinds;
}

}  // namespace

std::string kind_of(const Answer& answer) {
  return std::ranges::find(answer_kinds(), answer.body.index(),
                           [](const AnswerKind& kind) { return kind.blank.index(); })
      ->name;
}

std::string answer_to_json(Answer answer) {
  Json json = new_document("lockstep-" + kind_of(answer), answer_format_version);
  JsonMapping(json, JsonMapping::Mode::write).map(answer);
  return to_text(std::move(json)) + "\n";
}

Answer answer_from_json(const std::string& text, const std::string& file_name) {
  const JsonReader in(text, file_name, "Give a file that --json wrote.");
  const std::string format = in.words("/format");
  in.version(format, answer_format_version);
  for (const auto& [name, blank, needed_field] : answer_kinds()) {
    if (format != "lockstep-" + name || needed_field == nullptr) continue;
    in.at(needed_field);
    Answer answer = in.read("", Answer{blank}, JsonMapping::Mode::lenient);
    answer.is_saved = true;
    return answer;
  }
  throw Error(ExitCode::usage, file_name + " is a " + format + " file, which has no report",
              "Give what --json wrote for compare, check, diff, matrix, bisect, run or history.");
}

}  // namespace lockstep
