#pragma once

#include <string>
#include <vector>

#include "model/answer.hpp"
#include "report/document.hpp"

/// Each kind of answer has its sections in a file of its own. A section with nothing to show is
/// left out of every output.
namespace lockstep::report {

Sections sections_of(const Run& run);
Sections sections_of(const Resources& resources);
Sections sections_of(const Comparison& comparison);
Sections sections_of(const Matrix& matrix);
Sections sections_of(const Bisection& bisection);
Sections sections_of(const History& history);
Sections sections_of(const Checkup& checkup);
Sections sections_of(const Summary& summary);
Sections sections_of(const Failure& failure);
Sections sections_of(const CaseList& list);
Sections sections_of(const CacheListing& listing);

/// Gives the verdict in words, as it ends a report in a terminal.
std::string conclusion(const Matrix& matrix);
std::string conclusion(const Bisection& bisection);
std::string conclusion(const History& history);

/// Gives that of the cell that moved most.
Headline headline_of(const Matrix& matrix);
Headline headline_of(const Bisection& bisection);

/// Gives that of the latest change that is as bad as the verdict.
Headline headline_of(const History& history);

/// Gives lines that say what was run. Empty ones are left out.
Section opening_section(const std::vector<std::string>& lines);

/// Adds a line such as "Built with GNU 12.2.0 and Kokkos 4.6.1", for each side if they differ. It
/// leaves out what is not known.
void add_builds(Section& section, const Fingerprint& before, const Fingerprint& after);

/// Gives a text such as "GNU 12.2.0 and Kokkos 4.6.1".
std::string describe_build(const Fingerprint& print);

Section notes_section(const Notes& notes);

// These are in advice.cpp.

/// Gives the best cell for each range of sizes, what speed costs in memory, and lines to paste.
Sections advice_sections(const Matrix& matrix);

/// Gives the first advice that was confirmed, in a sentence, or nothing if none was.
std::string best_settings(const Matrix& matrix);

// These are in network.cpp.

Section traffic_section(const Traffic& traffic);
Section adapters_section(const Comparison& comparison, Basis basis);

/// Gives a sentence on the adapters that fail the gate, or nothing if none does.
std::string idle_adapters(const Comparison& comparison);

// These are in ranking.cpp.

/// Gives one workload's launch configurations, with their kernels' figures.
Section ranking_section(const Ranking& ranking, const Run& run);

// These are in ranks.cpp.

/// Adds a line for each set of ranks that lags in any of the cases; `side` is such as " on the new
/// side".
void add_stragglers(Section& section, const std::vector<const SideSeries*>& cases,
                    const Hosts& hosts, const std::string& side = "");

/// Gives "the peak memory of rank 1 on node7 went from 21.0 MB to 48.2 MB (+129.5%)."
std::string describe_memory(const Comparison& comparison);

// These are in resources.cpp.

Table kernel_table(const std::vector<KernelResources>& kernels, Detail detail);

/// Adds the first of the kernels that changed, old beside new, and a count of the rest.
void add_kernel_changes(Section& section, const std::vector<const Finding*>& rows);

/// Gives "86", "25% (registers)", and "128" or "-" for a block size that is only known at run time.
TableCell registers_cell(const KernelResources& kernel);
TableCell occupancy_cell(const KernelResources& kernel);
std::string format_block_size(const KernelResources& kernel);

// This is in records.cpp.

std::vector<Record> records_of(const Answer::Body& body);

}  // namespace lockstep::report
