// Catalyst in a program other than scree, where the test can see the process that it shares.
#include <csignal>

#include "scree/io/catalyst/catalyst.hpp"
#include "scree/tests/catalyst/in_situ.hpp"

namespace scree::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

volatile std::sig_atomic_t requests_to_stop = 0;

Scene falling_cube() {
  return {.run = {.duration = 1},
          .grid = {.cell = 0.1},
          .materials = {{.name = "rubber", .density = 1000, .model = Elastic()}},
          .fills = {{.box = {{0, 0, 0}, {0.1, 0.1, 0.1}}}}};
}

// Tells which channels hold data, and is careless with the process.
constexpr const char* kMeddler = R"(import os, signal
from paraview import simple
points = simple.TrivialProducer(registrationName="points")
def catalyst_execute(info):
    os.chdir("/")
    for request in (signal.SIGINT, signal.SIGTERM, signal.SIGUSR1):
        signal.signal(request, signal.SIG_IGN)
    made = [name for name in ("points", "grid")
            if info.dataDescription.GetInputDescriptionByName(name).GetGrid().GetNumberOfCells()]
    raise ValueError(f"step {info.timestep} has {made}")
)";

TEST(Embedding, ContinuesAfterARestartAndLeavesTheProcessAsItWas) {
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  const MpiSession mpi(MPI_COMM_WORLD);
  const KokkosSession kokkos;
  const MpiCommunicator ranks(MPI_COMM_WORLD);
  for (const int request : {SIGINT, SIGTERM, SIGUSR1}) {
    std::signal(request, [](int) { requests_to_stop = requests_to_stop + 1; });
  }
  const auto answered_requests = [] {
    requests_to_stop = 0;
    for (const int request : {SIGINT, SIGTERM, SIGUSR1}) std::raise(request);
    return requests_to_stop;
  };
  const fs::path working_folder = fs::current_path();

  const TempFolder folder;
  const fs::path results = folder.path() / "out";
  const io::CatalystSettings settings{
      {shipped("analysis.py"), folder.write("meddler.py", kMeddler)}};
  const Scene scene = falling_cube();
  std::vector<std::string> warnings;
  const Warn warn = [&](const std::string& warning) { warnings.push_back(warning); };
  Simulation simulation(scene, ranks, warn);
  io::Catalyst catalyst(settings, results, ranks, warn);
  EXPECT_FALSE(exists(results));
  EXPECT_EQ(answered_requests(), 3);

  // The runs before got further than the checkpoint, and one was killed in the middle of a row.
  simulation.step();
  const double restart = simulation.time();
  std::ostringstream earlier;
  earlier.precision(17);
  earlier << "time,step\n";
  for (const auto& [time, step] : {std::pair(0.0, 0), {restart / 2, 7}, {restart, 6}, {0.5, 8}}) {
    earlier << time << "," << step << ",8,1,0,0,0,0,0,0,0,0,nan\n";
  }
  earlier << "0.";
  const fs::path table = folder.write("out/catalyst/analysis.csv", earlier.str());
  catalyst.show(scene, simulation, 7);
  simulation.step();
  catalyst.show(scene, simulation, 8);
  EXPECT_THAT(CsvTable(table).column("time"), ElementsAre(0, restart, simulation.time()));

  EXPECT_THAT(catalyst.failures(), ElementsAre(HasSubstr("step 7 has ['points']")));
  EXPECT_EQ(warnings, catalyst.failures());
  EXPECT_EQ(fs::current_path(), working_folder);
  EXPECT_EQ(answered_requests(), 3);
  catalyst.finish();
  EXPECT_EQ(answered_requests(), 3);

  EXPECT_THAT([&] { io::Catalyst(settings, results, ranks, warn); },
              testing::ThrowsMessage<Error>(HasSubstr("cannot start twice")));
}

}  // namespace
}  // namespace scree::test
