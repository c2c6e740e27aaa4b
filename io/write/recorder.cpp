#include "scree/io/write/recorder.hpp"

#include <fmt/format.h>

#include "scree/io/write/channels.hpp"
#include "scree/io/write/tables.hpp"

namespace scree::io {
namespace {

std::string frame_name(std::string_view channel, std::size_t frame) {
  return fmt::format("{}_{:06}.hdf", channel, frame);
}

// ParaView's index of a file series.
std::string series_index(std::string_view channel, const std::vector<double>& times) {
  std::vector<std::string> files(times.size());
  for (std::size_t frame = 0; frame < times.size(); ++frame) {
    files[frame] = fmt::format(R"(    {{"name": "{}", "time": {}}})", frame_name(channel, frame),
                               times[frame]);
  }
  return fmt::format("{{\n  \"file-series-version\": \"1.0\",\n  \"files\": [\n{}\n  ]\n}}\n",
                     fmt::join(files, ",\n"));
}

}  // namespace

void on_first_rank(const Ranks& ranks, const std::function<void()>& work) {
  ranks.agree([&] {
    if (ranks.rank() == 0) work();
  });
}

Recorder::Recorder(std::filesystem::path folder, const OutputSettings& settings, const Scene& scene,
                   const Simulation& simulation, const MpiRanks& ranks)
    : folder_(std::move(folder)),
      settings_(settings),
      scene_(scene),
      simulation_(simulation),
      ranks_(ranks),
      history_(settings.history),
      trajectories_(settings.trajectories),
      frames_(settings.frames) {
  on_first_rank(ranks_, [&] {
    // Made now, so that a long run does not fail at its end for want of them.
    if (!scene_.fills.empty()) make_folder(folder_ / "final");
    if (settings_.frames > 0) make_folder(folder_ / "frames");
    history_file_.emplace(folder_ / "history.csv").append(history_header());
    if (settings_.trajectories > 0) {
      trajectory_file_.emplace(folder_ / "trajectories.csv").append(trajectory_header());
    }
  });
  record(Moment::kEdge);
}

bool Recorder::due() const {
  const double time = simulation_.time(), step = simulation_.last_step();
  return history_.due(time, step) || trajectories_.due(time, step) || frames_.due(time, step);
}

void Recorder::record_due() { record(Moment::kDue); }

void Recorder::record_end() {
  record(Moment::kEdge);
  on_first_rank(ranks_, [&] {
    history_file_->close();
    if (trajectory_file_) trajectory_file_->close();
    replace_text(folder_ / "blocks.csv", blocks_table(simulation_.blocks()));
  });
  if (!scene_.fills.empty()) {
    write_vtkhdf(folder_ / "final" / "points.hdf", point_grid(simulation_), ranks_);
  }
}

void Recorder::record(Moment moment) {
  const double time = simulation_.time(), step = simulation_.last_step();
  const auto take = [&](Schedule& schedule) {
    const bool wanted =
        moment == Moment::kDue ? schedule.due(time, step) : !schedule.recorded_at(time);
    if (wanted) schedule.mark(time, step);
    return wanted;
  };
  if (take(history_)) write_history();
  if (settings_.trajectories > 0 && take(trajectories_)) write_trajectories();
  if (settings_.frames > 0 && take(frames_)) write_frame();
}

void Recorder::write_history() {
  const Totals totals = simulation_.totals();
  on_first_rank(ranks_, [&] { history_file_->append(history_row(simulation_.time(), totals)); });
}

void Recorder::write_trajectories() {
  on_first_rank(ranks_, [&] {
    trajectory_file_->append(trajectory_rows(simulation_.time(), simulation_.blocks()));
  });
}

void Recorder::write_frame() {
  frame_times_.push_back(simulation_.time());
  if (!scene_.fills.empty()) write_channel("points", point_grid(simulation_));
  // Every rank has all the blocks and terrain, so only the first gives any.
  const bool first = ranks_.rank() == 0;
  if (!scene_.blocks.empty()) {
    const auto blocks = first ? simulation_.blocks() : std::vector<BlockRecord>();
    write_channel("blocks", block_grid(scene_, blocks));
  }
  if (!scene_.terrain.empty() && frame_times_.size() == 1) {
    const std::span pieces(scene_.terrain);
    write_channel("terrain", terrain_grid(first ? pieces : pieces.first(0)));
  }
}

// The index follows the frame, so it never names a file that is not whole.
void Recorder::write_channel(std::string_view channel, const GridPart& grid) {
  const std::filesystem::path frames = folder_ / "frames";
  write_vtkhdf(frames / frame_name(channel, frame_times_.size() - 1), grid, ranks_);
  on_first_rank(ranks_, [&] {
    replace_text(frames / fmt::format("{}.hdf.series", channel),
                 series_index(channel, frame_times_));
  });
}

}  // namespace scree::io
