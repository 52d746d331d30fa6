#include "build/build_cache.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "base/error.hpp"
#include "base/process/console.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"
#include "build/libraries.hpp"
#include "store/build_record.hpp"
#include "store/locks.hpp"

namespace lockstep {
namespace {

std::string key_of(const BuildJob& job) {
  constexpr int cache_version = 3;  // Raise it when earlier builds will no longer do.
  return digest(std::format("{}\n{}", cache_version, join(job.inputs, "\n")));
}

fs::path file_of(const BuildJob& job, const char* extension) {
  return cache_folder() / "builds" / (key_of(job) + extension);
}

std::set<std::string>& failed_in_this_run() {
  static std::set<std::string> keys;
  return keys;
}

std::string stamp_of(const fs::path& file) {
  std::error_code gone;
  const std::uintmax_t size = fs::file_size(file, gone);
  return std::format("{} {}", size, fs::last_write_time(file, gone).time_since_epoch().count());
}

/// A node that may not build may also lack what the build read, or have another system.
bool has_changed(const BuildInput& input, const BuildPolicy& policy) {
  if (stamp_of(input.path) == input.stamp) return false;
  std::error_code hidden;
  if (!policy.allowed && (!fs::exists(input.path, hidden) || belongs_to_system(input.path)))
    return false;
  return digest_of_file(input.path) != input.digest;
}

bool is_stale(const BuildRecord& record, const BuildJob& job, const BuildPolicy& policy) {
  for (const auto& [name, value] : job.context) {
    if (record.context.contains(name) && record.context.at(name) != value) return true;
  }
  return std::ranges::any_of(record.inputs,
                             [&](const BuildInput& input) { return has_changed(input, policy); });
}

/// It gives nothing if what the record names is gone or damaged.
std::optional<Build> open(const BuildRecord& record, const BuildJob& job) {
  Build build;
  build.log = file_of(job, ".log");
  build.unused_options = record.unused_options;
  build.inputs = record.inputs;
  build.outputs = record.outputs;
  build.sources = record.sources;
  build.state = record.failure.empty() ? Build::State::built : Build::State::broken;
  if (!record.failure.empty()) {
    build.problem = record.failure + "\nThe whole log is " + build.log.string();
  } else if (!record.checkout.empty()) {
    build.checkout = cache_folder() / "checkouts" / record.checkout / checkout_name;
    if (!fs::is_directory(build.checkout)) return std::nullopt;
  } else {
    build.worker = find_kept_worker(record.worker_id, record.worker_name, KeptFor::build);
    if (!build.worker) return std::nullopt;
  }
  return build;
}

std::optional<Build> find(const BuildJob& job, const BuildPolicy& policy) {
  const fs::path file = file_of(job, ".json");
  std::optional<BuildRecord> record = build_from_json(read_file(file).value_or(""));
  const bool try_again = policy.allowed && !failed_in_this_run().contains(key_of(job));
  if (!record || (try_again && !record->failure.empty())) return std::nullopt;
  if (is_stale(*record, job, policy)) {
    forget_build(job);  // Otherwise a --build-only, which cannot tell, would find nothing to do.
    return std::nullopt;
  }
  try {
    record->context.insert(job.context.begin(), job.context.end());
    write_to_cache(file, build_to_json(*record));  // That also notes its use, for pruning.
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a read-only cache serves as well.
  }
  return open(*record, job);
}

Build make(const BuildJob& job) {
  const auto host = reserve_host_for(HostUse::building);
  BuildRecord record;
  record.description = hide_secrets(job.description);
  record.context = job.context;
  announce("building " + record.description);
  BuildSandbox sandbox(job.area, job.environment);
  try {
    job.build(sandbox, record);
    const UsedFiles outside = sandbox.outside_files();
    record.outputs = {outside.written.begin(), outside.written.end()};
    for (const fs::path& file : outside.read) {
      BuildInput& input =
          record.inputs.emplace_back(BuildInput{file, stamp_of(file), digest_of_file(file)});
      // The build may have read either content, so no later one counts as the same.
      if (sandbox.has_changed_meanwhile(file)) input = {file, "", ""};
    }
  } catch (const BuildFailed& failure) {
    record.failure = failure.what;
    failed_in_this_run().insert(key_of(job));
  }
  write_to_cache(file_of(job, ".log"), sandbox.log());
  write_to_cache(file_of(job, ".json"), build_to_json(record));
  Build build = open(record, job).value();
  build.fresh = true;
  return build;
}

}  // namespace

Build obtain_build(const BuildJob& job, const BuildPolicy& policy) {
  hold_cache();
  if (auto build = find(job, policy)) return std::move(*build);
  if (!policy.allowed) {
    Build missing;
    missing.problem =
        "is not in the cache, and --no-build is set\n"
        "Run the same command with --build-only where there are compilers.";
    return missing;
  }
  const CacheLock own = CacheLock::take(key_of(job), CacheLock::Kind::exclusive, [&] {
    announce("waiting for another run to build " + hide_secrets(job.description));
  });
  if (auto build = find(job, policy)) return std::move(*build);
  return make(job);
}

void forget_build(const BuildJob& job) {
  std::error_code read_only;
  fs::remove(file_of(job, ".json"), read_only);
}

}  // namespace lockstep
