#include "worker/machine/hardware.hpp"

#include "base/text.hpp"
#include "worker/machine/device.hpp"

namespace lockstep {
namespace {

/// The values of all "name : value" lines with this name.
std::vector<std::string> values_of(const std::string& text, std::string_view name) {
  std::vector<std::string> values;
  for (const std::string& line : split(text, '\n')) {
    const std::size_t colon = line.find(':');
    if (colon != std::string::npos && trim(line.substr(0, colon)) == name) {
      values.push_back(trim(line.substr(colon + 1)));
    }
  }
  return values;
}

std::string first_value(const std::string& text, std::string_view name) {
  const std::vector<std::string> values = values_of(text, name);
  return values.empty() ? "" : values.front();
}

std::string cpu_model(const std::string& cpuinfo) {
  const auto field = [&](std::string_view name) { return first_value(cpuinfo, name); };
  // Hypervisors give several generations one name, so the numbers go with it.
  if (!field("cpu family").empty()) {
    return field("model name") + " " + field("cpu family") + "/" + field("model");
  }
  if (!field("CPU part").empty())
    return "Arm " + field("CPU implementer") + "/" + field("CPU part");
  return field("cpu").empty() ? "unknown" : field("cpu");
}

std::string fabric(const fs::path& root) {
  if (!folder_entries(root / "sys/class/cxi").empty()) return "Slingshot";
  return folder_entries(root / "sys/class/infiniband").empty() ? "Ethernet" : "InfiniBand";
}

}  // namespace

Properties probe_hardware(const fs::path& root) {
  const std::string cpuinfo = read_file(root / "proc/cpuinfo").value_or("");
  Properties hardware = {{"cpu", cpu_model(cpuinfo)},
                         {"cpus", std::to_string(values_of(cpuinfo, "processor").size())},
                         {"fabric", fabric(root)}};
  for (const Device* device : devices()) {
    if (const std::string model = device->installed_model(root); !model.empty())
      hardware["gpu"] = model;
  }
  return hardware;
}

}  // namespace lockstep
