#include "scree/solver/driver/ensemble/release_sampler.hpp"

#include <algorithm>

#include "scree/solver/core/task.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/dem/blocks/release.hpp"

namespace scree {
namespace {

template <class T>
const T& one_of(const std::vector<T>& items, double draw) {
  return items[static_cast<std::size_t>(draw * static_cast<double>(items.size()))];
}

// Inverse transform sampling, of a distribution that is truncated at its least and greatest volume.
double volume_drawn(const VolumeDistribution& volumes, double draw) {
  if (volumes.law == VolumeLaw::kListed) return one_of(volumes.values, draw);
  if (volumes.law == VolumeLaw::kPower) {
    const double beyond = std::pow(volumes.most / volumes.least, -volumes.exponent);
    return volumes.least * std::pow(std::lerp(1.0, beyond, draw), -1 / volumes.exponent);
  }
  const double median = volumes.values.front();
  const auto share = [&](double volume) {
    return normal_cdf(log(volume / median) / volumes.sigma);
  };
  const double z = normal_quantile(std::lerp(share(volumes.least), share(volumes.most), draw));
  return clamp(median * exp(volumes.sigma * z), volumes.least, volumes.most);
}

// The throw follows the slope's aspect. Level ground has none, so a random one is taken.
Vec3 velocity_thrown(const Throw& thrown, Vec3 normal, const FourDraws& draws) {
  const double facing =
      norm(plan(normal)) > 1e-6 ? std::atan2(normal.y, normal.x) : 2 * kPi * draws[1];
  const double heading = facing + radians(thrown.spread) * (2 * draws[0] - 1),
               level = std::cos(radians(thrown.angle));
  return thrown.speed * Vec3{level * std::cos(heading), level * std::sin(heading),
                             std::sin(radians(thrown.angle))};
}

// Moves the block along `way` until it is clear of the terrain. Returns false if it never is.
bool free_along(Vec3 way, const Hull& hull, Pose& pose, const TerrainView& terrain) {
  const double lift =
      dem::lift_needed(hull, pose, terrain, way, 2 * hull.outer_radius, 1e-3 * hull.inner_radius);
  pose.position += lift * way;
  return lift < kInfinity;
}

SCREE_FUNCTION bool has_ground_near(const WorldView& around, Vec2 place, double reach) {
  bool found = around.ground_below(at_height(place, around.extent.high.z + 1)) > -kInfinity;
  if (found) return true;
  const Box column{at_height(place, -kInfinity), at_height(place, kInfinity)};
  const auto flat = [&](Vec3 point) { return at_height(plan(point) - place, 0); };
  around.terrain.each_over(column.grown(reach), [&](int /*facet*/, const Triangle& facet) {
    for (int k = 0; k < 3; ++k) {
      const Segment edge{flat(facet.corner(k)), flat(facet.corner(k + 1))};
      found = found || norm(edge.nearest({})) < reach;
    }
  });
  return found;
}

// Debris draws under a negative run number, which no real run has.
Draws draws_of(const DebrisRecipe& recipe, const Scene& scene, std::int64_t id) {
  return {scene.run.seed, -1 - recipe.block.release.entry, id};
}

constexpr const char* kHeapSizes = "heaps/sizes";  // may be absent
std::string heap_name(std::size_t index) { return text("heaps/", index); }

}  // namespace

ReleaseSampler::ReleaseSampler(Recipes recipes, const Scene& scene, const World& world,
                               const Warn& warn, const SavedState* saved)
    : recipes_(std::move(recipes)), scene_(scene), world_(world) {
  for (const Source& source : recipes_.sources)
    samplers_.push_back(sampler_for(source, world, warn));
  require_ground(warn);
  lay_debris(warn, saved);
}

std::vector<BlockRelease> ReleaseSampler::sample(std::int64_t run, const Warn& warn,
                                                 const std::function<void()>& poll) const {
  std::size_t count = recipes_.lying.size();
  for (const BlockRecipe& recipe : recipes_.blocks)
    count += recipe.copies[0] * recipe.copies[1] * recipe.copies[2];
  std::vector<BlockRelease> blocks;
  blocks.reserve(count);
  for (const BlockRecipe& recipe : recipes_.blocks) {
    const auto [columns, rows, layers] = recipe.copies;
    for (std::int64_t n = 0; n < columns * rows * layers; ++n) {
      const Draws draws{scene_.run.seed, run, std::ssize(blocks)};
      BlockRelease block = draw(recipe, draws);
      const std::int64_t row = n / layers, column = row / rows;
      block.position += each_product(recipe.spacing,
                                     {static_cast<double>(column), static_cast<double>(row % rows),
                                      static_cast<double>(n % layers)});
      if (recipe.source) place(block, recipe, draws, blocks);
      add(std::move(block), recipe, draws, warn, poll, blocks);
    }
  }
  for (const BlockRelease& block : recipes_.lying) blocks.emplace_back(block).run = run;
  return blocks;
}

// Adds the block whole, or as its fragments, which together move as it would have.
void ReleaseSampler::add(BlockRelease block, const BlockRecipe& recipe, const Draws& draws,
                         const Warn& warn, const std::function<void()>& poll,
                         std::vector<BlockRelease>& blocks) const {
  if (!recipe.cut.is_wanted()) {
    blocks.push_back(std::move(block));
    return;
  }
  const Pose pose{block.position, rotation_matrix(block.orientation)};
  const auto seed = static_cast<std::uint64_t>(0x1p53 * draws(DrawPurpose::kCut)[0]);
  for (Shape& shape : cut_up(scaled(scene_.shapes[block.shape], block.scale), pose, recipe.cut,
                             seed, block.key(blocks.size()), warn, poll)) {
    BlockRelease& piece = blocks.emplace_back(block);
    const Vec3 arm = pose.rotation * shape.given_centre;
    piece.position += arm;
    piece.velocity += cross(block.spin, arm);
    if (!piece.supports->path.empty()) {
      for (Waypoint& waypoint : piece.supports.edit().path) waypoint.position += arm;
    }
    piece.own_shape = std::make_shared<const Shape>(std::move(shape));
    piece.scale = 1;
    piece.is_placed = true;
  }
}

// Each heap settles around the fixed blocks and the heaps that came before it.
void ReleaseSampler::lay_debris(const Warn& warn, const SavedState* saved) {
  if (recipes_.debris.empty()) return;
  const bool is_saved = saved != nullptr && saved->rows(kHeapSizes) > 0;
  std::vector<BlockRelease> standing;
  if (!is_saved) standing = sample(0);
  std::erase_if(standing, [](const BlockRelease& block) { return block.kind == BlockKind::kRock; });
  for (const DebrisRecipe& recipe : recipes_.debris) {
    const std::size_t index = heaps_.size();
    std::vector<RestingPose>& heap = heaps_.emplace_back();
    if (is_saved) {
      heap.resize(static_cast<std::size_t>(saved->read_all(kHeapSizes).at(index)));
      saved->restore_all<RestingPose>(heap_name(index), heap);
    } else {
      const Task task("Settling " + recipe.block.release.key(0));
      std::vector<BlockRelease> blocks(recipe.count);
      for (std::int64_t id = 0; id < recipe.count; ++id)
        blocks[id] = draw(recipe.block, draws_of(recipe, scene_, id));
      pour(blocks, sampler_for(recipe.place, world_, warn), draws_of(recipe, scene_, 0), standing,
           scene_, world_);
      heap = settle(blocks, standing, scene_, world_, warn);
    }
    for (const RestingPose& rest : heap) {
      BlockRelease block = draw(recipe.block, draws_of(recipe, scene_, rest.id));
      block.position = rest.position, block.orientation = rest.orientation;
      block.is_placed = true;
      standing.push_back(block);
      recipes_.lying.push_back(std::move(block));
    }
  }
}

void ReleaseSampler::save(Snapshot& snapshot) const {
  std::vector<double> sizes;
  for (const std::vector<RestingPose>& heap : heaps_) {
    snapshot.add_all<RestingPose>(heap_name(sizes.size()), heap);
    sizes.push_back(static_cast<double>(heap.size()));
  }
  if (!sizes.empty()) snapshot.add(kHeapSizes, 1, sizes);
}

BlockRelease ReleaseSampler::draw(const BlockRecipe& recipe, const Draws& draws) const {
  BlockRelease block = recipe.release;
  block.run = draws.run;
  const FourDraws rock = draws(DrawPurpose::kRock), turn = draws(DrawPurpose::kOrientation),
                  shift = draws(DrawPurpose::kScatter);
  block.shape = one_of(recipe.shapes, rock[0]);
  const Shape& shape = scene_.shapes[block.shape];
  if (recipe.volumes.law == VolumeLaw::kPower || !recipe.volumes.values.empty())
    block.scale = std::cbrt(volume_drawn(recipe.volumes, rock[1]) / shape.volume);

  if (recipe.random_orientation) block.orientation = uniform_orientation(turn);
  if (recipe.orientation_scatter > 0)
    block.orientation = small_turn(recipe.orientation_scatter, turn) * block.orientation;
  if (recipe.keeps_place) block.position = shape.given_centre;
  block.position += recipe.scatter * Vec3{2 * shift[0] - 1, 2 * shift[1] - 1, 0};
  return block;
}

// Rejection sampling: a place is drawn again if the block does not fit, or another is in the way.
void ReleaseSampler::place(BlockRelease& block, const BlockRecipe& recipe, const Draws& draws,
                           std::span<const BlockRelease> earlier) const {
  constexpr int kMostMisses = 1'000'000, kMostTries = 200;
  const dem::Hulls hulls(scene_.shapes, {&block, 1});
  const Hull& hull = hulls[0];
  const TerrainView terrain = world_.on_host().terrain;
  const Mat3 rotation = rotation_matrix(block.orientation);
  const auto is_in_the_way = [&](const BlockRelease& other) {
    return norm(other.position - block.position) <
           hull.outer_radius + other.scale * other.shape_in(scene_.shapes).outer_radius;
  };
  const int source = recipe.source.value();
  const std::int64_t turn = draws.run * std::ssize(recipes_.blocks) + draws.id;
  for (int attempt = 0, tries = 0; attempt < kMostMisses && tries < kMostTries; ++attempt) {
    const std::optional<SourcePoint> spot =
        samplers_[source](turn + tries, draws(DrawPurpose::kPlace, attempt));
    if (!spot) continue;
    ++tries;
    // It starts a little too low, since the ground may fall away under its lowest corner.
    Pose pose{spot->point + 0.9 * hull.inner_radius * spot->normal, rotation};
    if (!free_along(spot->normal, hull, pose, terrain)) continue;
    pose.position.z += recipe.drop;
    if (recipe.drop > 0 && !free_along(spot->normal, hull, pose, terrain)) continue;
    block.position = world_.origin() + pose.position;
    if (std::ranges::any_of(earlier, is_in_the_way)) continue;
    block.velocity += velocity_thrown(recipe.thrown, spot->normal, draws(DrawPurpose::kThrow));
    return;
  }
  throw bad_input(text(block.key(draws.id), " finds no room in source.",
                       recipes_.sources[source].name,
                       ", for the ground or other blocks. Widen the source, or shrink the block or "
                       "its drop"));
}

// Warns of blocks with no ground under them, and refuses a case in which all can only fall.
void ReleaseSampler::require_ground(const Warn& warn) const {
  const WorldView around = world_.on_host();
  if (around.exit_height() == -kInfinity || norm(plan(around.gravity)) > 0) return;
  const auto adrift = std::ranges::find_if(recipes_.lying, [&](const BlockRelease& block) {
    return !has_ground_near(around, plan(block.position - world_.origin()),
                            block.scale * block.own_shape->outer_radius);
  });
  if (adrift != recipes_.lying.end()) {
    warn(text(adrift->key(0), ".from: a block at ", place_text(adrift->position),
              " is over nodata or off ", extent_text(world_), ". Check that it is the same site"));
  }
  std::vector<std::size_t> lost;
  bool all_at_rest = scene_.fills.empty();
  for (std::size_t id = 0; id < recipes_.blocks.size(); ++id) {
    const BlockRecipe& recipe = recipes_.blocks[id];
    const BlockRelease block = draw(recipe, {scene_.run.seed, 0, static_cast<std::int64_t>(id)});
    const double reach = block.scale * scene_.shapes[block.shape].outer_radius + 3 * recipe.scatter;
    if (recipe.source || block.is_fixed ||
        has_ground_near(around, plan(block.position - world_.origin()), reach))
      continue;
    lost.push_back(id);
    all_at_rest = all_at_rest && plan(block.velocity) == Vec2{};
  }
  if (lost.empty()) return;
  const std::string message =
      text("block.", lost[0], ".position: ", place_text(recipes_.blocks[lost[0]].release.position),
           " is over nodata or off ", extent_text(world_), ". Move it, or check its CRS");
  if (lost.size() == recipes_.blocks.size() && all_at_rest) throw bad_input(message);
  warn(message);
}

}  // namespace scree
