#include "scree/solver/erosion/erosion.hpp"

#include <algorithm>

#include "scree/physics/noise.hpp"
#include "scree/solver/land/stabilise.hpp"

namespace scree::erosion {
namespace {

constexpr const char *kValues = "erosion/values", *kIterations = "erosion/iterations",
                     *kLedger = "erosion/ledger";

struct Booking {
  std::int64_t slot, ticks;
};

// Only the slots that were touched travel.
void add_up(const Tally& tally, const Ranks& ranks) {
  if (ranks.size() == 1) return;
  const int slots = static_cast<int>(tally.size());
  const auto own = blank_array<Booking>("scree::erosion::bookings", sum_over(Space(), "scree::erosion::count_bookings", slots,
                    KOKKOS_LAMBDA(int slot, std::int64_t& count) { count += tally(slot) != 0 ? 1 : 0; }));
  sum_before(Space(), "scree::erosion::list_bookings", slots, KOKKOS_LAMBDA(int slot, int& before, bool is_final) {
    if (tally(slot) == 0) return;
    if (is_final) own(before) = {slot, tally(slot)};
    ++before;
  });
  std::vector<std::vector<Booking>> outgoing(ranks.size(), vector_of(own));
  outgoing[ranks.rank()].clear();
  const Array<Booking> others = array_of("scree::erosion::bookings", joined(ranks.exchange(outgoing)));
  for_each(Space(), "scree::erosion::add_bookings", static_cast<int>(others.size()), KOKKOS_LAMBDA(int n) {
    Kokkos::atomic_add(&tally(others(n).slot), others(n).ticks);
  });
}

Ledger sum_of(const std::vector<Ledger>& ledgers) {
  Ledger sum;
  for (const Ledger& ledger : ledgers) sum += ledger;
  return sum;
}

std::unique_ptr<Bed> make_bed(const land::Stacks& stacks, const Settings& settings) {
  if (settings.form == Form::kLayers) return layer_bed(stacks);
  if (settings.form == Form::kHeightfield) return height_bed(stacks);
  return voxel_bed(stacks, settings.form, highest_ground(stacks, settings));
}

}  // namespace

double highest_ground(const land::Stacks& stacks, const Settings& settings) {
  const Box box = stacks.bounds();
  const double radius = std::ranges::max(settings.radii);
  // What the particles bring, as a cone as high as it is wide.
  const double supply = settings.start.load * settings.law.capacity * volume_of_particle(radius) *
                        static_cast<double>(settings.particles) * static_cast<double>(settings.iterations);
  return box.high.z + max(radius, 0.5 * std::cbrt(supply)) + 6 * stacks.grid().cell;
}

double bytes_needed(const land::Stacks& stacks, const Settings& settings) {
  // The tally and its spare half, the values, and their copies for a result or a checkpoint.
  constexpr double kForALayer = 80, kForAValue = 28;
  const land::Grid& grid = stacks.grid();
  const double ledgers = 2.0 * sizeof(Ledger) * static_cast<double>(settings.particles);
  if (settings.form == Form::kLayers) return ledgers + kForALayer * (stacks.layer_count() + grid.size());
  if (settings.form == Form::kHeightfield) return ledgers + kForAValue * grid.size();
  return ledgers + kForAValue * voxel_count(grid, highest_ground(stacks, settings));
}

Erosion::Erosion(const land::Stacks& stacks, const land::Settings& land, Settings settings, Vec3 gravity,
                 std::uint64_t seed)
    : land_(land),
      settings_(std::move(settings)),
      seed_(seed),
      area_(settings_.start.area),
      velocities_(array_of("scree::erosion::flow", settings_.flow.field.velocities)),
      bed_(make_bed(stacks, settings_)),
      swarm_(make_swarm(gravity)) {}

Swarm Erosion::make_swarm(Vec3 gravity) const {
  const land::Grid& grid = bed_->stacks().grid();
  const Start& start = settings_.start;
  const FlowField& field = settings_.flow.field;
  Box from = start.box;
  if (from.empty()) from = grid.on_map().bounds();
  if (!start.area.empty()) from = intersection(from, bounds_of(start.area));
  return {.hardness = land_.hardness,
          .deposit = settings_.deposit,
          .skin = max(grid.ticks_in(land_.skin), 1),
          .ceiling = grid.height(land::kSky),
          .law = settings_.law,
          .least_radius = std::ranges::min(settings_.radii),
          .most_radius = std::ranges::max(settings_.radii),
          .life = settings_.life.value_or(kInfinity),
          .gravity = gravity,
          .is_submerged = settings_.is_submerged,
          .flow = {settings_.flow.velocity, field.box, {field.nodes[0], field.nodes[1], field.nodes[2]}, velocities_.data()},
          .gusts = settings_.flow.gusts,
          .shelter_gradient = tan(radians(settings_.flow.shelter)),
          .start = from,
          .starts_on_ground = start.box.empty(),
          .starts_with_flow = !start.velocity,
          .area = area_.view(Side::kDevice),
          .velocity = start.velocity.value_or(Vec3{}),
          .spread = start.spread,
          .load = start.load};
}

void Erosion::iterate(const Ranks& ranks) {
  Swarm& swarm = swarm_;
  swarm.land = bed_->stacks().view();
  swarm.seed = scramble(scramble(seed_) + iterations_);
  swarm.first = ranks.rank(), swarm.stride = ranks.size();
  swarm.count = static_cast<int>((settings_.particles + ranks.size() - 1 - ranks.rank()) / ranks.size());
  if (static_cast<int>(swarm.ledgers.size()) != swarm.count)
    swarm.ledgers = blank_array<Ledger>("scree::erosion::ledgers", swarm.count);

  const Tally tally = bed_->erode(swarm);
  add_up(tally, ranks);
  ledger_ += sum_of(ranks.gather(std::vector{sum_of(vector_of(swarm.ledgers))}));
  bed_->change(tally, settings_.deposit);
  if (settings_.stabilises) bed_->stacks() = stabilised(bed_->stacks(), land_);
  ++iterations_;
}

void Erosion::save(Snapshot& snapshot) const {
  bed_->stacks().save(snapshot);
  snapshot.add(kIterations, 1, {static_cast<double>(iterations_)});
  snapshot.add_one(kLedger, ledger_);
  snapshot.add(kValues, {1, static_cast<std::int64_t>(bed_->values().size()), false, [values = bed_->values()] {
                           const std::vector<int> whole = vector_of(values);
                           return std::vector<double>(whole.begin(), whole.end());
                         }});
}

void Erosion::restore(const Saved& saved) {
  if (saved.rows(kIterations) == 0) return;
  iterations_ = static_cast<std::int64_t>(saved.read_all(kIterations).at(0));
  saved.restore_one(kLedger, ledger_);
  if (bed_->values().size() == 0) return;
  const std::vector<double> values = saved.read_all(kValues);
  Kokkos::deep_copy(bed_->values(), array_of("scree::erosion::values", std::vector<int>(values.begin(), values.end())));
}

}  // namespace scree::erosion
