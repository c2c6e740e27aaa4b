#include "scree/solver/dem/ccd/islands.hpp"

#include <algorithm>
#include <numeric>

#include "scree/solver/dem/ccd/step_kernel.hpp"

namespace scree::dem {
namespace {

// Gives each block the lowest index that a chain of pairs joins it to, by union-find.
void find_roots(std::span<const BlockPair> pairs, std::vector<int>& roots) {
  std::iota(roots.begin(), roots.end(), 0);
  const auto find = [&](int i) {
    while (roots[i] != i) i = roots[i] = roots[roots[i]];
    return i;
  };
  for (const BlockPair& pair : pairs) {
    const int a = find(pair.first), b = find(pair.second);
    roots[max(a, b)] = min(a, b);
  }
  for (int& root : roots) root = roots[root];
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

// `store` is laid out as the set is, and its caches are null if contacts are not kept.
void load_members(const Space& space, const Workspace& store, const Array<int>& indices,
                  const Workspace& work) {
  parallel_for(
      space, "scree::dem::load_islands", static_cast<int>(indices.size()), KOKKOS_LAMBDA(int m) {
        const int i = indices(m);
        const Block& block = store.members.blocks[i];
        if (block.is_fixed) {
          // It may be a ghost, which has no other fields.
          work.members.blocks[m] = block;
          work.members.blocks[m].inverse_inertia = {};
        } else {
          work.members.set(m, store.members[i]);
        }
        if (!store.caches) {
          work.warm_starts[m].clear();
          return;
        }
        work.warm_starts[m] = store.warm_starts[i];
        work.caches[m] = store.caches[i];
      });
}

void store_members(const Space& space, const Workspace& work, const Array<int>& indices,
                   const Workspace& store) {
  parallel_for(
      space, "scree::dem::store_islands", static_cast<int>(indices.size()), KOKKOS_LAMBDA(int m) {
        const int i = indices(m);
        if (!work.members.blocks[m].is_fixed) store.members.set(i, work.members[m]);
        if (!store.caches) return;
        store.warm_starts[i] = work.warm_starts[m];
        store.caches[i] = work.caches[m];
      });
}

}  // namespace

// The islands of one launch. The kernel works on copies of their blocks, so that the launch can be
// repeated if its events do not fit.
struct Islands::Launch {
  explicit Launch(BlockSet& blocks) : set(blocks), copies(set.hulls, set.bodies.has_barriers()) {}

  void clear() { members.host.clear(), pairs.host.clear(), islands.host.clear(); }
  Island& begin_island() {
    return islands.host.emplace_back(Island{members.size(), 0, pairs.size(), 0});
  }
  void add(const SmallIsland& small) {
    Island& island = begin_island();
    for (; island.member_count < small.count; ++island.member_count) {
      for (int m = island.first_member; m < members.size(); ++m, ++island.pair_count)
        pairs.host.push_back({m, members.size()});
      members.host.push_back(small.members[island.member_count]);
    }
  }
  void find_islands(double dt);
  std::optional<StepFailure> run(const Space& space, StepTask task, std::vector<LoneRun>* runs);

  BlockSet& set;
  Array<WarmStartCache> kept_warm_starts;  // These two have an item for each block of the set.
  Array<ContactCache> kept_caches;

  DualArray<int> members;  // indices into the set
  DualArray<BlockPair> pairs;
  DualArray<Island> islands;
  DualArray<int> failed;
  DualArray<LoneRun> lone_runs;
  BodyStore copies;
  Array<IslandBody> bodies;
  Array<WarmStartCache> warm_starts;
  Array<ContactCache> caches;
  Array<Contact> contacts;
  EventBuffer events;

  // These serve find_islands(), and are members so that a step allocates nothing.
  std::vector<Sphere> spheres;
  std::vector<int> roots, places;
};

void Islands::Launch::find_islands(double dt) {
  clear();
  spheres.clear();
  const std::span blocks = set.bodies.blocks();
  for (int i = 0; i < std::ssize(blocks); ++i) {
    const Block& block = blocks[i];
    if (block.is_gone()) continue;
    const Hull& hull = set.hulls[block.shape];
    const double speed =
        block.top_speed(hull) + norm(set.world.gravity + block.load.force / block.mass) * dt;
    spheres.push_back({block.position, hull.outer_radius + skin_of(hull) + speed * dt, i});
    members.host.push_back(i);
  }
  sweep_and_prune(spheres, pairs.host);
  roots.resize(blocks.size()), places.resize(blocks.size());
  find_roots(pairs.host, roots);
  std::ranges::sort(members.host, {}, [&](int i) { return std::pair(roots[i], i); });
  for (int m = 0; m < members.size(); ++m) places[members.host[m]] = m;
  for (BlockPair& pair : pairs.host) pair = {places[pair.first], places[pair.second]};
  std::ranges::sort(pairs.host, {}, [](BlockPair p) { return std::pair(p.first, p.second); });

  for (int m = 0, pair = 0; m < members.size(); ++m) {
    if (roots[members.host[m]] == members.host[m]) islands.host.push_back({m, 0, pair, 0});
    Island& island = islands.host.back();
    ++island.member_count;
    for (; pair < pairs.size() && pairs.host[pair].first == m; ++pair) ++island.pair_count;
  }
}

std::optional<StepFailure> Islands::Launch::run(const Space& space, StepTask task,
                                                std::vector<LoneRun>* runs) {
  // A host's pages cost nothing until they are written, but a GPU's do.
  constexpr int kEventsPerRun = 8192, kMaxRunsAllowedFor = 1024;
  const int count = members.size();
  const int expected_events = runs ? kEventsPerRun * min(count, kMaxRunsAllowedFor) : count;
  if (copies.size() < count) copies.resize(count);
  ensure_capacity(bodies, "scree::dem::island_bodies", count);
  ensure_capacity(warm_starts, "scree::dem::warm_starts", count);
  ensure_capacity(caches, "scree::dem::contact_caches", kept_caches.size());
  ensure_capacity(contacts, "scree::dem::island_contacts",
                  ContactReducer::kCapacity * (count + pairs.size()));

  const Array<int> indices = members.to_device();
  const Workspace store{set.bodies.view(Side::kDevice), nullptr, kept_warm_starts.data(),
                        kept_caches.data()};
  Workspace work{copies.view(Side::kDevice), bodies.data(),  warm_starts.data(), caches.data(),
                 pairs.to_device().data(),   contacts.data()};
  do {
    if (runs) lone_runs.host = *runs;
    if (runs) task.runs = lone_runs.to_device().data();
    work.queue = events.open(set.settings, expected_events);
    load_members(space, store, indices, work);
    step_islands(space, work, islands.to_device(), set.world, task, failed.resize(islands.size()));
  } while (!events.close(space, set.events));
  if (runs) *runs = lone_runs.to_host(space);

  const auto first = std::ranges::find(failed.to_host(space), 1);
  if (first == failed.host.end()) {
    store_members(space, work, indices, store);
    return std::nullopt;
  }
  const Island& island = islands.host[first - failed.host.begin()];
  const Block& block = set.bodies.blocks()[members.host[island.first_member]];
  return StepFailure{block.id, block.position};
}

Islands::Islands(BlockSet& set, bool keeps_contacts) : launch_(std::make_unique<Launch>(set)) {
  if (!keeps_contacts || set.bodies.size() == 0) return;
  launch_->kept_warm_starts = Array<WarmStartCache>("scree::dem::kept_forces", set.bodies.size());
  launch_->kept_caches = Array<ContactCache>("scree::dem::kept_caches", set.bodies.size());
}

Islands::~Islands() = default;

std::optional<StepFailure> Islands::step(const Space& space, double time, double dt) {
  launch_->find_islands(dt);
  return launch_->run(space, {time, dt}, nullptr);
}

std::optional<StepFailure> Islands::step(const Space& space, std::span<const SmallIsland> islands,
                                         double time, double dt) {
  // The workspace is large, so a CPU takes batches that keep it in the cache.
  constexpr int kBatchSize = kRunsOnHost ? 256 : 16384;
  for (auto next = islands.begin(); next != islands.end();) {
    launch_->clear();
    while (next != islands.end() && launch_->members.size() < kBatchSize) launch_->add(*next++);
    if (const auto failure = launch_->run(space, {time, dt}, nullptr)) return failure;
  }
  return std::nullopt;
}

std::optional<StepFailure> Islands::run_alone(const Space& space, std::vector<LoneRun>& runs) {
  launch_->clear();
  for (int i = 0; i < std::ssize(runs); ++i) launch_->add({1, {i}});
  return launch_->run(space, {}, &runs);
}

void Islands::save(Snapshot& snapshot) const {
  std::vector<SavedForce> forces;
  for (int id = 0; const WarmStartCache& cache : copy_to_host(launch_->kept_warm_starts)) {
    cache.each([&](int other, Vec3 arm, Vec3 force) { forces.push_back({id, other, arm, force}); });
    ++id;
  }
  snapshot.add_all<SavedForce>("contacts", forces);
  snapshot.add_all<ContactCache>("shortlists", copy_to_host(launch_->kept_caches));
}

void Islands::restore(const SavedState& saved) {
  if (launch_->set.bodies.size() == 0) return;
  std::vector<SavedForce> forces(saved.rows("contacts/block"));
  saved.restore_all<SavedForce>("contacts", forces);
  std::vector<WarmStartCache> warm_starts(launch_->set.bodies.size());
  for (const auto& [id, other, arm, force] : forces) warm_starts.at(id).store(other, arm, force);
  launch_->kept_warm_starts = copy_to_device("scree::dem::kept_forces", warm_starts);
  std::vector<ContactCache> caches(warm_starts.size());
  saved.restore_all<ContactCache>("shortlists", caches);
  launch_->kept_caches = copy_to_device("scree::dem::kept_caches", caches);
}

}  // namespace scree::dem
