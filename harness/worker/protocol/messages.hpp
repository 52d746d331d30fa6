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

/// This says how long a turn should last. This is the longest tick of a usual Linux kernel: shorter
/// turns would differ by whether a tick fell in them.
inline constexpr double turn_seconds = 0.004;

/// Google Benchmark runs a case for its least time, half a second, times this.
inline constexpr double usual_min_time = 0.5;
inline constexpr double min_time_overshoot = 1.4;

/// This says how sides run a long loop that cannot be paused: one after the other; all at once, in
/// slots of time; or all at once, on one CPU. A side that allows one of these allows those before
/// it.
enum class Sharing { none, slots, one_cpu };

/// This is a rank's first message.
struct Hello {
  int protocol = version;
  int rank = 0;
  int ranks = 1;
  int threads = 1;
  std::string host;
  std::vector<int> cpus;
  std::string gpu;       ///< It is its address, or nothing if the rank uses none.
  std::string gpu_arch;  ///< It is such as "sm_90".
  bool sees_throttling = false;
  /// This says why it has no GPU, if it needs one. It cannot be timed then.
  std::string missing_gpu;
  bool broken_driver = false;  ///< That is for a fault, and not for the lack of one.
  std::string gpu_vendor;      ///< It is that of the GPU that it has or lacks.
  bool has_fabric = false;     ///< Its host has InfiniBand or Slingshot adapters.

  // Only rank 0 sends the rest.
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
    inspect,        ///< Before the tree, this asks which settings the rank has.
    listen,         ///< Before the tree, the rank gets ready for children.
    join,           ///< The rank takes a place in the tree.
    count,          ///< Between cases, the rank reads the network's counters.
    status_request  ///< After a time-out, this asks on the control socket what the rank is doing.
  };
  Kind kind = Kind::unknown;
  // These fields go with `open`.
  std::string case_name{};
  int first_cpu = 0;        ///< This says where among its allowed CPUs the rank's threads wake.
  bool cold_cache = false;  ///< Flush the GPU's cache before each iteration.
  int data_offset = -1;     ///< The set-up's heap begins at this place in a page, unless it is -1.
  bool profiled = false;    ///< It is set also for each turn that is to be in the profile.
  bool seeks_hot_loop = false;
  bool is_known_loop = false;  ///< It is a plain loop that works, so it needs no first run.
  /// If it is not 0, a benchmark that fixes its Iterations has so many in this first run or turn.
  std::int64_t own_iterations = 0;

  // These fields go with `turn`.
  std::int64_t iterations = 0;
  std::int64_t warm_up = 0;  ///< So many untimed iterations come before the timed ones.
  bool rewind = false;       ///< Start from the snapshot.
  /// This is a plain loop's least time, if it is given no iterations.
  double seconds = turn_seconds / 2;
  Sharing sharing = Sharing::none;
  int slot = 0;  ///< This is this side's number, among the sides that share.
  int slots = 1;
  // This field goes with `inspect`.
  std::vector<std::string> settings{};
  bool list_tunables = false;
  // These fields go with `join`.
  std::string parent{};  ///< It is its endpoint, or nothing for the harness.
  int children = 0;
  int cpu_offset = 0;  ///< From now on, the rank adds this to first_cpu.
  bool counts_for_host = false;
};

/// This holds what one rank has to say that cannot be merged. No turn has any.
struct RankReport {
  int rank = 0;
  /// When it is ready, this counts all that use its GPU, itself included, or is -1 if that is
  /// unknown.
  int gpu_processes = 0;
  /// When it has closed, this is its own time for a step, or 0 if it took no part.
  double seconds = 0;
  std::int64_t peak_bytes = 0;
  std::vector<AdapterCounters> adapters{};  ///< They answer `count`.
  std::string profile{};                    ///< When closed, if it was profiled.
  std::int64_t counted_steps = 0;           ///< The counts in it are of so many steps.
};

struct Reply {
  /// `divided` is for ranks that gave different kinds. `idle` and `busy` answer a status request.
  enum class Kind { unknown, ready, sampled, closed, skipped, failed, divided, idle, busy };
  Kind kind = Kind::unknown;
  std::string reason{};  ///< When the rank is busy, this is the MPI function that it is in, if any.
  int rank = 0;          ///< This is the lowest of those that it speaks for.
  int ranks = 1;
  std::vector<RankReport> reports{};
  std::vector<std::string> stack{};  ///< When the rank is busy, these are the functions that it is
                                     ///< in, the innermost first.

  // These fields go with `ready`.
  Workload workload{};
  std::int64_t replay_steps = 0;  ///< It is 0 if all steps are alike.
  std::int64_t iterations_per_step = 1;
  bool plain_loop = false;   ///< Each turn is a whole run of Google Benchmark's loop.
  bool counts_steps = true;  ///< If not, a turn goes by Request::seconds.
  /// This says how long it runs alone, or 0 if every turn is such a run.
  double min_time = usual_min_time;
  std::int64_t fixed_steps = 0;   ///< In place of that, if the case says.
  bool fixes_iterations = false;  ///< Alone, the plain loop makes only its first run.
  bool is_one_call = false;       ///< The case has Iterations(1), so its first call is its figure.
  bool is_shortened = false;      ///< The first run has obeyed Request::own_iterations.
  // These fields go with `closed`.
  double background = 0;  ///< Cores used between its turns, for each thread of its team.
  HotLoop hot_loop{};     ///< Rank 0 gives it, if it was sought.
  // These fields go with `sampled`.
  bool seeks_hot_loop = false;      ///< It needs more turns for that.
  Sharing sharing = Sharing::none;  ///< This says what this turn or first run would have allowed.
  /// It counts steps. When ready, it is the case's first run; when closed, that of
  /// lockstep::measure.
  Turn turn{};
  /// This says why the GPU's clocks were held down before or after it, if so.
  std::string throttling{};
  // These fields answer `inspect` and `listen`.
  Environment settings{};               ///< This holds a digest of each value.
  std::vector<std::string> tunables{};  ///< These are the names of MPI's control variables.
  std::string executable_digest{};      ///< It comes from rank 0.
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
