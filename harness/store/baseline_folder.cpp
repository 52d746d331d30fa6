#include "store/baseline_folder.hpp"

#include <algorithm>
#include <cctype>
#include <format>

#include "base/error.hpp"
#include "base/text.hpp"
#include "store/baseline_json.hpp"
#include "store/locks.hpp"

namespace lockstep {
namespace {

/// File names are HARDWARE--SHAPE.json or HARDWARE--SHAPE--LABEL.json. Without timings, they start
/// with resources--ARCHITECTURES instead, and for result files with files--FORMAT.
constexpr std::string_view separator = "--";

std::string slug(std::string text) {
  for (char& c : text) {
    const auto byte = static_cast<unsigned char>(c);
    c = std::isalnum(byte) != 0 ? static_cast<char>(std::tolower(byte)) : ' ';
  }
  return join(split(text, ' '), "-");
}

std::string file_name(const Baseline& baseline, const std::string& label) {
  const Fingerprint& print = baseline.run.fingerprint;
  std::string hardware;
  for (const auto& [name, value] : print.hardware) {
    hardware += value + (name == "cpus" ? "cpu " : " ");
  }
  const Shape& shape = print.shape;
  std::vector<std::string> parts = {slug(hardware),
                                    slug(std::format("{} {}x{}x{}", shape.backend, shape.nodes,
                                                     shape.ranks_per_node, shape.threads))};
  if (shape.nodes == 0) parts = {hardware.empty() ? "files" : slug(hardware), slug(shape.backend)};
  if (baseline.run.cases.empty()) parts = {"resources", slug(shape.backend)};
  if (!label.empty()) parts.push_back(label);
  return join(parts, separator) + ".json";
}

/// It gives nothing if it is not a baseline's name.
std::optional<std::string> label_in(const fs::path& file) {
  const std::string stem = file.stem();
  const std::size_t shape = stem.find(separator);
  if (file.extension() != ".json" || shape == std::string::npos) return std::nullopt;
  const std::size_t label = stem.find(separator, shape + separator.size());
  return label == std::string::npos ? "" : stem.substr(label + separator.size());
}

}  // namespace

BaselineFolder::BaselineFolder(fs::path folder, std::string label)
    : folder_(std::move(folder)), label_(std::move(label)) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.' || c == '+';
  };
  if (!std::ranges::all_of(label_, is_plain)) {
    throw Error(ExitCode::usage,
                std::format("the label '{}' cannot be part of a file name", label_),
                "Use letters, digits and - _ . + only.");
  }
  if (fs::exists(folder_) && !fs::is_directory(folder_)) {
    throw Error(ExitCode::usage, folder_.string() + " is not a folder",
                "--baselines takes the folder that holds the baselines.");
  }
}

std::vector<StoredBaseline> BaselineFolder::all() const {
  std::vector<StoredBaseline> found;
  if (!fs::exists(folder_)) return found;
  for (const fs::path& file : fs::directory_iterator(folder_)) {
    if (label_in(file) != label_) continue;
    const auto text = read_file(file);
    if (!text) {
      throw Error(ExitCode::usage, "cannot read the baseline " + file.string(),
                  "Check its permissions.");
    }
    found.push_back({file, baseline_from_json(*text, file)});
  }
  std::ranges::sort(found, std::greater(), [](const StoredBaseline& stored) {
    return stored.baseline.recorded.front() + stored.path.string();
  });
  return found;
}

std::optional<StoredBaseline> BaselineFolder::find(const Fingerprint& print) const {
  for (StoredBaseline& stored : all()) {
    const Fingerprint& theirs = stored.baseline.run.fingerprint;
    if (theirs.hardware == print.hardware && theirs.shape == print.shape) return std::move(stored);
  }
  return std::nullopt;
}

std::optional<StoredBaseline> BaselineFolder::find_from_other_hardware(
    const Fingerprint& print) const {
  for (StoredBaseline& stored : all()) {
    Shape theirs = stored.baseline.run.fingerprint.shape;
    theirs.threads = print.shape.threads;  // By default, that follows the hardware.
    if (stored.baseline.run.fingerprint.hardware != print.hardware && theirs == print.shape) {
      return std::move(stored);
    }
  }
  return std::nullopt;
}

std::optional<StoredBaseline> BaselineFolder::find_with_kernels(
    const std::vector<KernelResources>& kernels) const {
  for (StoredBaseline& stored : all()) {
    const std::vector<KernelResources>& theirs = stored.baseline.run.resources.kernels;
    if (std::ranges::find_first_of(theirs, kernels, {}, &KernelResources::arch,
                                   &KernelResources::arch) != theirs.end()) {
      return std::move(stored);
    }
  }
  return std::nullopt;
}

fs::path BaselineFolder::save(const Baseline& baseline) const {
  fs::create_directories(folder_);
  const FolderLock own(folder_);
  const auto existing = find(baseline.run.fingerprint);
  fs::path file = existing ? existing->path : folder_ / file_name(baseline, label_);
  // Two keys may differ only in what a file's name leaves out.
  while (!existing && fs::exists(file)) file = folder_ / ("other-" + file.filename().string());
  write_file_atomically(file, baseline_to_json(baseline));
  return file;
}

StoredBaseline BaselineFolder::amend(const StoredBaseline& read,
                                     const std::function<void(StoredBaseline&)>& change) const {
  const FolderLock own(folder_);
  std::optional<StoredBaseline> now = find(read.baseline.run.fingerprint);
  if (!now || now->baseline.recorded.front() != read.baseline.recorded.front() ||
      now->baseline.worker_id != read.baseline.worker_id) {
    throw Error(ExitCode::usage, read.path.string() + " was replaced or removed during this run",
                "Nothing was added to it.");
  }
  change(*now);
  write_file_atomically(now->path, baseline_to_json(now->baseline));
  return std::move(*now);
}

}  // namespace lockstep
