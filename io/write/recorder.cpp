#include "scree/io/write/recorder.hpp"

#include <fmt/format.h>

#include "scree/io/write/deposit.hpp"
#include "scree/io/write/own_files.hpp"
#include "scree/io/write/table_migration.hpp"

namespace scree::io {
namespace {

bool takes_damage(const BlockRelease& block) { return block.damage->rock.takes_damage(); }

}  // namespace

Recorder::Recorder(std::filesystem::path folder, const Case& input, Observer observer,
                   const Scene& scene, const Simulation& simulation, const MpiCommunicator& ranks)
    : folder_(std::move(folder)),
      settings_(input.output),
      observer_(std::move(observer)),
      scene_(scene),
      simulation_(simulation),
      ranks_(ranks),
      traces_(input.ensemble.show == 0 && settings_.trajectories > 0),
      sampler_(scene),
      probe_columns_(probe_columns(scene.probes)),
      series_{{{kTableHeads[kBlocks], input.ensemble.runs > 1},
               {kTableHeads[kTrajectories], settings_.trajectories > 0,
                Schedule(settings_.trajectories)},
               {kTableHeads[kImpacts], settings_.impacts.has_value()},
               {kTableHeads[kCrossings], !scene.lines.empty()},
               {kTableHeads[kFractures], std::ranges::any_of(scene.blocks, takes_damage)},
               {kTableHeads[kScars], settings_.impacts.has_value()},
               {kHistoryHead, true, Schedule(settings_.history)},
               {{"probes", probe_columns_.c_str()},
                !scene.probes.empty(),
                Schedule(settings_.probes)}}},
      frames_(folder_ / "frames", ranks),
      frame_schedule_(settings_.frames),
      call_schedule_(observer_.interval) {}

std::filesystem::path Recorder::path_of(const Series& series) const {
  return folder_ / fmt::format("{}.csv", series.head.name);
}

void Recorder::start() {
  on_first_rank(ranks_, [&] {
    make_folders();
    for (Series& series : series_) {
      if (series.wanted) open(series, 0);
    }
  });
  record(Occasion::kEdge);
}

// The folders are made at the start, so that a long run does not fail at its end for want of them.
void Recorder::make_folders() const {
  if (std::ranges::count(simulation_.channels(), Written::kInFramesAndAtEnd, &Channel::written) > 0)
    make_folder(folder_ / "final");
  if (settings_.frames > 0) make_folder(folder_ / "frames");
}

void Recorder::resume(const SavedState& saved, const Warn& warn) {
  const double time = simulation_.time(), dt = simulation_.last_dt();
  on_first_rank(ranks_, [&] { make_folders(); });
  for (Series& series : series_) {
    const std::string group = std::string("output/") + series.head.name;
    // A table may be younger than the checkpoint.
    const bool is_saved = saved.rows(group + "/bytes") > 0;
    if (is_saved) series.schedule.resume(saved, group, time, dt);
    const auto number = [&](const std::string& name) {
      return static_cast<std::int64_t>(saved.rows(name) > 0 ? saved.read_all(name).at(0) : 0);
    };
    const std::int64_t bytes = number(group + "/bytes"), columns = number(group + "/columns");
    on_first_rank(ranks_, [&] { resume(series, bytes, columns, warn); });
  }
  if (traces_) sampler_.restore(saved, simulation_);
  frame_schedule_.resume(saved, "output/frames", time, dt);
  frames_.resume(saved.read_all("output/frames/times"));
  call_schedule_.resume(saved, "output/catalyst", time, dt);
  calls_ = saved.read_all("output/catalyst/calls").at(0);
}

// A table that is no longer wanted stays open, so that a later restart still knows its length.
void Recorder::resume(Series& series, std::int64_t saved_bytes, std::int64_t saved_columns,
                      const Warn& warn) const {
  const std::filesystem::path file = path_of(series);
  if (!series.wanted && !is_own(file)) return;
  auto [kept, is_whole] = find_cut(file, saved_bytes, saved_columns);
  if (!is_whole) {
    warn(fmt::format("{} is not as it was at the checkpoint, so it lacks rows from before {:g} s.",
                     file.string(), simulation_.time()));
  }
  if (series.wanted && kept > 0) kept = migrate_table(file, kept, series.head.columns, warn);
  open(series, kept);
}

void Recorder::open(Series& series, std::int64_t kept_bytes) const {
  series.file.emplace(path_of(series), kept_bytes);
  if (kept_bytes == 0) series.file->append(series.head.columns);
  note_first_line(path_of(series));
}

void Recorder::save(Snapshot& snapshot) {
  for (Series& series : series_) {
    on_first_rank(ranks_, [&] {
      if (series.file) series.file->flush();
    });
    const std::string group = std::string("output/") + series.head.name;
    snapshot.add_one(group, series.schedule);
    if (series.wanted)
      snapshot.add(group + "/columns", 1,
                   {static_cast<double>(cells_of(series.head.columns).size())});
    snapshot.add(group + "/bytes", 1,
                 {ranks_.max(series.file ? static_cast<double>(series.file->size()) : 0)});
  }
  if (traces_) sampler_.save(snapshot);
  snapshot.add_one("output/frames", frame_schedule_);
  snapshot.add("output/frames/times", 1, frames_.times());
  snapshot.add_one("output/catalyst", call_schedule_);
  snapshot.add("output/catalyst/calls", 1, {calls_});
}

void Recorder::record_due() { record(Occasion::kDue); }

void Recorder::record_end() {
  record(Occasion::kEdge);
  const auto timed = simulation_.timings().time(Phase::kOutput);
  const std::vector<BlockRecord> blocks = simulation_.blocks();
  on_first_rank(ranks_, [&] {
    if (scene_.watch.counts_volumes)
      write_deposit(folder_ / "final" / "deposit.json", scene_, blocks, simulation_.time());
    if (series_[kBlocks].wanted) return;
    replace_text(path_of(series_[kBlocks]), [&](TextFile& out) {
      out.append(kTableHeads[kBlocks].columns);
      each_batch_of_rows(0, blocks, [&](const TableRows& rows) { out.append(rows[kBlocks]); });
    });
  });
  for (const Channel& channel : simulation_.channels()) {
    if (channel.written == Written::kInFramesAndAtEnd)
      write_vtkhdf(folder_ / "final" / (channel.name + ".hdf"), channel.read(), ranks_);
  }
}

void Recorder::append(const TableRows& rows) {
  for (int table = 0; table < kRunTables; ++table) {
    if (series_[table].wanted && !rows[table].empty()) series_[table].file->append(rows[table]);
  }
}

void Recorder::close() {
  on_first_rank(ranks_, [&] {
    for (Series& series : series_) {
      if (series.file) std::exchange(series.file, std::nullopt)->close();
    }
  });
}

void Recorder::record(Occasion occasion) {
  const double time = simulation_.time(), dt = simulation_.last_dt();
  const auto take = [&](Schedule& schedule) {
    const bool wanted =
        occasion == Occasion::kDue ? schedule.due(time, dt) : !schedule.recorded_at(time);
    if (wanted) schedule.mark(time, dt);
    return wanted;
  };
  const auto timed = simulation_.timings().time(Phase::kOutput);
  if (take(history().schedule)) {
    const Totals totals = simulation_.totals();
    on_first_rank(ranks_, [&] { history().file->append(history_row(time, totals)); });
  }
  if (probes().wanted && take(probes().schedule)) {
    const std::vector<double> values = simulation_.probes();
    on_first_rank(ranks_, [&] { probes().file->append(probe_row(time, values)); });
  }
  if (traces_ && take(series_[kTrajectories].schedule)) {
    const std::vector<BlockRecord> blocks = simulation_.blocks();
    // A checkpoint is alike on all ranks, so each follows the rows.
    if (ranks_.rank() > 0) sampler_.sample(time, blocks, [](const Event&, const MeanLoad&) {});
    on_first_rank(ranks_, [&] {
      series_[kTrajectories].file->append(trajectory_rows(time, blocks, sampler_));
    });
  }
  if (settings_.frames > 0 && take(frame_schedule_)) frames_.add(scene_, simulation_);
  if (observer_.call && take(call_schedule_)) {
    const auto calling = simulation_.timings().time(Phase::kCatalyst);
    observer_.call(static_cast<std::int64_t>(calls_++));
  }
}

}  // namespace scree::io
