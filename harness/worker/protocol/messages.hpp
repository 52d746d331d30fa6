#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "model/ranks.hpp"
#include "model/samples.hpp"

namespace lockstep::protocol {

/// Each message is one line of JSON. Every rank calls the harness, which is its control socket.
/// Several ranks then form a tree: each Request is passed down it, and the Replies are merged on
/// the way up.
///
/// Baselines keep their workers, so a harness meets workers of earlier releases. A reader ignores
/// the fields that it does not know, and defaults those that a Request or a Reply lacks. But a
/// Hello must have every field: a worker whose Hello lacks one is too old to be driven. `version`
/// rises when an older harness must refuse a worker.

inline constexpr int version = 2;

struct CaseEntry {
  std::string name;
  bool large = false;
  bool ambiguous = false;  ///< Several benchmarks have this name.
};

/// How long a turn should last. This is the longest tick of a usual Linux kernel: shorter turns
/// would differ by whether a tick fell in them.
inline constexpr double turn_seconds = 0.004;

/// Google Benchmark runs a case for its least time, half a second, times this.
inline constexpr double usual_min_time = 0.5;
inline constexpr double min_time_overshoot = 1.4;

/// How sides run a long loop that cannot be paused: one after the other; all at once, in slots of
/// time; or all at once, on one CPU. A side that allows one of these allows those before it.
enum class Sharing { none, slots, one_cpu };

/// A rank's first message.
struct Hello {
  int protocol = version;
  int rank = 0;
  int ranks = 1;
  int threads = 1;
  std::string host;
  std::vector<int> cpus;
  std::string gpu;       ///< Its address; empty if the rank uses none.
  std::string gpu_arch;  ///< "sm_90"
  bool sees_throttling = false;
  std::string missing_gpu;     ///< Why it has no GPU, if it needs one. It cannot be timed then.
  bool broken_driver = false;  ///< That is for a fault, and not for the lack of one.
  std::string gpu_vendor;      ///< Of the GPU that it has or lacks.
  bool has_fabric = false;     ///< Its host has InfiniBand or Slingshot adapters.

  // From rank 0 only:
  double min_time = usual_min_time;
  std::string backend;
  std::string executable;
  Properties hardware;
  Properties software;
  Properties library_paths;
  std::vector<CaseEntry> cases;
};

/// A case is opened (set up), takes turns, and is closed (checked).
struct Request {
  enum class Kind {
    unknown,
    open,
    turn,
    close,
    quit,
    inspect,        ///< Before the tree: which settings the rank has.
    listen,         ///< Before the tree: get ready for children.
    join,           ///< Take a place in the tree.
    count,          ///< Between cases: read the network's counters.
    status_request  ///< On the control socket, after a time-out: what the rank is doing.
  };
  Kind kind = Kind::unknown;
  // open:
  std::string case_name{};
  int first_cpu = 0;        ///< Where among its allowed CPUs the rank's threads wake.
  bool cold_cache = false;  ///< Flush the GPU's cache before each iteration.
  int data_offset = -1;     ///< Where in a page the set-up's heap begins; -1 to leave it be.
  bool profiled = false;    ///< Also for each turn that is to be in the profile.

  // turn:
  std::int64_t iterations = 0;
  std::int64_t warm_up = 0;           ///< Untimed iterations before the timed ones.
  bool rewind = false;                ///< Start from the snapshot.
  double seconds = turn_seconds / 2;  ///< A plain loop's least time, if it is given no iterations.
  Sharing sharing = Sharing::none;
  int slot = 0;  ///< This side's number, among the sides that share.
  int slots = 1;
  // inspect:
  std::vector<std::string> settings{};
  bool list_tunables = false;
  // join:
  std::string parent{};  ///< Its endpoint; empty for the harness.
  int children = 0;
  int cpu_offset = 0;  ///< From now on, the rank adds this to first_cpu.
  bool counts_for_host = false;
};

/// What one rank has to say that cannot be merged. No turn has any.
struct RankReport {
  int rank = 0;
  int gpu_processes = 0;  ///< When ready: all that use its GPU, itself included; -1 if unknown.
  double seconds = 0;     ///< When closed: its own time for a step, or 0 if it took no part.
  std::int64_t peak_bytes = 0;
  std::vector<AdapterCounters> adapters{};  ///< For `count`.
  std::string profile{};                    ///< When closed, if it was profiled.
  std::int64_t counted_steps = 0;           ///< That the counts in it are of.
};

struct Reply {
  /// `divided` is for ranks that gave different kinds. `idle` and `busy` answer a status request.
  enum class Kind { unknown, ready, sampled, closed, skipped, failed, divided, idle, busy };
  Kind kind = Kind::unknown;
  std::string reason{};  ///< When busy: the MPI function that the rank is in, if any.
  int rank = 0;          ///< The lowest of those that it speaks for.
  int ranks = 1;
  std::vector<RankReport> reports{};
  std::vector<std::string>
      stack{};  ///< When busy: the functions that the rank is in, the innermost first.

  // ready:
  Workload workload{};
  std::int64_t replay_steps = 0;  ///< 0 if all steps are alike.
  std::int64_t iterations_per_step = 1;
  bool plain_loop = false;           ///< Each turn is a whole run of Google Benchmark's loop.
  bool counts_steps = true;          ///< If not, a turn goes by Request::seconds.
  double min_time = usual_min_time;  ///< How long it runs alone; 0 if every turn is such a run.
  std::int64_t fixed_steps = 0;      ///< In place of that, if the case says.
  bool fixes_iterations = false;     ///< Alone, the plain loop makes only its first run.
  bool is_one_call = false;  ///< The case has Iterations(1), so its first call is its figure.
  // closed:
  double background = 0;  ///< Cores used between its turns, for each thread of its team.
  // sampled:
  Sharing sharing = Sharing::none;  ///< What this turn would have allowed.
  /// It counts steps. When ready, it is the case's first run; when closed, that of
  /// lockstep::measure.
  Turn turn{};
  std::string throttling{};  ///< Why the GPU's clocks were held down before or after it, if so.
  // to inspect and listen:
  Environment settings{};               ///< A digest of each value.
  std::vector<std::string> tunables{};  ///< The names of MPI's control variables.
  std::string executable_digest{};      ///< From rank 0.
  std::string invitation{};             ///< This is the endpoint at which its children call it.
};

struct MissingField : Error {
  using Error::Error;
};

/// These take a Hello, a Request or a Reply. `decode` throws an Error for any other text.
template <class Message>
std::string encode(const Message& message);
template <class Message>
Message decode(const std::string& line);

/// Makes `total` speak for the ranks of `other` as well, in any order.
///
/// For each stratum of a turn it keeps the slowest rank's time, and the ranks' mean for each phase.
/// The turn counts as throttled if any rank's GPU was. The workload is the lowest rank's.
void merge(Reply& total, Reply other);

}  // namespace lockstep::protocol
