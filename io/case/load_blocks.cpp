// From the case's blocks to shapes and recipes.
#include <fmt/format.h>

#include <tuple>

#include "scree/io/case/loaded_case.hpp"
#include "scree/io/read/deposit.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/geometry/convex_decomposition.hpp"
#include "scree/solver/geometry/primitives.hpp"
#include "scree/solver/geometry/repair.hpp"

namespace scree::io {
namespace {

// One of the shapes that a block may take.
struct ShapeRecipe {
  std::optional<std::filesystem::path> file;
  UpAxis up;
  Primitive primitive;
  std::array<double, 3> size;
  std::int64_t parts, corners;  // 0 if they are not given
  int variant;
  bool is_cut;  // then or later, and so must be a true solid
  std::optional<double> fullness;

  auto tied() const {
    return std::tie(file, up, primitive, size, parts, corners, variant, is_cut, fullness);
  }
  bool operator<(const ShapeRecipe& other) const { return tied() < other.tied(); }
};

std::vector<ShapeRecipe> forms_of(const BlockEntry& block) {
  std::vector<ShapeRecipe> forms;
  Paths files = block.files;
  if (block.file) files.push_back(*block.file);
  for (const auto& file : files)
    forms.push_back({file,
                     block.up,
                     {},
                     {},
                     block.parts.value_or(0),
                     block.corners.value_or(0),
                     0,
                     block.is_cut() || block.fracture.fracture});
  if (!forms.empty()) return forms;

  const auto add = [&](Primitive primitive, Vec3 size) {
    forms.push_back({{}, {}, primitive, {size.x, size.y, size.z}});
  };
  const auto is = [&](Primitive kind) {
    return block.shape == kind || block.shape == Primitive::kMixed;
  };
  if (is(Primitive::kEquant)) add(Primitive::kEota, {1, 1, 1});
  if (is(Primitive::kElongate)) add(Primitive::kEota, {2, 1, 1});
  if (is(Primitive::kPlaty)) add(Primitive::kEota, {2, 2, 1});
  if (block.shape == Primitive::kSphere) add(block.shape, uniform(block.radius.value_or(1)));
  constexpr int kSplinters = 24;
  for (int n = 0; n < kSplinters && block.shape == Primitive::kAngular; ++n)
    forms.push_back({.primitive = block.shape, .variant = n});
  constexpr int kNaturalRocks = 32;
  for (int n = 0; n < kNaturalRocks && block.shape == Primitive::kNatural; ++n) {
    add(block.shape, block.size.value_or(natural_proportions(n, kNaturalRocks)));
    forms.back().variant = n, forms.back().fullness = block.fullness;
  }
  if (forms.empty()) add(block.shape, block.size.value_or(uniform(1)));
  return forms;
}

Shape make_shape(const ShapeRecipe& form, const Warn& warn) {
  const Vec3 size{form.size[0], form.size[1], form.size[2]};
  if (!form.file) {
    if (form.primitive == Primitive::kAngular) return angular_shape(form.variant);
    if (form.primitive == Primitive::kNatural)
      return natural_shape(size, form.variant, form.fullness);
    if (form.primitive == Primitive::kSphere) return sphere_shape(size.x);
    return form.primitive == Primitive::kBox ? box_shape(size) : eota_shape(size);
  }
  Shape shape = read_rock(*form.file, form.up, warn);
  const auto crossings = form.is_cut ? find_self_intersections(shape.surface) : std::vector<Vec3>();
  if (!crossings.empty()) {
    throw bad_input(
        fmt::format("{}: the surface passes through itself at {}, so it has no clear "
                    "inside to cut. Mend it there",
                    form.file->string(), place_text(crossings[0] + shape.given_centre)));
  }
  constexpr double kNoticeable = 0.25;  // of the volume
  constexpr int kUsualParts = 8;
  int parts = static_cast<int>(form.parts);
  if (parts == 0) parts = !form.is_cut && hull_excess(shape) > kNoticeable ? kUsualParts : 1;
  shape = with_convex_decomposition(std::move(shape), parts);
  return form.corners > 0 ? with_simplified_hulls(std::move(shape), static_cast<int>(form.corners))
                          : shape;
}

FractureLaw fracture_law_of(const BlockEntry& block) {
  const FractureEntry& entry = block.fracture;
  FractureLaw rock = block.recipe.release.damage->rock;
  rock.fracture = entry.fracture.value_or(0);
  rock.crack = entry.crack.value_or(rock.fracture / 2);
  rock.dent = entry.dent.value_or(rock.crack / 5);
  rock.recovery = entry.recovery.value_or(kInfinity);
  rock.smallest = entry.smallest.value_or(std::pow(max(0.1, rock.radius / 2), 3));
  return rock;
}

Strength strength_of(const HoldEntry& hold) {
  return {hold.force.value_or(0), hold.torque.value_or(kInfinity), hold.give};
}

Cut cut_of(const BlockEntry& block) {
  Cut cut = block.recipe.cut;
  cut.slab_normal = dip_normal(block.cut.dip, block.cut.dip_direction);
  for (const std::vector<double>& row : block.cut.planes.values)
    cut.planes.push_back({{row[0], row[1], row[2]}, dip_normal(row[3], row[4])});
  for (const std::vector<double>& row : block.cut.sets.values)
    cut.sets.push_back({dip_normal(row[0], row[1]), row[2], row[3]});
  return cut;
}

std::vector<double> volumes_by_mass(const BlockEntry& block) {
  const PlainColumns masses{{block.mass_column}, {}, {"kg"}};
  std::vector<double> volumes = read_columns(*block.mass_file, masses).front();
  for (double& volume : volumes) volume *= 1 / block.recipe.release.density;
  if (std::ranges::min(volumes) <= 0)
    throw bad_input(block.mass_file->string() + ": a mass is not above 0. Check masses.column");
  return volumes;
}

// `known` are the forms that the scene has shapes of.
BlockRecipe recipe_of(const Case& input, const BlockEntry& block, BlockKind kind, int entry,
                      std::map<ShapeRecipe, int>& known, const Warn& warn, Scene& scene) {
  BlockRecipe recipe = block.recipe;
  BlockRelease& release = recipe.release;
  release.kind = kind, release.entry = entry;
  const std::string key = release.key(0) + (block.file            ? ".file"
                                            : block.files.empty() ? ""
                                                                  : ".files");
  for (const ShapeRecipe& form : forms_of(block)) {
    const auto [shape, is_new] = known.try_emplace(form, static_cast<int>(scene.shapes.size()));
    if (is_new) scene.shapes.push_back(placed(input, key, [&] { return make_shape(form, warn); }));
    recipe.shapes.push_back(shape->second);
  }
  if (block.mass_file) {
    recipe.volumes.values =
        placed(input, release.key(0) + ".masses.file", [&] { return volumes_by_mass(block); });
  }
  if (block.volume_range) {
    recipe.volumes.least = block.volume_range->least;
    recipe.volumes.most = block.volume_range->most;
  }
  release.shape = recipe.shapes.front();
  release.damage.edit().rock = fracture_law_of(block);
  return recipe;
}

// Of the same [[block]] in that run.
std::vector<ImpactDamage> earlier_blows(const std::filesystem::path& file, double since,
                                        const BlockRelease& block, std::span<const Shape> shapes) {
  std::vector<BlockRelease> earlier = read_deposit(file, since).blocks;
  std::erase_if(earlier, [&](const BlockRelease& other) { return other.key(0) != block.key(0); });
  if (earlier.size() != 1 || earlier[0].parent >= 0) {
    throw bad_input(
        fmt::format("{}: {} is not whole in it, as it broke, left or was not in that "
                    "case. Its loose pieces can come back as [[debris]]",
                    file.string(), block.key(0)));
  }
  const Shape &then = *earlier[0].own_shape, &now = block.shape_in(shapes);
  const auto slenderness = [](const Shape& shape) {
    return shape.outer_radius / std::cbrt(shape.volume);
  };
  if (fabs(slenderness(then) / slenderness(now) - 1) > 1e-6)
    throw bad_input(
        fmt::format("{}: {} had another shape in it. Put that back", file.string(), block.key(0)));
  return earlier[0].damage->blows;
}

}  // namespace

void add_blocks(const Case& input, const Warn& warn, LoadedCase& loaded) {
  Scene& scene = loaded.scene;
  std::map<ShapeRecipe, int> known;
  for (const BlockEntry& block : input.blocks) {
    BlockRecipe recipe = recipe_of(
        input, block, block.recipe.release.is_fixed ? BlockKind::kStructure : BlockKind::kRock,
        static_cast<int>(scene.blocks.size()), known, warn, scene);
    recipe.random_orientation = block.orientation.random;
    recipe.keeps_place = !block.position && !block.source && block.path.values.empty();
    if (block.source) recipe.source = index_named(input.sources, *block.source);
    std::ranges::copy(block.copies, recipe.copies.begin());
    recipe.cut = cut_of(block);

    BlockRelease& release = recipe.release;
    release.orientation = unit(block.orientation.given);
    release.position = block.position.value_or(scene.shapes[release.shape].given_centre);
    if (block.source && !scene.terrain.empty()) release.position = terrain_bounds(scene).centre();
    for (const std::vector<double>& row : block.path.values)
      release.supports.edit().path.push_back({row[0], {row[1], row[2], row[3]}});
    if (!release.supports->path.empty()) release.position = release.supports->path.front().position;
    release.supports.edit().anchor = strength_of(block.anchor);
    release.supports.edit().bond = strength_of(block.bond);
    if (const auto& file = block.fracture.from) {
      release.damage.edit().blows = placed(input, release.key(0) + ".fracture.from", [&] {
        return earlier_blows(*file, block.fracture.since, release, scene.shapes);
      });
    }
    scene.blocks.push_back(release);
    loaded.recipes.blocks.push_back(recipe);
  }
}

void add_debris(const Case& input, const Warn& warn, LoadedCase& loaded) {
  Scene& scene = loaded.scene;
  std::map<ShapeRecipe, int> known;
  for (int n = 0; n < std::ssize(input.debris); ++n) {
    const DebrisEntry& debris = input.debris[n];
    const std::string key = fmt::format("debris.{}", n);
    if (const auto& file = debris.from) {
      Deposit deposit = placed(input, key + ".from", [&] { return read_deposit(*file, 0); });
      if (deposit.aloft > 0) {
        warn(fmt::format("{}: {} of its blocks were moving or in a fence, and start at rest there",
                         input.place(key + ".from"), deposit.aloft));
      }
      for (BlockRelease& block : deposit.blocks) {
        if (block.kind == BlockKind::kStructure && block.is_fixed) continue;
        block.kind = BlockKind::kDebris, block.entry = n, block.parent = -1;
        if (debris.is_released)
          block.kind = BlockKind::kRock, block.entry += static_cast<int>(input.blocks.size());
        block.is_fixed = debris.block.recipe.release.is_fixed;
        block.damage.edit().rock = fracture_law_of(debris.block);
        if (!block.damage->rock.takes_damage() || block.own_shape->rounding > 0) block.damage = {};
        loaded.recipes.lying.push_back(std::move(block));
      }
      continue;
    }
    DebrisRecipe recipe{recipe_of(input, debris.block, BlockKind::kDebris, n, known, warn, scene),
                        {.key = key},
                        debris.count};
    recipe.block.random_orientation = true;
    recipe.place.area = debris.zone ? scene.zones[index_named(scene.zones, *debris.zone)].area
                                    : Area{{{{debris.polygon}}}};
    loaded.recipes.debris.push_back(std::move(recipe));
  }
  // The world's origin is chosen near the first block.
  if (scene.blocks.empty() && !input.debris.empty())
    scene.blocks.push_back(
        {.position = scene.terrain.empty() ? Vec3{} : terrain_bounds(scene).centre()});
}

}  // namespace scree::io
