#include "scree/solver/dem/blocks/islands.hpp"

#include <algorithm>
#include <numeric>

#include "scree/solver/dem/blocks/stepping.hpp"

namespace scree::rigid {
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

  static void each_saved(auto& self, const auto& visit) {
    visit("block", self.block);
    visit("other", self.other);
    visit("arm", self.arm);
    visit("force", self.force);
  }
};

void forget(const Space& space, const Array<ForceMemory>& memories, int count) {
  for_each(space, "scree::rigid::forget", count, KOKKOS_LAMBDA(int id) { memories(id).clear(); });
}

}  // namespace

struct Islands::Scratch {
  std::vector<Sphere> spheres;
  std::vector<int> leader;
  Mirrored<int> members, failed;
  Mirrored<BlockPair> pairs;
  Mirrored<Island> islands;
  Array<Body> bodies;
  Array<ForceMemory> memories;
  Array<Shortlist> shortlists;
  Array<Contact> contacts;
  Mirrored<LoneRun> runs;
  Mirrored<Block> apart;
  EventLog log;

  // From before a launch, in case it must be repeated.
  std::vector<Block> old_blocks;
  Array<ForceMemory> old_memories;
  Array<Shortlist> old_shortlists;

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
  scratch_->memories = Array<ForceMemory>("scree::rigid::memories", count);
  scratch_->old_memories = Array<ForceMemory>("scree::rigid::old_memories", count);
  scratch_->shortlists = Array<Shortlist>("scree::rigid::shortlists", count);
  scratch_->old_shortlists = Array<Shortlist>("scree::rigid::old_shortlists", count);
}

Islands::~Islands() = default;

void Islands::save(Snapshot& snapshot) const {
  const auto memories =
      Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), scratch_->memories);
  std::vector<SavedForce> forces;
  for (int id = 0; id < set_.blocks.size(); ++id) {
    memories(id).each(
        [&](int other, Vec3 arm, Vec3 force) { forces.push_back({id, other, arm, force}); });
  }
  snapshot.add_all<SavedForce>("contacts", forces);
  const auto lists = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), scratch_->shortlists);
  snapshot.add_all<Shortlist>("shortlists", {lists.data(), lists.size()});
}

void Islands::restore(const Saved& saved) {
  std::vector<SavedForce> forces(saved.rows("contacts/block"));
  saved.restore_all<SavedForce>("contacts", forces);
  const auto memories = Kokkos::create_mirror_view(scratch_->memories);
  for (const auto& [id, other, arm, force] : forces) memories(id).remember(other, arm, force);
  Kokkos::deep_copy(scratch_->memories, memories);
  const auto lists = Kokkos::create_mirror_view(scratch_->shortlists);
  saved.restore_all<Shortlist>("shortlists", {lists.data(), lists.size()});
  Kokkos::deep_copy(scratch_->shortlists, lists);
}

void Islands::find_islands(double step) {
  Scratch& s = *scratch_;
  s.spheres.clear();
  s.members.host.clear();
  for (int id = 0; id < set_.blocks.size(); ++id) {
    const Block& block = set_.blocks.host[id];
    if (block.is_gone()) continue;
    const Hull& hull = set_.hulls[block.shape];
    const double speed =
        block.top_speed(hull) + norm(set_.around.gravity + block.load.force / block.mass) * step;
    s.spheres.push_back({block.position, hull.outer_radius + skin_of(hull) + speed * step, id});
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

std::optional<int> Islands::step(const Space& space, double time, double step) {
  find_islands(step);
  return launch(space, set_.blocks, {time, step}, nullptr);
}

std::optional<int> Islands::run_alone(const Space& space, std::vector<LoneRun>& runs) {
  scratch_->isolate(set_.blocks.size());
  return launch(space, set_.blocks, {}, &runs);
}

std::optional<int> Islands::step_apart(const Space& space, std::span<const int> ids, double time,
                                       double step) {
  // Their scratch is large, so they go in lots that keep it in the cache.
  constexpr std::size_t kLot = kRunsOnHost ? 256 : 16384;
  Scratch& s = *scratch_;
  for (; !ids.empty(); ids = ids.subspan(s.apart.size())) {
    s.apart.host.clear();
    for (const int id : ids.first(min(kLot, ids.size())))
      s.apart.host.push_back(set_.blocks.host[id]);
    s.isolate(s.apart.size());
    make_room(s.memories, "scree::rigid::memories", s.apart.size());
    const std::size_t known = set_.events.size();
    const std::optional<int> failed = launch(space, s.apart, {time, step}, nullptr);
    for (Event& event : std::span(set_.events).subspan(known)) event.block = ids[event.block];
    for (int n = 0; n < s.apart.size(); ++n) set_.blocks.host[ids[n]] = s.apart.host[n];
    if (failed) return ids[*failed];
  }
  return std::nullopt;
}

std::optional<int> Islands::launch(const Space& space, Mirrored<Block>& blocks, Stint stint,
                                   std::vector<LoneRun>* runs) {
  // A host's pages cost nothing until they are written, but a GPU's do.
  constexpr int kEventsPerRun = 8192, kMostRunsAllowedFor = 1024;
  Scratch& s = *scratch_;
  const int expected_events =
      runs ? kEventsPerRun * min(s.members.size(), kMostRunsAllowedFor) : s.members.size();
  make_room(s.bodies, "scree::rigid::bodies", blocks.size());
  make_room(s.contacts, "scree::rigid::contacts",
            Manifold::kCapacity * (s.members.size() + s.pairs.size()));
  s.old_blocks = blocks.host;
  if (remembers_) {
    Kokkos::deep_copy(space, s.old_memories, s.memories);
    Kokkos::deep_copy(space, s.old_shortlists, s.shortlists);
  }

  for (;;) {
    if (runs) s.runs.host = *runs;
    if (runs) stint.runs = s.runs.to_device().data();
    if (!remembers_) forget(space, s.memories, blocks.size());
    const Workspace work{blocks.to_device().data(),
                         set_.hulls.on_device(),
                         s.bodies.data(),
                         s.memories.data(),
                         s.shortlists.data(),
                         s.members.to_device().data(),
                         s.pairs.to_device().data(),
                         s.contacts.data(),
                         s.log.open(set_.watch, expected_events)};
    step_islands(space, work, s.islands.to_device(), set_.around, stint,
                 s.failed.resize(s.islands.size()));
    if (s.log.close(space, set_.events)) break;
    blocks.host = s.old_blocks;
    if (!remembers_) continue;
    Kokkos::deep_copy(space, s.memories, s.old_memories);
    Kokkos::deep_copy(space, s.shortlists, s.old_shortlists);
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

}  // namespace scree::rigid
