#include "worker/machine/network.hpp"

#include <gmock/gmock.h>

#include <chrono>
#include <cmath>
#include <thread>

#include "helpers/scratch.hpp"
#include "stats/balance.hpp"

namespace lockstep {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

using Gigabytes = std::map<std::string, double>;

/// As reported for UCX on a node with 8 adapters: with one pinned to each rank, and by default.
const Gigabytes pinned_rails = {{"0", 133.5}, {"3", 133.5}, {"4", 137.6},  {"5", 134.5},
                                {"6", 136.6}, {"9", 128.4}, {"10", 123.3}, {"11", 127.4}};
const Gigabytes half_idle_rails = {{"0", 231.5}, {"3", 1.05}, {"4", 249.0},  {"5", 0.90},
                                   {"6", 224.4}, {"9", 1.04}, {"10", 237.5}, {"11", 0.92}};

/// A host's /sys, made of files.
class Sysfs : public ::testing::Test {
 protected:
  void set_infiniband(const std::string& device, const std::string& words,
                      const char* state = "4: ACTIVE", const char* port = "1") const {
    const fs::path folder = fs::path("class/infiniband") / device / "ports" / port;
    root_.write(folder / "state", state + std::string("\n"));
    root_.write(folder / "counters/port_xmit_data", words + "\n");
    root_.write(folder / "counters/port_rcv_data", words + "\n");
  }

  void set_slingshot(const std::string& device, std::int64_t bytes, double age = -60) const {
    const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
    const std::string text = std::to_string(bytes) + "@" + std::to_string(now.count() - age) + "\n";
    const fs::path folder = fs::path("class/cxi") / device / "device/telemetry";
    root_.write(folder / "hni_sts_tx_ok_octets", text);
    root_.write(folder / "hni_sts_rx_ok_octets", text);
  }

  Traffic traffic_during(const std::function<void()>& work) const {
    const std::vector<AdapterCounters> before = read_fabric_counters(root_.path());
    work();
    return stats::traffic_between("node", before, read_fabric_counters(root_.path()));
  }

  /// `set` puts an adapter's counters at so many bytes.
  Traffic traffic_of(const Gigabytes& sent,
                     const std::function<void(const std::string&, std::int64_t)>& set) const {
    constexpr std::int64_t earlier = 7'000'000'000'000;
    for (const auto& rail : sent) set(rail.first, earlier);
    return traffic_during([&] {
      for (const auto& [rail, gigabytes] : sent) set(rail, earlier + std::llround(1e9 * gigabytes));
    });
  }

  std::optional<double> sent_between(const std::string& before, const std::string& after) const {
    set_infiniband("mlx4_0", before);
    return traffic_during([&] { set_infiniband("mlx4_0", after); }).at(0).sent;
  }

  test::Scratch root_;
};

std::vector<AdapterChange> balance_of(const Traffic& before, const Traffic& after) {
  return stats::judge_balance(std::vector(stats::surveys_to_confirm, before),
                              std::vector(stats::surveys_to_confirm, after));
}

std::vector<std::string> idle_in(const std::vector<AdapterChange>& rows) {
  std::vector<std::string> names;
  for (const AdapterChange& row : rows) {
    if (row.finding.gates && row.finding.verdict == Verdict::slower)
      names.push_back(row.before.name);
  }
  return names;
}

TEST_F(Sysfs, IdleInfinibandAdaptersAreNamed) {
  const auto set = [&](const std::string& rail, std::int64_t bytes) {
    set_infiniband("mlx5_" + rail, std::to_string(bytes / 4));
  };
  const Traffic pinned = traffic_of(pinned_rails, set);
  const Traffic half_idle = traffic_of(half_idle_rails, set);
  EXPECT_EQ(pinned.at(0),
            (AdapterTraffic{"node", "mlx5_0", "InfiniBand", true, false, 133.5e9, 133.5e9}));
  EXPECT_THAT(idle_in(balance_of(pinned, half_idle)),
              UnorderedElementsAre("mlx5_3", "mlx5_5", "mlx5_9", "mlx5_11"));
  EXPECT_THAT(idle_in(balance_of(half_idle, pinned)), IsEmpty()) << "the cure is no regression";
}

TEST_F(Sysfs, IdleSlingshotAdaptersAreNamed) {
  const auto set = [&](const std::string& rail, std::int64_t bytes) {
    set_slingshot("cxi" + rail, bytes);
  };
  const Traffic pinned = traffic_of(pinned_rails, set);
  EXPECT_EQ(pinned.at(0).sent, 133.5e9);
  EXPECT_THAT(idle_in(balance_of(pinned, traffic_of(half_idle_rails, set))),
              UnorderedElementsAre("cxi3", "cxi5", "cxi9", "cxi11"));
}

TEST_F(Sysfs, AnOldSlingshotValueIsWaitedOut) {
  set_slingshot("cxi0", 100, 0.5);
  const std::jthread driver([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    set_slingshot("cxi0", 200);
  });
  EXPECT_EQ(read_fabric_counters(root_.path()).at(0).sent, 200);
}

TEST_F(Sysfs, WrappedCountersCountOnAndStuckOnesSayNothing) {
  EXPECT_EQ(sent_between("4294967290", "10"), 4 * 16);
  EXPECT_EQ(sent_between("4294967290", "4294967300"), 4 * 10) << "it has 64 bits";
  EXPECT_EQ(sent_between("4294967295", "4294967295"), std::nullopt);
  EXPECT_EQ(sent_between("1000", "4294967295"), std::nullopt);
  EXPECT_EQ(sent_between("1000", "10"), std::nullopt) << "it was reset";
  EXPECT_EQ(sent_between("99000000000", "10"), std::nullopt) << "so was this";
  EXPECT_EQ(sent_between("N/A (no PMA)", "N/A (no PMA)"), std::nullopt);
  EXPECT_EQ(sent_between("", ""), std::nullopt);
}

TEST_F(Sysfs, EachPortOfAnAdapterHasItsOwnNameAndState) {
  EXPECT_FALSE(has_fabric_adapters(root_.path()));
  set_infiniband("mlx4_0", "0");
  set_infiniband("mlx4_0", "0", "1: DOWN", "2");
  set_slingshot("cxi0", 0);
  root_.write("class/cxi/cxi0/device/net/hsn0/operstate", "down\n");
  std::map<std::string, bool> up;
  for (const AdapterCounters& port : read_fabric_counters(root_.path())) up[port.name] = port.up;
  EXPECT_EQ(up, (decltype(up){{"cxi0", false}, {"mlx4_0:1", true}, {"mlx4_0:2", false}}));
}

TEST_F(Sysfs, EthernetIsReadWithoutLoopback) {
  root_.write("dev",
              "Inter-|   Receive    |  Transmit\n"
              " face |bytes packets errs drop fifo frame compressed multicast|bytes packets\n"
              "    lo: 9 1 0 0 0 0 0 0 9 1 0 0 0 0 0 0\n"
              "  one0:12345678901 1 0 0 0 0 0 0    22 1 0 0 0 0 0 0\n"
              "  two0:    33 1 0 0 0 0 0 0    44 1 0 0 0 0 0 0\n");
  root_.write("route",
              "Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\n"
              "one0\t0001A8C0\t00000000\t0001\t0\t0\t0\t00FFFFFF\t0\t0\t0\n"
              "two0\t00000000\t0101A8C0\t0003\t0\t0\t0\t00000000\t0\t0\t0\n");
  const std::vector<AdapterCounters> ports = read_ethernet_counters(root_.path());
  ASSERT_EQ(ports.size(), 2);
  EXPECT_EQ(ports[0].received, 12345678901);
  EXPECT_EQ(ports[0].sent, 22);
  EXPECT_FALSE(ports[0].default_route);
  EXPECT_TRUE(ports[1].default_route);
}

Traffic two_rails(double first, std::optional<double> second) {
  return {{"node", "a", "InfiniBand", true, false, first, first},
          {"node", "b", "InfiniBand", true, false, second, second}};
}

TEST(Balance, AnAdapterIsIdleUnderATwentiethOfItsShare) {
  EXPECT_THAT(idle_in(balance_of(two_rails(50e6, 50e6), two_rails(97.6e6, 2.4e6))),
              ElementsAre("b"));
  EXPECT_THAT(idle_in(balance_of(two_rails(50e6, 50e6), two_rails(97.4e6, 2.6e6))), IsEmpty());
}

TEST(Balance, WhatIsNoLossOfARealShareRaisesNoAlarm) {
  const auto alarms = [](const Traffic& before, const Traffic& after) {
    return idle_in(balance_of(before, after)).size();
  };
  EXPECT_EQ(alarms(two_rails(100e6, 1e6), two_rails(101e6, 0)), 0) << "it had only a trickle";
  EXPECT_EQ(alarms(two_rails(900, 900), two_rails(1800, 0)), 0) << "there was only chatter";
  EXPECT_EQ(alarms(two_rails(1e6, 1e6), two_rails(1e9, 1e6)), 0) << "another one swelled";
  EXPECT_EQ(alarms(two_rails(1e6, 1e6), two_rails(2e6, std::nullopt)), 0) << "it is stuck";
}

TEST(Balance, APortThatIsDownAndTheManagementNetworkRaiseNoAlarm) {
  Traffic after = two_rails(2e6, 0);
  after[1].up = false;
  AdapterChange row = balance_of(two_rails(1e6, 1e6), after).at(1);
  EXPECT_FALSE(row.finding.gates);
  EXPECT_EQ(row.finding.reason, "its port is down");
  after[1] = {"node", "b", "Ethernet", true, true, 0, 0};
  row = balance_of(two_rails(1e6, 1e6), after).at(1);
  EXPECT_FALSE(row.finding.gates);
  EXPECT_EQ(row.finding.reason, "the management network");
}

TEST(Balance, TheManagementNetworkIsGuessedUnlessItIsNamed) {
  const auto managing = [](const std::vector<AdapterCounters>& ports,
                           const stats::IsManagement& named = {}) {
    std::vector<std::string> names;
    for (const AdapterTraffic& port : stats::traffic_between("node", ports, ports, named)) {
      if (port.management) names.push_back(port.name);
    }
    return names;
  };
  const AdapterCounters routed{"eth0", "Ethernet", true, true};
  const AdapterCounters rail{"eth1", "Ethernet"};
  EXPECT_THAT(managing({routed, rail}), ElementsAre("eth0"));
  EXPECT_THAT(managing({routed, rail, {"mlx5_0", "InfiniBand"}}), ElementsAre("eth0", "eth1"));
  EXPECT_THAT(managing({routed, rail, {"mlx5_0", "InfiniBand", false}}), ElementsAre("eth0"));
  EXPECT_THAT(managing({routed, rail}, [](const std::string& name) { return name == "eth1"; }),
              ElementsAre("eth1"));
}

TEST(Balance, AnotherJobsBurstInTheReferenceConvictsNobody) {
  const Traffic quiet = two_rails(1e6, 0);
  std::vector<Traffic> before = {two_rails(1e6, 1e6)};
  EXPECT_EQ(stats::judge_balance(before, {quiet}).at(1).finding.verdict, Verdict::undecided);
  before.push_back(quiet);
  EXPECT_EQ(stats::judge_balance(before, {quiet, quiet}).at(1).finding.verdict, Verdict::same);
}

TEST(Balance, StoredTrafficIsSummedOverTheHosts) {
  Traffic traffic = two_rails(1, 2);
  for (AdapterTraffic port : two_rails(10, std::nullopt)) {
    port.host = "other";
    traffic.push_back(port);
  }
  EXPECT_THAT(stats::summed_by_name(traffic),
              ElementsAre(AdapterTraffic{"", "a", "InfiniBand", true, false, 11, 11},
                          AdapterTraffic{"", "b", "InfiniBand"}));
}

}  // namespace
}  // namespace lockstep
