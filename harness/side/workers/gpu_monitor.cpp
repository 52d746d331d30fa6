#include "side/workers/gpu_monitor.hpp"

#include <algorithm>
#include <format>

#include "base/text.hpp"
#include "worker/machine/device.hpp"

namespace lockstep {

void GpuMonitor::add_side(std::size_t side, const std::vector<protocol::Hello>& ranks) {
  std::map<std::string, int> users;
  for (const protocol::Hello& rank : ranks) {
    const std::string& gpu =
        gpus_[side].emplace_back(rank.gpu.empty() ? "" : rank.gpu + " of " + rank.host);
    if (gpu.empty()) continue;
    max_ranks_a_gpu_ = std::max(max_ranks_a_gpu_, ++users[gpu]);
    vendor_ = rank.gpu_vendor;
    unwatched_ = unwatched_ || !rank.sees_throttling;
  }
}

void GpuMonitor::count_processes(std::size_t side, const protocol::Reply& reply) {
  if (reply.reports.empty()) return;
  std::map<std::string, int> ours;
  for (const auto& [each_side, gpus] : gpus_) {
    for (const std::string& gpu : gpus) ++ours[gpu];
  }
  for (const protocol::RankReport& report : reply.reports) {
    const std::string& gpu = gpus_.at(side).at(static_cast<std::size_t>(report.rank));
    uncounted_ = uncounted_ || (report.gpu_processes < 0 && !gpu.empty());
    const int strangers = report.gpu_processes - ours[gpu];
    if (strangers > 0) max_strangers_[gpu] = std::max(max_strangers_[gpu], strangers);
  }
}

void GpuMonitor::count_turns(const Sampling& sampling) {
  turns_ += sampling.dropped + (sampling.turns.empty() ? 0 : std::ssize(sampling.turns.front()));
  dropped_ += sampling.dropped;
  if (sampling.dropped > 0) throttling_.insert(sampling.throttling);
}

Notes GpuMonitor::notes() const {
  Notes notes;
  if (dropped_ > 0) {
    notes.emplace_back(std::format("{} of {} were dropped because the GPU was throttled ({}).",
                                   dropped_, counted(turns_, "turn"),
                                   join({throttling_.begin(), throttling_.end()}, "; ")));
  }
  if (!max_strangers_.empty()) {
    const auto& [gpu, count] = *max_strangers_.begin();
    const std::size_t more = max_strangers_.size() - 1;
    notes.push_back(warning(
        std::format("{} other {} used GPU {}{}. Their work adds to the times; {} lists them.",
                    count, count == 1 ? "process" : "processes", gpu,
                    more == 0 ? "" : ", and others used " + counted(more, "more GPU"),
                    device_of(vendor_).names().tool)));
  }
  if (max_ranks_a_gpu_ > 1) {
    notes.emplace_back(std::format("Up to {} ranks share one GPU.", max_ranks_a_gpu_));
  }
  for (Note& note : notes) note.disturbs_gpu = true;
  if (!unwatched_ && !uncounted_) return notes;
  const std::string& monitor = device_of(vendor_).names().monitor;
  notes.emplace_back(
      std::format("{}, so {} would have gone unseen.",
                  monitor.empty() ? "No library watches this GPU" : monitor + " did not answer",
                  unwatched_ ? "throttling" : "other processes on the GPU"));
  return notes;
}

}  // namespace lockstep
