#include "model/fingerprint.hpp"

#include "base/launchers.hpp"
#include "base/text.hpp"

namespace lockstep {
namespace {

Properties flatten(const Fingerprint& print) {
  Properties facts = print.software;
  for (const auto& [name, value] : print.hardware) facts["hardware." + name] = value;
  facts["shape"] = describe(print.shape);
  return facts;
}

}  // namespace

std::vector<Difference> differences(const Properties& old_facts, const Properties& new_facts) {
  std::map<std::string, Difference> both;
  for (const auto& [name, value] : old_facts) both[name].old_value = value;
  for (const auto& [name, value] : new_facts) both[name].new_value = value;
  std::vector<Difference> found;
  for (const auto& [name, fact] : both) {
    if (fact.old_value != fact.new_value) found.push_back({name, fact.old_value, fact.new_value});
  }
  return found;
}

std::vector<Difference> differences(const Fingerprint& old_print, const Fingerprint& new_print) {
  std::vector<Difference> found = differences(flatten(old_print), flatten(new_print));
  // A worker says more of itself than can be seen of a program from outside.
  const bool is_mixed = (old_print.shape.nodes == 0) != (new_print.shape.nodes == 0);
  std::erase_if(found, [&](const Difference& change) {
    if (is_mixed && !change.name.starts_with("env.") &&
        (change.name == "shape" || change.name.starts_with("library.") ||
         change.old_value.empty() || change.new_value.empty()))
      return true;
    constexpr std::string_view variable = "env.";
    if (change.name.starts_with(variable))
      return varies_by_job(change.name.substr(variable.size()));
    // Not every worker tells of these.
    return (change.name == transport_files_fact || change.name == "kokkos.version") &&
           (change.old_value.empty() || change.new_value.empty());
  });
  return found;
}

std::string describe(const Shape& shape) {
  if (shape.nodes == 0) {
    const bool was_run = shape == Shape::of_command() || shape == Shape::of_unlinked() ||
                         shape.backend.ends_with(Shape::of_files("").backend);
    return (was_run || shape.backend.empty() ? "" : "compiled for ") + shape.backend;
  }
  return join({shape.backend, counted(shape.nodes, "node"),
               counted(shape.ranks_per_node, "rank") + " a node",
               counted(shape.threads, "thread") + " a rank"},
              ", ");
}

}  // namespace lockstep
