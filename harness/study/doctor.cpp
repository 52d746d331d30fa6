#include "study/doctor.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <numeric>
#include <set>
#include <sstream>

#include "base/text.hpp"
#include "measure/measure.hpp"
#include "side/selection.hpp"
#include "stats/round_cost.hpp"
#include "stats/sequential.hpp"
#include "worker/machine/this_process.hpp"

namespace lockstep {
namespace {

using Found = std::vector<Diagnosis>;

std::string fact(const Side& side, const std::string& name) {
  const Properties& software = side.fingerprint.software;
  return software.contains(name) ? software.at(name) : "";
}

void check_governor(const Side& side, const fs::path& root, Found& found) {
  for (std::size_t rank = 0; rank < side.cpus.size(); ++rank) {
    for (const int cpu : side.hosts[rank] == host_name() ? side.cpus[rank] : std::vector<int>()) {
      const fs::path file =
          root / std::format("sys/devices/system/cpu/cpu{}/cpufreq/scaling_governor", cpu);
      const std::string governor = trim(read_file(file).value_or("performance"));
      if (governor == "performance" || governor == "userspace") continue;
      found.push_back(
          {"governor",
           std::format("CPU {} has the {} governor, so its clock follows the load.", cpu, governor),
           "sudo cpupower frequency-set --governor performance"});
      return;
    }
  }
}

/// It is in CPUs, or 0 if there is none.
double cpu_quota(const fs::path& root) {
  std::istringstream limit(read_file(root / "sys/fs/cgroup/cpu.max").value_or(""));
  double quota = 0;
  double period = 0;
  return limit >> quota >> period && period > 0 ? quota / period : 0;
}

void check_binding(const Side& side, const fs::path& root, Found& found) {
  const int threads = side.fingerprint.shape.threads;
  std::map<std::string, std::vector<const std::vector<int>*>> by_host;
  for (std::size_t rank = 0; rank < side.cpus.size(); ++rank)
    by_host[side.hosts[rank]].push_back(&side.cpus[rank]);
  bool ranks_share = false;
  for (const auto& [host, ranks] : by_host) {
    std::set<int> cpus;
    std::size_t offered = 0;
    for (const std::vector<int>* own : ranks) {
      cpus.insert(own->begin(), own->end());
      offered += own->size();
    }
    ranks_share = ranks_share || offered > cpus.size();
    const double quota = host == host_name() ? cpu_quota(root) : 0;
    // Bound OpenMP threads leave the first one only its own place, so that says nothing of the
    // rest.
    const int counted_threads = fact(side, "env.OMP_PROC_BIND").empty() ||
                                        lower_case(fact(side, "env.OMP_PROC_BIND")) == "false"
                                    ? threads
                                    : 1;
    const auto wanted = ranks.size() * static_cast<std::size_t>(counted_threads);
    const bool over_quota = quota > 0 && static_cast<double>(ranks.size()) * threads > quota;
    if (wanted <= cpus.size() && !over_quota) continue;
    found.push_back({"oversubscription",
                     std::format("On {}, {} of {} have {}.", host, counted(ranks.size(), "rank"),
                                 counted(threads, "thread"),
                                 over_quota ? std::format("a quota of {:g} CPUs", quota)
                                            : counted(cpus.size(), "CPU")),
                     "Use fewer ranks, or fewer threads with --env OMP_NUM_THREADS=N."});
    return;
  }
  if (ranks_share) {
    found.push_back({"pinning", "Ranks on one host are free to use the same CPUs.",
                     "Bind them, as with mpirun --bind-to core or srun --cpu-bind=cores."});
  } else if (threads > 1 && fact(side, "env.OMP_PROC_BIND").empty() &&
             fact(side, "env.OMP_PLACES").empty()) {
    found.push_back({"pinning", "The OpenMP threads are not bound to CPUs.",
                     "Add --env OMP_PROC_BIND=spread --env OMP_PLACES=threads."});
  }
}

void check_build(const Side& side, Found& found) {
  std::string level = "-O0";
  std::string fault;
  for (const std::string& flag :
       split(fact(side, "compiler.flags") + " " + fact(side, "compiler.options"), ' ')) {
    if (flag.starts_with("-O")) level = flag;
    if (flag.starts_with("-fsanitize") || flag == "--coverage" || flag == "-G")
      fault = "with " + flag;
  }
  if (!fact(side, "compiler").empty() && (level == "-O0" || level == "-Og"))
    fault = "without optimisation";
  if (fact(side, "kokkos.options").contains("DEBUG")) fault = "with Kokkos's debug checks";
  if (fault.empty()) return;
  found.push_back({"build", "The worker was built " + fault + ", so its speed is not your users'.",
                   "Build it with -DCMAKE_BUILD_TYPE=Release, and no checks."});
}

/// Gives the time of all CPUs so far, and that in which they worked or a hypervisor kept them.
std::pair<double, double> cpu_ticks() {
  std::istringstream line(read_file("/proc/stat").value_or("cpu"));
  std::string name;
  std::array<double, 8> ticks{};
  line >> name;
  for (double& each : ticks) line >> each;
  const double all = std::accumulate(ticks.begin(), ticks.end(), 0.0);
  return {all, all - ticks[3] - ticks[4]};
}

constexpr std::size_t enough_rounds = 32;

Sensitivity sensitivity_of(const CaseSeries& series, double scale, const stats::TestPlan& rule,
                           std::vector<Diagnosis>& diagnoses) {
  Sensitivity sensitivity{series.name, "", rounds_of(series), 0, {}, rule.threshold};
  // The side that fails first is either one, and leaves the other with no status or reason.
  for (const SideSeries& side : series.sides) {
    if (side.status == Status::measured) continue;
    if (!side.reason.empty()) {
      sensitivity.problem = side.reason;
      break;
    }
    sensitivity.problem = "it was not measured";
  }
  if (!sensitivity.problem.empty()) return sensitivity;

  const std::vector<double> ratios =
      stats::log_ratios(series.sides[0].rounds, series.sides[1].rounds);
  const auto rounds = static_cast<double>(ratios.size());
  sensitivity.noise = stats::mean_of_rounds(ratios, rule.placements).scatter(ratios.size());
  if (ratios.size() >= static_cast<std::size_t>(stats::looks(rule.placements).front())) {
    sensitivity.detectable = stats::detectable_slowdown(sensitivity.noise, rounds * scale, rule);
  }
  const stats::Judgement judgement = stats::judge(ratios, rule);
  if (judgement.verdict == Verdict::slower || judgement.verdict == Verdict::faster) {
    diagnoses.push_back(
        {"bias",
         std::format("{} differs from itself by {:.1f}%.", series.name,
                     100 * std::abs(judgement.ratio.estimate - 1)),
         "That is chance once in 50 runs. If it stays, see whether launches share a "
         "file or a port."});
  }
  return sensitivity;
}

}  // namespace

std::vector<Diagnosis> diagnoses_of(const Side& side, const fs::path& root) {
  Found found;
  check_build(side, found);
  check_binding(side, root, found);
  check_governor(side, root, found);
  return found;
}

std::optional<Diagnosis> other_work() {
  constexpr double telling_share = 0.2;
  const auto before = cpu_ticks();
  std::vector<pollfd> nothing;
  wait_readable(nothing, from_now(Seconds(0.5)));
  const auto after = cpu_ticks();
  const double share = (after.second - before.second) / std::max(1.0, after.first - before.first);
  if (share < telling_share) return std::nullopt;
  return Diagnosis{"load",
                   std::format("Other work kept {:.0f}% of this host's CPUs busy.", 100 * share),
                   "Run the gate alone. Lock step stays fair beside other work, but takes longer."};
}

Checkup diagnose(const Side& side, const Experiment& experiment) {
  Checkup checkup{side.launch.title(),
                  side.fingerprint,
                  experiment.method.budget.count(),
                  0,
                  {},
                  diagnoses_of(side),
                  {}};
  if (const auto load = other_work()) checkup.diagnoses.push_back(*load);

  const std::vector<Side> sides = {side, side};
  const std::vector<std::string> names = select_cases(sides, experiment.selection);
  const std::vector<Run> runs =
      measure(sides, names, experiment, after_rounds(enough_rounds, {checkup.budget}));
  checkup.seconds = runs[0].seconds;
  const double scale = std::max(1.0, checkup.budget / checkup.seconds);
  for (std::size_t i = 0; i < names.size(); ++i) {
    const CaseSeries series{
        names[i], {runs[0].cases[i].series, runs[1].cases[i].series}, runs[0].cases[i].schedule};
    const stats::TestPlan rule{experiment.rules.threshold_for(series),
                               static_cast<int>(names.size()), series.schedule.placements, 0,
                               stats::share_of_rounds * stats::false_alarm_rate};
    checkup.cases.push_back(sensitivity_of(series, scale, rule, checkup.diagnoses));
  }
  std::ranges::stable_sort(checkup.cases, std::greater(), [](const Sensitivity& each) {
    return each.problem.empty() ? each.detectable.value_or(HUGE_VAL) : -1;
  });
  for (const Note& note : runs[0].notes) {
    if (note.disturbs_gpu) {
      checkup.diagnoses.push_back(
          {"gpu", note.text, "Give each rank a GPU of its own, that is idle and cool."});
    } else {
      checkup.notes.push_back(note);
    }
  }
  return checkup;
}

}  // namespace lockstep
