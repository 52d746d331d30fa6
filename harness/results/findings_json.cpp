#include "results/findings_json.hpp"

namespace lockstep {
namespace {

Json range_to_json(const SizeRange& range) {
  Json json = {{"from", range.from},
               {"to", range.to},
               {"verdict", to_string(range.verdict)},
               {"least_ratio", or_null(range.least_ratio)},
               {"most_ratio", or_null(range.most_ratio)},
               {"fixed_cost", nullptr},
               {"lost_rate", nullptr}};
  if (const auto& cost = range.fixed_cost) {
    json["fixed_cost"] = {{"to", cost->to}, {"seconds", cost->seconds}};
  }
  if (const auto& lost = range.lost_rate) {
    json["lost_rate"] = {{"from", lost->from}, {"old", lost->old_rate}, {"new", lost->new_rate}};
  }
  return json;
}

Json curve_to_json(const Curve& curve) {
  Json json = {{"name", curve.sweep.name},        {"size_key", curve.sweep.key},
               {"basis", to_string(curve.basis)}, {"points", Json::array()},
               {"ranges", Json::array()},         {"crossovers", Json::array()}};
  for (const auto& [size, name] : curve.sweep.points) {
    json["points"].push_back({{"size", size}, {"case", name}});
  }
  for (const SizeRange& range : curve.ranges) json["ranges"].push_back(range_to_json(range));
  for (const auto& [below, above] : curve.crossovers) json["crossovers"].push_back({below, above});
  return json;
}

Json score_to_json(const CellScore& score) {
  return {{"cell", score.cell},
          {"least_ratio", score.least_ratio},
          {"most_ratio", score.most_ratio},
          {"peak_bytes", score.peak_bytes}};
}

Json finding_row(const std::string& name, Verdict verdict, const char* metric, const char* unit,
                 double before, double after) {
  return {{"name", name},          {"verdict", to_string(verdict)},
          {"metric", metric},      {"unit", unit},
          {"old", before},         {"new", after},
          {"cost_ratio", nullptr}, {"interval", nullptr},
          {"basis", "live"},       {"gates", true},
          {"reason", ""}};
}

}  // namespace

Json spread_to_json(const SideSeries& series) {
  if (!series.spread) return nullptr;
  return {{"fastest", series.spread->fastest},
          {"median", series.spread->median},
          {"slowest", series.spread->slowest},
          {"slowest_rank", series.spread->slowest_rank},
          {"stragglers", series.spread->stragglers}};
}

Json adapter_to_json(const AdapterTraffic& port) {
  Json json = {{"name", port.name},
               {"fabric", port.fabric},
               {"up", port.up},
               {"management", port.management},
               {"sent", or_null(port.sent)},
               {"received", or_null(port.received)}};
  if (!port.host.empty()) json["host"] = port.host;
  return json;
}

Json findings_to_json(const Comparison& comparison) {
  const MemoryVerdict& memory = comparison.memory;
  Json json = {{"curves", Json::array()},
               {"adapters", Json::array()},
               {"memory", {{"old", memory.old_bytes}, {"new", memory.new_bytes}}}};
  json["waived"] = Json::array();
  for (const auto& [name, reason, expires, ratio] : comparison.waived) {
    json["waived"].push_back(
        {{"name", name}, {"reason", reason}, {"expires", expires}, {"cost_ratio", or_null(ratio)}});
  }
  for (const Curve& curve : comparison.curves) json["curves"].push_back(curve_to_json(curve));
  for (const AdapterVerdict& row : comparison.adapters) {
    json["adapters"].push_back({{"verdict", to_string(row.verdict)},
                                {"basis", to_string(row.basis)},
                                {"gates", row.gates},
                                {"reason", row.reason},
                                {"old_share", row.old_share},
                                {"new_share", row.new_share},
                                {"old", adapter_to_json(row.before)},
                                {"new", adapter_to_json(row.after)}});
  }
  return json;
}

Json finding_rows(const Comparison& comparison) {
  Json rows = Json::array();
  for (const AdapterVerdict& row : comparison.adapters) {
    if (row.verdict != Verdict::slower) continue;
    const std::string host = row.before.host.empty() ? "" : row.before.host + "/";
    rows.push_back(finding_row("network/" + host + row.before.name, row.verdict, "share_of_bytes",
                               "1", row.old_share, row.new_share));
    rows.back().update(
        {{"basis", to_string(row.basis)}, {"gates", row.gates}, {"reason", row.reason}});
  }
  if (const MemoryVerdict& memory = comparison.memory; memory.verdict) {
    rows.push_back(finding_row("memory/rank:" + std::to_string(memory.rank), *memory.verdict,
                               "peak_memory", "B", memory.old_peak, memory.new_peak));
    if (memory.old_peak > 0) {
      rows.back()["cost_ratio"] = memory.new_peak / memory.old_peak;
    } else {
      rows.back().update({{"old", nullptr}, {"new", nullptr}});
    }
  }
  return rows;
}

Json advice_to_json(const Matrix& matrix) {
  Json all = Json::array();
  for (const Advice& advice : matrix.advice) {
    Json json = {{"name", advice.sweep.name}, {"from", advice.from}, {"to", advice.to}};
    json.update(score_to_json(advice.best));
    json["confirmed"] = advice.confirmed;
    json["exports"] = export_lines(matrix.cells[advice.best.cell]);
    json["trade_offs"] = Json::array();
    for (const CellScore& each : advice.trade_offs)
      json["trade_offs"].push_back(score_to_json(each));
    all.push_back(json);
  }
  return all;
}

}  // namespace lockstep
