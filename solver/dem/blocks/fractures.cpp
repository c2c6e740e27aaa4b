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

}  // namespace

Fractures::Fractures(BlockSet& set, Releases& releases, std::span<const Shape> shapes, Vec3 origin)
    : set_(set), releases_(releases), origin_(origin) {
  for (const auto& given : releases) {
    if (!given->damage.rock.takes_damage() || (given->own_shape && given->scale == 1)) continue;
    given->own_shape = std::make_shared<const Shape>(scaled(given->shape_in(shapes), given->scale));
    given->scale = 1;
  }
}

std::vector<Fractures::BlowOn> Fractures::blows_in(std::size_t first_event) const {
  std::vector<BlowOn> blows;
  for (const Event& event : std::span(set_.events).subspan(first_event)) {
    const FractureLaw& rock = releases_[event.block]->damage.rock;
    if (event.kind != EventKind::kImpact || !rock.takes_damage() || event.approach < kSlowestBlow)
      continue;
    const ImpactDamage blow = rock.blow(event.spot, unit(event.heading), event.absorbed,
                                        set_.blocks.host[event.block].volume);
    if (blow.amount >= rock.least_blow()) blows.push_back({event.block, blow});
  }
  return blows;
}

std::vector<int> Fractures::take_blows(std::vector<BlowOn> blows, double time) {
  // Threads and ranks find them in any order.
  std::ranges::sort(blows, {}, [](const BlowOn& on) {
    const Vec3 point = on.blow.point;
    return std::tuple(on.block, on.blow.amount, point.x, point.y, point.z);
  });
  std::vector<int> failing;
  for (auto& [id, blow] : blows) {
    FractureMap& damage = releases_[id]->damage;
    const Block& block = set_.blocks.host[id];
    blow.time = time;
    blow.seed = static_cast<double>(
        splitmix64(splitmix64(block.bump_seed + id) + damage.blows.size()) >> 12);
    if (damage.add(blow) && block.volume >= damage.rock.smallest &&
        (failing.empty() || failing.back() != id))
      failing.push_back(id);
  }
  return failing;
}

BlockRelease Fractures::piece_of(int parent, Shape shape, bool is_fixed) const {
  const BlockRelease& whole = *releases_[parent];
  return {.density = whole.density,
          .friction = whole.friction,
          .restitution = whole.restitution,
          .run = whole.run,
          .own_shape = std::make_shared<const Shape>(std::move(shape)),
          .kind = whole.kind,
          .entry = whole.entry,
          .is_placed = true,
          .is_fixed = is_fixed,
          .damage = {whole.damage.rock, {}},
          .parent = parent};
}

std::vector<int> Fractures::shatter(std::span<const int> ids, double time) {
  std::vector<BlockRelease> pieces;
  std::vector<int> parents;
  for (const int id : ids) {
    Block& block = set_.blocks.host[id];
    if (block.is_gone()) continue;
    const Pose pose = block.pose();
    BlockRelease& whole = *releases_[id];
    Breakage breakage =
        break_up(*whole.own_shape, whole.damage, block.spin() * pose.rotation, time);
    for (Fragment& fragment : breakage.fragments) {
      const Vec3 arm = pose.rotation * fragment.shape.given_centre;
      // A driven block has nothing left to drive.
      const bool stays = block.is_fixed && !fragment.is_damaged && whole.path.empty();
      BlockRelease& piece = pieces.emplace_back(piece_of(id, std::move(fragment.shape), stays));
      piece.damage = std::move(fragment.damage);
      piece.position = origin_ + (block.position + arm);
      piece.orientation = block.orientation;
      piece.spin = pose.rotation * breakage.spin;
      piece.velocity = block.velocity + cross(piece.spin, arm);
      parents.push_back(id);
    }
    block.is_broken = !breakage.fragments.empty();
    if (block.is_broken) whole.broke_at = time;
  }
  add(pieces);
  return parents;
}

std::vector<Event> Fractures::part(int id, bool is_first, double time) {
  const Block& block = set_.blocks.host[id];
  if (!block.is_released) return {};
  const int parent = releases_[id]->parent;
  const MotionState to = moment_of(block, block.spin(), time);
  MotionState from = to;
  from.position = set_.blocks.host[parent].position;
  std::vector<Event> events{
      {.kind = EventKind::kBirth, .block = id, .index = parent, .is_first = is_first}};
  follow_on_host(set_, id, from, to, {}, events);
  return events;
}

void Fractures::add(std::span<const BlockRelease> pieces) {
  set_.hulls.extend({}, pieces);
  for (const BlockRelease& piece : pieces) {
    const Block& whole = set_.blocks.host[piece.parent];
    Block block = make_block(piece, *piece.own_shape, origin_, set_.around.planar);
    block.shape = set_.hulls.index_of(set_.blocks.size());
    block.calm = piece.is_fixed ? kRestTime : 0;
    block.is_released = whole.is_released;
    block.bump_seed = whole.bump_seed;
    // Its run-out and its angles are from where the whole began.
    block.start = whole.is_released ? whole.start : block.position;
    block.apex = whole.apex, block.has_apex = whole.has_apex;
    block.is_adrift = whole.is_adrift, block.is_over_gap = whole.is_over_gap;
    block.adrift_at = whole.adrift_at;
    block.sink = whole.sink, block.strikes = whole.strikes;
    set_.blocks.host.push_back(block);
    releases_.push_back(std::make_shared<BlockRelease>(piece));
  }
}

void Fractures::save(Snapshot& snapshot) const {
  std::vector<SavedPiece> pieces;
  std::vector<double> shapes;
  std::vector<BlowOn> blows;
  for (int id = 0; id < std::ssize(releases_); ++id) {
    const BlockRelease& block = *releases_[id];
    for (const ImpactDamage& blow : block.damage.blows) blows.push_back({id, blow});
    if (block.parent < 0) continue;
    pieces.push_back({block.parent, block.is_fixed, releases_[block.parent]->broke_at.value_or(0),
                      block.orientation});
    pack(*block.own_shape, shapes);
  }
  snapshot.add_all<BlowOn>("blows", blows);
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
    if (parent >= set_.blocks.size()) add(std::exchange(pieces, {}));
    pieces.push_back(piece_of(parent, unpack_shape(shapes), is_fixed));
    pieces.back().orientation = orientation;
    releases_[parent]->broke_at = time;
  }
  add(pieces);

  std::vector<BlowOn> blows(saved.rows("blows/block"));
  saved.restore_all<BlowOn>("blows", blows);
  for (const auto& block : releases_) block->damage.blows.clear();
  for (const auto& [id, blow] : blows) releases_.at(id)->damage.blows.push_back(blow);
}

}  // namespace scree::dem
