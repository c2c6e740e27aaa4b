// What the points of each material store, and how that passes through checkpoints.
#include "scree/solver/mpm/continuum.hpp"
#include "scree/tests/solver/scenes.hpp"

namespace scree::test {
namespace {

// Water runs into four solids that stand side by side, so that every variable changes.
Scene wet_solids() {
  Sand dilatant, wall;
  dilatant.young = 1e6, dilatant.dilatancy = 2, dilatant.damp_cohesion = 300;
  wall.is_fixed = true;
  Soil soil;
  soil.yield_pressure = 500;
  Scene scene = empty_scene(0.06);
  scene.grid.cell = 0.04;
  scene.domain = {{{}, {0.8, 1, 1}}, Wall::kSlip, Wall::kStick, true};
  scene.materials = {
      {"sand", 1600, dilatant},
      {"water", 1000, Water{.pressure = PressureMethod::kExplicit, .sound_speed = 30}},
      {"soil", 1500, soil},
      {"foam", 1200, Elastic{{.porosity = 0.5}}},
      {"wall", 1500, wall}};
  for (int m = 0; m < 5; ++m) {
    scene.fills.push_back({m, {{0.16 * m, 0, 0}, {0.16 * (m + 1), 1, 0.24}}});
    scene.fills.back().velocity.x = m < 2 ? 1.5 : 0;
    scene.fills.back().saturation = m == 1 ? 0 : 0.2;
  }
  scene.watch.points.plastic_strain = scene.watch.points.displacement = false;
  return scene;
}

std::string names_of(const Scene& scene, int material) {
  std::string names;
  for (const mpm::PointField& field : mpm::state_fields(scene, material)) names += field.name + " ";
  return names;
}

TEST(PointState, HoldsOnlyWhatTheMaterialNeeds) {
  Scene scene = wet_solids();
  EXPECT_EQ(names_of(scene, 0), "strain opened dilated saturation b_bar ");
  EXPECT_EQ(names_of(scene, 1), "pressure ");
  EXPECT_EQ(names_of(scene, 3), "strain b_bar saturation ");
  EXPECT_EQ(names_of(scene, 4), "saturation ");
  scene.fills = {{2, {{}, uniform(1)}}};
  EXPECT_EQ(names_of(scene, 2), "strain opened dilated b_bar ");
  EXPECT_EQ(mpm::PointMaterial(scene, 3).rows, mpm::kState + 6 + mpm::kBBarRows);
  EXPECT_EQ(mpm::PointMaterial(scene, 4).rows, mpm::kState);
  scene.watch.points = {};
  EXPECT_EQ(names_of(scene, 2), "strain opened dilated b_bar plastic_strain start ");
}

TEST(PointState, VariablesOfALawsOwnCanBeRead) {
  Scene scene = wet_solids();
  EXPECT_EQ(mpm::own_variables(scene).size(), 2U);
  scene.materials[2].model = CamClay{.preconsolidation = 7e4};
  const std::vector<mpm::PointField> variables = mpm::own_variables(scene);
  ASSERT_EQ(variables.size(), 4U);
  EXPECT_EQ(variables[3].name, "initial_preconsolidation");

  const auto ranks = single_rank();
  const World world(scene);
  Timings timings;
  mpm::Continuum points(Space(), scene, world, *ranks, timings, 0);
  points.start(scene, world, {}, [] {});
  const std::vector<double> values = points.read_state(variables[3]);
  const std::vector<double> materials = points.read({PointQuantity::kMaterial, "", 1, true});
  ASSERT_EQ(values.size(), materials.size());
  for (std::size_t p = 0; p < values.size(); ++p) EXPECT_EQ(values[p], materials[p] == 2 ? 7e4 : 0);
}

// A checkpoint in memory.
struct Tables : SavedState {
  std::map<std::string, std::vector<double>> values;
  std::map<std::string, int> widths;

  explicit Tables(const Snapshot& snapshot) {
    for (const auto& [name, table] : snapshot.tables())
      values[name] = table.fetch(), widths[name] = table.columns;
  }
  std::int64_t rows(const std::string& name) const override {
    return values.contains(name) ? std::ssize(values.at(name)) / widths.at(name) : 0;
  }
  std::vector<double> read(const std::string& name, int columns,
                           std::span<const RowRange> ranges) const override {
    EXPECT_EQ(columns, widths.at(name)) << name;
    std::vector<double> chosen;
    for (const auto [first, count] : ranges)
      std::copy_n(values.at(name).begin() + first * columns, count * columns,
                  std::back_inserter(chosen));
    return chosen;
  }
};

// Format 1 had each variable for every point, and water's pressure in the first column of its
// strain. On one rank the points are in the order of their materials.
Tables in_format_1(Tables tables, int materials) {
  std::vector<std::size_t> counts(materials);
  const std::vector<double>& batches = tables.values["partition/batches"];
  for (std::size_t at = 0; at < batches.size(); at += 5)
    counts[std::lround(batches[at + 3])] += std::lround(batches[at + 4]);
  for (int m = 0; m < materials; ++m) {
    const std::string group = "material_" + std::to_string(m) + "/";
    for (const std::string name : {"strain", "opened", "dilated", "saturation"}) {
      const int width = tables.widths["points/" + name] = name == "strain" ? 6 : 1;
      std::vector<double> own = tables.values[group + name];
      own.resize(counts[m] * width);
      const std::vector<double>& pressures = tables.values[group + "pressure"];
      for (std::size_t p = 0; name == "strain" && p < pressures.size(); ++p)
        own[6 * p] = pressures[p];
      std::ranges::copy(own, std::back_inserter(tables.values["points/" + name]));
    }
  }
  std::erase_if(tables.values, [](const auto& table) { return table.first.starts_with("mat"); });
  return tables;
}

TEST(PointState, RestartsToTheSameBitsFromEitherFormat) {
  const Scene scene = wet_solids();
  Running whole(scene);
  while (whole->time() < 0.03) whole->step();
  const Tables half(whole->snapshot());
  const Tables end(whole.finish()->snapshot());
  for (const char* name : {"material_0/dilated", "material_1/pressure", "material_2/dilated"})
    EXPECT_LT(std::ranges::count(half.values.at(name), 0), half.rows(name)) << name;

  const auto continued = [&](const Tables& saved) {
    const std::unique_ptr<Communicator> ranks = single_rank();
    const Warn quiet = [](const std::string&) {};
    Simulation rest(scene, make_world(scene, quiet), scene.blocks, *ranks, quiet, &saved);
    while (!rest.finished()) rest.step();
    rest.conclude();
    return Tables(rest.snapshot()).values;
  };
  EXPECT_TRUE(continued(half) == end.values);
  // Format 1 has all else.
  Tables without_b_bar = half;
  for (auto& [name, values] : without_b_bar.values) {
    if (name.ends_with("/b_bar")) std::ranges::fill(values, 0);
  }
  EXPECT_TRUE(continued(in_format_1(half, 5)) == continued(without_b_bar));
}

}  // namespace
}  // namespace scree::test
