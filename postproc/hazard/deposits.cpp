#include "scree/postproc/hazard/deposits.hpp"

#include "scree/postproc/hazard/packing.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::hazard {
namespace {

constexpr Vec3 kUp{0, 0, 1};

std::int64_t in_units(double volume) { return std::llround(volume / kVolumeUnit); }

// Along the line, of the point on it that is nearest. Negative beyond its ends.
double station_on(const Polyline& line, Vec2 place) {
  double station = -1, nearest = kInfinity, before = 0;
  for (std::size_t k = 1; k < line.size(); ++k) {
    const Vec2 span = line[k] - line[k - 1];
    const double length = norm(span);
    if (length == 0) continue;
    const double along = dot(place - line[k - 1], span) / length, on = clamp(along, 0.0, length);
    const double distance = norm(line[k - 1] + on / length * span - place);
    if (distance < nearest) {
      const bool is_beyond = (before == 0 && along < 0) || (k + 1 == line.size() && along > length);
      nearest = distance, station = is_beyond ? -1 : before + on;
    }
    before += length;
  }
  return station;
}

SCREE_FUNCTION double ground_under(const WorldView& around, Vec3 point) {
  return around.ground_below(point);
}

SCREE_FUNCTION int list_zones(const PlanIndexView& zones, Vec2 place, int* found) {
  int count = 0;
  zones.each_around(place, [&](int zone) { found[count++] = zone; });
  return count;
}

}  // namespace

Deposits::Deposits(const Scene& scene, const World& world)
    : scene_(&scene), world_(&world), zones_(scene.zones.size() * kKinds) {
  for (const Section& section : scene.sections)
    sections_.emplace_back(static_cast<std::size_t>(ceil(section.length() / section.bin)));
}

void Deposits::add(std::span<const BlockRecord> blocks) {
  for (const BlockRecord& block : blocks) {
    if (!is_displaced(block)) continue;
    const bool is_source = block.release->kind == BlockKind::kRock;
    if (const auto before = at_start(block, *scene_))
      spread(*before, block.volume, false, is_source);
    if (const auto after = at_end(block, *scene_)) spread(*after, block.volume, true, is_source);
  }
  if (scene_->watch.map.columns > 0) add_surface(blocks);
  add_zones(blocks);
}

// By plumb lines through it, which are scaled to its true volume.
void Deposits::spread(const Lying& block, double volume, bool is_gain, bool is_source) {
  const PlanGrid& map = scene_->watch.map;
  double finest = map.columns > 0 ? min(norm(map.next_column), norm(map.next_row)) : kInfinity;
  for (const Section& section : scene_->sections) finest = min(finest, section.bin);
  const int across = static_cast<int>(clamp(ceil(8 * block.radius() / finest), 9.0, 1000.0)) | 1;
  std::vector<std::pair<Vec2, double>> lines;
  double sum = 0;
  for (int i = 0; i < across; ++i) {
    for (int j = 0; j < across; ++j) {
      const Vec3 place =
          block.pose.position +
          block.radius() / across * Vec3{2.0 * i + 1 - across, 2.0 * j + 1 - across, 0};
      const Interval inside = block.pierced(place, kUp);
      if (inside.high <= inside.low) continue;
      lines.emplace_back(plan(place), inside.high - inside.low);
      sum += inside.high - inside.low;
    }
  }
  if (lines.empty()) lines.emplace_back(plan(block.pose.position), sum = 1);

  double so_far = 0;
  for (const auto& [place, length] : lines) {
    const std::int64_t before = in_units(volume * so_far / sum);
    so_far += length;
    const std::int64_t amount = in_units(volume * so_far / sum) - before;
    const auto count = [&](Change& change) {
      (is_gain ? change.gain : change.loss) += amount;
      if (is_source) (is_gain ? change.source_gain : change.source_loss) += amount;
    };
    if (const int cell = map.columns > 0 ? map.cell_at(place) : -1; cell >= 0) count(cells_[cell]);
    for (std::size_t s = 0; s < sections_.size(); ++s) {
      const Section& section = scene_->sections[s];
      const double station = station_on(section.line, place);
      if (station >= 0)
        count(sections_[s][min(static_cast<std::size_t>(station / section.bin),
                               sections_[s].size() - 1)]);
    }
  }
}

// As two surveys from above would give it.
void Deposits::add_surface(std::span<const BlockRecord> blocks) {
  constexpr int kAcross = 4;  // places in a cell
  const PlanGrid& map = scene_->watch.map;
  using Key = std::pair<std::int64_t, std::int64_t>;
  const auto place_of = [&](Key key) {
    return map.place({(static_cast<double>(key.first) + 0.5) / kAcross,
                      (static_cast<double>(key.second) + 0.5) / kAcross});
  };
  std::map<Key, std::array<double, 2>> tops;
  const auto survey = [&](const Lying& block, int when) {
    const Vec2 middle = kAcross * map.in_cells(plan(block.pose.position));
    const double reach =
        kAcross * block.radius() / min(norm(map.next_column), norm(map.next_row)) + 1;
    for (auto i = std::llround(middle.x - reach); i <= std::llround(middle.x + reach); ++i) {
      for (auto j = std::llround(middle.y - reach); j <= std::llround(middle.y + reach); ++j) {
        const Interval inside = block.pierced(at_height(place_of({i, j}), 0), kUp);
        if (inside.empty()) continue;
        double& top =
            tops.try_emplace({i, j}, std::array{-kInfinity, -kInfinity}).first->second[when];
        top = max(top, inside.high);
      }
    }
  };
  for (const BlockRecord& block : blocks) {
    const auto before = at_start(block, *scene_);
    if (before) survey(*before, 0);
    if (const auto after = is_displaced(block) ? at_end(block, *scene_) : before) survey(*after, 1);
  }

  const WorldView around = world_->on_host();
  const Vec3 origin = world_->origin();
  const double area = fabs(cross(map.next_column, map.next_row)) / (kAcross * kAcross);
  for (const auto& [key, top] : tops) {
    if (top[0] == top[1]) continue;
    const Vec2 place = place_of(key);
    const double ground =
        origin.z + ground_under(around, at_height(place, max(top[0], top[1])) - origin);
    const double rise = max(top[1], ground) - max(top[0], ground);
    if (map.cell_at(place) >= 0 && std::isfinite(rise))
      cells_[map.cell_at(place)].surface += in_units(area * rise);
  }
}

void Deposits::add_zones(std::span<const BlockRecord> blocks) {
  std::array<double, kKinds> all{};
  std::vector<double> volumes(zones_.size());
  std::vector<int> found(scene_->zones.size());
  const PlanIndexView zones = world_->on_host().map_features.zones;
  for (const BlockRecord& block : blocks) {
    const int kind = static_cast<int>(block.release->kind);
    if (block.release->parent < 0) all[kind] += block.volume;
    if (block.fate != Fate::kStopped || !is_displaced(block) || block.release->is_fixed ||
        found.empty())
      continue;
    const int count = list_zones(zones, plan(block.position - world_->origin()), found.data());
    for (const int zone : std::span(found).first(count)) {
      volumes[zone * kKinds + kind] += block.volume;
      zones_[zone * kKinds + kind].sizes.add(block.volume);
    }
  }
  for (int kind = 0; kind < kKinds; ++kind) volumes_[kind] += in_units(all[kind]);
  for (std::size_t n = 0; n < zones_.size(); ++n) {
    zones_[n].volume += in_units(volumes[n]);
    if (all[n % kKinds] > 0) zones_[n].shares.add(volumes[n] / all[n % kKinds]);
  }
}

void Deposits::pack(std::vector<double>& values) const {
  for (const std::int64_t volume : volumes_) pack_field(volume, values);
  for (const ZoneVolume& zone : zones_) pack_record(zone, values);
  for (const std::vector<Change>& bins : sections_) {
    for (const Change& bin : bins) pack_record(bin, values);
  }
  pack_field(std::ssize(cells_), values);
  for (const auto& [cell, change] : cells_) {
    values.push_back(cell);
    pack_record(change, values);
  }
}

void Deposits::merge(Unpacker& packed) {
  for (std::int64_t& volume : volumes_) merge_field(volume, packed);
  for (ZoneVolume& zone : zones_) merge_record(zone, packed);
  for (std::vector<Change>& bins : sections_) {
    for (Change& bin : bins) merge_record(bin, packed);
  }
  for (std::int64_t left = packed.whole(); left > 0; --left)
    merge_record(cells_[static_cast<int>(packed.whole())], packed);
}

}  // namespace scree::hazard
