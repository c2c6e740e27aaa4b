// Grains, from their frames: a slice through them over time.
#include "scree/io/read/frame_file.hpp"
#include "scree/postproc/report/parts.hpp"
#include "scree/postproc/report/thinning.hpp"

namespace scree::report {

Json grain_numbers(const Folder& folder) {
  constexpr std::size_t kMostTimes = 6;
  if (!folder.input().has_grains()) return nullptr;
  std::vector<Frame> frames = folder.frames("grains");
  if (frames.empty() && folder.has("final/grains.hdf")) frames.push_back({"final/grains.hdf"});
  Json list = Json::array();
  Box shown;
  std::optional<double> level;
  for (const Frame& frame : evenly(frames, kMostTimes)) {
    folder.use(frame.file, [&](const std::filesystem::path& file) {
      std::vector<io::FrameSphere> spheres = io::read_grain_frame(file);
      // A failed run may have left a grain nowhere.
      std::erase_if(spheres,
                    [](const auto& sphere) { return !std::isfinite(norm(sphere.position)); });
      if (!level && !spheres.empty()) {
        const auto middle = spheres.begin() + std::ssize(spheres) / 2;
        std::ranges::nth_element(spheres, middle, {},
                                 [](const auto& sphere) { return sphere.position.y; });
        level = middle->position.y;
      }
      Json discs = Json::array();
      for (const auto& [position, radius, entry] : spheres) {
        const double cut = square(radius) - square(position.y - level.value_or(0));
        if (cut <= 0) continue;
        discs.push_back({position.x, position.z, sqrt(cut), entry});
        shown.include(Box{position, position}.grown(radius));
      }
      list.push_back({{"time", frame.time ? Json(*frame.time) : Json()}, {"discs", discs}});
    });
  }
  if (shown.empty()) return nullptr;
  return {{"frames", list},
          {"y", level.value_or(0)},
          {"low", {shown.low.x, shown.low.z}},
          {"high", {shown.high.x, shown.high.z}}};
}

}  // namespace scree::report
