#pragma once

#include <string>
#include <string_view>
#include <vector>

/// This says what the compiler said of a source file's GPU kernels. It is kept in a section of the
/// object file, so the linker gathers the records of just the code that it links, and they go
/// wherever the worker is installed, copied or kept.
///
/// Only facts are recorded. Names and block sizes are worked out on reading, so that one release's
/// rules apply to both sides.
namespace lockstep::capture {

inline constexpr std::string_view section_name = ".lockstep.resources";
inline constexpr int record_version = 1;
inline constexpr int warp_size = 32;

/// This is the occupancy calculator's answer for one block size.
struct Residency {
  int blocks = 0;  ///< So many fit on one multiprocessor.
  std::string limited_by;
};

/// A limit that is not set is 0.
struct CompiledKernel {
  std::string symbol;  ///< It is demangled in a finished record.
  std::string arch;    ///< It is such as "sm_90".
  int registers = 0;
  int spill_store_bytes = 0;
  int spill_load_bytes = 0;
  int stack_bytes = 0;
  int shared_bytes = 0;
  int barriers = 0;
  std::string code;  ///< This is a digest of its machine code. A record may lack it.

  int max_threads = 0;  ///< It comes from __launch_bounds__, unless ptxas ignored it.
  int min_blocks = 0;
  int max_registers = 0;       ///< It comes from __maxnreg__.
  int flag_max_registers = 0;  ///< It comes from -maxrregcount.

  int threads_per_multiprocessor = 0;
  int max_blocks = 0;  ///< So many fit on one multiprocessor, registers and threads aside.
  std::vector<Residency> residency;  ///< There is one for blocks of 1, 2, ... warps.
};

struct CaptureRecord {
  int format_version = record_version;
  std::string source;   ///< This is the file's name, without its folder.
  std::string toolkit;  ///< It is such as "13.0.88".
  int kokkos_version = 0;
  bool relocatable = false;
  std::string fault;  ///< This says why the kernels' figures could not be had.
  std::vector<CompiledKernel> kernels;
};

/// Gives one line of JSON.
std::string encode(const CaptureRecord& record);

/// Gives the records in a section. Throws an Error that names `file_name` if one is damaged or too
/// new.
std::vector<CaptureRecord> decode_records(const std::string& section, const std::string& file_name);

}  // namespace lockstep::capture
