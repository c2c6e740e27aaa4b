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

// The spheres that contain the blocks throughout the step. A block that is gone has none.
void find_spheres(const Space& space, const Bodies& bodies, Vec3 gravity, double dt,
                  const Array<Sphere>& spheres) {
  parallel_for(
      space, "scree::dem::find_spheres", static_cast<int>(spheres.size()), KOKKOS_LAMBDA(int i) {
        const Block& block = bodies.blocks[i];
        const Hull& hull = bodies.hull(i);
        const double speed =
            block.top_speed(hull) + norm(gravity + block.load.force / block.mass) * dt;
        spheres(i) = {block.position, hull.outer_radius + skin_of(hull) + speed * dt,
                      block.is_gone() ? -1 : i};
      });
}

// Every two members of a small island are a pair.
void lay_out(const Space& space, const Array<SmallIsland>& small, DualArray<Island>& all_islands,
             DualArray<int>& all_members, DualArray<BlockPair>& all_pairs) {
  const int count = static_cast<int>(small.size());
  const Array<Island> islands = all_islands.resize(count);
  const Array<int> members = all_members.resize(parallel_scan(
      space, "scree::dem::number_members", count, KOKKOS_LAMBDA(int i, int& before, bool is_final) {
        const int size = small(i).count;
        if (is_final) islands(i) = {before, size, 0, size * (size - 1) / 2};
        before += size;
      }));
  const Array<BlockPair> pairs = all_pairs.resize(parallel_scan(
      space, "scree::dem::number_pairs", count, KOKKOS_LAMBDA(int i, int& before, bool is_final) {
        if (is_final) islands(i).first_pair = before;
        before += islands(i).pair_count;
      }));
  parallel_for(
      space, "scree::dem::list_members", count, KOKKOS_LAMBDA(int i) {
        const int first = islands(i).first_member;
        for (int n = 0, pair = islands(i).first_pair; n < small(i).count; ++n) {
          members(first + n) = small(i).members[n];
          for (int m = 0; m < n; ++m) pairs(pair++) = {first + m, first + n};
        }
      });
}

// Returns the index in the store of the first block of an island that has failed, or else -1.
int first_failure(const Space& space, const Array<int>& failed, const Array<Island>& islands,
                  const Array<int>& members) {
  int lowest = 0;
  parallel_reduce_to(
      space, "scree::dem::find_failure", static_cast<int>(islands.size()),
      KOKKOS_LAMBDA(int i, int& least) {
        if (failed(i) != 0) least = min(least, members(islands(i).first_member));
      },
      Kokkos::Min<int>(lowest));
  return lowest == std::numeric_limits<int>::max() ? -1 : lowest;
}

}  // namespace

// The islands of one launch. The kernel works on copies of their blocks, so that the launch can be
// repeated if its events do not fit.
struct Islands::Launch {
  explicit Launch(BlockSet& blocks) : set(blocks), copies(set.bodies.for_copies()) {}

  // Both of these set the members, the pairs and the islands on the device.
  void find_islands(const Space& space, double time, double dt);
  void take_each_alone(int count);
  std::optional<StepFailure> run(const Space& space, StepTask task, std::vector<LoneRun>* runs);

  BlockSet& set;
  Array<WarmStartCache> kept_warm_starts;  // These two have an item for each block of the set.
  Array<ContactCache> kept_caches;

  DualArray<int> members;  // indices into the set
  DualArray<BlockPair> pairs;
  DualArray<Island> islands;
  Array<int> failed;
  DualArray<LoneRun> lone_runs;
  BodyStore copies;
  Array<IslandBody> bodies;
  Array<WarmStartCache> warm_starts;
  Array<ContactCache> caches;
  Array<Contact> contacts;
  EventBuffer events;

  // These serve find_islands(), and are members so that a step allocates nothing.
  DualArray<Sphere> spheres;
  std::vector<int> roots, places;
};

// There are few blocks, so the host sweeps their spheres.
void Islands::Launch::find_islands(const Space& space, double time, double dt) {
  members.host.clear(), pairs.host.clear(), islands.host.clear();
  const int count = set.bodies.size();
  find_spheres(space, set.bodies.view(Side::kDevice),
               set.ground.apparent(set.world.gravity, time, dt), dt, spheres.resize(count));
  std::erase_if(spheres.to_host(space), [](const Sphere& sphere) { return sphere.id < 0; });
  for (const Sphere& sphere : spheres.host) members.host.push_back(sphere.id);
  sweep_and_prune(spheres.host, pairs.host);
  roots.resize(count), places.resize(count);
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
  members.to_device(), pairs.to_device(), islands.to_device();
}

void Islands::Launch::take_each_alone(int count) {
  members.host.resize(count), pairs.host.clear(), islands.host.resize(count);
  for (int i = 0; i < count; ++i) members.host[i] = i, islands.host[i] = {i, 1, 0, 0};
  members.to_device(), islands.to_device();
}

std::optional<StepFailure> Islands::Launch::run(const Space& space, StepTask task,
                                                std::vector<LoneRun>* runs) {
  // A host's pages cost nothing until they are written, but a GPU's do.
  constexpr int kEventsPerRun = 8192, kMaxRunsAllowedFor = 1024;
  const int count = members.size();
  const int expected_events = runs ? kEventsPerRun * min(count, kMaxRunsAllowedFor) : count;
  if (copies.size() < count) copies.resize(count);
  ensure_capacity(failed, "scree::dem::failed", islands.size());
  ensure_capacity(bodies, "scree::dem::island_bodies", count);
  ensure_capacity(warm_starts, "scree::dem::warm_starts", count);
  ensure_capacity(caches, "scree::dem::contact_caches", kept_caches.size());
  ensure_capacity(contacts, "scree::dem::island_contacts",
                  ContactReducer::kCapacity * (count + pairs.size()));

  const Array<int> indices = members.device();
  const Workspace store{set.bodies.view(Side::kDevice), nullptr, kept_warm_starts.data(),
                        kept_caches.data()};
  Workspace work{copies.view(Side::kDevice), bodies.data(),  warm_starts.data(), caches.data(),
                 pairs.device().data(),      contacts.data()};
  task.ground = set.ground.view(Side::kDevice);
  if (task.ground.peak > 0) work.top_acceleration = norm(set.world.gravity) + task.ground.peak;
  do {
    if (runs) lone_runs.host = *runs;
    if (runs) task.runs = lone_runs.to_device().data();
    work.queue = events.open(set.settings, expected_events);
    load_members(space, store, indices, work);
    step_islands(space, work, islands.device(), set.world, task, failed);
  } while (!events.close(space, set.events));
  if (runs) *runs = lone_runs.to_host(space);

  const int first = first_failure(space, failed, islands.device(), indices);
  if (first < 0) {
    store_members(space, work, indices, store);
    return std::nullopt;
  }
  const Block& block = set.bodies.blocks()[first];
  return StepFailure{block.id, block.position};
}

Islands::Islands(BlockSet& set, bool keeps_contacts) : launch_(std::make_unique<Launch>(set)) {
  if (!keeps_contacts || set.bodies.size() == 0) return;
  launch_->kept_warm_starts = Array<WarmStartCache>("scree::dem::kept_forces", set.bodies.size());
  launch_->kept_caches = Array<ContactCache>("scree::dem::kept_caches", set.bodies.size());
}

Islands::~Islands() = default;

std::optional<StepFailure> Islands::step(const Space& space, double time, double dt) {
  launch_->find_islands(space, time, dt);
  return launch_->run(space, {time, dt}, nullptr);
}

std::optional<StepFailure> Islands::step(const Space& space, const Array<SmallIsland>& islands,
                                         double time, double dt) {
  // The workspace is large, so a CPU takes batches that keep it in the cache.
  constexpr std::size_t kBatchSize = kRunsOnHost ? 192 : 16384;
  for (std::size_t first = 0; first < islands.size(); first += kBatchSize) {
    const Array<SmallIsland> batch(islands.data() + first, min(kBatchSize, islands.size() - first));
    lay_out(space, batch, launch_->islands, launch_->members, launch_->pairs);
    if (const auto failure = launch_->run(space, {time, dt}, nullptr)) return failure;
  }
  return std::nullopt;
}

std::optional<StepFailure> Islands::run_alone(const Space& space, std::vector<LoneRun>& runs) {
  launch_->take_each_alone(static_cast<int>(runs.size()));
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
