#include "scree/solver/dem/grains/walls.hpp"

#include <algorithm>

namespace scree::grains {
namespace {

template <class Visit>
SCREE_INLINE void each_candidate(const WallsView& walls, const Sphere& sphere, double verlet_skin,
                                 const Visit& visit) {
  const double reach = sphere.radius + verlet_skin, limit = square(reach);
  if (sphere.is_gone()) return;
  if (!walls.terrain.empty()) {
    walls.terrain.near(sphere.position, limit, [&](int facet, const Triangle& triangle) {
      if (fabs(triangle.height(sphere.position)) < reach &&
          norm_squared(sphere.position - closest_point_on(triangle, sphere.position)) < limit)
        visit(facet);
    });
  }
  for (int body = 0; body < walls.body_count; ++body) {
    if (walls.bodies[body].is_within(reach, sphere.position)) visit(-1 - body);
  }
}

// A block needs the load of sleepers too.
SCREE_INLINE bool is_active(const WallsView& walls, const WallManifold& manifold,
                            const Sphere& sphere) {
  for (int k = manifold.first; k < manifold.end && sphere.state == State::kAsleep; ++k) {
    if (walls.candidates[k] < 0) return true;
  }
  return sphere.is_awake();
}

}  // namespace

Walls::Walls(const Scene& scene, const Scales& scales, const World& world)
    : around_(world.on_device(TerrainLevel::kForSolids)),
      probes_(scene, world, "grain_probes"),
      probe_length_(norm(scales.box.size())) {
  for (const Probe& probe : scene.probes) {
    if (probe.quantity == ProbeQuantity::kMoment)
      probe_length_ = max(probe_length_, norm(probe.position - scales.box.centre()));
  }
}

void Walls::update_bodies(const dem::Blocks& blocks, double dt) {
  if (blocks.all().empty()) return;
  bodies_.host.clear();
  for (const dem::Block& block : blocks.all()) {
    const Hull& hull = blocks.hulls()[block.shape];
    const Pose pose{block.position + 0.5 * dt * block.velocity, block.pose().rotation};
    bodies_.host.push_back({blocks.hulls().on_device() + block.shape, pose, block.velocity,
                            block.spin(pose.rotation), block.friction,
                            block.is_gone() ? -1 : hull.outer_radius, block.is_fixed});
  }
  bodies_.to_device();
}

double Walls::travel() const {
  if (listed_bodies_.size() != bodies_.host.size()) return kInfinity;
  double most = 0;
  for (std::size_t n = 0; n < listed_bodies_.size(); ++n) {
    const Pose &now = bodies_.host[n].pose, &then = listed_bodies_[n].pose;
    const Mat3 turn = now.rotation - then.rotation;
    if (bodies_.host[n].reach > 0)
      most = max(most, norm(now.position - then.position) +
                           bodies_.host[n].reach * sqrt(0.5 * trace(turn * transpose(turn))));
  }
  return most;
}

void Walls::store_history(const Space& space, const StoreView& store, int ids) {
  const WallsView walls = view();
  ContactHistory* const all = histories_.blank(WallManifold::kMost * walls.count);
  const int count = parallel_scan(
      space, "scree::grains::store_wall_history", walls.count,
      KOKKOS_LAMBDA(int n, int& before, bool is_final) {
        const WallManifold& manifold = walls.manifolds[n];
        for (int k = 0; is_final && k < manifold.count; ++k) {
          const WallContact& wall = manifold.contacts[k];
          all[before + k] = {
              store.spheres[manifold.sphere].id, wall.body, 0, wall.history, {}, wall.normal};
        }
        before += manifold.count;
      });
  histories_.keep(space, count, ids);
}

void Walls::build(const Space& space, const StoreView& store) {
  listed_bodies_ = bodies_.host;
  ensure_capacity(starts_, "scree::grains::wall_starts", store.own_count + 1);
  int* const starts = starts_.data();
  WallsView walls = view();
  parallel_for(
      space, "scree::grains::count_walls", store.own_count, KOKKOS_LAMBDA(int n) {
        int count = 0;
        each_candidate(walls, store.spheres[n], store.params.verlet_skin, [&](int) { ++count; });
        starts[n] = count;
      });
  ensure_capacity(candidates_, "scree::grains::candidates",
                  exclusive_scan(space, starts, store.own_count));
  near_.choose(
      space, store.own_count, KOKKOS_LAMBDA(int n) {
        const Sphere& sphere = store.spheres[n];
        return !sphere.is_gone() && store.params.species_of(sphere).is_free() &&
               (starts[n + 1] > starts[n] ||
                !walls.closed.grown(-sphere.radius - store.params.verlet_skin)
                     .contains(sphere.position));
      });
  ensure_capacity(manifolds_, "scree::grains::manifolds", near_.count);

  walls = view();
  const HistoryView histories = histories_.view();
  const int* const near = near_.items.data();
  parallel_for(
      space, "scree::grains::make_manifolds", walls.count, KOKKOS_LAMBDA(int item) {
        const int n = near[item];
        WallManifold& manifold = walls.manifolds[item];
        manifold.sphere = n, manifold.first = manifold.end = starts[n], manifold.count = 0;
        each_candidate(walls, store.spheres[n], store.params.verlet_skin, [&](int code) {
          if (manifold.end < starts[n + 1]) walls.candidates[manifold.end++] = code;
        });
        histories.each_of(store.spheres[n].id, [&](const ContactHistory& saved) {
          if (manifold.count < WallManifold::kMost)
            manifold.contacts[manifold.count++] = {saved.normal, saved.history, saved.second};
        });
      });
}

void Walls::skip_sleepers(const Space& space, const StoreView& store) {
  const WallsView walls = view();
  active_.choose(
      space, walls.count, KOKKOS_LAMBDA(int n) {
        return is_active(walls, walls.manifolds[n], store.spheres[walls.manifolds[n].sphere]);
      });
  if (probes_.size() == 0) return;
  // Those that are skipped stand still, so their load is the same until the next call.
  const ProbeSums probes{probes_.gauges(Side::kDevice), probes_.size(), probe_length_,
                         skipped_sums_.zeroed(space, probes_.size()).data()};
  parallel_for(
      space, "scree::grains::weigh_sleepers", walls.count, KOKKOS_LAMBDA(int n) {
        const Sphere& sphere = store.spheres[walls.manifolds[n].sphere];
        if (sphere.is_gone() || is_active(walls, walls.manifolds[n], sphere)) return;
        WallManifold manifold = walls.manifolds[n];
        walls.evaluate(store.params, sphere, 0, manifold,
                       [&](const ContactForce& effect, const WallContact& wall) {
                         probes.add(store.params, walls, sphere, effect, wall);
                       });
      });
  skipped_sums_.to_host(space);
}

void Walls::add_forces(const Space& space, const StoreView& store, double dt, int* crushed) {
  const WallsView walls = view();
  const int* const active = active_.items.data();
  FixedWrench* const body_loads = body_loads_.zeroed(space, bodies_.host.size()).data();
  const ProbeSums probes{
      probes_.gauges(Side::kDevice), probes_.size(), probe_length_,
      probes_.size() > 0 ? active_sums_.zeroed(space, probes_.size()).data() : nullptr};
  parallel_for(
      space, "scree::grains::wall_forces", active_.count, KOKKOS_LAMBDA(int item) {
        const Parameters& params = store.params;
        WallManifold& kept = walls.manifolds[active[item]];
        const Sphere& sphere = store.spheres[kept.sphere];
        WallManifold manifold = kept;
        bool bears_a_block = false;
        walls.evaluate(
            params, sphere, dt, manifold, [&](const ContactForce& effect, const WallContact& wall) {
              if (is_too_deep(effect.overlap, sphere.radius))
                Kokkos::atomic_fetch_max(crushed, sphere.id + 1);
              const FixedVec3 force = params.force.count(effect.force);
              params.add(store.loads[kept.sphere], force, params.torque.count(effect.torque()));
              probes.add(params, walls, sphere, effect, wall);
              if (wall.body == kGround) return;
              const WallBody& body = walls.bodies[wall.body];
              const Vec3 arm = sphere.position - effect.arm * effect.normal - body.pose.position;
              params.add(body_loads[wall.body], -force,
                         -params.force.count(
                             (cross(arm, effect.force) + effect.rolling_resistance) / body.reach));
              bears_a_block = bears_a_block || !body.is_fixed;
            });
        // Any other sleeper is active here or not depending on when the list was built, so its
        // contacts must not change.
        if (sphere.is_awake() || bears_a_block) kept = manifold;
      });
}

void Walls::load_blocks(const Space& space, const Parameters& params, const Communicator& ranks,
                        dem::Blocks& blocks) {
  if (bodies_.host.empty()) return;
  std::vector<dem::Wrench> sums;
  sums.reserve(bodies_.host.size());
  for (const FixedWrench& load : body_loads_.to_host(space))
    sums.push_back({params.force.value(load.force), params.force.value(load.torque)});
  ranks.allreduce({reinterpret_cast<double*>(sums.data()), sums.size() * kColumnsOf<dem::Wrench>},
                  Reduction::kSum);
  for (std::size_t id = 0; id < sums.size(); ++id) {
    Vec3 force = sums[id].force, torque = bodies_.host[id].reach * sums[id].torque;
    if (params.is_planar) force.y = torque.x = torque.z = 0;
    blocks.add_load(static_cast<int>(id), {force, torque}, Medium::kGrains);
  }
}

void Walls::load_probes(const Space& space, const Parameters& params, const Communicator& ranks,
                        double time, double dt) {
  if (probes_.size() == 0) return;
  std::vector<Vec3> readings;
  readings.reserve(probes_.size());
  for (int n = 0; const FixedVec3& sum : active_sums_.to_host(space))
    readings.push_back(params.force.value(sum) + params.force.value(skipped_sums_.host[n++]));
  ranks.allreduce({&readings.front().x, 3 * readings.size()}, Reduction::kSum);
  for (int n = 0; n < probes_.size(); ++n) {
    if (probes_.gauges(Side::kHost)[n].is_moment) readings[n] = probe_length_ * readings[n];
  }
  probes_.add_step(readings, time, dt);
}

WallsView Walls::view() const {
  return {around_.terrain,
          around_.closed,
          around_.walls_stick,
          around_.floor_sticks,
          bodies_.data(Side::kDevice),
          bodies_.size(),
          manifolds_.data(),
          candidates_.data(),
          near_.count};
}

}  // namespace scree::grains
