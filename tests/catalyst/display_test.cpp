#include <csignal>
#include <thread>

#include "scree/tests/catalyst/in_situ.hpp"

namespace scree::test {
namespace {

using VirtualDisplay = InSitu;

bool is_running(int process) {
  std::string id, name, state;
  std::ifstream("/proc/" + std::to_string(process) + "/stat") >> id >> name >> state;
  return name == "(Xvfb)" && state != "Z";
}

// A view that cannot be seen in the script's text, as when another module makes it.
constexpr const char* kHiddenView = "view = getattr(simple, 'Create' + 'RenderView')()\n";

TEST_F(VirtualDisplay, IsNotNeededWithoutPicturesAndNorIsThePythonOnThePath) {
  break_program("Xvfb");
  break_program("python3");
  // The case has no terrain, blocks or third dimension, which the scripts must bear too.
  settings = {"terrain=[]", "domain.plane_strain=true", "domain.box=[[0, 0.2, -0.4], [2, 0.4, 1]]"};
  const Outcome outcome = run({script("hidden.py", kHiddenView), shipped("analysis.py"),
                               shipped("slice.py"), tool("census.py")});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, testing::MatchesRegex("[^\n]*hidden.py: failed at 0 s: line 2: "
                                                 "RuntimeError: this script renders, but[^\n]*\n"));
  EXPECT_EQ(CsvTable(output("analysis.csv")).size(), kBarCalls);
  EXPECT_NEAR(CsvTable(output("census.csv")).column("grid_mass").at(0), kBarMass, 1e-9);
}

TEST_F(VirtualDisplay, OutlastsRequestsToStopButNotAKilledJob) {
  const Outcome outcome = run({script("killed.py", std::string(kHiddenView) + R"py(
import os, signal
from pathlib import Path

def is_own_server(process):
    try:
        _, name, _, parent = (process / "stat").read_text().split()[:4]
    except OSError:
        return False
    return (name, parent) == ("(Xvfb)", str(os.getpid()))

(server,) = (int(each.name) for each in Path("/proc").glob("[0-9]*") if is_own_server(each))
for request in (signal.SIGINT, signal.SIGTERM, signal.SIGUSR1):
    os.kill(server, request)
getattr(simple, "Save" + "Screenshot")("after.png", view)
Path("server").write_text(str(server))
os.kill(os.getpid(), signal.SIGKILL)
)py")});
  ASSERT_EQ(outcome.status, 128 + SIGKILL) << outcome.err;
  EXPECT_TRUE(exists(output("after.png")));

  const int server = std::stoi(read_text(output("server")));
  for (int wait = 0; wait < 3000 && is_running(server); ++wait) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  EXPECT_FALSE(is_running(server));
}

}  // namespace
}  // namespace scree::test
