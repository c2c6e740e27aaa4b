// Walks the table in docs/methods.md: each feature either acts on each kind of matter, or is
// refused by name.
#include <sstream>

#include "scree/tests/system/small_case.hpp"

namespace scree::test {
namespace {

using testing::HasSubstr;

// All slide along level ground at 3 m/s, from before x = 0.3 m to beyond it.
constexpr const char* kSite = R"(run.duration = 0.25
terrain = [{ profile = [[-1, 0], [2, 0]], width = 2 }]
domain.box = [[-0.5, -0.2, -0.2], [1.5, 0.2, 1]]
output.history = 0.05
)";
constexpr const char* kBlock = R"([[block]]
shape = "box"
size = [0.2, 0.2, 0.2]
position = [0.1, 0, 0.15]
velocity = [3, 0, -2]
)";
constexpr const char* kStems = "x,y\n0.4,0\n";
constexpr const char* kFill = R"([grid]
cell = 0.1
[[fill]]
material = "it"
box = [[0, -0.1, 0], [0.2, 0.1, 0.2]]
velocity = [3, 0, 0]
)";

const std::map<std::string, std::string> kMatter{
    {"Lone block", kBlock},
    {"Crowd", std::string("run.contacts = \"crowd\"\n") + kBlock},
    {"Dry points", std::string("material.it.density = 1500\n") + kFill},
    {"Water", std::string("material.it = { model = \"water\", density = 1000 }\n") + kFill},
    {"Grains", R"([[grains]]
diameter = 0.04
young = 1e7
box = [[0, -0.1, 0], [0.2, 0.1, 0.1]]
velocity = [3, 0, 0]
)"}};

struct Feature {
  std::string before, after;  // the matter's own table
  std::string key;            // that a refusal names
  std::string table;          // that it writes, if it only observes
};

const std::map<std::string, Feature> kFeatures{
    {"Fence",
     {R"(fence = [{ name = "a", line = [[0.3, -1], [0.3, 1]], height = 1, capacity = 1e3 }])", "",
      "fence.0"}},
    {"Stems",
     {R"(forest = [{ file = "stems.csv", diameter = 0.1, capacity = 1e3 }])", "", "forest.0"}},
    {"Zone that counts",
     {R"(zone = [{ name = "a", polygon = [[0.3, -1], [2, -1], [2, 1], [0.3, 1]] }])", "", "zone.0",
      "zones.csv"}},
    {"Line",
     {R"(line = [{ name = "a", line = [[0.3, -1], [0.3, 1]] }])", "", "line.0", "lines.csv"}},
    {"Ground friction", {"ground.default.friction = 0.2", "", "ground.default.friction"}},
    {"Zone with a ground",
     {R"(zone = [{ name = "a", polygon = [[-1, -1], [2, -1], [2, 1], [-1, 1]], ground = "ice" }])"
      "\nground.ice.friction = 0.05",
      "", "ground.ice.friction"}},
    {"Other ground laws", {"ground.default.drag = 2", "", "ground.default.drag"}},
    {"Periodic sides", {R"(domain.periodic = "y")", "", "domain.periodic"}},
    {"Shaking", {R"(shaking.file = "record.csv")", "", "shaking"}},
    {"Probe",
     {R"(probe = [{ name = "a", quantity = "force", box = [[-0.5, -0.2, -0.1], [1.5, 0.2, 0.1]] }])",
      "", "probe.0", "probes.csv"}},
    {"Fracture", {"", "fracture = { breaks = 10, smallest = 1e-3 }", "fracture"}},
    {"Stage", {"land.cell = 0.1\nstage = [{ do = \"fall\" }]", "", "stage", "volumes.csv"}}};

std::vector<std::string> cells_of(const std::string& row) {
  std::vector<std::string> cells;
  std::istringstream text(row.substr(1));
  for (std::string cell; std::getline(text, cell, '|');)
    cells.push_back(cell.substr(1, cell.size() - 2));
  return cells;
}

// By feature and matter.
std::map<std::pair<std::string, std::string>, std::string> documented() {
  const std::string page = read_text(source_folder() / "docs" / "methods.md");
  std::istringstream rows(page.substr(page.find("| Feature | Lone block")));
  std::string row;
  std::getline(rows, row);
  const std::vector<std::string> head = cells_of(row);
  std::getline(rows, row);
  std::map<std::pair<std::string, std::string>, std::string> table;
  while (std::getline(rows, row) && row.starts_with('|')) {
    const std::vector<std::string> cells = cells_of(row);
    for (std::size_t n = 1; n < cells.size(); ++n) table[{cells[0], head[n]}] = cells[n];
  }
  return table;
}

bool has_seen_it(const CsvTable& table) {
  for (const char* column : {"arrived", "reached", "a_z", "returned", "volume"}) {
    if (std::ranges::count(table.header(), column) == 0) continue;
    return std::ranges::any_of(table.column(column), [](double value) { return value != 0; });
  }
  return false;
}

class FeatureTable : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(, FeatureTable,
                         testing::Values("Lone block", "Crowd", "Dry points", "Water", "Grains"));

TEST_P(FeatureTable, EachCellActsOrIsRefusedByName) {
  const auto table = documented();
  ASSERT_EQ(table.size(), kFeatures.size() * kMatter.size());
  const std::string& matter = kMatter.at(GetParam());
  const Trial bare(kSite + matter);
  const std::string plain = read_text(bare.complete().folder() / "history.csv");
  for (const auto& [name, feature] : kFeatures) {
    SCOPED_TRACE(name);
    const Trial trial(kSite + feature.before + "\n" + matter + feature.after);
    trial.folder().write("stems.csv", kStems);
    trial.folder().write("record.csv", "time,ax,ay,az\n0,0,0,0\n0.1,5,0,3\n0.2,0,0,0\n");
    if (table.at({name, GetParam()}) == "Refused") {
      expect_one_message(trial.run(), 2, feature.key);
      continue;
    }
    ASSERT_EQ(table.at({name, GetParam()}), "Acts");
    // Only a block that has stopped is deposited.
    const std::filesystem::path out =
        trial.complete(name == "Stage" ? Arguments{"run.duration=5"} : Arguments{}).folder();
    const bool is_counted_as_flow = std::filesystem::exists(out / "flows.csv");
    EXPECT_TRUE(
        feature.table.empty()
            ? read_text(out / "history.csv") != plain
            : has_seen_it(CsvTable(out / (is_counted_as_flow ? "flows.csv" : feature.table))));
  }
}

TEST(Features, RefuseACanopyOverPoints) {
  const Trial trial(kSite + kMatter.at("Dry points") + kBlock);
  const std::string aloft = "--set=block.0.position=[0.1, 0, 0.7]";
  expect_one_message(
      trial.scree({"check", "case.toml", aloft,
                   "--set=forest=[{polygon=[[-9, -9], [9, -9], [9, 9], [-9, 9]], drag=9}]"}),
      2, "the drag of the [[forest]]");
}

TEST(Features, ThatAreIdleInAStoredCaseDoNotKeepItsReportFromOpening) {
  const Trial trial(kSite + kMatter.at("Dry points"));
  const std::filesystem::path stored = trial.complete().folder() / "case.toml";
  std::string text = read_text(stored);
  text.replace(text.find("rolling = 0"), 11, "rolling = 0.5 #");
  trial.folder().write("out/case.toml", text);
  expect_one_message(trial.scree({"check", "out"}), 2, "ground.default.rolling");
  EXPECT_EQ(trial.scree({"report", "out"}).status, 0);
}

TEST(Features, ABlockMayNotCrossAPeriodicSide) {
  const Trial trial(kSite + kFeatures.at("Periodic sides").before + "\n" + kMatter.at("Grains") +
                    kBlock);
  const Outcome outcome =
      trial.run({"--set=block.0.position=[1, 0, 0.5]", "--set=block.0.velocity=[0, 3, 0]"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err,
              HasSubstr("domain.periodic acts only on points and grains, but block.0"));
}

TEST(Features, StagesWithoutAFallRefuseWhatOnlyAFallWouldUse) {
  const Trial trial(std::string(kSite) + "land.cell = 0.1\nstage = [{ do = \"stabilise\" }]\n" +
                    kBlock);
  expect_one_message(trial.run(), 2, "block.0 would be ignored");
}

}  // namespace
}  // namespace scree::test
