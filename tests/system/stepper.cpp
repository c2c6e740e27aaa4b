// Steps a case through the public interface, and reads and writes back every field on the way.
// Usage: stepper CASE FOLDER [apart]. With a third argument, each rank has a run of its own.
#include <mpi.h>

#include <iostream>
#include <scree/scree.hpp>

namespace {

void touch_every_field(scree::Run& run) {
  for (const std::string& channel : run.channels()) {
    for (const scree::FieldInfo& field : run.fields(channel)) {
      const std::vector<double> values = run.get(channel, field.name);
      if (field.is_writable) run.set(channel, field.name, values);
    }
  }
}

scree::Status step_to_end(const scree::Session& session, const scree::RunOptions& options) {
  scree::Run run(session, options);
  touch_every_field(run);
  run.run_until(0.01);
  while (run.step()) {
    if (run.steps() % 37 == 0) touch_every_field(run);
  }
  return run.close();
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 3) return 2;
  MPI_Init(nullptr, nullptr);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const bool is_apart = argc > 3;
  scree::RunOptions options{.case_file = argv[1], .folder = argv[2], .quiet = true};
  if (is_apart) options.folder += std::to_string(rank);
  const scree::MpiHandle ranks{MPI_Comm_c2f(is_apart ? MPI_COMM_SELF : MPI_COMM_WORLD)};
  const scree::Status status = step_to_end(scree::Session(ranks), options);
  MPI_Finalize();
  return static_cast<int>(status);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
