// Kokkos Tools' space-time stack. Its top-down tree is summed by label, as the kernel timer does.

#include <string>
#include <string_view>

#include "formats/formats.hpp"
#include "formats/lines.hpp"
#include "formats/profile.hpp"

namespace lockstep::readers {

void read_space_time_stack(std::string_view log, RunBuilder& builder) {
  if (!contains(log, "TOP-DOWN TIME TREE")) return;
  // Then come shares, a region's rate of kernels, and the number of calls.
  static const RE2 node(
      R"([|\s]*\|->\s+(\S+) sec(?:\s+\S*%)+(?:\s+(?:-+|\S+e[-+]\d+|-?nan|inf))?\s+\d+\s(.*)\s\[(\w+)\])");
  ProfileTable profile;
  std::size_t tree_line = 0;
  for (Lines line(log); line.next();) {
    const std::string_view text = line.text();
    std::string seconds;
    std::string name;
    std::string kind;
    if (const auto total = to_number(word_after(line.words(), "TIME:"));
        total && text.starts_with("TOTAL TIME:")) {
      profile.add_total(line.number(), "total", *total);
    } else if (text.starts_with("TOP-DOWN TIME TREE")) {
      builder.saw_format("Kokkos Tools");
      tree_line = line.number();
    } else if (tree_line == 0) {
      continue;
    } else if (text.starts_with("BOTTOM-UP") || text.starts_with("END KOKKOS")) {
      profile.close(builder);
      tree_line = 0;
    } else if (matches(text, node, &seconds, &name, &kind) && to_number(seconds)) {
      profile.add(line.number(), is_among(kind, " region copy ") ? kind : "kernel", trimmed(name),
                  to_number(seconds).value());
    } else if (contains(text, "|->")) {
      builder.refuse(line.number(), "the row " + excerpt(text) + " is cut off, or damaged");
    }
  }
  if (tree_line > 0) profile.close(builder);
}

}  // namespace lockstep::readers
