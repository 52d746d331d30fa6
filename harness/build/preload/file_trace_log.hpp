#pragma once

/// This file describes what the tracer leaves in a folder: a file for each process, in which each
/// entry is a Use, a real path and a zero byte.
namespace lockstep::file_trace {

inline constexpr const char* folder_variable = "LOCKSTEP_FILE_TRACE";

enum class Use : char { read = 'r', writable = 'w', run = 'x' };

/// The call tracer leaves the like in this folder. Each entry is a Call, a text and a zero byte.
inline constexpr const char* calls_variable = "LOCKSTEP_FILE_CALLS";

enum class Call : char {
  seek = 's',     ///< It asked for this path, whether or not that exists.
  replace = 'r',  ///< It opened this path, and dropped what that held.
  append = 'a',   ///< It opened this path only to write, whether or not that existed.
  list = 'd',     ///< It read the names in this folder, or those that match this pattern.
  load = 'l',     ///< It asked the loader to search for this library.
  variable = 'v'
};

}  // namespace lockstep::file_trace
