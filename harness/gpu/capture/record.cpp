#include "gpu/capture/record.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/text.hpp"

namespace lockstep::capture {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Residency, blocks, limited_by)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompiledKernel, symbol, arch, registers, spill_store_bytes,
                                   spill_load_bytes, stack_bytes, shared_bytes, barriers,
                                   max_threads, min_blocks, max_registers, flag_max_registers,
                                   threads_per_multiprocessor, max_blocks, residency)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CaptureRecord, format_version, source, toolkit, kokkos_version,
                                   relocatable, fault, kernels)

std::string encode(const CaptureRecord& record) {
  nlohmann::json json = record;
  for (std::size_t i = 0; i < record.kernels.size(); ++i)
    json["kernels"][i]["code"] = record.kernels[i].code;
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

std::vector<CaptureRecord> decode_records(const std::string& section,
                                          const std::string& file_name) {
  const auto damaged = [&](const std::string& fault) {
    return Error(ExitCode::failed, "the GPU figures in " + file_name + " are damaged: " + fault,
                 "Build it again.");
  };
  const auto is_whole = [](const CompiledKernel& kernel) {
    return kernel.threads_per_multiprocessor > 0 && !kernel.residency.empty();
  };
  std::vector<CaptureRecord> records;
  for (const std::string& line : split(section, '\n')) {
    try {
      const nlohmann::json json = nlohmann::json::parse(line);
      if (json.at("format_version").get<int>() > record_version) {
        throw Error(ExitCode::usage, file_name + " was built with a newer Lockstep",
                    "Use that release's lockstep command.");
      }
      std::vector<CompiledKernel>& kernels =
          records.emplace_back(json.get<CaptureRecord>()).kernels;
      for (std::size_t i = 0; i < kernels.size(); ++i)
        kernels[i].code = json["kernels"][i].value("code", "");
    } catch (const nlohmann::json::exception& error) {
      throw damaged(error.what());
    }
    if (!std::ranges::all_of(records.back().kernels, is_whole)) throw damaged("no occupancy");
  }
  return records;
}

}  // namespace lockstep::capture
