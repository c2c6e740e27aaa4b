#include "scree/io/read/raster.hpp"

#include <fmt/core.h>
#include <gdal_priv.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

#include "scree/io/read/raster_units.hpp"
#include "scree/io/read/text.hpp"
#include "scree/solver/geometry/weld.hpp"
#include "scree/solver/geometry/winding.hpp"

namespace scree::io::reading {
namespace {

// Formats that hold their own cells. Others, such as VRT and WMS, can point at a network.
constexpr const char* kDrivers[] = {"GTiff", "AAIGrid", "GRASSASCIIGrid", "HFA",  "EHdr", "ENVI",
                                    "GSAG",  "GSBG",    "GS7BG",          "SAGA", "GPKG", "USGSDEM",
                                    "XYZ",   nullptr};

constexpr double kNoHeight = std::numeric_limits<double>::quiet_NaN();

Error unreadable(std::string_view cause) {
  const std::string_view detail = CPLGetLastErrorMsg();
  return bad_input(detail.empty() ? std::string(cause)
                                  : fmt::format("{} (GDAL: {})", cause, detail));
}

GDALDatasetUniquePtr open_raster(const std::filesystem::path& file) {
  if (!GDALGetDriverByName("GTiff")) GDALAllRegister();
  // Text grids are otherwise rounded to single precision. The @ lets other drivers ignore this.
  constexpr const char* kOptions[] = {"@DATATYPE=Float64", nullptr};
  CPLErrorReset();
  GDALDatasetUniquePtr raster(GDALDataset::Open(std::filesystem::absolute(file).c_str(),
                                                GDAL_OF_RASTER | GDAL_OF_READONLY, kDrivers,
                                                kOptions));
  if (!raster || raster->GetRasterCount() == 0) {
    throw unreadable(
        "the file is cut off, or in no known terrain format; give a raster such as GeoTIFF or an "
        "ASCII grid, or a mesh (.obj, .ply, .stl, .vtp)");
  }
  return raster;
}

// GDAL reads a word in an ASCII grid as height 0, and wraps the rows round a wrong count.
void check_ascii_grid(const std::filesystem::path& file, std::int64_t cells) {
  const std::string text = load_bytes(file);
  Lines lines(text);
  const auto is_number = [](std::string_view word) {
    if (to_real(word)) return true;
    std::string pointed(word);
    std::ranges::replace(pointed, ',', '.');
    return to_real(pointed).has_value();
  };
  std::int64_t values = 0;
  while (auto words = lines.next()) {
    std::string_view word = take_word(*words);
    const bool in_header = values == 0 && !is_number(word);
    if (in_header) word = take_word(*words);
    for (; !word.empty(); word = take_word(*words)) {
      if (!is_number(word))
        throw lines.fault(in_quotes(word) + " is not a number; write one, or the NODATA_value");
      if (!in_header) ++values;
    }
  }
  if (values != cells) {
    throw bad_input(
        fmt::format("ncols and nrows count {} cells but the file holds {}, so it is cut off or "
                    "miscounted; copy or export it again",
                    cells, values));
  }
}

void require_memory(std::int64_t cells) {
  constexpr double kBytesPerCell = 120;  // the height, the mesh, and one copy of the mesh
  const double memory = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGE_SIZE);
  // The six sides of a cell's two triangles are numbered in an int.
  const double most_cells = min(memory / kBytesPerCell, INT_MAX / 6.0);
  if (cells <= most_cells) return;
  throw bad_input(
      fmt::format("the raster's {} cells need {:.0f} GB of memory, and at most {:.0f} cells fit; "
                  "crop or coarsen it (gdal_translate -projwin, or -tr)",
                  cells, cells * kBytesPerCell / 1e9, most_cells));
}

template <class Value>
std::vector<Value> read_band(GDALRasterBand& band, GDALDataType type) {
  const int columns = band.GetXSize(), rows = band.GetYSize();
  std::vector<Value> values(static_cast<std::size_t>(columns) * rows);
  if (band.RasterIO(GF_Read, 0, 0, columns, rows, values.data(), columns, rows, type, 0, 0) !=
      CE_None) {
    throw unreadable("the raster is cut off or damaged; copy or export it again");
  }
  return values;
}

// Row by row, with NaN where there is no height.
std::vector<double> read_heights(GDALDataset& raster, const Warn& warn) {
  GDALRasterBand& band = *raster.GetRasterBand(1);
  if (band.GetColorInterpretation() == GCI_RedBand || band.GetColorTable()) {
    if (band.GetRasterDataType() == GDT_Byte)
      throw bad_input("the raster is a picture; give one that holds heights");
  }
  if (raster.GetRasterCount() > 1)
    warn("the raster has several bands; the first is read as heights");
  std::vector<double> heights = read_band<double>(band, GDT_Float64);
  const auto valid = read_band<std::uint8_t>(*band.GetMaskBand(), GDT_Byte);
  const double scale = band.GetScale(), offset = band.GetOffset();
  std::int64_t undeclared = 0;
  for (std::size_t cell = 0; cell < heights.size(); ++cell) {
    const double height = heights[cell] * scale + offset;
    // No ground lies so low or so high, even in feet.
    const bool is_mark = height == -9999 || height <= -32767 || height >= 32767;
    if (valid[cell] && is_mark) ++undeclared;
    heights[cell] = valid[cell] && !is_mark ? height : kNoHeight;
  }
  if (undeclared > 0) {
    warn(
        fmt::format("{} cells hold a value such as -9999 or 3.4e38 that is not declared as nodata; "
                    "they are read as holes",
                    undeclared));
  }
  return heights;
}

// GDAL's transform maps the corners of cells, also where the file itself gives their centres.
struct CellCentres {
  Vec3 first, next_column, next_row;
};

CellCentres cell_centres(GDALDataset& raster) {
  std::array<double, 6> t{};
  const bool placed = raster.GetGeoTransform(t.data()) == CE_None;
  const Vec3 next_column{t[1], t[4], 0}, next_row{t[2], t[5], 0};
  const Vec3 first = Vec3{t[0], t[3], 0} + 0.5 * (next_column + next_row);
  if (!placed || !std::isnormal(cross(next_column, next_row).z) || !std::isfinite(norm(first))) {
    throw bad_input(
        "the raster has no valid position and cell size; assign them (gdal_translate -a_ullr)");
  }
  return {first, next_column, next_row};
}

// Four cells with heights make two triangles, and three make one.
void add_square(TriangleMesh& mesh, std::array<int, 4> ring) {
  const auto gaps = std::ranges::remove_if(ring, [&](int cell) {
                      return std::isnan(mesh.vertices[cell].z);
                    }).size();
  if (gaps <= 1) mesh.triangles.push_back({ring[0], ring[1], ring[2]});
  if (gaps == 0) mesh.triangles.push_back({ring[0], ring[2], ring[3]});
}

TriangleMesh triangulate(const std::vector<double>& heights, int columns,
                         const CellCentres& centres) {
  const int rows = static_cast<int>(heights.size() / columns);
  TriangleMesh mesh;
  mesh.vertices.reserve(heights.size());
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const Vec3 height{0, 0, heights[row * columns + column]};
      mesh.vertices.push_back(centres.first + column * centres.next_column +
                              row * centres.next_row + height);
    }
  }
  // Diagonals run from south-west to north-east, in whichever order the cells are stored.
  const bool along_both =
      dot(centres.next_column, uniform(1)) * dot(centres.next_row, uniform(1)) > 0;
  mesh.triangles.reserve(2 *
                         std::ranges::count_if(heights, [](double z) { return !std::isnan(z); }));
  for (int row = 0; row + 1 < rows; ++row) {
    for (int column = 0; column + 1 < columns; ++column) {
      const int a = row * columns + column, b = a + 1, c = b + columns, d = a + columns;
      add_square(mesh, along_both ? std::array{a, b, c, d} : std::array{b, c, d, a});
    }
  }
  if (cross(centres.next_column, centres.next_row).z < 0) turn_over(mesh);
  drop_unused_vertices(mesh);
  return mesh;
}

}  // namespace

TriangleMesh read_raster(const std::filesystem::path& file, const std::optional<std::string>& crs,
                         const Warn& warn) {
  const CPLErrorHandlerPusher silence(CPLQuietErrorHandler);
  const GDALDatasetUniquePtr raster = open_raster(file);
  const std::int64_t cells = std::int64_t{raster->GetRasterXSize()} * raster->GetRasterYSize();
  require_memory(cells);
  if (std::string_view(raster->GetDriverName()) == "AAIGrid") check_ascii_grid(file, cells);

  const std::vector<double> heights = read_heights(*raster, warn);
  TriangleMesh mesh = triangulate(heights, raster->GetRasterXSize(), cell_centres(*raster));
  if (mesh.triangles.empty()) {
    throw bad_input(
        "no three neighbouring cells of the raster have heights; check its extent and its nodata "
        "value");
  }
  const Vec3 metres = raster_units(*raster, mesh.bounds(), crs, warn);
  for (Vec3& vertex : mesh.vertices) vertex = each_product(metres, vertex);
  return mesh;
}

}  // namespace scree::io::reading
