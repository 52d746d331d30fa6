#include "side/footprints/tracer.hpp"

#include <algorithm>
#include <array>

#include "side/kinds.hpp"
#include "side/preload/footprint_log.hpp"

namespace lockstep::footprints {
namespace {

/// Launchers and Lockstep give each job other values of these, which choose no work.
bool is_set_for_each_job(std::string_view variable) {
  constexpr std::array prefixes = {"LOCKSTEP_FILE_", "LOCKSTEP_CACHE", "SLURM_", "PMI",
                                   "FLUX_",          "PBS_",           "LSB_",   "PALS_",
                                   "SSH_",           "HOSTNAME"};
  return std::ranges::any_of(prefixes,
                             [&](const char* each) { return variable.starts_with(each); });
}

/// Here, a link in /proc would lead to Lockstep's own files. The file trace has the program's.
fs::path real_path_of(const fs::path& path) {
  std::error_code absent;
  return is_inside(path, "/proc") ? path : fs::weakly_canonical(path, absent);
}

/// Adds what one process has logged of one image. It gives true if that marked each case's end.
bool add_entered(std::string_view log, const std::vector<Program::Located>& functions,
                 Trace& trace) {
  const bool is_marked = log.size() == (1 + trace.by_case.size()) * functions.size();
  for (std::size_t i = 0; i < log.size(); ++i) {
    if (log[i] == 0) continue;
    const Program::Located function = functions[i % functions.size()];
    trace.entered.insert(function);
    if (!is_marked) {  // Any case may have started this process.
      for (Functions& each : trace.by_case) each.insert(function);
    } else if (i >= functions.size()) {
      trace.by_case[i / functions.size() - 1].insert(function);
    }
  }
  return is_marked;
}

}  // namespace

Tracer::Tracer(Side side, Program& program) : side_(std::move(side)), program_(program) {
  for (const auto& [name, image] : program.images()) {
    std::string plan = image.file().path();
    plan.resize(footprint_log::path_size);
    std::vector<Program::Located> functions;
    for (const binary::Part& part : image.file().parts()) {
      if (!part.is_function) continue;
      functions.push_back({&name, &part});
      plan.append(reinterpret_cast<const char*>(&part.range.begin), sizeof part.range.begin);
    }
    if (functions.empty()) continue;
    write_file(plan_.path() / std::to_string(functions_.size()), plan);
    functions_.push_back(std::move(functions));
  }
}

Trace Tracer::trace(const std::vector<std::string>& names) {
  const TempDir log("drafts", TempDir::IfUnwritable::use_system_folder);
  FileTrace files;
  files.follow_calls();
  Side side = side_;
  side.launch.is_software_known = true;
  Environment& settings = side.launch.rank_environment = files.settings(side.launch.environment);

  settings[footprint_log::plan_variable] = plan_.path();
  settings[footprint_log::log_variable] = log.path();

  Trace trace{driver_for({{std::move(side)}})->run_whole(0, names)};
  read_functions(log.path(), trace);
  trace.calls = read_calls(files);
  return trace;
}

void Tracer::read_functions(const fs::path& log, Trace& trace) const {
  const std::size_t ranks = std::max<std::size_t>(side_.hosts.size(), 1);
  std::vector<std::size_t> processes(functions_.size());
  std::vector<std::size_t> marked(functions_.size());
  trace.by_case.resize(trace.statuses.size());
  for (const fs::path& file : folder_entries(log)) {
    const std::size_t image = std::stoul(file.filename());
    const std::vector<Program::Located>& functions = functions_.at(image);
    const std::string entered = read_file(file).value_or("");
    if (entered.size() < functions.size()) continue;
    ++processes[image];
    if (add_entered(entered, functions, trace)) ++marked[image];
  }
  if (std::ranges::any_of(marked, [&](std::size_t count) { return count < ranks; }))
    trace.by_case.clear();
  for (std::size_t image = 0; image < functions_.size(); ++image) {
    const std::string& name = *functions_[image].front().image;
    // Had an image been initialised before the tracer, its initialisers would be missing.
    const binary::Parts initialisers = program_.images().at(name).initialisers();
    const bool has_all = std::ranges::all_of(initialisers, [&](const binary::Part* part) {
      return trace.entered.contains({&name, part});
    });
    if (has_all && processes[image] >= ranks) continue;
    trace.obstacle = (name.empty() ? side_.launch.name : name) + " could not be traced" +
                     (side_.hosts.size() > 1 ? " on every rank" : "");
  }
}

/// MPI and Google Benchmark leave files under new names in each launch.
bool Tracer::is_worth_noting(const fs::path& path) const {
  std::error_code absent;
  const fs::path real = real_path_of(path);
  const auto is_in = [&](const fs::path& folder) {
    return real == folder || is_inside(real, folder);
  };
  if (!can_be_an_input(real) || is_in(fs::weakly_canonical(cache_folder() / "drafts")))
    return false;
  const bool is_temporary =
      is_in("/tmp") || is_in("/dev/shm") || is_in(fs::temp_directory_path(absent));
  return !is_temporary || program_.folders().holds(real) || fs::is_regular_file(real, absent);
}

std::vector<Fact> Tracer::read_calls(const FileTrace& files) const {
  const UsedFiles used = files.files();
  using file_trace::Call;

  std::set<Fact> facts;
  std::set<fs::path> unnamed = used.read;
  for (const fs::path& file : program_.linked_files()) unnamed.erase(file);
  std::set<fs::path> replaced;
  const auto add = [&](const std::string& path, Fact::Kind kind) {
    const fs::path real = real_path_of(path);
    // What a launch has written before it reads it is no input.
    if (kind == Fact::Kind::sought && replaced.contains(real)) return;
    if (kind == Fact::Kind::sought && used.read.contains(real)) {
      kind = used.run.contains(real) ? Fact::Kind::loaded : Fact::Kind::input;
      unnamed.erase(real);
    }
    if (is_worth_noting(path)) facts.insert({kind, "", program_.folders().name_of(path), ""});
  };
  for (const auto& process : files.calls()) {
    replaced.clear();
    for (const auto& [call, text] : process) {
      switch (call) {
        case Call::seek:
          add(text, Fact::Kind::sought);
          break;
        case Call::replace:
          replaced.insert(real_path_of(text));
          break;
        case Call::append:
          break;
        case Call::list:
          add(text, Fact::Kind::listed);
          break;
        case Call::load:
          for (const fs::path& folder : program_.search_path())
            add(folder / text, Fact::Kind::sought);
          break;
        case Call::variable:
          facts.insert({Fact::Kind::variable, "", text, ""});
          break;
      }
    }
  }
  replaced.clear();
  for (const fs::path& file : std::set(unnamed)) add(file, Fact::Kind::sought);
  for (const fs::path& file : used.written) add(file, Fact::Kind::output);
  std::erase_if(facts, [](const Fact& fact) {
    return fact.kind == Fact::Kind::variable && is_set_for_each_job(fact.name);
  });
  return {facts.begin(), facts.end()};
}

}  // namespace lockstep::footprints
