#include "base/launchers.hpp"

namespace lockstep {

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
                       "OMPI_MCA_PREFIXES", "OMPI_MCA_opal_precondition"}},
      {.name = "Hydra",
       .local_rank = "MPI_LOCALRANKID",
       .bookkeeping = {"I_MPI_HYDRA_UUID", "I_MPI_HYDRA_HOST_FILE",
                       "MPIR_CVAR_CH3_INTERFACE_HOSTNAME"}},
      {.name = "MVAPICH2", .local_rank = "MV2_COMM_WORLD_LOCAL_RANK"},
      {.name = "PALS", .local_rank = "PALS_LOCAL_RANKID"},
      {.name = "Flux", .local_rank = "FLUX_TASK_LOCAL_ID"},
      {.name = "Slurm",
       .local_rank = "SLURM_LOCALID",
       .forwarded_prefix = "SLURM_",
       // Or srun waits for the other side's CPUs, and the other ranks outlive one that fails.
       .settings = {{"SLURM_OVERLAP", "1"}, {"SLURM_KILL_BAD_EXIT", "1"}}}};
  return all;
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

}  // namespace lockstep
