#include "scree/io/write/frames.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "scree/io/write/channels.hpp"
#include "scree/io/write/own_files.hpp"
#include "scree/io/write/text_file.hpp"

namespace scree::io {
namespace {

std::string frame_name(std::string_view channel, std::size_t frame) {
  return fmt::format("{}_{:06}.hdf", channel, frame);
}

std::string index_name(const std::string& channel) { return channel + ".hdf.series"; }

}  // namespace

// Frames that the user has moved away meanwhile are left out of the index.
void Frames::resume(std::vector<double> times) {
  times_ = std::move(times);
  on_first_rank(ranks_, [&] {
    std::error_code ignored;
    for (const std::string& channel : channel_names()) {
      std::size_t frame = 0;
      for (; frame < times_.size(); ++frame) {
        if (exists(folder_ / frame_name(channel, frame), ignored))
          listed_[channel].push_back(frame);
      }
      if (listed_.contains(channel)) {
        write_index(channel);
      } else {
        remove_own(folder_ / index_name(channel));
      }
      while (remove_own(folder_ / frame_name(channel, frame))) ++frame;
    }
  });
}

void Frames::add(const Scene& scene, const Simulation& simulation) {
  times_.push_back(simulation.time());
  for (const Channel& channel : simulation.channels()) {
    if (channel.written != Written::kNever) write_channel(channel.name, channel.read());
  }
  // These do not change, so one frame of each is enough.
  const auto lacks = [&](const char* channel) {
    return ranks_.any(ranks_.rank() == 0 && !listed_.contains(channel));
  };
  if (!scene.terrain.empty() && lacks(kTerrainChannel))
    write_channel(kTerrainChannel, terrain_fields(scene, ranks_));
  if (has_structures(scene) && lacks(kStructuresChannel))
    write_channel(kStructuresChannel, structure_fields(scene, simulation.world(), ranks_));
}

void Frames::add_terrain(double time, const FieldSet& terrain) {
  times_.push_back(time);
  write_channel(kTerrainChannel, terrain);
}

// The index is written after the frame, so it never names an incomplete file.
void Frames::write_channel(const std::string& channel, const FieldSet& grid) {
  const std::size_t frame = times_.size() - 1;
  write_vtkhdf(folder_ / frame_name(channel, frame), grid, ranks_);
  on_first_rank(ranks_, [&] {
    listed_[channel].push_back(frame);
    write_index(channel);
  });
}

void Frames::write_index(const std::string& channel) const {
  std::vector<std::string> files;
  for (const std::size_t frame : listed_.at(channel)) {
    files.push_back(fmt::format(R"(    {{"name": "{}", "time": {}}})", frame_name(channel, frame),
                                times_[frame]));
  }
  replace_text(folder_ / index_name(channel),
               fmt::format("{{\n  \"file-series-version\": \"1.0\",\n  \"files\": [\n{}\n  ]\n}}\n",
                           fmt::join(files, ",\n")));
}

}  // namespace scree::io
