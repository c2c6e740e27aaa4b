#include "scree/io/read/mosaic.hpp"

#include <fmt/format.h>
#include <gdal_alg.h>
#include <gdalwarper.h>

#include <algorithm>
#include <unordered_map>

#include "scree/io/read/gdal.hpp"
#include "scree/io/read/intake.hpp"
#include "scree/io/read/naming_file.hpp"
#include "scree/io/read/projection.hpp"
#include "scree/io/read/vrt.hpp"

namespace scree::io::reading {
namespace {

constexpr double kNoHeight = std::numeric_limits<double>::quiet_NaN();

// Heights on a grid that is in the files' own units.
struct Sheet {
  RasterFrame frame;
  std::span<double> heights;
  std::span<TileMark> marks;  // may be empty

  void set(int cell, double height, TileMark mark) const {
    heights[cell] = height;
    if (!marks.empty()) marks[cell] = mark;
  }
};

std::size_t cells_in(const RasterFrame& frame) {
  return std::size_t{1} * frame.columns * frame.rows;
}

// The cells of the first frame that the second spans.
Box span_in(const RasterFrame& frame, const RasterFrame& other) {
  const PlanGrid grid = frame.in_metres(1), own = other.in_metres(1);
  Box span;
  for (const double column : {0, own.columns}) {
    for (const double row : {0, own.rows})
      span.include(at_height(grid.in_cells(own.place({column, row})), 0));
  }
  return span;
}

// The same lattice, from one corner to another, which are counted in cells.
RasterFrame window_of(RasterFrame frame, Vec2 first, Vec2 end) {
  const Vec2 corner = frame.in_metres(1).place(first);
  frame.transform[0] = corner.x, frame.transform[3] = corner.y;
  frame.columns = static_cast<int>(end.x - first.x), frame.rows = static_cast<int>(end.y - first.y);
  return frame;
}

bool line_up(const RasterFrame& frame, const RasterFrame& other) {
  constexpr double kSlack = 0.01;  // cells, since headers in text are rounded
  const PlanGrid grid = frame.in_metres(1), own = other.in_metres(1);
  const Vec2 start = grid.in_cells(own.corner), first{round(start.x), round(start.y)};
  return std::ranges::all_of(
      std::array{Vec2{}, Vec2{1.0 * own.columns, 0}, Vec2{0, 1.0 * own.rows}}, [&](Vec2 corner) {
        return norm(grid.in_cells(own.place(corner)) - first - corner) < kSlack;
      });
}

// In single precision, so that cells whose sizes differ by rounding are equal.
float cell_area(const RasterFrame& frame) {
  const PlanGrid grid = frame.in_metres(1);
  return static_cast<float>(fabs(cross(grid.next_column, grid.next_row)));
}

GDALDatasetUniquePtr as_dataset(const RasterFrame& frame, std::span<double> heights) {
  GDALDatasetUniquePtr raster(GetGDALDriverManager()->GetDriverByName("MEM")->Create(
      "", frame.columns, frame.rows, 0, GDT_Float64, nullptr));
  CPLStringList options;
  options.AddString(fmt::format("DATAPOINTER={}", static_cast<void*>(heights.data())).c_str());
  if (!raster || raster->AddBand(GDT_Float64, options.List()) != CE_None) throw std::bad_alloc();
  return raster;
}

// The heights at the centres of another frame's cells.
std::vector<double> warped(RasterFrame from, std::span<double> heights, RasterFrame to) {
  std::vector<double> found(cells_in(to), kNoHeight);
  const GDALDatasetUniquePtr source = as_dataset(from, heights), target = as_dataset(to, found);
  const std::unique_ptr<void, decltype(&GDALDestroyGenImgProjTransformer)> transformer(
      GDALCreateGenImgProjTransformer3(nullptr, from.transform.data(), nullptr,
                                       to.transform.data()),
      &GDALDestroyGenImgProjTransformer);
  const std::unique_ptr<GDALWarpOptions, decltype(&GDALDestroyWarpOptions)> options(
      GDALCreateWarpOptions(), &GDALDestroyWarpOptions);
  options->hSrcDS = source.get(), options->hDstDS = target.get();
  options->eResampleAlg = line_up(to, from) ? GRA_NearestNeighbour : GRA_Bilinear;
  options->pfnTransformer = GDALGenImgProjTransform, options->pTransformerArg = transformer.get();
  // GDAL would guess the scale from the windows' sizes, and might then smooth.
  for (const char* scale : {"XSCALE=1", "YSCALE=1"})
    options->papszWarpOptions = CSLAddString(options->papszWarpOptions, scale);
  GDALWarpInitDefaultBandMapping(options.get(), 1);
  GDALWarpInitSrcNoDataReal(options.get(), kNoHeight);
  GDALWarpInitDstNoDataReal(options.get(), kNoHeight);
  GDALWarpOperation warp;
  if (!transformer || warp.Initialize(options.get()) != CE_None ||
      warp.ChunkAndWarpImage(0, 0, to.columns, to.rows) != CE_None)
    throw unreadable("the tiles cannot be joined; make one raster of them (gdalwarp)");
  target->FlushCache();
  return found;
}

// Calls visit(cell, height) for each cell of the target to which the source gives a height.
template <class Visit>
void each_warped(const RasterFrame& source, std::span<double> heights, const RasterFrame& target,
                 const Visit& visit) {
  const Box span = span_in(target, source);
  const Vec2 first{max(round(span.low.x), 0.0), max(round(span.low.y), 0.0)},
      end{min<double>(round(span.high.x), target.columns),
          min<double>(round(span.high.y), target.rows)};
  const RasterFrame window = window_of(target, first, end);
  if (min(window.columns, window.rows) < 1) return;
  const std::vector<double> found = warped(source, heights, window);
  const auto start = static_cast<int>(first.y * target.columns + first.x);
  for (int cell = 0; cell < std::ssize(found); ++cell) {
    if (!std::isnan(found[cell]))
      visit(start + cell / window.columns * target.columns + cell % window.columns, found[cell]);
  }
}

// Carries the slope on for one cell past each rim. Bilinear interpolation would otherwise level the
// outer half of the last cell, and leave a step at the seam.
void extend_rims(const Sheet& sheet) {
  const int columns = sheet.frame.columns, rows = sheet.frame.rows;
  for (const bool along_rows : {true, false}) {
    const std::vector<double> before(sheet.heights.begin(), sheet.heights.end());
    const int stride = along_rows ? 1 : columns, count = along_rows ? columns : rows;
    for (int cell = 0; cell < columns * rows; ++cell) {
      if (!std::isnan(before[cell])) continue;
      for (const int way : {-1, 1}) {
        const int reach = (along_rows ? cell % columns : cell / columns) + 2 * way;
        if (reach < 0 || reach >= count) continue;
        const double height = 2 * before[cell + way * stride] - before[cell + 2 * way * stride];
        if (!std::isnan(height)) sheet.set(cell, height, sheet.marks[cell + way * stride]);
      }
    }
  }
}

// The cells that lie just past the rims of sheets. One that lies past two is in a crack between
// them.
class Cracks {
 public:
  void note(int cell, double height, TileMark mark) {
    Rims& rims = past_[cell];
    rims = {rims.sum + height, rims.count + 1, mark};
  }
  void close(const Sheet& whole) const {
    for (const auto& [cell, rims] : past_) {
      if (rims.count > 1 && std::isnan(whole.heights[cell]))
        whole.set(cell, rims.sum / rims.count, rims.mark);
    }
  }

 private:
  struct Rims {
    double sum = 0;
    int count = 0;
    TileMark mark = 0;
  };
  std::unordered_map<int, Rims> past_;
};

// The sheet needs a margin of one cell without heights.
void resample_onto(const Sheet& whole, const Sheet& sheet, Cracks& cracks) {
  std::vector<bool> is_given(sheet.heights.size());
  for (std::size_t cell = 0; cell < is_given.size(); ++cell)
    is_given[cell] = !std::isnan(sheet.heights[cell]);
  extend_rims(sheet);
  const PlanGrid from = sheet.frame.in_metres(1), to = whole.frame.in_metres(1);
  each_warped(sheet.frame, sheet.heights, whole.frame, [&](int cell, double height) {
    const int own = from.cell_at(to.centre(cell));
    if (own < 0) return;
    if (is_given[own]) {
      whole.set(cell, height, sheet.marks[own]);
    } else {
      cracks.note(cell, height, sheet.marks[own]);
    }
  });
}

Error no_surface(const RasterFile& tile) {
  return bad_input(tile.path().string() +
                   ": no three neighbouring cells of the raster have heights; check its extent and "
                   "its nodata value");
}

RasterFrame grown_to_hold(const RasterFrame& frame, const RasterFile& tile) {
  if (const auto grown = covering(frame, tile.frame())) return *grown;
  throw bad_input(fmt::format(
      "{}: with the other tiles it spans over {} cells of the finest size; check that they belong "
      "together, or crop or coarsen them (gdal_translate -projwin, or -tr)",
      tile.path().string(), Raster::kMostCells));
}

}  // namespace

// A VRT takes the nearest cell, which turns a slope of coarser tiles into stairs. Such a mosaic is
// made anew from its tiles.
std::vector<std::filesystem::path> Mosaic::tiles_of(const TileSet& set) {
  std::vector<std::filesystem::path> tiles;
  for (const std::filesystem::path& file : set.files) {
    const Vrt vrt = files_behind(file).size() > 1 ? parse_vrt(file) : Vrt{};
    if (vrt.resamples) {
      tiles.insert(tiles.end(), vrt.sources.begin(), vrt.sources.end());
    } else {
      tiles.push_back(file);
    }
  }
  return tiles;
}

Mosaic::Mosaic(std::span<const TileSet> sets, const Warn& warn) {
  const GdalScope gdal;
  std::string first;  // the tile whose CRS holds
  for (const TileSet& set : sets) {
    for (const std::filesystem::path& file : tiles_of(set)) {
      if (!tiles_.empty()) tiles_.back().file.close();
      naming_file(file, warn, [&](const Warn& named) {
        if (!names_raster(file))
          throw bad_input("only rasters can be tiles; give a mesh a [[terrain]] of its own");
        const RasterFile& tile =
            tiles_.emplace_back(Tile{{file, set.options.crs, named}, set.mark}).file;
        if (set.options.up == UpAxis::kY)
          throw bad_input("a raster's heights are always up; remove up = \"y\"");
        if (!first.empty())
          require_same_system(tile.units().place, units_.place, tile.grid().corner, first);
        if (first.empty() || (units_.place.crs.empty() && !tile.units().place.crs.empty()))
          first = file.string(), units_ = tile.units();
      });
    }
  }
  sort_into_lattices();
}

void Mosaic::sort_into_lattices() {
  for (const Tile& tile : tiles_) {
    const auto fits = [&](const Lattice& lattice) {
      return line_up(lattice.frame, tile.file.frame());
    };
    const auto found = std::ranges::find_if(lattices_, fits);
    Lattice& lattice =
        found != lattices_.end() ? *found : lattices_.emplace_back(Lattice{tile.file.frame()});
    lattice.frame = grown_to_hold(lattice.frame, tile.file);
    lattice.tiles.push_back(&tile);
  }
  std::ranges::stable_sort(lattices_, std::greater(),
                           [](const Lattice& lattice) { return cell_area(lattice.frame); });
  frame_ = lattices_.back().frame;
  for (const Tile& tile : tiles_) frame_ = grown_to_hold(frame_, tile.file);
  if (min(frame_.columns, frame_.rows) < 2) throw no_surface(tiles_.front().file);
  // Resampling holds up to three more copies of the heights.
  require_memory(static_cast<double>(cells_in(frame_)), lattices_.size() > 1 ? 4 : 1);
}

void Mosaic::join(std::span<double> heights, std::span<TileMark> marks, const Warn& warn) const {
  const auto lay = [&](const Lattice& lattice, const Sheet& sheet) {
    std::ranges::fill(sheet.heights, kNoHeight);
    for (const Tile* tile : lattice.tiles) {
      naming_file(tile->file.path(), warn, [&](const Warn& named) {
        std::vector<double> own(cells_in(tile->file.frame()));
        tile->file.read_into(own, named);
        each_warped(tile->file.frame(), own, sheet.frame,
                    [&](int cell, double height) { sheet.set(cell, height, tile->mark); });
      });
    }
  };
  const Sheet whole{frame_, heights, marks};
  if (lattices_.size() == 1) {
    lay(lattices_.front(), whole);
    return;
  }
  std::ranges::fill(heights, kNoHeight);
  Cracks cracks;
  for (const Lattice& lattice : lattices_) {
    const RasterFrame frame =
        window_of(lattice.frame, {-1, -1}, {lattice.frame.columns + 1.0, lattice.frame.rows + 1.0});
    std::vector<double> own_heights(cells_in(frame));
    std::vector<TileMark> own_marks(cells_in(frame));
    const Sheet sheet{frame, own_heights, own_marks};
    lay(lattice, sheet);
    resample_onto(whole, sheet, cracks);
  }
  cracks.close(whole);
}

void Mosaic::read_into(std::byte* bytes, std::span<TileMark> marks, const Warn& warn) const {
  const GdalScope gdal;
  const std::span<double> heights = HeightField::heights_in(bytes, frame_.columns, frame_.rows);
  const RasterFile& first = tiles_.front().file;
  const PlanGrid grid = frame_.in_metres(units_.place.unit);
  std::ranges::fill(marks, tiles_.front().mark);
  if (tiles_.size() == 1) {
    naming_file(first.path(), warn, [&](const Warn& named) { first.read_into(heights, named); });
  } else {
    Intake::note(first.path(),
                 fmt::format("is one of {} tiles, joined into {} x {} cells of {:g} m{}",
                             tiles_.size(), grid.columns, grid.rows, norm(grid.next_column),
                             lattices_.size() > 1 ? "; those off that grid are resampled" : ""));
    join(heights, marks, warn);
  }
  if (HeightField::finish(bytes, grid) == 0) throw no_surface(first);
}

}  // namespace scree::io::reading

namespace scree::io {

std::optional<RasterFrame> covering(const RasterFrame& frame, const RasterFrame& other) {
  Box span = reading::span_in(frame, other);
  span.include(Box{{}, {1.0 * frame.columns, 1.0 * frame.rows, 0}});
  const Vec2 first{round(span.low.x), round(span.low.y)},
      end{round(span.high.x), round(span.high.y)};
  if (!((end.x - first.x) * (end.y - first.y) <= Raster::kMostCells)) return std::nullopt;
  return reading::window_of(frame, first, end);
}

}  // namespace scree::io
