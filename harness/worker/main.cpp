#include <lockstep/worker.hpp>

int main(int argc, char** argv) {
  return lockstep::worker_main(argc, argv);
}
