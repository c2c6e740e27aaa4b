#include "scree/solver/dem/ccd/islands.hpp"

#include <algorithm>
#include <numeric>

#include "scree/solver/dem/ccd/step_kernel.hpp"

namespace scree::dem {
namespace {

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

  static void serialize(auto& self, const auto& visit) {
    visit("block", self.block);
    visit("other", self.other);
    visit("arm", self.arm);
    visit("force", self.force);
  }
};

void forget(const Space& space, const Array<WarmStartCache>& warm_starts, int count) {
  parallel_for(
      space, "scree::dem::forget", count, KOKKOS_LAMBDA(int id) { warm_starts(id).clear(); });
}

}  // namespace

struct Islands::Scratch {
  std::vector<Sphere> spheres;
  std::vector<int> leader;
  DualArray<int> members, failed;
  DualArray<BlockPair> pairs;
  DualArray<Island> islands;
  Array<Body> bodies;
  Array<WarmStartCache> warm_starts;
  Array<ContactCache> caches;
  Array<Contact> contacts;
  DualArray<LoneRun> runs;
  DualArray<Block> apart;
  EventLog log;

  // From before a launch, in case it must be repeated.
  std::vector<Block> old_blocks;
  Array<WarmStartCache> old_warm_starts;
  Array<ContactCache> old_caches;

  void isolate(int count) {
    members.host.resize(count);
    std::iota(members.host.begin(), members.host.end(), 0);
    islands.host.clear();
    for (int id = 0; id < count; ++id) islands.host.push_back({id, 1});
  }
};

Islands::Islands(BlockSet& set, bool remembers)
    : set_(set), remembers_(remembers), scratch_(std::make_unique<Scratch>()) {
  if (!remembers) return;
  const int count = set.blocks.size();
  scratch_->leader.resize(count);
  scratch_->warm_starts = Array<WarmStartCache>("scree::dem::warm_starts", count);
  scratch_->old_warm_starts = Array<WarmStartCache>("scree::dem::old_warm_starts", count);
  scratch_->caches = Array<ContactCache>("scree::dem::caches", count);
  scratch_->old_caches = Array<ContactCache>("scree::dem::old_caches", count);
}

Islands::~Islands() = default;

void Islands::save(Snapshot& snapshot) const {
  const auto warm_starts =
      Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), scratch_->warm_starts);
  std::vector<SavedForce> forces;
  for (int id = 0; id < set_.blocks.size(); ++id) {
    warm_starts(id).each(
        [&](int other, Vec3 arm, Vec3 force) { forces.push_back({id, other, arm, force}); });
  }
  snapshot.add_all<SavedForce>("contacts", forces);
  const auto lists = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), scratch_->caches);
  snapshot.add_all<ContactCache>("shortlists", {lists.data(), lists.size()});
}

void Islands::restore(const SavedState& saved) {
  std::vector<SavedForce> forces(saved.rows("contacts/block"));
  saved.restore_all<SavedForce>("contacts", forces);
  const auto warm_starts = Kokkos::create_mirror_view(scratch_->warm_starts);
  for (const auto& [id, other, arm, force] : forces) warm_starts(id).remember(other, arm, force);
  Kokkos::deep_copy(scratch_->warm_starts, warm_starts);
  const auto lists = Kokkos::create_mirror_view(scratch_->caches);
  saved.restore_all<ContactCache>("shortlists", {lists.data(), lists.size()});
  Kokkos::deep_copy(scratch_->caches, lists);
}

void Islands::find_islands(double dt) {
  Scratch& s = *scratch_;
  s.spheres.clear();
  s.members.host.clear();
  for (int id = 0; id < set_.blocks.size(); ++id) {
    const Block& block = set_.blocks.host[id];
    if (block.is_gone()) continue;
    const Hull& hull = set_.hulls[block.shape];
    const double speed =
        block.top_speed(hull) + norm(set_.around.gravity + block.load.force / block.mass) * dt;
    s.spheres.push_back({block.position, hull.outer_radius + skin_of(hull) + speed * dt, id});
    s.members.host.push_back(id);
  }
  find_pairs(s.spheres, s.pairs.host);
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

std::optional<int> Islands::step(const Space& space, double time, double dt) {
  find_islands(dt);
  return launch(space, set_.blocks, {time, dt}, nullptr);
}

std::optional<int> Islands::run_alone(const Space& space, std::vector<LoneRun>& runs) {
  scratch_->isolate(set_.blocks.size());
  return launch(space, set_.blocks, {}, &runs);
}

std::optional<int> Islands::step_apart(const Space& space, std::span<const int> ids, double time,
                                       double dt) {
  // Their scratch is large, so they go in lots that keep it in the cache.
  constexpr std::size_t kLot = kRunsOnHost ? 256 : 16384;
  Scratch& s = *scratch_;
  for (; !ids.empty(); ids = ids.subspan(s.apart.size())) {
    s.apart.host.clear();
    for (const int id : ids.first(min(kLot, ids.size())))
      s.apart.host.push_back(set_.blocks.host[id]);
    s.isolate(s.apart.size());
    ensure_capacity(s.warm_starts, "scree::dem::warm_starts", s.apart.size());
    const std::size_t known = set_.events.size();
    const std::optional<int> failed = launch(space, s.apart, {time, dt}, nullptr);
    for (Event& event : std::span(set_.events).subspan(known)) event.block = ids[event.block];
    for (int n = 0; n < s.apart.size(); ++n) set_.blocks.host[ids[n]] = s.apart.host[n];
    if (failed) return ids[*failed];
  }
  return std::nullopt;
}

std::optional<int> Islands::launch(const Space& space, DualArray<Block>& blocks, StepTask task,
                                   std::vector<LoneRun>* runs) {
  // A host's pages cost nothing until they are written, but a GPU's do.
  constexpr int kEventsPerRun = 8192, kMostRunsAllowedFor = 1024;
  Scratch& s = *scratch_;
  const int expected_events =
      runs ? kEventsPerRun * min(s.members.size(), kMostRunsAllowedFor) : s.members.size();
  ensure_capacity(s.bodies, "scree::dem::bodies", blocks.size());
  ensure_capacity(s.contacts, "scree::dem::contacts",
                  Manifold::kCapacity * (s.members.size() + s.pairs.size()));
  s.old_blocks = blocks.host;
  if (remembers_) {
    Kokkos::deep_copy(space, s.old_warm_starts, s.warm_starts);
    Kokkos::deep_copy(space, s.old_caches, s.caches);
  }

  for (;;) {
    if (runs) s.runs.host = *runs;
    if (runs) task.runs = s.runs.to_device().data();
    if (!remembers_) forget(space, s.warm_starts, blocks.size());
    const Workspace work{blocks.to_device().data(),
                         set_.hulls.on_device(),
                         s.bodies.data(),
                         s.warm_starts.data(),
                         s.caches.data(),
                         s.members.to_device().data(),
                         s.pairs.to_device().data(),
                         s.contacts.data(),
                         s.log.open(set_.watch, expected_events)};
    step_islands(space, work, s.islands.to_device(), set_.around, task,
                 s.failed.resize(s.islands.size()));
    if (s.log.close(space, set_.events)) break;
    blocks.host = s.old_blocks;
    if (!remembers_) continue;
    Kokkos::deep_copy(space, s.warm_starts, s.old_warm_starts);
    Kokkos::deep_copy(space, s.caches, s.old_caches);
  }
  blocks.to_host(space);
  if (runs) *runs = s.runs.to_host(space);

  const std::vector<int>& failed = s.failed.to_host(space);
  const auto first = std::ranges::find(failed, 1);
  if (first == failed.end()) return std::nullopt;
  const int id = s.members.host[s.islands.host[first - failed.begin()].first_member];
  set_.lost_at = s.old_blocks[id].position;
  return id;
}

}  // namespace scree::dem
