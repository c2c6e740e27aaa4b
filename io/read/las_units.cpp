#include "scree/io/read/las_units.hpp"

#include <fmt/format.h>

#include "scree/io/read/binary.hpp"
#include "scree/io/read/gdal.hpp"
#include "scree/io/read/projection.hpp"
#include "scree/io/read/text.hpp"
#include "scree/io/read/units.hpp"

namespace scree::io::reading {
namespace {

struct System {
  enum class Kind { kMap, kDegrees, kGeocentric };
  Kind kind = Kind::kMap;
  std::string name;
  std::optional<double> plan, height;  // m in a unit
  std::optional<OGRSpatialReference> projection;
  bool measures_depth = false;
};

System described_by(const OGRSpatialReference& crs) {
  System system{.name = crs.GetName() ? in_quotes(crs.GetName(), 80) : "which has no name"};
  if (crs.IsVertical()) system.height = crs.GetTargetLinearUnits("VERT_CS");
  if (crs.IsGeocentric()) {
    system.kind = System::Kind::kGeocentric;
  } else if (crs.IsGeographic()) {
    system.kind = System::Kind::kDegrees;
  } else if (crs.IsProjected() || crs.IsLocal()) {
    system.plan = crs.GetLinearUnits();
    system.projection = crs;
  }
  system.measures_depth = measures_depth(crs);
  return system;
}

std::optional<System> from_wkt(const std::string& wkt) {
  OGRSpatialReference crs;
  if (crs.importFromWkt(wkt.c_str()) != OGRERR_NONE) return std::nullopt;
  return described_by(crs);
}

std::optional<System> from_code(int epsg) {
  OGRSpatialReference crs;
  if (epsg == 0 || crs.importFromEPSG(epsg) != OGRERR_NONE) return std::nullopt;
  return described_by(crs);
}

enum class GeoKey : std::uint16_t {
  kModel = 1024,
  kGeographicCrs = 2048,
  kProjectedCrs = 3072,
  kPlanUnit = 3076,
  kVerticalCrs = 4096,
  kHeightUnit = 4099
};

// 0 if it is not there. After a heading of the same size, each key is four short numbers: its id,
// where its value is kept (0 for here), a count and the value.
int value_of(GeoKey key, std::string_view keys) {
  constexpr std::size_t kKeyBytes = 8;
  for (std::size_t at = kKeyBytes; at + kKeyBytes <= keys.size(); at += kKeyBytes) {
    const auto part = [&](int k) {
      return decode<std::uint16_t>(&keys[at + 2 * k], std::endian::little);
    };
    if (part(0) == static_cast<std::uint16_t>(key) && part(1) == 0) return part(3);
  }
  return 0;
}

std::optional<double> unit_of(GeoKey key, std::string_view keys) {
  const int code = value_of(key, keys);
  if (code == 0) return std::nullopt;
  if (code == 9001) return 1;
  if (code == 9002) return metres_in("ft");
  if (code == 9003) return metres_in("ftus");
  throw bad_input(fmt::format(
      "the file's unit of length has the code {}, which is not metres or feet; export it in metres",
      code));
}

// A key for a unit overrides the unit of the system, which is how many files say feet.
std::optional<System> from_geo_keys(std::string_view keys) {
  constexpr int kGeographic = 2, kGeocentric = 3;
  const int model = value_of(GeoKey::kModel, keys);
  const int projected = value_of(GeoKey::kProjectedCrs, keys);
  const int geographic = value_of(GeoKey::kGeographicCrs, keys);
  const bool is_map = projected != 0 || (model != kGeographic && model != kGeocentric);
  const std::optional<System> coded = from_code(is_map ? projected : geographic);
  System system = coded.value_or(System{.name = "which has no known code"});
  if (is_map) {
    if (const auto unit = unit_of(GeoKey::kPlanUnit, keys)) system.plan = unit;
  } else if (system.kind == System::Kind::kMap) {
    system.kind = model == kGeocentric ? System::Kind::kGeocentric : System::Kind::kDegrees;
  }
  if (const auto vertical = from_code(value_of(GeoKey::kVerticalCrs, keys)))
    system.height = vertical->height, system.measures_depth = vertical->measures_depth;
  if (const auto unit = unit_of(GeoKey::kHeightUnit, keys)) system.height = unit;
  if (is_map && !coded && !system.plan && !system.height) return std::nullopt;
  return system;
}

std::optional<System> system_of(const LasCrs& crs) {
  std::optional<System> written = from_wkt(crs.wkt);
  if (written && crs.prefers_wkt) return written;
  const std::optional<System> keyed = from_geo_keys(crs.geo_keys);
  return keyed ? keyed : written;
}

void require_map(const System& system, const Box& extent, const Warn& warn) {
  const std::string tag = fmt::format("the cloud's CRS, {}, is ", system.name);
  if (system.kind == System::Kind::kGeocentric)
    throw cloud_needs_reprojecting(tag + "geocentric, so that z is not up");
  if (system.measures_depth)
    throw bad_input("the cloud's CRS measures depths, so that z is not up; export it with heights");
  if (const auto& projection = system.projection; projection && system.plan > 0) {
    const double scale = *system.plan / projection->GetLinearUnits();
    if (const auto distortion =
            distortion_in(*projection, {scale * extent.low, scale * extent.high}))
      throw cloud_needs_reprojecting(tag + *distortion);
  }
  if (system.kind != System::Kind::kDegrees) return;
  if (fits_degrees(extent)) throw cloud_needs_reprojecting(tag + "in degrees");
  warn(tag + "in degrees, but its coordinates cannot be degrees and are read as metres");
}

}  // namespace

Vec3 las_units(const LasCrs& crs, const Box& extent, const Warn& warn) {
  const GdalScope gdal;
  const bool has_crs = !crs.geo_keys.empty() || !crs.wkt.empty();
  const std::optional<System> system = has_crs ? system_of(crs) : std::nullopt;
  if (!system) {
    refuse_unnamed_degrees(extent);
    if (has_crs) warn("the file's CRS is not known, so its numbers are read as metres");
    return uniform(1);
  }
  require_map(*system, extent, warn);
  const double plan = system->plan.value_or(1);
  const Vec3 metres{plan, plan, system->height.value_or(plan)};
  if (metres.x <= 0 || metres.z <= 0)
    throw bad_input("the file's CRS has a unit of no length; export it again, in metres");
  if (metres != uniform(1)) {
    warn(fmt::format(
        "converted to metres, from units of {:.7g} m in plan and {:.7g} m in height{}; give all "
        "positions in metres",
        metres.x, metres.z, system->height ? "" : " (a guess, as the heights name no unit)"));
  }
  return metres;
}

}  // namespace scree::io::reading
