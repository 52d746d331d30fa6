#pragma once

/// This file describes what the tracer leaves in a folder: a file for each process, in which each
/// entry is a Use, a real path and a zero byte.
namespace lockstep::file_trace {

inline constexpr const char* folder_variable = "LOCKSTEP_FILE_TRACE";

enum class Use : char { read = 'r', writable = 'w', run = 'x' };

}  // namespace lockstep::file_trace
