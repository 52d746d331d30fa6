// Bytes for each network adapter.

#include <algorithm>

#include "base/text.hpp"
#include "report/outputs/html_parts.hpp"
#include "report/table.hpp"

namespace lockstep::publish {
namespace {

struct Port {
  std::string cell;
  const Json* before;  ///< Null for one side alone.
  const Json* after;
  bool is_idle;
};

double bytes_through(const Json* port) {
  return port == nullptr
             ? 0
             : number(*port, "sent").value_or(0) + number(*port, "received").value_or(0);
}

Markup traffic_bar(const Json* port, double most, const std::string& style) {
  if (port == nullptr) return {};
  const bool is_known = number(*port, "sent") && number(*port, "received");
  return labelled_bar(bytes_through(port) / most, style,
                      is_known ? format_bytes(bytes_through(port)) : "unknown");
}

}  // namespace

Markup adapters_section(const Saved& saved) {
  constexpr std::size_t most_open = 16;
  std::vector<Port> ports;
  for (const auto& [cell, comparison] : saved.comparisons()) {
    for (const Json& each : list(*comparison, "adapters")) {
      ports.push_back(
          {cell, &field(each, "old"), &field(each, "new"), text(each, "verdict") == "slower"});
    }
  }
  if (saved.kind == "result") {
    for (const Json& each : list(saved.json, "adapters"))
      ports.push_back({"", nullptr, &each, false});
  }
  std::ranges::stable_partition(ports, &Port::is_idle);
  double most = 1;
  for (const Port& port : ports)
    most = std::max({most, bytes_through(port.before), bytes_through(port.after)});

  const bool is_pair = saved.kind != "result";
  HtmlTable open("<==<", {"adapter", is_pair ? "old" : "", is_pair ? "new" : "", ""});
  HtmlTable rest = open;
  for (const auto& [cell, before, after, is_idle] : ports) {
    if (bytes_through(before) + bytes_through(after) == 0 && text(*after, "fabric") == "Ethernet")
      continue;
    const std::string host = text(*after, "host");
    Markup state = is_idle ? styled("span", "badge slower", "▲ has gone idle") : Markup();
    if (field(*after, "management") == true) state = styled("span", "faint", "management network");
    (open.size() < most_open ? open : rest)
        .add({tag("code", text(*after, "name")) + (host.empty() ? "" : " on " + host) +
                  (cell.empty() ? "" : ", cell " + cell),
              traffic_bar(before, most, "old"),
              traffic_bar(after, most, is_idle ? "slower" : "new"), state});
  }
  return section("adapters", "Bytes sent and received by each adapter",
                 open.markup() + folded(counted(rest.size(), "more adapter"), rest.markup()));
}

}  // namespace lockstep::publish
