#include <gmock/gmock.h>

#include <set>

#include "scree/io/case/schema.hpp"
#include "scree/tests/io/case/sample_case.hpp"

namespace scree::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string refusal(const std::string& text, const std::vector<std::string>& overrides = {}) {
  try {
    case_from(text, overrides);
  } catch (const Error& error) {
    EXPECT_EQ(error.failure(), Failure::kBadInput);
    return error.what();
  }
  return "accepted";
}

std::string sample_with(const std::string& from, const std::string& to) {
  std::string text = kSampleCase;
  return text.replace(text.find(from), from.size(), to);
}

TEST(ReadCase, TakesGivenValuesAndDefaults) {
  const io::Case input = case_from(kSampleCase);
  EXPECT_EQ(input.title, "A \"sample\"");
  EXPECT_EQ(input.run.duration, 2);
  EXPECT_EQ(input.run.gravity, RunSettings{}.gravity);
  EXPECT_FALSE(input.run.step);
  EXPECT_EQ(input.terrain.at(0).profile, (io::Profile{{-2, 1}, {0, 0}, {3, 0}}));
  EXPECT_EQ(input.blocks.at(0).size, (Vec3{1, 2, 3}));
  EXPECT_EQ(input.domain->box, (Box{{-2, -2, 0}, {3, 2, 9}}));
  EXPECT_EQ(input.materials.at(0).name, "sand");
  EXPECT_NE(input.materials.at(1).as<Elastic>(), nullptr);
  EXPECT_EQ(input.output.history, 0.01);
}

TEST(ReadCase, ListedLawsBringTheirOwnKeys) {
  const std::string text = R"(run.duration = 1
    ground.default.crushing_speed = 9
    material.mud = { model = "bingham", density = 1800, yield_stress = 250 })";
  io::Case input = case_from(text);
  EXPECT_EQ(input.grounds.at(0).ground.laws.get<Crushing>().crushing_speed, 9);
  EXPECT_EQ(input.materials.at(0).as<Bingham>()->yield_stress, 250);
  EXPECT_THAT(refusal(text, {"material.mud.model=sand"}), HasSubstr(R"(with model "bingham")"));
  EXPECT_THAT(refusal(text, {"material.mud.yield_stress=0"}), HasSubstr("above 0"));
}

TEST(ReadCase, NoTableHasAKeyTwice) {
  io::Case input;
  for (const io::Table& table : io::tables_of(input)) {
    std::set<std::string_view> names;
    for (const io::Key& key : table.add("").keys())
      EXPECT_TRUE(names.insert(key.name).second) << table.name << '.' << key.name;
  }
}

TEST(ReadCase, TakesAFolderAndAFileFromWindows) {
  const TempFolder folder;
  folder.write("case.toml", "\xEF\xBB\xBF[run]\r\nduration = 3\r\n");
  EXPECT_EQ(io::read_case(folder.path()).run.duration, 3);
}

TEST(ReadCase, TakesUtf16AndAnyLetterCase) {
  std::string bytes = "\xff\xfe";
  for (const char letter :
       std::string("Title = 'S\xfc"
                   "d'\r\n[RUN]\r\nDuration = 3\r\n[Ground.Rock]\r\nFriction = 0.25\r\n"))
    (bytes += letter) += '\0';
  const TempFolder folder;
  folder.write("Case.TOML", bytes);
  const io::Case input = io::read_case(folder.path(), std::vector<std::string>{"run.seed=4"});
  EXPECT_EQ(input.title, "Süd");
  EXPECT_EQ(input.run.duration, 3);
  EXPECT_EQ(input.run.seed, 4);
  EXPECT_THAT(io::resolved_case(input),
              AllOf(HasSubstr("[ground.Rock]"), HasSubstr("friction = 0.25")));
  EXPECT_THAT(refusal("[RUN]\n\nDURATION = -1\n"), HasSubstr("case.toml:3: run.duration is -1"));
  EXPECT_THAT(refusal("[run]\nDuration = 1\nduration = 2\n"),
              HasSubstr("run.Duration is not a known key"));
}

TEST(ReadCase, NamesTheHabitThatTomlForbids) {
  const std::pair<const char*, const char*> habits[] = {
      {"duration = 1,5", "Write decimals with a point"},
      {"gravity = [0; 0; -9,81]", "Part a list with commas"},
      {"My first slope", "Start a title or a remark with #"},
      {"contacts = “crowd”", "Use straight quotes"},
      {"duration = −1", "typeset minus"}};
  for (const auto& [line, cure] : habits)
    EXPECT_THAT(refusal(std::string("[run]\r\n") + line + "\r\n"),
                AllOf(HasSubstr("case.toml:2: "), HasSubstr(cure)));
}

TEST(ReadCase, RefusesWhatIsPastItsLimits) {
  std::string deep;
  for (int part = 0; part < 200'000; ++part) deep += "a.";
  for (const std::string& text :
       {deep + "a = 1", "[" + deep + "a]", "b = \"\"\"'\"\"\"\"\n" + deep + "a = 1"})
    EXPECT_THAT(refusal(text), HasSubstr("over the limit of 32 parts"));
  EXPECT_THAT(refusal(kSampleCase, {deep + "a=1"}), HasSubstr("over the limit of 32 parts"));
  EXPECT_THAT(refusal("a = " + std::string(200'000, '[')), HasSubstr("depth of 256"));
  EXPECT_EQ(case_from("title = '''\n" + deep + "''' # " + deep + "\nrun.duration = 1").title, deep);

  const TempFolder folder;
  const auto file = folder.write("case.toml", "");
  std::filesystem::resize_file(file, 100'000'000'000);
  EXPECT_THAT([&] { io::read_case(file); },
              testing::ThrowsMessage<Error>(HasSubstr("limit of 250 MB")));
}

TEST(ReadCase, ResolvesPathsFromTheCaseFileAndTheEnvironment) {
  const TempFolder folder;
  const auto file = folder.write("cases/a.toml", R"(run.duration = 1
      terrain = [{file = "../${SCREE_TEST_SITE}/slope.tif"}])");
  setenv("SCREE_TEST_SITE", "quarry", 1);
  EXPECT_EQ(io::read_case(file).terrain.at(0).file, folder.path() / "quarry/slope.tif");
  unsetenv("SCREE_TEST_SITE");
  EXPECT_THAT(refusal(read_text(file)), HasSubstr("SCREE_TEST_SITE, which is not set"));
}

TEST(ReadCase, NamesFileLineKeyAndCure) {
  EXPECT_THAT(refusal(sample_with("friction", "fricton")),
              HasSubstr("case.toml:9: ground.rock.fricton is not a known key. "
                        "Did you mean \"friction\"?"));
  EXPECT_THAT(refusal(sample_with("1500", "-1500")),
              HasSubstr("case.toml:19: material.sand.density is -1500, but must be a number "
                        "above 0 (kg/m³)."));
  EXPECT_THAT(refusal(sample_with("size = [1, 2, 3]", "")),
              HasSubstr("case.toml:10: block.0.size is missing"));
  EXPECT_THAT(refusal(kSampleCase.substr(0, kSampleCase.size() - 5)), HasSubstr("case.toml:25: "));
}

TEST(ReadCase, RefusesTablesThatAreMissingOrOfTheWrongForm) {
  EXPECT_THAT(refusal(""), HasSubstr("run.duration is missing"));
  EXPECT_THAT(refusal(sample_with("[grid]\ncell = 0.1", "")), HasSubstr("needs grid.cell"));
  EXPECT_THAT(refusal(sample_with("[[block]]", "[block]")), HasSubstr("as [[block]]"));
  EXPECT_THAT(refusal(sample_with("[grid]", "[[grid]]")), HasSubstr("as [grid]"));
  EXPECT_THAT(refusal(sample_with("[ground.rock]", "[ground]")), HasSubstr("as [ground.NAME]"));
  EXPECT_THAT(refusal(sample_with("[[block]]", "[[blocks]]")), HasSubstr("mean \"block\""));
}

TEST(ReadCase, RefusesBadValues) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"format=2", "must be 1"},
      {"run.duration=0", "above 0"},
      {"run.duration=nan", "finite"},
      {"run.gravity=[0, 0, -inf]", "finite"},
      {"run.gravity=[0, -9.81]", "[x, y, z]"},
      {"run.duration='2'", "must be a number"},
      {"run.seed=1.5", "whole number"},
      {"run.stop_at_rest=1", "true or false"},
      {"run.colour=1", "Choose from: duration, step"},
      {"ground.rock.restitution=1.01", "from 0 to 1"},
      {"terrain.0.ground=rok", "Did you mean \"rock\"?"},
      {"terrain.0.profile=[[0, 0]]", "two or more"},
      {"terrain.0.file=slope.tif", "profile applies only without `file`"},
      {"terrain.0.roughness_length=2", "applies only with `roughness`"},
      {"block.0.size=[1, 0, 1]", "each above 0"},
      {"block.0.radius=1", "applies only with shape \"sphere\""},
      {"block.0.file=rock.stl", "shape applies only without `file`"},
      {"block.0.orientation=[0, 0, 0, 0]", "not all zero"},
      {"domain.walls=sticky", R"("slip", "stick", "open" or "absorbing")"},
      {"domain.box=[[0, 0, 1], [1, 1, 0]]", "higher on every axis"},
      {"grid.points_per_edge=5", "from 1 to 4"},
      {"material.sand.poisson=0.5", "below 0.5"},
      {"material.foam rubber.cohesion=1", "applies only with model \"sand\""},
      {"material.sand.inertial_number=0.1", "applies only with `fast_friction_angle`"},
      {"material.sand.fast_friction_angle=29", "at least the friction_angle"},
      {"ground.rock.preset=granite", R"("bedrock", "road")"},
      {"ground.rock.roughness=0.4", "over half its roughness_length"},
      {"ensemble.show=1", "numbered from 0 to 0"},
      {"block.0.drop=1", "applies only with `source`"},
      {"block.0.volume=[1, -2]", "above 0, or a list of them"},
      {"block.0.volume_law=power", "volume_range is missing"},
      {"block.0.volume_range=[2, 1]", "[least, most]"},
      {"source.cliff.slope=50", "no [[block]] uses it"},
      {"zone=[{name = 'a'}]", "needs either `polygon` or `file`"},
      {"zone=[{name = 'a', polygon = [[0, 0], [1, 1]]}]", "3 or more points"},
      {"zone=[{name = 'a', file = 'a.shp', ground = 'rok'}]", "Did you mean \"rock\"?"},
      {"line=[{name = 'a', file = 'a.shp'}, {name = 'a', file = 'b.shp'}]", "is taken"},
      {"fence=[{name = 'a', file = 'a.shp', height = 3}]", "capacity is missing"},
      {"forest=[{file = 'a.shp'}]", "would do nothing"},
      {"fill.0.material=clay", "no [material.clay]"},
  };
  for (const auto& [setting, complaint] : mistakes) {
    EXPECT_THAT(refusal(kSampleCase, {setting}), HasSubstr(complaint)) << setting;
  }
}

TEST(ReadCase, RefusesAnEmptyListOfStages) {
  EXPECT_THAT(refusal(kSampleCase, {"stage=[]"}), HasSubstr("stage is empty"));
}

TEST(Overrides, ReachEveryFormOfTableAndKeepTheOrderOfMaterials) {
  const io::Case input = case_from(
      kSampleCase, {"run.duration=1", "run.duration = 7", "ground.rock.friction=0.8",
                    "block.0.density=2600", "block.0.position.2=6", "domain.walls=open",
                    "output.frames=0.5", "material.air.density=1", "fill.0.material=air"});
  EXPECT_EQ(input.run.duration, 7);
  EXPECT_EQ(input.grounds.at(0).ground.friction, 0.8);
  EXPECT_EQ(input.blocks.at(0).recipe.release.density, 2600);
  EXPECT_EQ(input.blocks.at(0).position, (Vec3{0, 0, 6}));
  EXPECT_EQ(input.domain->walls, Wall::kOpen);
  EXPECT_EQ(input.output.frames, 0.5);
  EXPECT_EQ(input.materials.at(2).name, "air");
}

TEST(Overrides, MustBeUtf8) {
  EXPECT_EQ(case_from(kSampleCase, {"title=forêt"}).title, "forêt");
  EXPECT_THAT(refusal(kSampleCase, {"title=for\xeat"}), HasSubstr("is not UTF-8"));
}

TEST(Overrides, ThatWouldChangeNothingAreRefused) {
  for (const char* setting : {"run.duration", "block.1.density=1", "block.density=1",
                              "run.duration.x=1", "ground.rokc.friction=1", "run.durtion=1"}) {
    EXPECT_THAT(refusal(kSampleCase, {setting}), AllOf(HasSubstr("case.toml"), HasSubstr("--set")))
        << setting;
  }
}

}  // namespace
}  // namespace scree::test
