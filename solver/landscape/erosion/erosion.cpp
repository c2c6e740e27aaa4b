#include "scree/solver/landscape/erosion/erosion.hpp"

#include <algorithm>

#include "scree/physics/noise.hpp"
#include "scree/solver/landscape/layers/stabilise.hpp"

namespace scree::erosion {
namespace {

constexpr const char *kValues = "erosion/values", *kIterations = "erosion/iterations",
                     *kBatch = "erosion/batch", *kLedger = "erosion/ledger";

struct Booking {
  std::int64_t slot, ticks;
};

// Only the slots that were touched travel.
void add_up(const Tally& tally, const Ranks& ranks) {
  if (ranks.size() == 1) return;
  const int slots = static_cast<int>(tally.size());
  const auto own = blank_array<Booking>(
      "scree::erosion::bookings",
      sum_over(
          Space(), "scree::erosion::count_bookings", slots,
          KOKKOS_LAMBDA(int slot, std::int64_t& count) { count += tally(slot) != 0 ? 1 : 0; }));
  sum_before(
      Space(), "scree::erosion::list_bookings", slots,
      KOKKOS_LAMBDA(int slot, int& before, bool is_final) {
        if (tally(slot) == 0) return;
        if (is_final) own(before) = {slot, tally(slot)};
        ++before;
      });
  std::vector<std::vector<Booking>> outgoing(ranks.size(), vector_of(own));
  outgoing[ranks.rank()].clear();
  const Array<Booking> others =
      array_of("scree::erosion::bookings", joined(ranks.exchange(outgoing)));
  for_each(
      Space(), "scree::erosion::add_bookings", static_cast<int>(others.size()),
      KOKKOS_LAMBDA(int n) { Kokkos::atomic_add(&tally(others(n).slot), others(n).ticks); });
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

std::int64_t greatest_in(const Tally& tally, int period) {
  std::int64_t greatest = 0;
  Kokkos::parallel_reduce(
      "scree::erosion::greatest",
      Kokkos::RangePolicy<Space, Kokkos::IndexType<int>>(0, static_cast<int>(tally.size())),
      KOKKOS_LAMBDA(int slot, std::int64_t& most) {
        const std::int64_t size = max(tally(slot), -tally(slot));
        if (size > most && (period == 0 || slot % period + 1 < period)) most = size;
      },
      Kokkos::Max<std::int64_t>(greatest));
  return greatest;
}

double highest_ground(const land::Stacks& stacks, const Settings& settings) {
  const Box box = stacks.bounds();
  const double radius = std::ranges::max(settings.radii);
  // What the particles bring, as a cone as high as it is wide.
  const double supply = settings.start.load * settings.law.capacity * volume_of_particle(radius) *
                        static_cast<double>(settings.particles) *
                        static_cast<double>(settings.iterations);
  return box.high.z + max(radius, 0.5 * std::cbrt(supply)) + 6 * stacks.grid().cell;
}

double bytes_needed(const land::Stacks& stacks, const Settings& settings) {
  // The tally and its spare half, the values, and their copies for a result or a checkpoint.
  constexpr double kForALayer = 80, kForAValue = 28;
  const land::Grid& grid = stacks.grid();
  const double ledgers = 2.0 * sizeof(Ledger) * static_cast<double>(settings.particles);
  if (settings.form == Form::kLayers)
    return ledgers + kForALayer * (stacks.layer_count() + grid.size());
  if (settings.form == Form::kHeightfield) return ledgers + kForAValue * grid.size();
  return ledgers + kForAValue * voxel_count(grid, highest_ground(stacks, settings));
}

Erosion::Erosion(const land::Stacks& stacks, const land::Settings& land, Settings settings,
                 Vec3 gravity, std::uint64_t seed)
    : land_(land),
      settings_(std::move(settings)),
      seed_(seed),
      area_(settings_.start.area),
      velocities_(array_of("scree::erosion::flow", settings_.flow.field.velocities)),
      bed_(make_bed(stacks, settings_)),
      swarm_(make_swarm(gravity)),
      batch_(settings_.particles) {}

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
          .flow = {settings_.flow.velocity,
                   field.box,
                   {field.nodes[0], field.nodes[1], field.nodes[2]},
                   velocities_.data()},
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

// The particles of a batch do not see each other's work, so too many would heap a spire in every
// pit. The batch's size therefore adapts, as a time step would.
void Erosion::iterate(const Ranks& ranks) {
  const land::Grid& grid = bed_->stacks().grid();
  // A distance field loses what moves by more than its band.
  const double wanted = grid.ticks_in(settings_.form == Form::kDistance
                                          ? 0.4 * grid.cell
                                          : max(0.5 * grid.cell, 0.2 * swarm_.most_radius));
  for (std::int64_t done = 0; done < settings_.particles;) {
    const std::int64_t count = min(batch_, settings_.particles - done);
    const Tally tally = send(done, count, ranks);
    const auto move = static_cast<double>(bed_->greatest_move(tally));
    const double fitting = static_cast<double>(count) * wanted / max(move, 1.0);
    if (count == batch_ || move > wanted)
      batch_ = static_cast<std::int64_t>(
          clamp(fitting, 1.0, static_cast<double>(min(2 * batch_, settings_.particles))));
    if (move > 2 * wanted && count > 1) continue;
    ledger_ += sum_of(ranks.gather(std::vector{sum_of(vector_of(swarm_.ledgers))}));
    bed_->change(tally, settings_.deposit);
    done += count, ++ledger_.batches;
  }
  if (settings_.stabilises) bed_->stacks() = stabilised(bed_->stacks(), land_);
  ++iterations_;
}

Tally Erosion::send(std::int64_t first, std::int64_t count, const Ranks& ranks) {
  swarm_.land = bed_->stacks().view();
  swarm_.seed = scramble(scramble(seed_) + iterations_);
  swarm_.first = first + ranks.rank(), swarm_.stride = ranks.size();
  swarm_.count = static_cast<int>((count + ranks.size() - 1 - ranks.rank()) / ranks.size());
  if (static_cast<int>(swarm_.ledgers.size()) != swarm_.count)
    swarm_.ledgers = blank_array<Ledger>("scree::erosion::ledgers", swarm_.count);
  Tally tally = bed_->erode(swarm_);
  add_up(tally, ranks);
  return tally;
}

void Erosion::save(Snapshot& snapshot) const {
  bed_->stacks().save(snapshot);
  snapshot.add(kIterations, 1, {static_cast<double>(iterations_)});
  snapshot.add(kBatch, 1, {static_cast<double>(batch_)});
  snapshot.add_one(kLedger, ledger_);
  snapshot.add(kValues, {1, static_cast<std::int64_t>(bed_->values().size()), false,
                         [values = bed_->values()] {
                           const std::vector<int> whole = vector_of(values);
                           return std::vector<double>(whole.begin(), whole.end());
                         }});
}

void Erosion::restore(const Saved& saved) {
  if (saved.rows(kIterations) == 0) return;
  iterations_ = static_cast<std::int64_t>(saved.read_all(kIterations).at(0));
  batch_ = static_cast<std::int64_t>(saved.read_all(kBatch).at(0));
  saved.restore_one(kLedger, ledger_);
  if (bed_->values().size() == 0) return;
  const std::vector<double> values = saved.read_all(kValues);
  Kokkos::deep_copy(bed_->values(), array_of("scree::erosion::values",
                                             std::vector<int>(values.begin(), values.end())));
}

}  // namespace scree::erosion
