#include "scree/solver/dem/blocks/fractures.hpp"

#include <algorithm>

#include "scree/solver/dem/blocks/release.hpp"
#include "scree/solver/dem/fracture/breakage.hpp"
#include "scree/solver/dem/fracture/packed_shape.hpp"

namespace scree::dem {
namespace {

struct SavedPiece {
  int parent = 0;
  bool is_fixed = false;
  double broke_at = 0;
  Quaternion orientation;  // then, on which its inertia in plane strain depends

  static void serialize(auto& self, const auto& visit) {
    visit("parent", self.parent);
    visit("is_fixed", self.is_fixed);
    visit("time", self.broke_at);
    visit("orientation", self.orientation);
  }
};

struct BlockDamage {
  int block = 0;
  ImpactDamage blow;

  static void serialize(auto& self, const auto& visit) {
    visit("block", self.block);
    visit("blow", self.blow);
  }
};

// Rock fails by its stresses, which follow the force on it. So a strike on a medium does the damage
// of the impact on rock that has the same peak force. This is that impact's energy in J, by Hertz's
// law for a sphere of the block's volume on a plane.
double energy_on_rock(double peak_force, double volume) {
  constexpr double kContactModulus = 20e9;  // Pa, between two rocks of about 40 GPa
  const double radius = std::cbrt(3 * volume / (4 * kPi));
  return 0.4 * peak_force * pow(3 * peak_force / (4 * kContactModulus * sqrt(radius)), 2.0 / 3);
}

}  // namespace

Fractures::Fractures(BlockSet& set, Releases& releases, const Scene& scene, const World& world)
    : set_(set), releases_(releases), scene_(scene), world_(world) {
  for (int id = 0; id < std::ssize(releases); ++id) {
    const BlockRelease& given = *releases[id];
    if (!given.damage->rock.takes_damage() || (given.own_shape && given.scale == 1)) continue;
    BlockRelease& own = edit(id);
    own.own_shape = std::make_shared<const Shape>(scaled(own.shape_in(scene.shapes), own.scale));
    own.scale = 1;
  }
}

// Copies on write, because the scene and earlier records may share the release.
BlockRelease& Fractures::edit(int id) {
  const auto copy = std::make_shared<BlockRelease>(*releases_.at(id));
  releases_[id] = copy;
  return *copy;
}

bool Fractures::add_impacts(std::size_t first_event, double time, const Communicator& ranks) {
  const std::vector<int> failing = add_damage(first_event, time, ranks);
  if (failing.empty()) return false;
  std::vector<BodyRow> wholes;
  for (const int id : failing) {
    const int i = set_.bodies.find(id);
    if (i >= 0 && !set_.bodies.blocks()[i].is_gone())
      wholes.push_back(set_.bodies.view(Side::kHost).row(i));
  }
  wholes = ranks.allgather(wholes);
  std::ranges::sort(wholes, {}, [](const BodyRow& whole) { return whole.block.id; });

  const int first = static_cast<int>(releases_.size());
  std::vector<BlockRelease> pieces;
  for (const BodyRow& whole : wholes)
    std::ranges::move(break_block(whole.block, time), std::back_inserter(pieces));
  set_.hulls.extend({}, pieces);
  for (const BlockRelease& piece : pieces)
    releases_.push_back(std::make_shared<BlockRelease>(piece));

  for (int id = first; id < std::ssize(releases_); ++id) {
    const int parent = releases_[id]->parent, whole = set_.bodies.find(parent);
    if (whole < 0) continue;
    set_.bodies.blocks()[whole].is_broken = true;
    const int i = store_piece(id, set_.bodies.view(Side::kHost).row(whole));
    const Block& block = set_.bodies.blocks()[i];
    if (!block.is_released) continue;
    const bool is_first = id == first || releases_[id - 1]->parent != parent;
    set_.events.push_back(
        {.kind = EventKind::kBirth, .block = id, .index = parent, .is_first = is_first});
    // On its way from the parent's centre to its own, a piece may cross a line or a fence.
    const MotionState to = motion_state(block, block.spin(), time);
    MotionState from = to;
    from.position = set_.bodies.blocks()[whole].position;
    set_.observe_on_host(i, from, to, {});
  }
  return !pieces.empty();
}

// Returns the ids of the blocks whose damage now passes the threshold of fracture.
std::vector<int> Fractures::add_damage(std::size_t first_event, double time,
                                       const Communicator& ranks) {
  std::vector<BlockDamage> blows;
  for (const Event& event : std::span(set_.events).subspan(first_event)) {
    const BlockRelease& block = *releases_[event.block];
    const FractureLaw& rock = block.damage->rock;
    if (event.kind != EventKind::kImpact || !rock.takes_damage() || event.approach < kSlowestImpact)
      continue;
    const double volume = block.own_shape->volume;
    const double energy = event.medium == Medium::kRigid
                              ? event.absorbed
                              : min(event.absorbed, energy_on_rock(event.peak_force, volume));
    const ImpactDamage blow = rock.blow(event.spot, unit(event.heading), energy, volume);
    if (blow.amount >= rock.least_blow()) blows.push_back({event.block, blow});
  }
  blows = ranks.allgather(blows);
  // Threads and ranks find them in any order.
  std::ranges::sort(blows, {}, [](const BlockDamage& on) {
    const Vec3 point = on.blow.point;
    return std::tuple(on.block, on.blow.amount, point.x, point.y, point.z);
  });

  std::vector<int> failing;
  for (auto& [id, blow] : blows) {
    BlockRelease& block = edit(id);
    FractureMap& damage = block.damage.edit();
    const std::uint64_t seed = ground_seed(scene_, block);
    blow.time = time;
    blow.seed = static_cast<double>(splitmix64(splitmix64(seed + id) + damage.blows.size()) >> 12);
    if (damage.add(blow) && block.own_shape->volume >= damage.rock.smallest &&
        (failing.empty() || failing.back() != id))
      failing.push_back(id);
  }
  return failing;
}

BlockRelease Fractures::piece_of(int parent, Shape shape, bool is_fixed) const {
  const BlockRelease& whole = *releases_[parent];
  BlockRelease piece{.density = whole.density,
                     .friction = whole.friction,
                     .restitution = whole.restitution,
                     .rolling = whole.rolling,
                     .run = whole.run,
                     .own_shape = std::make_shared<const Shape>(std::move(shape)),
                     .kind = whole.kind,
                     .entry = whole.entry,
                     .is_placed = true,
                     .is_fixed = is_fixed,
                     .parent = parent};
  piece.damage.edit().rock = whole.damage->rock;
  return piece;
}

// There are no pieces if the block cannot be cut.
std::vector<BlockRelease> Fractures::break_block(const Block& block, double time) {
  const Pose pose = block.pose();
  BlockRelease& whole = edit(block.id);
  Breakage breakage = break_up(*whole.own_shape, *whole.damage, block.spin() * pose.rotation, time);
  std::vector<BlockRelease> pieces;
  for (Fragment& fragment : breakage.fragments) {
    const Vec3 arm = pose.rotation * fragment.shape.given_centre;
    // Nothing is left of a driven block to drive.
    const bool stays = block.is_fixed && !fragment.is_damaged && whole.supports->path.empty();
    BlockRelease& piece = pieces.emplace_back(piece_of(block.id, std::move(fragment.shape), stays));
    piece.damage.edit() = std::move(fragment.damage);
    piece.position = world_.origin() + (block.position + arm);
    piece.orientation = block.orientation;
    piece.spin = pose.rotation * breakage.spin;
    piece.velocity = block.velocity + cross(piece.spin, arm);
    whole.damage.edit().broke_at = time;
  }
  return pieces;
}

// Appends a piece to the store, and returns its index.
int Fractures::store_piece(int id, const BodyRow& whole) {
  const BlockRelease& piece = *releases_[id];
  BodyRow row{make_block(id, piece, scene_, set_.hulls, world_), whole.track, whole.barriers};
  Block& block = row.block;
  block.rest_time = piece.is_fixed ? kRestTime : 0;
  block.is_released = whole.block.is_released;
  block.scar_offset = whole.block.scar_offset;
  block.scar = whole.block.scar;
  // Its run-out and its angles count from where the whole began, but its passages are its own.
  if (!block.is_released) row.track.start = block.position;
  row.track.probed_at = block.position, row.track.passage = {}, row.track.zones_hash = -1;
  row.track.impulse = row.track.angular_impulse = {};
  row.reactions.begin_step(whole.reactions.dt);
  const int index = set_.bodies.size();
  set_.bodies.resize(index + 1);
  const Bodies bodies = set_.bodies.view(Side::kHost);
  bodies.set(index, row);
  // It is in whatever the whole was in, and does not strike that again.
  for (int medium = 0; bodies.pulses && medium < kMediumCount; ++medium) {
    bodies.pulses[index].of[medium].quiet_time =
        bodies.pulses[set_.bodies.find(whole.block.id)].of[medium].quiet_time;
  }
  return index;
}

void Fractures::save(Snapshot& snapshot) const {
  std::vector<SavedPiece> pieces;
  std::vector<double> shapes;
  std::vector<BlockDamage> blows;
  for (int id = 0; id < std::ssize(releases_); ++id) {
    const BlockRelease& block = *releases_[id];
    for (const ImpactDamage& blow : block.damage->blows) blows.push_back({id, blow});
    if (block.parent < 0) continue;
    pieces.push_back({block.parent, block.is_fixed,
                      releases_[block.parent]->damage->broke_at.value_or(0), block.orientation});
    pack(*block.own_shape, shapes);
  }
  snapshot.add_all<BlockDamage>("blows", blows);
  snapshot.add_all<SavedPiece>("pieces", pieces);
  if (!shapes.empty()) snapshot.add("pieces/shapes", 1, std::move(shapes));
}

void Fractures::restore(const SavedState& saved) {
  std::vector<SavedPiece> rows(saved.rows("pieces/parent"));
  saved.restore_all<SavedPiece>("pieces", rows);
  const std::vector<double> packed =
      rows.empty() ? std::vector<double>() : saved.read_all("pieces/shapes");
  std::span<const double> shapes = packed;
  std::vector<BlockRelease> pieces;
  for (const auto& [parent, is_fixed, time, orientation] : rows) {
    edit(parent).damage.edit().broke_at = time;
    pieces.push_back(piece_of(parent, unpack_shape(shapes), is_fixed));
    pieces.back().orientation = orientation;
    releases_.push_back(std::make_shared<BlockRelease>(pieces.back()));
  }
  set_.hulls.extend({}, pieces);

  std::vector<BlockDamage> blows(saved.rows("blows/block"));
  saved.restore_all<BlockDamage>("blows", blows);
  for (int id = 0; id < std::ssize(releases_); ++id) {
    if (!releases_[id]->damage->blows.empty()) edit(id).damage.edit().blows.clear();
  }
  for (const auto& [id, blow] : blows) edit(id).damage.edit().blows.push_back(blow);
}

}  // namespace scree::dem
