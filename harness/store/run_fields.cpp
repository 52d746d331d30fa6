
#include <cstdlib>
#include <format>
#include <optional>
#include <string>
#include <vector>

#include "store/json_fields.hpp"

namespace lockstep {

void map_fields(JsonMapping& io, Note& note) {
  std::string text = to_string(note);
  io.map(text);
  note.is_warning = text.starts_with(warning_mark);
  note.text = text.substr(note.is_warning ? warning_mark.size() : 0);
}

void map_fields(JsonMapping& io, Unit& unit) {
  io("metric", unit.metric);
  io("unit", unit.name);
  io("more_is_better", unit.more_is_better);
  io.within("scale", [&](JsonMapping& scale) {
    scale.map(unit.scale);
    scale.require(!scale.is_reading() || unit.scale > 0, "must be positive");
  });
  io("cost_unit", unit.cost_unit);
}

void map_fields(JsonMapping& io, Fingerprint& print) {
  io("hardware", print.hardware);
  io.within("shape", [&](JsonMapping& shape) {
    shape("backend", print.shape.backend);
    shape("nodes", print.shape.nodes);
    shape("ranks_per_node", print.shape.ranks_per_node);
    shape("threads", print.shape.threads);
  });
  io("software", print.software);
}

void map_fields(JsonMapping& io, Difference& change) {
  io("name", change.name);
  io("old", change.old_value);
  io("new", change.new_value);
}

void map_fields(JsonMapping& io, LaunchBounds& bounds) {
  std::vector<std::uint16_t> both = {static_cast<std::uint16_t>(bounds.threads),
                                     static_cast<std::uint16_t>(bounds.blocks)};
  io.map(both);
  io.require(both.size() == 2, "must hold threads and blocks");
  bounds = {both[0], both[1]};
}

void map_fields(JsonMapping& io, KernelResources& kernel) {
  io("name", kernel.name);
  io("arch", kernel.arch);
  io.count("registers", kernel.registers);
  io.count("spill_store_bytes", kernel.spill_store_bytes);
  io.count("spill_load_bytes", kernel.spill_load_bytes);
  io.count("stack_bytes", kernel.stack_bytes);
  io.count("shared_bytes", kernel.shared_bytes);
  io("launch_bounds", kernel.launch_bounds);
  io.count("register_cap", kernel.register_cap);
  io("cap_imposed_by", kernel.cap_imposed_by);
  io("mechanism", kernel.mechanism);
  io.count("block_size", kernel.block_size);
  io("occupancy", kernel.occupancy);
  io("limited_by", kernel.limited_by);
  if (io.has("scalar_registers") && io.is_reading()) kernel.amd.emplace();
  if (kernel.amd) {
    io.count("accumulator_registers", kernel.amd->accumulator);
    io.count("scalar_registers", kernel.amd->scalar);
    io.count("scalar_spills", kernel.amd->scalar_spills);
  }
  io.require(kernel.cap_imposed_by.empty() || kernel.register_cap.has_value(),
             "has an imposed cap, but no register_cap");
}

void map_fields(JsonMapping& io, Resources& resources) {
  io("kernels", resources.kernels);
  io("toolchain", resources.toolchain);
  io("notes", resources.notes);
}

void map_fields(JsonMapping& io, AdapterTraffic& port) {
  io("name", port.name);
  io("fabric", port.fabric);
  io("up", port.up);
  io("management", port.management);
  io.count("sent", port.sent);
  io.count("received", port.received);
  if (!port.host.empty() || io.has("host")) io("host", port.host);
}

void map_fields(JsonMapping& io, Spread& spread) {
  io("fastest", spread.fastest);
  io("median", spread.median);
  io("slowest", spread.slowest);
  io("slowest_rank", spread.slowest_rank);
  io("stragglers", spread.stragglers);
}

void map_fields(JsonMapping& io, Overhead& overhead) {
  io("turns", overhead.turns);
  io("messages", overhead.messages);
  io("bytes", overhead.bytes);
  io("cpu_seconds", overhead.cpu_seconds);
  io("launch_seconds", overhead.launch_seconds);
  io("timed_seconds", overhead.timed_seconds);
}

std::optional<double> map_figures(JsonMapping& io, const std::string& prefix,
                                  const std::string& name, const SideSeries& series,
                                  std::optional<double> cost) {
  io.derived(prefix + "per_second", [&] {
    return cost && is_in_seconds(series) ? std::optional(1 / *cost) : std::nullopt;
  });
  std::optional<double> figure = in_own_unit(name, series, cost);
  // Without the last bit, which the way through a cost may have changed.
  if (figure) figure = std::strtod(std::format("{:.15g}", *figure).c_str(), nullptr);
  return io.exchange(prefix + "figure", figure);
}

void map_rounds(JsonMapping& io, const std::string& name, SideSeries& series, double Cost::*part) {
  io.list(name, series.rounds, [&](JsonMapping& round, Cost& cost) { round.map(cost.*part); });
}

void map_fields(JsonMapping& io, CaseRun& each) {
  SideSeries& series = each.series;
  std::optional<Unit>& unit = series.workload.unit;
  io("name", each.name);
  io("status", series.status);
  io("reason", series.reason);
  if (unit || io.has("gauge")) io("gauge", unit);
  const auto if_measured = [&](double cost) {
    return each.is_measured() && !io.is_reading() ? std::optional(cost) : std::nullopt;
  };
  const auto seconds =
      io.exchange("seconds", is_in_seconds(series) ? if_measured(each.cost.mean) : std::nullopt);
  const auto figure = map_figures(io, "", each.name, series, if_measured(each.cost.mean));
  const auto typical = io.exchange("typical_cost", if_measured(each.cost.typical));
  io("spread", series.spread);
  io("phases", each.cost.phases);
  io("revision", series.workload.revision);
  io("attributes", series.workload.attributes);
  map_rounds(io, "rounds", series, &Cost::mean);
  io("throttled_turns", series.throttled_turns);
  io("kernel", each.kernel);
  if (!io.is_reading() || !each.is_measured()) return;
  io.require((unit ? figure : seconds).has_value(), "is measured, but its figure is missing");
  each.cost.mean = unit ? unit->cost(*figure) : *seconds;
  each.cost.typical = typical.value_or(each.cost.mean);
  each.repeats = {each.cost.mean};
}

void map_fields(JsonMapping& io, Run& run) {
  io("cases", run.cases);
  io.list("rankings", run.rankings, [&](JsonMapping& outer, Ranking& ranking) {
    outer("workload", ranking.workload);
    outer.list("cases", ranking.ranked, [&](JsonMapping& inner, RankedCase& entry) {
      const CaseRun* named =
          run.find(inner.exchange("name", inner.is_reading() ? "" : run.cases.at(entry.row).name));
      inner.require(named != nullptr, "is none of the cases");
      entry.row = static_cast<std::size_t>(named - run.cases.data());
      inner("cost_ratio", entry.cost_ratio);
      inner("tied_for_best", entry.tied_for_best);
    });
  });
  io("kernels", run.resources.kernels);
  io("hosts", run.hosts);
  io("memory", run.peak_bytes);
  io("adapters", run.traffic);
  io("overhead", run.overhead);
  io("notes", run.notes);
  io("fingerprint", run.fingerprint);
}

}  // namespace lockstep
