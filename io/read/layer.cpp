#include "scree/io/read/layer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scree/io/read/intake.hpp"
#include "scree/io/read/layer_features.hpp"
#include "scree/io/read/layer_mask.hpp"
#include "scree/io/read/layer_table.hpp"
#include "scree/io/read/naming_file.hpp"
#include "scree/io/read/text_grid.hpp"

namespace scree::io {
namespace {

using reading::Placement;
using reading::StatedCrs;

struct Request {
  const std::filesystem::path& file;
  const LayerOptions& options;
  const Georeference& terrain;
  const std::vector<std::string>& wanted_fields;
  const Warn& warn;
};

bool is_table(const std::filesystem::path& file) {
  const std::string extension = reading::extension_of(file);
  if (extension != ".txt") return extension == ".csv" || extension == ".tsv";
  constexpr const char* kGrass[] = {"GRASSASCIIGrid", nullptr};
  return !reading::is_esri_grid(file) &&
         !GDALIdentifyDriverEx(std::filesystem::absolute(file).c_str(), GDAL_OF_RASTER, kGrass,
                               nullptr);
}

Layer from_raster(GDALDataset& raster, const Request& request) {
  const auto& [file, options, terrain, wanted_fields, warn] = request;
  if (options.layer || options.where) {
    throw bad_input(std::string("this is a raster, so remove the ") +
                    (options.layer ? "layer" : "where") + " key; the values key picks its cells");
  }
  Mask mask = reading::read_mask(raster, options.values, warn);
  const Placement placement(reading::stated_crs(raster), options.crs, mask.grid.bounds(), terrain,
                            warn);
  if (Intake::is_wanted())
    Intake::note(file, fmt::format("{} cells; {}", std::ranges::count(mask.chosen, true),
                                   placement.crs_text()));
  return {.area = {.mask = reading::placed(std::move(mask), placement)}};
}

Layer from_vectors(OGRLayer& source, const StatedCrs& stated, const Request& request) {
  const auto& [file, options, terrain, wanted_fields, warn] = request;
  if (!options.values.empty()) {
    throw bad_input(
        "this is no raster, so remove the values key; the where key picks its features, as \"class "
        "= 3\"");
  }
  reading::Features features = reading::read_features(source, options.where, wanted_fields, warn);
  const Placement placement(stated, options.crs, features.extent, terrain, warn);
  Intake::note(file, fmt::format("{}; {}", features.summary, placement.crs_text()));
  return reading::placed(std::move(features), placement);
}

Layer from_any(const std::filesystem::path& file, const Request& request) {
  GdalScope gdal;
  if (is_table(file)) {
    const auto [points, unit, is_utf8] = reading::read_table(file, request.wanted_fields);
    const auto is_accented = [](unsigned char c) { return c > 127; };
    if (!is_utf8 && std::ranges::any_of(request.options.where.value_or(""), is_accented))
      throw bad_input("`where` cannot match the accents in this table; save it as UTF-8");
    return from_vectors(reading::choose_layer(*points, request.options.layer),
                        {.kind = StatedCrs::Kind::kCannotState, .unit = unit}, request);
  }
  const GDALDatasetUniquePtr vectors = reading::try_open_vectors(file);
  const std::string failure = gdal.take_failure();
  // A GeoPackage may hold both kinds.
  if (!vectors || reading::spatial_layers(*vectors).empty() || !request.options.values.empty()) {
    if (const auto raster = reading::try_open_raster(file)) return from_raster(*raster, request);
  }
  if (!vectors) {
    throw reading::unreadable(
        "the file is cut off, or in no known format; give a whole GeoPackage, Shapefile (with its "
        ".shx and .dbf), GeoJSON or CSV file, or a raster such as GeoTIFF",
        failure.empty() ? gdal.take_failure() : failure);
  }
  OGRLayer& source = reading::choose_layer(*vectors, request.options.layer);
  return from_vectors(source, reading::stated_crs(*vectors, source), request);
}

}  // namespace

Layer read_layer(const std::filesystem::path& file, const LayerOptions& options,
                 const Georeference& terrain, const std::vector<std::string>& wanted_fields,
                 const Warn& warn) {
  return reading::naming_file(file, warn, [&](const Warn& named) {
    return from_any(file, {file, options, terrain, wanted_fields, named});
  });
}

Polyline read_profile(const std::filesystem::path& file) {
  return reading::naming_file(file, {}, [&](const Warn& /*named*/) {
    Polyline points = reading::read_profile_table(file);
    if (points.empty()) throw bad_input("there is no row under the header; add the points");
    return points;
  });
}

}  // namespace scree::io
