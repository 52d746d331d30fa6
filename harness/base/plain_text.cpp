#include "base/plain_text.hpp"

#include <fcntl.h>
#include <iconv.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "base/files.hpp"

namespace lockstep {
namespace {

std::size_t line_after(std::string_view text) {
  return 1 + static_cast<std::size_t>(std::ranges::count(text, '\n'));
}

std::string from_utf16(std::string& bytes, const std::string& file_name) {
  iconv_t converter = ::iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw fault_at(file_name, 1, "this system cannot read UTF-16", "Save the file as UTF-8.");
  }
  std::string text(bytes.size() / 2 * 3, '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  ::iconv(converter, &from, &unread, &to, &room);
  ::iconv_close(converter);
  text.resize(text.size() - room);
  if (unread > 0) throw fault_at(file_name, line_after(text), "the UTF-16 is damaged or cut off");
  return text;
}

/// Says how much of the start is printable ASCII, tabs and line ends.
std::size_t plain_length(std::string_view text) {
  const auto is_odd = [](signed char c) { return c < ' ' && c != '\n' && c != '\t'; };
  return static_cast<std::size_t>(std::ranges::find_if(text, is_odd) - text.begin());
}

/// Gives the length of the terminal code at the start of `text`, such as ESC [ 1 ; 3 2 m.
std::size_t escape_length(std::string_view text) {
  const std::size_t start = text.starts_with("\x1B[") ? 2 : 1;
  std::size_t end = start;
  while (end < text.size() && text[end] >= ' ' && text[end] < '@') ++end;
  return end < text.size() && text[end] >= '@' ? end + 1 : start;
}

/// Says what the odd character at the start of `text` becomes, with 0 for nothing, and its length.
std::pair<char, std::size_t> plain_form(std::string_view text) {
  if (text.starts_with('\x1B')) return {0, escape_length(text)};
  if (text.starts_with("\r\r")) return {0, 1};
  if (text.starts_with("\r\n")) return {'\n', 2};
  if (text.starts_with('\r')) return {'\n', 1};
  if (text.starts_with('\x1A')) return {0, 1};  // This character ends a DOS file.
  if (text.starts_with("\xC2\xA0")) return {' ', 2};
  if (text.starts_with("\xE2\x80\xAF")) return {' ', 3};
  if (text.starts_with("\xEF\xBB\xBF") || text.starts_with("\xE2\x80\x8B")) return {0, 3};
  return {text.front(), 1};
}

bool is_fence(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t>"), line.size()));
  return (line.starts_with("```") && line.find('`', line.find_first_not_of('`')) >= line.size()) ||
         (line.starts_with("~~~") && !line.starts_with("~~~~"));
}

}  // namespace

Error fault_at(const std::string& file_name, std::size_t line, const std::string& cause,
               const std::string& next_step) {
  return {ExitCode::usage, file_name + ":" + std::to_string(line) + ": " + cause, next_step};
}

std::string plain_text(std::string bytes, const std::string& file_name) {
  if (bytes.starts_with("\x1F\x8B")) {
    throw fault_at(file_name, 1, "the file is compressed",
                   "Unpack it, or name it as <(zcat FILE).");
  }
  const bool is_utf16 = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  std::string text = is_utf16 ? from_utf16(bytes, file_name) : std::move(bytes);

  const std::string_view all = text;
  std::size_t kept = 0;
  for (std::size_t next = 0; next < all.size();) {
    if (const std::size_t plain = plain_length(all.substr(next)); plain > 0) {
      if (kept < next) std::memmove(&text[kept], &text[next], plain);
      kept += plain;
      next += plain;
      continue;
    }
    if (all[next] == '\0') {
      throw fault_at(file_name, line_after(all.substr(0, kept)),
                     "there is a zero byte, so this is no text, or is damaged",
                     "Save it as UTF-8, or as UTF-16 with a byte-order mark.");
    }
    const auto [plain, length] = plain_form(all.substr(next));
    if (plain != 0) text[kept++] = plain;
    next += length;
  }
  text.resize(kept);
  return text;
}

std::string read_plain_text(const fs::path& path, std::size_t max_mebibytes) {
  const auto require = [&](bool worked) {
    if (worked) return;
    throw Error(ExitCode::usage, "cannot read " + path.string() + ": " + std::strerror(errno),
                "Check the path.");
  };
  const auto require_room = [&](std::uintmax_t size) {
    if (size <= max_mebibytes << 20) return;
    throw Error(ExitCode::usage, path.string() + " is over " + std::to_string(max_mebibytes) +
                                     " MiB, the limit for such a file");
  };
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  require(static_cast<bool>(file));
  std::string bytes;
  std::error_code is_a_pipe;
  if (const auto size = fs::file_size(path, is_a_pipe); !is_a_pipe) {
    require_room(size);
    bytes.reserve(size);
  }
  std::array<char, 1 << 16> chunk{};
  while (const ssize_t count = ::read(file.get(), chunk.data(), chunk.size())) {
    require(count > 0);
    bytes.append(chunk.data(), static_cast<std::size_t>(count));
    require_room(bytes.size());
    // A device may never end, and what is no text need not be read to its end.
    if (bytes.starts_with('\0')) break;
  }
  return plain_text(std::move(bytes), path.string());
}

std::string within_fences(std::string text) {
  if (text.find("```") == std::string::npos && text.find("~~~") == std::string::npos) return text;
  std::string fenced;
  std::string unfenced;  // A paste may have taken only one of them along.
  std::size_t fences = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    rest.remove_prefix(line.size());
    const bool fence = is_fence(line);
    fences += fence ? 1 : 0;
    fenced += !fence && fences % 2 == 1 ? line : "\n";
    unfenced += fence ? "\n" : line;
  }
  return fences > 0 && fences % 2 == 0 ? fenced : unfenced;
}

}  // namespace lockstep
