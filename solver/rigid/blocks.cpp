#include "scree/solver/rigid/blocks.hpp"

#include <algorithm>
#include <numeric>

#include "scree/solver/rigid/island.hpp"
#include "scree/solver/text.hpp"

namespace scree::rigid {
namespace {

// Has it left for good: through an open face, past the terrain's edge, or through a hole in it?
SCREE_FUNCTION bool has_exited(const Block& block, const Hull& hull, const Surroundings& around) {
  if (!around.open.contains(block.position)) return true;
  if (around.abyss() == -kInfinity) return false;
  const Box reach = around.extent.grown(hull.outer_radius);
  if (block.position.z < reach.low.z) return true;
  for (int axis = 0; axis < 2; ++axis) {
    const double beyond =
        block.position[axis] - clamp(block.position[axis], reach.low[axis], reach.high[axis]);
    if (beyond * block.velocity[axis] > 0 && beyond * around.gravity[axis] >= 0) return true;
  }
  return block.sounded_distance < -hull.outer_radius &&
         around.ground_below(block.position) == -kInfinity;
}

void step_islands(const Space& space, const Workspace& work, const Array<Island>& islands,
                  const Surroundings& around, double step, const Array<int>& failed) {
  for_each(
      space, "scree::rigid::step_islands", static_cast<int>(islands.size()), KOKKOS_LAMBDA(int i) {
        const Island island = islands(i);
        failed(i) = !IslandStepper(work, island, around).advance(step);
        for (int m = 0; m < island.member_count; ++m) {
          Block& block = work.blocks[work.members[island.first_member + m]];
          const Hull& hull = work.hulls[block.shape];
          const double speed = block.top_speed(hull);
          failed(i) = failed(i) || !(speed < kInfinity);
          block.load = {};
          block.calm = speed < kRestSpeed ? block.calm + step : 0;
          block.exited = has_exited(block, hull, around);
        }
      });
}

// A block, and how far from its centre it can get in the step.
struct Sweep {
  Vec3 centre;
  double radius;
  int id;
};

// Sweeps along the axis on which the blocks are most spread out.
void find_pairs(std::vector<Sweep>& sweeps, std::vector<BlockPair>& pairs) {
  Box box;
  for (const Sweep& sweep : sweeps) box.include(sweep.centre);
  const int axis = longest_axis(box.size());
  const auto start = [axis](const Sweep& sweep) {
    return std::pair(sweep.centre[axis] - sweep.radius, sweep.id);
  };
  std::ranges::sort(sweeps, {}, start);
  pairs.clear();
  for (auto a = sweeps.begin(); a != sweeps.end(); ++a) {
    for (auto b = a + 1; b != sweeps.end() && start(*b).first <= a->centre[axis] + a->radius; ++b) {
      if (norm_squared(a->centre - b->centre) <= square(a->radius + b->radius)) {
        pairs.push_back({min(a->id, b->id), max(a->id, b->id)});
      }
    }
  }
}

// For each block, the lowest id that a chain of pairs joins it to.
void find_leaders(std::span<const BlockPair> pairs, std::vector<int>& leader) {
  std::iota(leader.begin(), leader.end(), 0);
  const auto root = [&](int id) {
    while (leader[id] != id) id = leader[id] = leader[leader[id]];
    return id;
  };
  for (const BlockPair& pair : pairs) {
    const int a = root(pair.first), b = root(pair.second);
    leader[max(a, b)] = min(a, b);
  }
  for (int& id : leader) id = leader[id];
}

struct SavedForce {
  int block = 0, other = 0;
  Vec3 arm, force;

  static void each_saved(auto& self, const auto& visit) {
    visit("block", self.block);
    visit("other", self.other);
    visit("arm", self.arm);
    visit("force", self.force);
  }
};

}  // namespace

struct Blocks::Scratch {
  std::vector<Sweep> sweeps;
  std::vector<int> leader;
  Mirrored<int> members, failed;
  Mirrored<BlockPair> pairs;
  Mirrored<Island> islands;
  Array<Body> bodies;
  Array<ForceMemory> memories;
  Array<Contact> contacts;
};

Blocks::Blocks(const Scene& scene, const World& world, const Warn& warn)
    : origin_(world.origin()),
      around_(world.on_device()),
      hulls_(scene.shapes),
      scratch_(std::make_unique<Scratch>()) {
  blocks_.host = release(scene, world, hulls_, warn);
  scratch_->leader.resize(blocks_.size());
  scratch_->bodies = Array<Body>("scree::rigid::bodies", blocks_.size());
  scratch_->memories = Array<ForceMemory>("scree::rigid::memories", blocks_.size());
}

Blocks::~Blocks() = default;

void Blocks::save(Snapshot& snapshot) const {
  snapshot.add_all("blocks", all());
  const auto memories =
      Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), scratch_->memories);
  std::vector<SavedForce> forces;
  for (int id = 0; id < blocks_.size(); ++id) {
    memories(id).each(
        [&](int other, Vec3 arm, Vec3 force) { forces.push_back({id, other, arm, force}); });
  }
  snapshot.add_all<SavedForce>("contacts", forces);
}

void Blocks::restore(const Saved& saved) {
  saved.restore_all("blocks", all());
  std::vector<SavedForce> forces(saved.rows("contacts/block"));
  saved.restore_all<SavedForce>("contacts", forces);
  const auto memories = Kokkos::create_mirror_view(scratch_->memories);
  for (const auto& [id, other, arm, force] : forces) memories(id).remember(other, arm, force);
  Kokkos::deep_copy(scratch_->memories, memories);
}

void Blocks::find_islands(double step) {
  Scratch& s = *scratch_;
  s.sweeps.clear();
  s.members.host.clear();
  for (int id = 0; id < blocks_.size(); ++id) {
    const Block& block = blocks_.host[id];
    if (block.exited) continue;
    const Hull& hull = hulls_[block.shape];
    const double speed =
        block.top_speed(hull) + norm(around_.gravity + block.load.force / block.mass) * step;
    s.sweeps.push_back({block.position, hull.outer_radius + skin_of(hull) + speed * step, id});
    s.members.host.push_back(id);
  }
  find_pairs(s.sweeps, s.pairs.host);
  find_leaders(s.pairs.host, s.leader);
  std::ranges::sort(s.members.host, {}, [&](int id) { return std::pair(s.leader[id], id); });
  std::ranges::sort(s.pairs.host, {},
                    [&](BlockPair p) { return std::tuple(s.leader[p.first], p.first, p.second); });

  s.islands.host.clear();
  int pair = 0;
  for (int m = 0; m < s.members.size(); ++m) {
    const int id = s.members.host[m];
    if (s.leader[id] == id) s.islands.host.push_back({m, 0, pair, 0});
    Island& island = s.islands.host.back();
    ++island.member_count;
    for (; pair < s.pairs.size() && s.pairs.host[pair].first == id; ++pair) ++island.pair_count;
  }
}

void Blocks::step(const Space& space, double step) {
  if (!any_present()) return;
  find_islands(step);
  Scratch& s = *scratch_;
  make_room(s.contacts, "scree::rigid::contacts",
            Manifold::kCapacity * (s.members.size() + s.pairs.size()));
  const Workspace work{
      blocks_.to_device().data(),   hulls_.on_device(),         s.bodies.data(),  s.memories.data(),
      s.members.to_device().data(), s.pairs.to_device().data(), s.contacts.data()};
  step_islands(space, work, s.islands.to_device(), around_, step,
               s.failed.resize(s.islands.size()));
  blocks_.to_host(space);

  const std::vector<int>& failed = s.failed.to_host(space);
  if (const auto first = std::ranges::find(failed, 1); first != failed.end()) {
    const int id = s.members.host[s.islands.host[first - failed.begin()].first_member];
    const Vec3 start = std::ranges::find(s.sweeps, id, &Sweep::id)->centre;
    throw numerical_failure(text("block ", id, " at ", place_text(origin_ + start),
                                 ", or one that it touches, moves too fast to follow. Check its "
                                 "velocity and spin, or shorten run.step"));
  }
}

bool Blocks::any_present() const { return !std::ranges::all_of(blocks_.host, &Block::exited); }

bool Blocks::at_rest() const {
  return std::ranges::none_of(blocks_.host,
                              [](const Block& block) { return fate_of(block) == Fate::kMoving; });
}

Fate fate_of(const Block& block) {
  if (block.exited) return Fate::kExited;
  return has_rested(block.calm) ? Fate::kStopped : Fate::kMoving;
}

// A small share of the time in which the smallest block would fall its own radius.
double automatic_step(const Scene& scene) {
  double step = 2e-3;
  for (const BlockRelease& block : scene.blocks) {
    step = min(step, 0.02 * sqrt(scene.shapes[block.shape].outer_radius / norm(scene.run.gravity)));
  }
  return step;
}

}  // namespace scree::rigid
