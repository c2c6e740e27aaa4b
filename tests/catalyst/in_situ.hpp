#pragma once

#include <gmock/gmock.h>

#include "scree/tests/support/program.hpp"

namespace scree::test {

// A bar of 128 points glides over level terrain, and is shown five times. It starts within one
// tile, so on one rank, and then enters the next.
inline constexpr const char* kGlidingBar = R"([run]
duration = 0.16
gravity = [0, 0, 0]
[[terrain]]
profile = [[0, -0.2], [1.2, -0.2]]
width = 1
[domain]
box = [[0, -0.8, -0.4], [2, 1, 1]]
[grid]
cell = 0.1
[material.rubber]
model = "elastic"
density = 1000
young = 1e4
[[fill]]
material = "rubber"
box = [[0.15, 0.2, 0.2], [0.55, 0.4, 0.4]]
velocity = [2, 0, 0]
[catalyst]
scripts = []
every = 0.04
)";
inline constexpr int kBarPoints = 128, kBarCalls = 5;
inline constexpr double kBarMass = 16, kBarSpeed = 2;

// A ParaView without MPI takes one rank, so a test that only likes to have more runs on one there.
inline constexpr bool kParaViewHasMpi = SCREE_PARAVIEW_HAS_MPI;
constexpr int up_to(int ranks) { return kParaViewHasMpi ? ranks : 1; }

inline std::string shipped(const std::string& script) {
  return source_folder() / "postproc" / "catalyst" / script;
}
inline std::string tool(const std::string& script) {
  return source_folder() / "tests" / "catalyst" / "tools" / script;
}

// A case with Catalyst scripts, on a machine without a display.
class InSitu : public testing::Test {
 protected:
  // The test's own script, beside the case. It has `ranks` and `points` to hand.
  std::string script(const std::string& name, const std::string& code) const {
    trial.folder().write(
        name,
        "from mpi4py import MPI; from paraview import simple; ranks = MPI.COMM_WORLD; "
        "points = simple.TrivialProducer(registrationName='points')\n" +
            code);
    return name;
  }

  // Puts a program that does nothing but fail first on the path.
  void break_program(const std::string& name) {
    const std::filesystem::path file = trial.folder().write("bin/" + name, "#!/bin/sh\nexit 1\n");
    permissions(file, std::filesystem::perms::owner_all);
    environment.push_back("PATH=" + file.parent_path().string() + ":" + std::getenv("PATH"));
  }

  Arguments command(const Arguments& scripts, int ranks) const {
    std::string list;
    for (const std::string& each : scripts) list += "'" + each + "',";
    // Waiting ranks give way, since other tests may be using the cores.
    Arguments words{"env", "-u", "DISPLAY", "OMPI_MCA_mpi_yield_when_idle=1"};
    words.insert(words.end(), environment.begin(), environment.end());
    words.insert(words.end(), {program_path(), "run", "case.toml", "-o", "out", "-n",
                               std::to_string(ranks), "--set", "catalyst.scripts=[" + list + "]"});
    for (const std::string& setting : settings) words.insert(words.end(), {"--set", setting});
    return words;
  }

  Outcome run(const Arguments& scripts, int ranks = 1) const {
    return run_command(command(scripts, ranks), trial.folder().path());
  }

  std::filesystem::path output(const std::string& name) const {
    return trial.results().folder() / "catalyst" / name;
  }

  Trial trial{kGlidingBar};
  Arguments environment, settings;
};

}  // namespace scree::test
