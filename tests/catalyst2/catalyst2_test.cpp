// The plug-in for Catalyst 2, against an implementation that writes down what it is given, and
// against ParaView's if CATALYST_IMPLEMENTATION_PATHS names its folder.
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>

#include "scree/tests/catalyst/in_situ.hpp"
#include "scree/tests/catalyst/picture.hpp"

namespace scree::test {
namespace {

using nlohmann::json;
using testing::DoubleNear;
using testing::Each;
using testing::HasSubstr;
using Values = std::vector<double>;

constexpr const char* kBlock =
    "block=[{shape='box', size=[0.2, 0.2, 0.2], position=[1, -0.3, 0.5], velocity=[0, 0, 1]}]";

// Row after row. Each array must be one that Conduit only points to.
Values rows_of(const json& array) {
  if (array.contains("external")) {
    EXPECT_TRUE(array["external"] == true || array["values"].empty());
    return array["values"];
  }
  const Arguments names =
      array.size() == 3 ? Arguments{"x", "y", "z"} : Arguments{"xx", "yy", "zz", "xy", "yz", "xz"};
  Values rows;
  for (std::size_t c = 0; c < names.size(); ++c) {
    const Values column = rows_of(array.at(names[c]));
    rows.resize(column.size() * names.size());
    for (std::size_t i = 0; i < column.size(); ++i) rows[i * names.size() + c] = column[i];
  }
  return rows;
}

class Catalyst2 : public InSitu {
 protected:
  void use(const std::string& implementation, const Arguments& more = {}) {
    environment = {"SCREE_CATALYST_PLUGIN=" SCREE_CATALYST2_PLUGIN,
                   "CATALYST_IMPLEMENTATION_NAME=" + implementation};
    environment.insert(environment.end(), more.begin(), more.end());
  }
  void use_witness() { use("witness", {"CATALYST_IMPLEMENTATION_PATHS=" SCREE_WITNESS_FOLDER}); }

  void expect_refusal(const std::string& name, const std::string& cause) const {
    const Outcome outcome = run({name}, 2);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("catalyst.scripts"), HasSubstr(cause)));
    EXPECT_FALSE(exists(trial.results().folder()));
  }
};

// The parameter is the number of ranks.
class Catalyst2Channels : public Catalyst2, public testing::WithParamInterface<int> {
 protected:
  void SetUp() override { use_witness(); }

  // Takes in what each rank was given in that call, all of which Blueprint must have accepted.
  void load(int call) {
    seen_.clear();
    for (int rank = 0; rank < GetParam(); ++rank) {
      seen_.push_back(json::parse(
          read_text(output(std::to_string(call) + "_" + std::to_string(rank) + ".json"))));
      EXPECT_EQ(first().at("channels").size(), 7);
      for (const auto& [name, channel] : seen_.back().at("channels").items())
        EXPECT_EQ(channel.at("is_valid"), true) << name << " on rank " << rank;
    }
  }
  const json& first() const { return seen_.front(); }
  const json& first(const std::string& channel, const std::string& path) const {
    return first().at(pointer(channel, path));
  }

  // Of all ranks, in their order.
  Values joined(const std::string& channel, const std::string& path) const {
    Values all;
    for (const json& rank : seen_)
      std::ranges::copy(rows_of(rank.at(pointer(channel, path))), std::back_inserter(all));
    return all;
  }

  void expect_as_in(const std::filesystem::path& frame, const std::string& channel,
                    const Arguments& fields) const {
    SCOPED_TRACE(frame);
    const Results results = trial.results();
    EXPECT_THAT(joined(channel, "coordsets/coords/values"),
                testing::AllOf(testing::Not(testing::IsEmpty()),
                               testing::Eq(results.dataset(frame, "VTKHDF/Points"))));
    for (const std::string& field : fields) {
      EXPECT_EQ(joined(channel, "fields/" + field + "/values"),
                results.dataset(frame, "VTKHDF/PointData/" + field))
          << field;
      EXPECT_EQ(first(channel, "fields/" + field + "/association"), "vertex");
    }
  }

 private:
  static json::json_pointer pointer(const std::string& channel, const std::string& path) {
    return json::json_pointer("/channels/" + channel + "/data/" + path);
  }

  std::vector<json> seen_;
};
INSTANTIATE_TEST_SUITE_P(Ranks, Catalyst2Channels, testing::Values(1, 2),
                         testing::PrintToStringParamName());

TEST_P(Catalyst2Channels, AreValidBlueprintsThatPointToTheValuesOfTheFrames) {
  settings = {"output.frames=0.04", kBlock};
  const Outcome outcome = run({script("a.py", "")}, GetParam());
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.err, "");
  const Results results = trial.results();
  const auto frames = results.frames("points");
  ASSERT_EQ(frames.size(), kBarCalls);
  const std::string cells = "topologies/mesh/elements/connectivity";
  for (int call = 0; call < kBarCalls; ++call) {
    load(call);
    EXPECT_EQ(first().at("state").at("time").at("values")[0], frames[call].time);
    expect_as_in(frames[call].file, "points", {"id", "mass", "velocity", "pressure"});
    EXPECT_EQ(joined("points", cells).size(), kBarPoints);
    EXPECT_THAT(joined("points", "fields/speed/values"), Each(DoubleNear(kBarSpeed, 1e-9)));

    const std::filesystem::path blocks = results.frames("blocks").at(call).file;
    expect_as_in(blocks, "blocks", {"id", "velocity"});
    EXPECT_EQ(joined("blocks", cells), results.dataset(blocks, "VTKHDF/Connectivity"));
    expect_as_in("frames/terrain_000000.hdf", "terrain", {"piece"});

    const Values density = joined("grid", "fields/density/values");
    EXPECT_EQ(joined("grid", cells).size(), 8 * density.size());
    EXPECT_NEAR(1e-3 * std::reduce(density.begin(), density.end()), kBarMass, 1e-9);
  }
  EXPECT_EQ(first("points", "topologies/mesh/elements/shape"), "point");
  EXPECT_EQ(first("blocks", "topologies/mesh/elements/shape"), "tri");
  EXPECT_EQ(first("grid", "topologies/mesh/elements/shape"), "hex");
  EXPECT_EQ(first("grid", "fields/density/association"), "element");
  EXPECT_TRUE(first("blocks", "fields/id/values/values/0").is_number_integer());
  EXPECT_EQ(first("points", "state/fields/spacing/values/0"), 0.05);
  EXPECT_EQ(first().at("settings").at("scripts").at("script0").at("filename"),
            canonical(trial.folder().path() / "a.py").string());
  EXPECT_EQ(read_text(output("finalized_0")), "once");
}

TEST_P(Catalyst2Channels, OfGrainsHaveLinesAndTensors) {
  trial.folder().write("case.toml", R"(run.duration = 0.1
    domain.box = [[0, 0, 0], [0.12, 0.04, 1]]
    grains = [{ diameter = 0.01, young = 1e6, box = [[0, 0, 0], [0.12, 0.04, 0.04]], count = 80 }]
    catalyst = { scripts = [], every = 1 })");
  const Outcome outcome = run({script("a.py", "")}, GetParam());
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  load(1);
  expect_as_in("final/grains.hdf", "grains", {"id", "radius", "spin"});
  expect_as_in("final/contacts.hdf", "contacts", {"force"});
  EXPECT_EQ(first("contacts", "topologies/mesh/elements/shape"), "line");
  EXPECT_EQ(joined("grid", "fields/stress/values"),
            trial.results().dataset("final/grid.hdf", "VTKHDF/PointData/stress"));
}

TEST_F(Catalyst2, RefusesScriptsThatWouldNotRun) {
  script("a.py", "");
  use("stub");
  expect_refusal("a.py", "\"stub\" cannot run");
  use("absent");
  expect_refusal("a.py", "libcatalyst-absent.so");
  use_witness();
  expect_refusal(script("old.py", "def DoCoProcessing(description): pass"), "ParaView 5.8");
}

TEST_F(Catalyst2, WarnsOnceOfAnImplementationThatFailsOnOneRank) {
  use_witness();
  environment.emplace_back("WITNESS_FAILS=1");
  const Outcome outcome = run({script("a.py", "")}, 2);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("at 0 s on rank 1: Catalyst's implementation \"witness\""));
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
}

using Catalyst2ParaView = Catalyst2Channels;
INSTANTIATE_TEST_SUITE_P(Ranks, Catalyst2ParaView, testing::Values(1, 2),
                         testing::PrintToStringParamName());

TEST_P(Catalyst2ParaView, RunsTheShippedScripts) {
  if (std::getenv("CATALYST_IMPLEMENTATION_PATHS") == nullptr)
    GTEST_SKIP() << "Needs CATALYST_IMPLEMENTATION_PATHS to name ParaView's implementation";
  // ParaView connects several times, and a server that resets in between refuses it.
  use("", {"xvfb-run", "--auto-servernum", "--server-args=-noreset"});
  const Outcome outcome =
      run({shipped("speed_view.py"), shipped("analysis.py"), shipped("slice.py")}, GetParam());
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.err, testing::Not(testing::ContainsRegex("Traceback|scree: ")));

  const CsvTable table(output("analysis.csv"));
  ASSERT_EQ(table.size(), kBarCalls);
  EXPECT_THAT(table.column("points"), Each(kBarPoints));
  EXPECT_THAT(table.column("mass"), Each(DoubleNear(kBarMass, 1e-9)));
  const int whole_bar = warm_pixels(output("view/speed_000000.png"));
  EXPECT_GT(whole_bar, 10'000);
  for (int call = 0; call < kBarCalls; ++call) {
    const std::string number = "_00000" + std::to_string(call);
    EXPECT_NEAR(table.column("x")[call], 0.35 + kBarSpeed * table.column("time")[call], 1e-9);
    EXPECT_NEAR(warm_pixels(output("view/speed" + number + ".png")), whole_bar, 0.02 * whole_bar);
    EXPECT_THAT(read_text(output("slice/grid" + number + ".pvtp")), HasSubstr("density"));
  }
}

}  // namespace
}  // namespace scree::test
