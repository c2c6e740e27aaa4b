#include "scree/io/read/layer_crs.hpp"

#include <cpl_json.h>
#include <fmt/format.h>
#include <ogrsf_frmts.h>

#include "scree/io/read/text.hpp"

namespace scree::io::reading {
namespace {

using Kind = StatedCrs::Kind;

StatedCrs unknown(std::string name) { return {Kind::kUnknown, {}, std::move(name)}; }

StatedCrs understood(const OGRSpatialReference& system) {
  const std::string name = system.GetName() ? system.GetName() : "";
  // A GeoPackage's srs_id 0 and -1, also after a conversion to another format.
  const std::string lower = lower_case(name);
  const bool undefined = lower.find("undefined") != std::string::npos && lower.ends_with("srs");
  if (undefined) return {};
  return {Kind::kKnown, system, in_quotes(name)};
}

// GDAL takes a .prj file that it cannot read for none.
StatedCrs understood_or_beside(const OGRSpatialReference* system, std::filesystem::path file) {
  if (system && !system->IsEmpty()) return understood(*system);
  for (const char* extension : {".prj", ".PRJ"}) {
    std::error_code missing;
    const auto bytes = std::filesystem::file_size(file.replace_extension(extension), missing);
    if (!missing && bytes > 0) return unknown("in " + file.filename().string());
  }
  return {};
}

// GDAL takes a crs member that it cannot read for WGS 84.
StatedCrs geojson_crs(const std::string& file, OGRLayer& layer) {
  CPLJSONDocument members;
  // Only a collection has these. A lone feature or geometry is parsed once more.
  const char* outer_members = layer.GetMetadataItem("NATIVE_DATA", "NATIVE_DATA");
  members.LoadMemory(outer_members ? outer_members : plain_text(load_bytes(file)));
  const CPLJSONObject member = members.GetRoot().GetObj("crs");
  if (!member.IsValid()) return {Kind::kImplied, *OGRSpatialReference::GetWGS84SRS(), "WGS 84"};
  if (member.GetType() == CPLJSONObject::Type::Null) return {};

  std::string name = member.GetString("properties/name", member.GetString("properties/urn"));
  if (const CPLJSONObject code = member.GetObj("properties/code"); code.IsValid())
    name = "EPSG:" + code.ToString();
  if (member.GetType() == CPLJSONObject::Type::String) name = member.ToString();
  if (name.empty()) return unknown("in the crs member");
  const auto system = try_parse_crs(name);
  return system ? understood(*system) : unknown(in_quotes(name));
}

// GDAL gives no system both for the ids that mean none and for one that it cannot read.
StatedCrs unread_geopackage_crs(GDALDataset& file, OGRLayer& layer) {
  constexpr GIntBig kNoneToLaterGdal = 99999;
  OGRLayer* rows =
      file.ExecuteSQL("SELECT table_name, srs_id FROM gpkg_geometry_columns", nullptr, nullptr);
  if (!rows) return {};
  GIntBig id = 0;
  for (const auto& row : *rows) {
    if (EQUAL(row->GetFieldAsString("table_name"), layer.GetName()))
      id = row->GetFieldAsInteger64("srs_id");
  }
  file.ReleaseResultSet(rows);
  return id <= 0 || id == kNoneToLaterGdal ? StatedCrs{} : unknown(fmt::format("srs_id {}", id));
}

}  // namespace

StatedCrs stated_crs(GDALDataset& raster) {
  return understood_or_beside(raster.GetSpatialRef(), raster.GetDescription());
}

StatedCrs stated_crs(GDALDataset& vectors, OGRLayer& layer) {
  const std::string_view format = vectors.GetDriverName();
  if (format == "GeoJSON") return geojson_crs(vectors.GetDescription(), layer);
  if (format == "GPKG" && !layer.GetSpatialRef()) return unread_geopackage_crs(vectors, layer);
  return understood_or_beside(layer.GetSpatialRef(), vectors.GetDescription());
}

}  // namespace scree::io::reading
