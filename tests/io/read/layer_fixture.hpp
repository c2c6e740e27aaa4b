#pragma once

#include <fmt/format.h>
#include <gdal_priv.h>
#include <ogr_spatialref.h>

#include "reader_fixture.hpp"
#include "scree/io/read/layer.hpp"
#include "scree/tests/support/crs.hpp"

namespace scree::test {

// The northing of 45° N on the central meridian of a UTM zone, which is 9° E in zone 32.
inline constexpr Vec2 kNineEast45North{500'000, 4'982'950.400};

MATCHER_P2(IsNear, place, tolerance, "") { return norm(arg - place) <= tolerance; }

class LayerTest : public ReaderTest {
 protected:
  io::Layer read(const std::filesystem::path& file, const io::LayerOptions& options = {}) {
    warnings.messages.clear();
    return io::read_layer(file, options, place, {"diameter", "absent"}, warnings.sink());
  }
  std::string refused(const std::filesystem::path& file, const io::LayerOptions& options = {}) {
    const std::string message = refusal([&] { read(file, options); });
    EXPECT_THAT(message, ::testing::StartsWith(file.string() + ": "));
    return message;
  }
  static void cut(const std::filesystem::path& file, int bytes) {
    std::filesystem::resize_file(file, std::filesystem::file_size(file) - bytes);
  }

  io::Georeference place{wkt_of("EPSG:32632")};
};

}  // namespace scree::test
