#include "scree/io/write/tables.hpp"

#include <fmt/compile.h>

#include "scree/io/write/formula.hpp"
#include "scree/solver/scene/probe.hpp"

namespace scree::io {
namespace {

void add_cell(std::string& text, const auto& value) {
  fmt::format_to(std::back_inserter(text), FMT_COMPILE("{},"), value);
}
// The sign that a processor gives to 0 / 0 means nothing.
void add_cell(std::string& text, double value) {
  add_cell<double>(text, std::isnan(value) ? NAN : value);
}
void add_cell(std::string& text, Vec3 v) {
  for (int axis = 0; axis < 3; ++axis) add_cell(text, v[axis]);
}
void add_row(std::string& text, const auto&... values) {
  (add_cell(text, values), ...);
  text.back() = '\n';
}

double or_nan(double value) { return std::isfinite(value) ? value : NAN; }

const char* fate_name(Fate fate) {
  if (fate == Fate::kMoving) return "moving";
  return fate == Fate::kStopped ? "stopped" : "exited";
}

const char* outcome_name(Outcome outcome) {
  constexpr const char* kNames[] = {"passed", "over", "held", "broke", "adrift"};
  return kNames[static_cast<int>(outcome)];
}

const char* target_name(const Event& impact) {
  if (impact.kind == EventKind::kStrike)
    return impact.outcome == Outcome::kBroke ? "broken-stem" : "stem";
  constexpr const char* kMedia[] = {"soil", "water", "grains"};
  if (impact.medium != Medium::kRigid) return kMedia[static_cast<int>(impact.medium)];
  return impact.index < 0 ? "ground" : "block";
}

void add_sample(std::string& text, std::int64_t run, double mass, const Event& sample,
                const MeanLoad& load) {
  const MotionState& m = sample.moment;
  add_row(text, run, sample.block, mass, m.position, sample.speed, m.spin, or_nan(sample.height),
          m.time, m.velocity, sample.spin, load.force, load.moment);
}

}  // namespace

void add_rows(TableRows& rows, const RunRecord& run, const Scene& scene, bool with_impacts) {
  auto load = run.loads.begin();
  for (const Event& e : run.events) {
    const MotionState& m = e.moment;
    if (e.kind == EventKind::kSample) {
      add_sample(rows[kTrajectories], run.run, run.blocks[e.block].mass, e,
                 load == run.loads.end() ? MeanLoad{} : *load++);
    } else if (e.kind == EventKind::kCrossing) {
      add_row(rows[kCrossings], run.run, e.block, m.time, m.position,
              csv_cell(scene.lines[e.index].name), outcome_name(e.outcome), e.station, m.velocity,
              e.speed, e.approach, m.spin, m.kinetic, e.absorbed, or_nan(e.height),
              or_nan(e.top_height), or_nan(e.normal_height));
    } else if (with_impacts && (e.kind == EventKind::kImpact || e.kind == EventKind::kStrike)) {
      add_row(rows[kImpacts], run.run, e.block, m.time, e.point, target_name(e), e.index,
              m.velocity, m.spin, e.approach, m.kinetic, e.absorbed);
    } else if (with_impacts && e.kind == EventKind::kScar) {
      add_row(rows[kScars], run.run, e.block, m.time, e.point, e.duration, e.height, e.station,
              e.absorbed, m.kinetic, e.kinetic_after);
    }
  }
  each_batch_of_rows(run.run, run.blocks, [&](const TableRows& more) {
    for (const int table : {kBlocks, kFractures}) rows[table] += more[table];
  });
}

void each_batch_of_rows(std::int64_t run, std::span<const BlockRecord> blocks,
                        const std::function<void(const TableRows&)>& write) {
  constexpr std::size_t kBufferSize = 1 << 20;
  if (blocks.empty()) return;
  std::vector<int> pieces(blocks.size());
  for (const BlockRecord& b : blocks) {
    if (b.release->parent >= 0) ++pieces[b.release->parent];
  }
  TableRows rows;
  for (const BlockRecord& b : blocks) {
    if (rows[kBlocks].size() > kBufferSize) write(std::exchange(rows, {}));
    const BlockRelease& given = *b.release;
    const char* kind = kBlockKinds[static_cast<int>(given.kind)];
    if (given.damage->broke_at) {
      add_row(rows[kFractures], run, b.id, *given.damage->broke_at, b.position, kind, given.entry,
              given.parent, b.mass, b.volume, b.kinetic, pieces[b.id]);
      continue;
    }
    add_row(rows[kBlocks], run, b.id, fate_name(b.fate), b.mass, b.volume, b.position, b.velocity,
            b.spin, b.orientation.w, b.orientation.v, b.kinetic, b.start, b.run_out(),
            b.reach_angle(), b.shadow_angle(), b.held_by, kind, given.entry, given.parent,
            b.is_released ? 1 : 0, b.damage);
  }
  write(rows);
}

std::string history_row(double time, const Totals& totals) {
  std::string text;
  add_row(text, time, totals.mass, totals.kinetic, totals.potential, totals.momentum,
          totals.angular_momentum, totals.elastic, totals.exited_mass);
  return text;
}

std::string probe_columns(std::span<const Probe> probes) {
  std::string text = "time";
  for (const Probe& probe : probes) {
    for (const ProbeColumn& column : columns_of(probe))
      text.append(",").append(csv_cell(probe.name + column.suffix));
  }
  return text + '\n';
}

std::string probe_row(double time, std::span<const double> values) {
  std::string text;
  add_cell(text, time);
  for (const double value : values) add_cell(text, value);
  text.back() = '\n';
  return text;
}

std::string trajectory_rows(double time, std::span<const BlockRecord> blocks,
                            TrajectorySampler& sampler) {
  std::string text;
  sampler.sample(time, blocks, [&](const Event& sample, const MeanLoad& load) {
    add_sample(text, 0, blocks[sample.block].mass, sample, load);
  });
  return text;
}

std::string csv_cell(const std::string& text) {
  std::string inert = looks_like_formula(text) ? "'" + text : text;
  if (inert.find_first_of(",\"\r\n") == std::string::npos) return inert;
  std::string quoted = "\"";
  for (const char letter : inert) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace scree::io
