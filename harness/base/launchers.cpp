#include "base/launchers.hpp"

#include <algorithm>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"

namespace lockstep {
namespace {

constexpr std::string_view placeholder = "{local_rank";

/// This is some text, or a placeholder with its choices, if it has any.
struct Piece {
  std::string text;
  bool varies = false;
  std::vector<std::string> choices{};
  bool is_rank_id = false;
};

std::vector<Piece> pieces_of(const std::string& value) {
  std::vector<Piece> pieces;
  std::size_t done = 0;
  for (std::size_t open = value.find(placeholder); open != std::string::npos;
       open = value.find(placeholder, done)) {
    if (open > done) pieces.push_back({value.substr(done, open - done)});
    const std::size_t rest = open + placeholder.size();
    const std::size_t close = value.find('}', rest);
    const std::string list = value.substr(rest, close - rest);
    const bool has_choices = list.starts_with(':') &&
                             (list + "|").find("||") == std::string::npos && list.size() > 1 &&
                             list[1] != '|';
    const bool is_rank_id =
        value.compare(open, rank_id_placeholder.size(), rank_id_placeholder) == 0;
    if (close == std::string::npos || !(list.empty() || has_choices || is_rank_id)) {
      throw Error(ExitCode::usage, "the value '" + value + "' has a malformed {local_rank}",
                  "Write {local_rank}, or choices such as {local_rank:mlx5_0:1|mlx5_3:1}.");
    }
    pieces.push_back({{}, true, split(has_choices ? list.substr(1) : "", '|'), is_rank_id});
    done = close + 1;
  }
  if (done < value.size() || pieces.empty()) pieces.push_back({value.substr(done)});
  return pieces;
}

std::string shell_word(const Piece& piece) {
  if (!piece.varies) return shell_quote(piece.text);
  if (piece.is_rank_id) return R"sh("$(uname -n)-$$")sh";
  if (piece.choices.empty()) return R"("$local_rank")";
  std::string words;
  for (const std::string& choice : piece.choices) words += " " + shell_quote(choice);
  return R"("$(set --)" + words + R"sh(; shift $((local_rank % $#)); printf %s "$1")")sh";
}

}  // namespace

const std::vector<Launcher>& launchers() {
  // Slurm comes last: under another launcher in an allocation, its variables are a daemon's.
  static const std::vector<Launcher> all = {
      {.name = "Open MPI",
       .local_rank = "OMPI_COMM_WORLD_LOCAL_RANK",
       .forwarded_prefix = "OMPI_",
       .forwarding_command = "mpirun",
       .forwarding_flag = "-x",
       .bookkeeping = {"OMPI_MCA_orte_", "OMPI_MCA_ess", "OMPI_MCA_pmix", "OMPI_MCA_initial_wdir",
                       "OMPI_MCA_num_procs", "OMPI_MCA_cpu_type", "OMPI_MCA_shmem_RUNTIME",
                       "OMPI_MCA_PREFIXES", "OMPI_MCA_opal_precondition", "PRTE_MCA_ess",
                       "PRTE_MCA_prte_"}},
      {.name = "Hydra",
       .local_rank = "MPI_LOCALRANKID",
       .bookkeeping = {"I_MPI_HYDRA_UUID", "I_MPI_HYDRA_HOST_FILE",
                       "MPIR_CVAR_CH3_INTERFACE_HOSTNAME"}},
      {.name = "MVAPICH2", .local_rank = "MV2_COMM_WORLD_LOCAL_RANK"},
      // It fills the job's nodes and cores from the first, whatever else runs there.
      {.name = "PALS",
       .local_rank = "PALS_LOCAL_RANKID",
       // A copy of the worker would lose what lies beside it.
       .settings = {{"PALS_TRANSFER", "0"}, {"PALS_ENVALL", "1"}}},
      // The plug-in lets the owner of an instance name a job's cores, even if they are in use.
      {.name = "Flux",
       .local_rank = "FLUX_TASK_LOCAL_ID",
       .program = "flux run",
       .place_query = R"sh([ "$FLUX_TASK_RANK" != 0 ] || {
         flux jobtap list | grep -q alloc-bypass || flux jobtap load alloc-bypass.so || exit
         printf place=; flux job info "$FLUX_JOB_ID" R | sed -E 's/("(starttime|expiration)": *)[0-9.e+]+/\10/g'; })sh",
       .place_flag = "--setattr=system.alloc-bypass.R=",
       .users_place_flags = {"--setattr=system.alloc-bypass"},
       .bookkeeping = {"OMPI_MCA_btl_vader_backing_directory",
                       "OMPI_MCA_btl_sm_backing_directory"}},
      {.name = "Slurm",
       .local_rank = "SLURM_LOCALID",
       .forwarded_prefix = "SLURM_",
       // Otherwise srun waits for the other side's CPUs, and the other ranks outlive one that
       // fails.
       .settings = {{"SLURM_OVERLAP", "1"}, {"SLURM_KILL_BAD_EXIT", "1"}},
       .program = "srun",
       .place_query = R"sh([ "$SLURM_PROCID" != 0 ] || echo "place=$SLURM_STEP_NODELIST")sh",
       .place_flag = "--nodelist=",
       .users_place_flags = {"-w", "--nodel", "-r", "--relative", "-F", "--nodef", "--het-group",
                             ":"},
       .bookkeeping = {"FI_CXI_COLL_JOB", "FI_CXI_COLL_FABRIC_MGR_URL", "FI_CXI_COLL_MCAST_TOKEN",
                       "FI_CXI_HWCOLL_"}}};
  return all;
}

bool is_bookkeeping(std::string_view variable) {
  const auto is_prefix = [&](const std::string& start) { return variable.starts_with(start); };
  return std::ranges::any_of(launchers(), [&](const Launcher& launcher) {
    return std::ranges::any_of(launcher.bookkeeping, is_prefix);
  });
}

bool varies_by_job(std::string_view variable) {
  if (variable.ends_with("_CACHE_DIR") || variable.ends_with("_CACHE_PATH")) return true;
  // A scheduler names the GPUs that it has given the job.
  if (variable.ends_with("_VISIBLE_DEVICES") || variable == "ZE_AFFINITY_MASK") {
    return !variable.starts_with("KOKKOS_");
  }
  return is_bookkeeping(variable);
}

std::vector<std::string> forwarded_names(const std::string& name) {
  std::vector<std::string> names = {name};
  for (const Launcher& launcher : launchers()) {
    if (!launcher.forwarded_prefix.empty()) names.push_back(launcher.forwarded_prefix + name);
  }
  return names;
}

std::string first_set_of(const std::vector<std::string>& names, const std::string& otherwise) {
  std::string text;
  for (const std::string& name : names) text += (text.empty() ? "${" : "-${") + name + ":";
  return text + otherwise + std::string(names.size(), '}');
}

bool depends_on_local_rank(const std::string& value) {
  return value.find(placeholder) != std::string::npos;
}

std::string value_for_local_rank(const std::string& value, int local_rank) {
  std::string text;
  for (const Piece& piece : pieces_of(value)) {
    if (!piece.varies) {
      text += piece.text;
    } else if (piece.choices.empty()) {
      text += std::to_string(local_rank);
    } else {
      text += piece.choices[static_cast<std::size_t>(local_rank) % piece.choices.size()];
    }
  }
  return text;
}

std::string local_rank_assignment() {
  std::vector<std::string> variables;
  for (const Launcher& launcher : launchers()) variables.push_back(launcher.local_rank);
  return "local_rank=" + first_set_of(variables, "-0");
}

std::string export_line(const std::string& name, const std::string& value) {
  std::string line = "export " + shell_quote(name) + "=";
  for (const Piece& piece : pieces_of(value)) line += shell_word(piece);
  return line;
}

}  // namespace lockstep
