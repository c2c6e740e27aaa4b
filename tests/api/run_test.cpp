// Stepping a run, and reading and setting its state, through the public header alone.
#include <gmock/gmock.h>

#include <cmath>
#include <scree/scree.hpp>

#include "scree/tests/support/files.hpp"

namespace scree::test {
namespace {

using testing::HasSubstr;
using Values = std::vector<double>;

constexpr double kGravity = 9.81;

constexpr const char* kThrow = R"(
  run.duration = 1
  block = [{ shape = "box", size = [1, 2, 3], position = [1000, 0, 500], orientation = "random" }])";

// Two boxes lie far apart on level ground.
constexpr const char* kResting = R"(
  run.duration = 10
  terrain = [{ profile = [[-10, 0], [10, 0]], width = 10 }]
  block = [{ shape = "box", size = [1, 1, 1], position = [0, 0, 0.5] },
           { shape = "box", size = [1, 1, 1], position = [5, 0, 0.5] }])";

constexpr const char* kBed = R"(
  run.duration = 10
  domain.box = [[0, 0, 0], [0.4, 0.4, 2]]
  grid.cell = 0.1
  material.sand = { density = 1500, young = 1e5 }
  fill = [{ material = "sand", box = [[0, 0, 0], [0.4, 0.4, 0.2]] }])";

// MPI can start only once, so all tests share one session. main() ends it.
std::unique_ptr<const Session> shared_session;

class SteppedRun : public testing::Test {
 protected:
  static const Session& session() {
    if (!shared_session) shared_session = std::make_unique<const Session>();
    return *shared_session;
  }
  RunOptions options(const char* text, const std::vector<std::string>& settings = {}) const {
    return {folder_.write("case.toml", text), settings, out(), false, false, 0, nullptr, true};
  }
  scree::Run open(const char* text, const std::vector<std::string>& settings = {}) const {
    return {session(), options(text, settings), Output::kNone};
  }
  std::filesystem::path out() const { return folder_.path() / "out"; }

 private:
  TempFolder folder_;
};

std::string refusal(const std::function<void()>& work) {
  try {
    work();
  } catch (const RunError& error) {
    if (error.status() == Status::kBadInput) return error.what();
  }
  return "not refused";
}

double mean_height(const scree::Run& run) {
  const Values positions = run.get("points", "position");
  double sum = 0;
  for (std::size_t n = 2; n < positions.size(); n += 3) sum += positions[n];
  return 3 * sum / static_cast<double>(positions.size());
}

TEST_F(SteppedRun, StopsAtATimeAndWritesNothingUnlessAsked) {
  scree::Run run = open(kThrow, {"block.0.velocity=[2, 0, 0]"});
  EXPECT_THAT(run.channels(), testing::ElementsAre("blocks"));
  EXPECT_TRUE(run.run_until(0.5));
  EXPECT_NEAR(run.time(), 0.5, 1e-12);
  EXPECT_THAT(run.get("blocks", "position"),
              testing::Pointwise(testing::DoubleNear(1e-9), {1001.0, 0.0, 500 - kGravity / 8}));
  EXPECT_FALSE(run.run_until(2));
  EXPECT_FALSE(run.step());
  EXPECT_EQ(run.time(), 1);
  EXPECT_EQ(run.close(), Status::kDone);
  EXPECT_FALSE(exists(out()));
}

TEST_F(SteppedRun, StopsOnRequestAndGoesOn) {
  RunOptions stopping = options(kThrow);
  stopping.stop_requested = [calls = 0]() mutable { return ++calls == 5; };
  scree::Run run(session(), stopping, Output::kNone);
  EXPECT_FALSE(run.run_until(0.5));
  EXPECT_EQ(run.steps(), 5);
  EXPECT_TRUE(run.run_until(0.5));
}

TEST_F(SteppedRun, ABlockFliesOnWithTheMotionThatItIsGiven) {
  scree::Run run = open(kThrow);
  run.run_until(0.5);
  const double height = run.get("blocks", "position")[2];
  run.set("blocks", "spin", {1, -2, 3});
  run.set("blocks", "velocity", {0, 4, 0});
  EXPECT_THAT(run.get("blocks", "spin"),
              testing::Pointwise(testing::DoubleNear(1e-12), {1.0, -2.0, 3.0}));
  run.run_until(1);
  EXPECT_THAT(run.get("blocks", "position"),
              testing::Pointwise(testing::DoubleNear(1e-9), {1000.0, 2.0, height - kGravity / 8}));
}

TEST_F(SteppedRun, ABlockAtRestWakesAloneOrInACrowd) {
  for (const std::string contacts : {"exact", "crowd"}) {
    SCOPED_TRACE(contacts);
    scree::Run run = open(kResting, {"run.contacts=" + contacts, "run.stop_at_rest=false"});
    run.run_until(2);
    const Values before = run.get("blocks", "position");
    ASSERT_THAT(run.get("blocks", "fate"), testing::Each(1));
    Values velocities = run.get("blocks", "velocity");
    velocities[2] = 3;
    run.set("blocks", "velocity", velocities);
    run.run_until(2.2);
    const Values after = run.get("blocks", "position");
    // A step of first order in time is off by g t dt / 2.
    EXPECT_NEAR(after[2] - before[2], 3 * 0.2 - kGravity * 0.02, kGravity * 0.2 * run.last_dt());
    EXPECT_NEAR(after[5], before[5], 1e-6);
  }
}

TEST_F(SteppedRun, ARunThatHasStoppedAtRestGoesOnOnceItIsDisturbed) {
  scree::Run run = open(kResting);
  EXPECT_FALSE(run.run_until(10));
  run.set("blocks", "velocity", run.get("blocks", "velocity"));
  EXPECT_TRUE(run.finished());
  run.set("blocks", "velocity", {0, 0, 1, 0, 0, 0});
  EXPECT_TRUE(run.step());
}

TEST_F(SteppedRun, PointsAtRestAreThrownUpWhetherTheirTilesSleepOrNot) {
  for (const std::string sleeps : {"false", "true"}) {
    SCOPED_TRACE(sleeps);
    scree::Run run = open(kBed, {"grid.sleep=" + sleeps});
    ASSERT_FALSE(run.run_until(10));
    const double start = run.time(), height = mean_height(run);
    Values velocities = run.get("points", "velocity");
    for (std::size_t n = 2; n < velocities.size(); n += 3) velocities[n] = 2;
    run.set("points", "velocity", velocities);
    EXPECT_EQ(run.get("points", "velocity"), velocities);
    ASSERT_TRUE(run.run_until(start + 0.1));
    // The floor can only hold them back, and it reaches the lowest cell of two.
    const double time = run.time() - start, flight = 2 * time - kGravity * time * time / 2;
    EXPECT_GT(mean_height(run) - height, 0.5 * flight);
    EXPECT_LT(mean_height(run) - height, 1.02 * flight);
  }
}

TEST_F(SteppedRun, RefusesByNameWhatCannotBeSet) {
  scree::Run run = open(kResting, {"block.1.fixed=true"});
  const auto setting = [&](const char* channel, const char* field, const Values& values) {
    return refusal([&] { run.set(channel, field, values); });
  };
  EXPECT_THAT(setting("points", "velocity", {}), HasSubstr(R"("points" is not a channel)"));
  EXPECT_THAT(setting("blocks", "speed", {}), HasSubstr(R"("speed" is not a field of the blocks)"));
  EXPECT_THAT(setting("blocks", "mass", {1, 1}), HasSubstr("blocks.mass: it is read-only"));
  EXPECT_THAT(setting("blocks", "spin", {0, 0, 1}), HasSubstr("blocks.spin: it has 6 numbers"));
  EXPECT_THAT(setting("blocks", "spin", {NAN, 0, 0, 0, 0, 0}), HasSubstr("not finite"));
  EXPECT_THAT(setting("blocks", "velocity", {1, 0, 0, 1, 0, 0}), HasSubstr("block 1 is fixed"));
  EXPECT_THAT(run.get("blocks", "velocity"), testing::Each(0));
  EXPECT_THAT(refusal([&] { run.write_checkpoint(); }), HasSubstr("without output"));
  EXPECT_TRUE(run.step());
}

TEST_F(SteppedRun, RefusesWhatCannotBeStepped) {
  EXPECT_THAT(refusal([&] { open(kThrow, {"ensemble.runs=3"}); }), HasSubstr("ensemble.runs"));
  EXPECT_THAT(refusal([&] { open(kThrow, {"run.duration=-1"}); }), HasSubstr("run.duration"));
}

TEST_F(SteppedRun, ClosedEarlyLeavesACheckpointWithWhatWasSet) {
  RunOptions recorded = options(kThrow);
  scree::Run first(session(), recorded);
  first.run_until(0.5);
  first.set("blocks", "velocity", {0, 4, 0});
  EXPECT_EQ(first.close(), Status::kStopped);
  EXPECT_THAT(refusal([&] { first.step(); }), HasSubstr("closed"));
  EXPECT_EQ(first.get("blocks", "velocity")[1], 4);

  recorded.restart = true;
  scree::Run second(session(), recorded);
  EXPECT_EQ(second.time(), first.time());
  second.run_until(1);
  EXPECT_NEAR(second.get("blocks", "position")[1], 2, 1e-9);
  EXPECT_EQ(second.close(), Status::kDone);
  EXPECT_THAT(read_text(out() / "summary.json"), HasSubstr("completed"));
}

}  // namespace
}  // namespace scree::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  scree::test::shared_session.reset();
  return status;
}
