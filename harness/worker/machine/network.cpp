#include "worker/machine/network.hpp"

#include <net/if.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <set>
#include <thread>

#include "base/files.hpp"
#include "base/text.hpp"

namespace lockstep {
namespace {

std::string attribute(const fs::path& path) {
  return trim(read_file(path).value_or(""));
}

/// Drivers write such things as "N/A (no PMA)" where they have no count.
bool parse_count(const std::string& text, std::uint64_t& count) {
  const char* end = text.data() + std::min(text.size(), text.find('@'));
  const auto [stop, error] = std::from_chars(text.data(), end, count);
  return error == std::errc() && stop == end;
}

void set_counts(AdapterCounters& port, const std::string& sent, const std::string& received) {
  port.readable = parse_count(sent, port.sent) && parse_count(received, port.received);
}

void add_infiniband(const fs::path& device, std::vector<AdapterCounters>& ports) {
  const std::vector<fs::path> folders = folder_entries(device / "ports");
  for (const fs::path& folder : folders) {
    AdapterCounters& port = ports.emplace_back();
    port.name = device.filename();
    if (folders.size() > 1) port.name += ":" + folder.filename().string();
    port.fabric = "InfiniBand";
    port.up = attribute(folder / "state").find("ACTIVE") != std::string::npos;
    port.unit = 4;  // That holds whatever the link's width.
    set_counts(port, attribute(folder / "counters/port_xmit_data"),
               attribute(folder / "counters/port_rcv_data"));
  }
}

/// A value is written as COUNT@SECONDS. One taken before `asked` is read until it is another.
std::string fresh_telemetry(const fs::path& path, std::chrono::system_clock::time_point asked) {
  constexpr std::chrono::milliseconds patience{1500};
  std::string first = attribute(path);
  const std::size_t at = first.find('@');
  if (at == std::string::npos) return first;
  const double age = std::chrono::duration<double>(asked.time_since_epoch()).count() -
                     std::strtod(first.c_str() + at + 1, nullptr);
  std::string text = first;
  while (age > 0 && text == first && std::chrono::system_clock::now() < asked + patience) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    text = attribute(path);
  }
  return text;
}

AdapterCounters read_slingshot(const fs::path& device,
                               std::chrono::system_clock::time_point asked) {
  AdapterCounters port{device.filename(), "Slingshot"};
  for (const fs::path& interface : folder_entries(device / "device/net")) {
    port.up = attribute(interface / "operstate") != "down";
  }
  set_counts(port, fresh_telemetry(device / "device/telemetry/hni_sts_tx_ok_octets", asked),
             fresh_telemetry(device / "device/telemetry/hni_sts_rx_ok_octets", asked));
  return port;
}

bool is_down(const std::string& interface) {
  const Descriptor socket(::socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  ifreq request{};
  interface.copy(request.ifr_name, IFNAMSIZ - 1);
  return ::ioctl(socket.get(), SIOCGIFFLAGS, &request) == 0 &&
         (request.ifr_flags & IFF_RUNNING) == 0;
}

std::set<std::string> default_routes(const fs::path& net) {
  std::set<std::string> interfaces;
  for (const std::string& line : split(attribute(net / "route"), '\n')) {
    const std::vector<std::string> fields = split(line, '\t');
    if (fields.size() > 7 && fields[1] == "00000000" && fields[7] == "00000000") {
      interfaces.insert(fields[0]);
    }
  }
  return interfaces;
}

}  // namespace

fs::path sysfs_root() {
  const std::string elsewhere = environment_value("LOCKSTEP_SYSFS");
  return elsewhere.empty() ? "/sys" : elsewhere;
}

bool has_fabric_adapters(const fs::path& sysfs) {
  return !folder_entries(sysfs / "class/infiniband").empty() ||
         !folder_entries(sysfs / "class/cxi").empty();
}

std::vector<AdapterCounters> read_fabric_counters(const fs::path& sysfs) {
  const auto asked = std::chrono::system_clock::now();
  std::vector<AdapterCounters> ports;
  for (const fs::path& device : folder_entries(sysfs / "class/cxi")) {
    ports.push_back(read_slingshot(device, asked));
  }
  for (const fs::path& device : folder_entries(sysfs / "class/infiniband")) {
    add_infiniband(device, ports);
  }
  return ports;
}

std::vector<AdapterCounters> read_ethernet_counters(const fs::path& net) {
  constexpr std::size_t first_sent_field = 8;
  const std::set<std::string> routed = default_routes(net);
  std::vector<AdapterCounters> ports;
  for (const std::string& line : split(attribute(net / "dev"), '\n')) {
    const std::size_t colon = line.rfind(':');
    if (colon == std::string::npos) continue;
    const std::string name = trim(line.substr(0, colon));
    const std::vector<std::string> counts = split(line.substr(colon + 1), ' ');
    if (name == "lo" || counts.size() <= first_sent_field) continue;
    ports.push_back({name, "Ethernet", !is_down(name), routed.contains(name)});
    set_counts(ports.back(), counts[first_sent_field], counts.front());
  }
  return ports;
}

}  // namespace lockstep
