#include "scree/io/read/raster_units.hpp"

#include <fmt/format.h>

#include "scree/io/read/gdal.hpp"
#include "scree/io/read/projection.hpp"
#include "scree/io/read/text.hpp"
#include "scree/io/read/units.hpp"

namespace scree::io::reading {
namespace {

Error needs_reprojecting(std::string_view cause) {
  return bad_input(
      fmt::format("{}; reproject it to a local system in metres (gdalwarp -t_srs EPSG:... -r "
                  "bilinear) or, if it is in "
                  "metres already, set the terrain's crs key to \"local\" or to its true system",
                  cause));
}

OGRSpatialReference parse_crs(const std::string& text) {
  if (const auto system = try_parse_crs(text)) return *system;
  throw bad_input(fmt::format(
      R"(the terrain's crs {} is not known; give a code such as "EPSG:2056", or "local")",
      in_quotes(text)));
}

std::string wkt_of(const OGRSpatialReference* system) {
  constexpr const char* kOptions[] = {"FORMAT=WKT2", nullptr};
  char* text = nullptr;
  if (system && !system->IsEmpty()) system->exportToWkt(&text, kOptions);
  std::string wkt = text ? text : "";
  CPLFree(text);
  return wkt;
}

void require_true_lengths(const OGRSpatialReference& system, const Box& extent) {
  if (const auto distortion = distortion_in(system, extent))
    throw needs_reprojecting(fmt::format("its CRS, {}, is {}", system.GetName(), *distortion));
  if (!measures_depth(system)) return;
  throw bad_input(fmt::format(
      "its CRS, {}, measures depths, and terrain needs heights; turn their sign (gdal_translate "
      "-a_scale -1), and set the terrain's crs key to a system without depths",
      system.GetName()));
}

double plan_unit(const OGRSpatialReference& system, const Box& extent, const Warn& warn) {
  if (system.IsEmpty()) return 1;
  if (system.IsGeographic()) {
    const std::string tag = fmt::format("the raster's CRS, {}, is in degrees", system.GetName());
    if (fits_degrees(extent)) throw needs_reprojecting(tag);
    warn(tag +
         ", but its coordinates cannot be degrees and are read as metres; set the terrain's crs "
         "key to \"local\" or to the true system");
    return 1;
  }
  return system.GetLinearUnits();
}

std::optional<double> height_unit(const OGRSpatialReference& system, std::string_view band_unit) {
  if (system.IsCompound()) return system.GetTargetLinearUnits("VERT_CS");
  if (band_unit.empty()) return std::nullopt;
  if (const auto metres = metres_in(band_unit)) return metres;
  throw bad_input(
      fmt::format("the heights are in the unknown unit {}; if they are metres, set the terrain's "
                  "crs key to \"local\"",
                  in_quotes(band_unit)));
}

}  // namespace

RasterUnits raster_units(GDALDataset& raster, const Box& extent,
                         const std::optional<std::string>& crs, const Warn& warn) {
  if (crs && lower_case(*crs) == "local") return {{}, wkt_of(raster.GetSpatialRef())};
  OGRSpatialReference system;
  if (crs) {
    system = parse_crs(*crs);
  } else if (const OGRSpatialReference* own = raster.GetSpatialRef()) {
    system = *own;
  }
  require_true_lengths(system, extent);
  const double plan = plan_unit(system, extent, warn);
  const std::optional<double> height = height_unit(system, raster.GetRasterBand(1)->GetUnitType());
  if (plan != 1 && !height) {
    throw bad_input(
        fmt::format("the raster's x and y are in feet or another unit of {:.4g} m, and its heights "
                    "name no unit; "
                    "set the terrain's crs key to a system with heights, such as "
                    "\"EPSG:2227+6360\" (feet) or \"EPSG:2227+5703\" (heights in metres)",
                    plan));
  }
  const Vec3 metres{plan, plan, height.value_or(1)};
  if (metres != uniform(1)) {
    warn(
        fmt::format("converted to metres, from units of {:.7g} m in plan and {:.7g} m in height; "
                    "give all positions in metres",
                    metres.x, metres.z));
  }
  return {{system.IsProjected() ? wkt_of(&system) : "", plan},
          wkt_of(&system),
          metres.z,
          system.IsEmpty()};
}

void refuse_hidden_degrees(const RasterUnits& units, const Box& extent) {
  if (units.is_assumed && looks_like_degrees(extent))
    throw needs_reprojecting("the raster names no CRS and seems to be in degrees");
}

Georeference mesh_place(const std::optional<std::string>& crs, const Box& extent,
                        const Warn& warn) {
  if (!crs || lower_case(*crs) == "local") return {};
  const GdalScope gdal;
  const auto system = try_parse_crs(*crs);
  if (system && system->IsProjected() && system->GetLinearUnits() == 1) {
    require_true_lengths(*system, extent);
    return {wkt_of(&*system)};
  }
  warn("a mesh is read as metres, and the crs key names no map in metres, so it has no effect");
  return {};
}

}  // namespace scree::io::reading
