// One eroding particle from its start to its rest, on any bed (Hartley et al. 2024). It flies or
// slides under drag and gravity, and detaches or deposits ground at each hit. Particles do not
// meet.
#pragma once

#include "scree/physics/noise.hpp"
#include "scree/solver/landscape/erosion/bed.hpp"

namespace scree::erosion {

template <class Bed>
class Particle {
 public:
  SCREE_INLINE Particle(const Bed& bed, std::int64_t id) : bed_(bed), random_(batch_.seed + id) {}

  SCREE_FUNCTION SedimentBudget run() {
    if (!start()) return budget_;
    const int most_steps = 40 * (grid_.columns + grid_.rows);
    Vec3 earlier = position_;
    for (int steps = 1; steps <= most_steps && age_ < batch_.life; ++steps) {
      const bool moves = step();
      if (!is_over_land(position_)) {
        budget_.left = load_;
        return budget_;
      }
      const bool is_due = steps % kStepsToRest == 0;
      if (!moves || (is_due && norm(position_ - earlier) < kCellsToRest * grid_.cell)) break;
      if (is_due) earlier = position_;
    }
    come_to_rest();
    budget_.carried = load_;
    return budget_;
  }

 private:
  // A particle is caught in a pit if this many steps take it less far than this many cells.
  static constexpr int kStepsToRest = 48;
  static constexpr double kCellsToRest = 2;

  SCREE_INLINE bool is_over_land(Vec3 point) const {
    return batch_.land.has_ground(grid_.column_at(plan(point))) && point.z < batch_.ceiling &&
           point.z > grid_.base;
  }

  SCREE_FUNCTION bool start() {
    constexpr int kMostTries = 1000;
    radius_ = batch_.least_radius + random_.next() * (batch_.most_radius - batch_.least_radius);
    volume_ = volume_of_particle(radius_) / grid_.unit();
    for (int tries = 0; tries < kMostTries; ++tries) {
      position_ = random_.in(batch_.start);
      const int column = grid_.column_at(plan(position_));
      if (!batch_.land.has_ground(column)) continue;
      if (!batch_.area.empty() && !batch_.area.holds(plan(position_))) continue;
      if (batch_.starts_on_ground) position_.z = bed_.top(column);
      const GroundDistance ground = bed_.signed_distance(position_);
      if (!batch_.starts_on_ground && ground.distance < 0) continue;
      if (batch_.starts_on_ground) touch(ground), is_sliding_ = true;
      velocity_ = (batch_.starts_with_flow ? flow() : batch_.velocity) +
                  batch_.spread * random_.in_unit_ball();
      budget_.supplied = static_cast<std::int64_t>(batch_.load * law_.capacity * volume_);
      add_load(budget_.supplied);
      // A random phase keeps the hits of particles from one place from falling in rings.
      since_hit_ = batch_.starts_on_ground ? random_.next() * spacing() : kInfinity;
      return is_over_land(position_);
    }
    return false;
  }

  // The distance between the hits of a sliding particle. It does not depend on the cell size.
  SCREE_INLINE double spacing() const { return 0.5 * radius_; }
  SCREE_INLINE double load_share() const { return static_cast<double>(load_) / volume_; }
  SCREE_INLINE void add_load(std::int64_t gain) {
    load_ += gain;
    hindrance_ = ParticleLaw::hindrance(min(load_share(), law_.capacity));
  }

  SCREE_INLINE Medium medium() const {
    const int column = grid_.column_at(plan(position_));
    const bool is_wet =
        batch_.is_submerged || position_.z < grid_.height(batch_.land.top_of_water(column));
    return is_wet ? water() : air();
  }

  // Whether any ground upwind stands above the line that rises from here at the angle of shelter.
  SCREE_FUNCTION bool is_sheltered(Vec3 flow) const {
    const Vec2 upwind = plan(unit(at_height(plan(-flow), 0)));
    for (double away = 1.5 * grid_.cell; away < 50 * grid_.cell; away *= 1.25) {
      const int column = grid_.column_at(plan(position_) + away * upwind);
      if (!batch_.land.has_ground(column)) return false;
      if (bed_.top(column) > position_.z + away * batch_.shelter_gradient) return true;
    }
    return false;
  }

  SCREE_INLINE Vec3 flow() {
    if (batch_.gusts > 0 && since_gust_ >= radius_)
      gust_ = batch_.gusts * random_.in_unit_ball(), since_gust_ = 0;
    const Vec3 steady = batch_.flow.at(position_);
    return batch_.shelter_gradient > 0 && is_sheltered(steady) ? Vec3{} : steady + gust_;
  }

  // Moves the particle by up to a cell. Returns false if friction holds it.
  SCREE_FUNCTION bool step() {
    const Medium around = medium();
    const double response = hindrance_ * law_.response_time(around);
    sinking_ = response * law_.buoyant(batch_.gravity, around);
    const Vec3 free = flow() + sinking_;
    const double press = -dot(free, normal_);
    // A hop of under a tenth of a cell counts as sliding.
    const double rise = dot(velocity_, normal_);
    is_sliding_ = is_sliding_ && press > 0 &&
                  (rise <= 0 || rise * response * min(0.5 * rise / press, 1.0) < 0.1 * grid_.cell);
    Vec3 terminal = free;
    bool is_held = false;
    if (is_sliding_) {
      velocity_ = across(velocity_, normal_), terminal = across(free, normal_);
      is_held = norm(terminal) <= law_.friction * press;
      terminal -= law_.friction * press * unit(norm(velocity_) > 0 ? velocity_ : terminal);
    }

    const double stride = 0.5 * grid_.cell, drive = norm(terminal), speed = norm(velocity_);
    if (max(drive, speed) < 1e-6 || (is_held && speed == 0)) return false;
    const double time =
        min(min(stride / speed, max(sqrt(2 * stride * response / drive), stride / drive)),
            batch_.life - age_);
    const DragStep flight = integrate_drag(velocity_, terminal, response, time);
    if (is_held && dot(flight.velocity, velocity_) <= 0) return false;
    position_ += flight.way, velocity_ = flight.velocity, age_ += time;
    since_hit_ += norm(flight.way), since_gust_ += norm(flight.way);
    if (is_over_land(position_)) meet_ground();
    return true;
  }

  SCREE_INLINE void touch(const GroundDistance& ground) {
    position_ -= clamp(ground.distance, -grid_.cell, grid_.cell) * ground.normal;
    normal_ = ground.normal;
  }

  SCREE_FUNCTION void meet_ground() {
    const GroundDistance ground = bed_.signed_distance(position_);
    const bool was_sliding = is_sliding_;
    is_sliding_ = ground.distance < (was_sliding ? 0.25 * grid_.cell : 0);
    if (!is_sliding_) return;
    touch(ground);
    if (!was_sliding) since_hit_ = min(since_hit_, spacing());
    for (; since_hit_ >= spacing(); since_hit_ -= spacing()) hit();
    velocity_ = law_.rebound(velocity_, normal_);
  }

  struct Reach {
    double weights = 0, softness = 0;
  };
  SCREE_INLINE Hit here(bool detaches) const {
    // A narrower hit might reach no column's centre.
    return {position_, normal_, max(radius_, 1.25 * grid_.cell), detaches};
  }
  SCREE_INLINE Reach reach(bool detaches) const {
    Reach found;
    bed_.each_site(here(detaches), [&](const Site& site) {
      found.weights += site.weight, found.softness += site.weight / site.hardness;
    });
    return found;
  }

  SCREE_INLINE void add_change(const Site& site, std::int64_t ticks) const {
    Kokkos::atomic_add(&batch_.changes(site.slot), ticks);
    if (site.lever != 0) Kokkos::atomic_add(&batch_.changes(site.slot + 1), ticks * site.lever);
  }

  SCREE_FUNCTION void hit() {
    ++budget_.hits;
    const double speed = norm(velocity_);
    Reach giving;
    ParticleLaw law = law_;
    if (law.detached(speed, load_share()) > 0) giving = reach(true);
    law.erosion *= giving.weights > 0 ? giving.softness / giving.weights : 0;
    const double share =
        law.deposited(norm(sinking_), load_share()) - max(law.detached(speed, load_share()), 0.0);
    // Stochastic rounding lets amounts under one unit add up.
    const auto amount = static_cast<std::int64_t>(fabs(share) * volume_ + random_.next());
    if (share > 0) return put_down(min(amount, load_));
    if (amount == 0) return;
    landscape::Apportionment shares_out(amount, giving.softness);
    bed_.each_site(here(true), [&](const Site& site) {
      add_change(site, -shares_out.next(site.weight / site.hardness));
    });
    add_load(shares_out.given()), budget_.eroded += shares_out.given();
  }

  SCREE_FUNCTION void put_down(std::int64_t amount) {
    if (amount == 0) return;
    landscape::Apportionment shares_out(amount, reach(false).weights);
    bed_.each_site(here(false),
                   [&](const Site& site) { add_change(site, shares_out.next(site.weight)); });
    add_load(-shares_out.given()), budget_.deposited += shares_out.given();
  }

  // Deposits the load. A particle that floats, or is held against a wall, keeps it.
  SCREE_FUNCTION void come_to_rest() {
    if (sinking_.z >= 0) return;
    const double top = bed_.top(grid_.column_at(plan(position_)));
    const bool is_aloft = position_.z > top;
    position_.z = min(position_.z, top);
    const GroundDistance ground = bed_.signed_distance(position_);
    if (is_aloft || (ground.distance < grid_.cell && ground.normal.z > 0.5)) put_down(load_);
  }

  const Bed& bed_;
  const ParticleBatch& batch_ = bed_.batch;
  const ParticleLaw& law_ = batch_.law;
  const ColumnGrid& grid_ = batch_.land.grid;
  RandomStream random_;

  double radius_ = 0, volume_ = 0;  // the volume is in units of the grid, as is the load
  std::int64_t load_ = 0;
  double hindrance_ = 1;
  Vec3 position_, velocity_, sinking_, gust_;
  Vec3 normal_;  // of the ground that it last touched
  bool is_sliding_ = false;
  double age_ = 0;
  double since_hit_ = 0, since_gust_ = kInfinity;  // m
  SedimentBudget budget_;
};

template <class Bed>
void transport(const Bed& bed) {
  parallel_for_dynamic(
      Space(), "scree::erosion::transport", bed.batch.count, KOKKOS_LAMBDA(int n) {
        bed.batch.budgets(n) = Particle<Bed>(bed, bed.batch.first + n * bed.batch.stride).run();
      });
}

}  // namespace scree::erosion
