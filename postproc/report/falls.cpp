#include "scree/postproc/report/falls.hpp"

#include <fmt/format.h>

#include "scree/postproc/report/thinning.hpp"

namespace scree::report {
namespace {

constexpr std::int64_t kMostPaths = 1000;
constexpr std::string_view kFates[] = {"stopped", "exited", "moving"};

void read_ends(io::CsvReader& rows, std::vector<Fall>& falls) {
  const KeyColumns keys(rows);
  const PlaceColumns starts(rows, "0"), ends(rows);
  const std::size_t fate = rows.column("fate"), mass = rows.column("mass"),
                    run_out = rows.column("run_out");
  while (rows.next()) {
    Fall fall{.key = keys.in(rows),
              .fate = std::string(rows.word(fate, kFates)),
              .mass = rows.number(mass),
              .run_out = rows.number(run_out),
              .start = starts.in(rows),
              .end = ends.in(rows)};
    if (rows.number<int>(rows.column("released")) == 0) continue;
    fall.kind = rows.name(rows.column("kind"));
    fall.entry = rows.number<int>(rows.column("entry"));
    // A failed run may have left a block nowhere.
    if (std::isfinite(norm(fall.end) + norm(fall.start) + fall.run_out)) falls.push_back(fall);
  }
}

std::vector<Fall> read_ends(const Folder& folder) {
  std::vector<Fall> falls;
  // A single run writes the table at its end.
  if (!folder.is_complete() && !folder.has("blocks.csv")) return falls;
  folder.read("blocks.csv", [&](io::CsvReader& rows) {
    read_ends(rows, falls);
    if (!folder.is_complete()) return;
    if (const Json& released = folder.summary()["blocks"]["released"]; released != falls.size()) {
      throw folder.mismatch("blocks.csv", fmt::format("it has {} blocks, where {} were released",
                                                      falls.size(), released.dump()));
    }
  });
  std::ranges::sort(falls, {}, &Fall::key);
  return falls;
}

BlockKey farthest_traced(const std::vector<Fall>& falls, const io::Case& input) {
  const std::int64_t traced = input.output.traced_runs.value_or(input.ensemble.runs);
  const Fall* farthest = nullptr;
  for (const Fall& fall : falls) {
    if (fall.key.run < traced && (!farthest || fall.run_out > farthest->run_out)) farthest = &fall;
  }
  return farthest ? farthest->key : BlockKey{};
}

void read_paths(io::CsvReader& rows, Falls& falls) {
  const std::int64_t in_first_run =
      std::ranges::count(falls.all, 0, [](const Fall& fall) { return fall.key.run; });
  const std::int64_t stride = 1 + in_first_run / kMostPaths;
  const auto runs = max<std::int64_t>(kMostPaths / max<std::int64_t>(in_first_run, 1), 1);
  const KeyColumns keys(rows);
  const PlaceColumns places(rows);
  const std::size_t time = rows.column("time"), speed = rows.column("speed"),
                    spin = rows.column("spin"), height = rows.column("height");
  while (rows.next()) {
    const BlockKey key = keys.in(rows);
    if (key.run >= runs && key.run > falls.farthest.run) return;
    if (key != falls.farthest && (key.run >= runs || key.id % stride != 0)) continue;
    const PathPoint point{places.in(rows), rows.number(time), rows.number(speed), rows.number(spin),
                          rows.number(height)};
    if (!std::isfinite(norm(point.position))) continue;
    std::vector<PathPoint>& path = falls.paths[key];
    if (path.empty() || path.back().position != point.position) path.push_back(point);
  }
}

// Every series ends with the last state.
bool ends_early(const Falls& falls) {
  const Fall* fall = falls.find(falls.farthest);
  if (fall == nullptr || !fall->has_stopped()) return false;
  const auto path = falls.paths.find(fall->key);
  return path == falls.paths.end() || norm(path->second.back().position - fall->end) > 0.1;
}

}  // namespace

const Fall* Falls::find(BlockKey key) const {
  const auto found = std::ranges::lower_bound(all, key, {}, &Fall::key);
  return found != all.end() && found->key == key ? &*found : nullptr;
}

std::vector<BlockKey> Falls::some_paths(std::size_t most) const {
  std::vector<BlockKey> keys;
  for (const auto& [key, path] : paths) {
    if (key != farthest) keys.push_back(key);
  }
  keys = evenly(keys, most - 1);
  if (!paths.empty()) keys.push_back(farthest);
  return keys;
}

Box Falls::bounds() const {
  Box box;
  for (const Fall& fall : all) box.include(fall.start), box.include(fall.end);
  for (const auto& [key, path] : paths) {
    for (const PathPoint& point : path) box.include(point.position);
  }
  return box;
}

Falls read_falls(const Folder& folder) {
  const io::Case& input = folder.input();
  Falls falls;
  if (input.blocks.empty() && input.debris.empty()) return falls;
  falls.all = read_ends(folder);
  falls.farthest = farthest_traced(falls.all, input);
  if (input.output.trajectories == 0) return falls;
  folder.read("trajectories.csv", [&](io::CsvReader& rows) {
    read_paths(rows, falls);
    if (folder.is_complete() && ends_early(falls))
      throw folder.mismatch("trajectories.csv", "the farthest block's path ends before its stop");
  });
  // A fixed block has rows for the force on it, but no path.
  std::erase_if(falls.paths, [&](const auto& entry) {
    return entry.second.size() == 1 && falls.find(entry.first) == nullptr;
  });
  if (!falls.paths.empty() && !falls.paths.contains(falls.farthest)) {
    falls.farthest = std::ranges::max_element(falls.paths, {}, [](const auto& entry) {
                       return norm(plan(entry.second.back().position - entry.second[0].position));
                     })->first;
  }
  return falls;
}

}  // namespace scree::report
