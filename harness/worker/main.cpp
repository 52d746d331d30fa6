// It is declared here, so that this file suits any release of Google Benchmark.
namespace lockstep {
int worker_main(int argc, char** argv);  // NOLINT(misc-use-internal-linkage)
}

int main(int argc, char** argv) {
  return lockstep::worker_main(argc, argv);
}
