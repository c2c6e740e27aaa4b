// Terrain files as surveys give them, through to the blocks' paths.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "scree/tests/support/program.hpp"

namespace scree::test {
namespace {

constexpr int kSide = 21;

// Folded along y, so that every way of cutting its cells into triangles gives the same surface.
double height(int column) { return 10 - 0.5 * column + 0.2 * std::sin(1.3 * column); }

struct Place {
  double east, north;
  std::string vertex(int column, int row) const {
    return fmt::format("{:.6f} {:.6f} {:.6f}", east + column, north + row, height(column));
  }
};

template <class Text>
std::string each(int count, const Text& text) {
  std::string all;
  for (int row = 0; row < count; ++row) {
    for (int column = 0; column < count; ++column) all += text(column, row);
  }
  return all;
}

std::string raster(Place place, const std::string& nodata = "",
                   bool (*missing)(int, int) = nullptr) {
  return fmt::format("ncols {0}\nnrows {0}\nxllcenter {1:.6f}\nyllcenter {2:.6f}\ncellsize 1\n",
                     kSide, place.east, place.north) +
         (nodata.empty() ? "" : "NODATA_value " + nodata + "\n") +
         each(kSide, [&](int column, int row) {
           return (missing && missing(column, row) ? nodata
                                                   : fmt::format("{:.6f}", height(column))) +
                  (column + 1 == kSide ? "\n" : " ");
         });
}

std::string quads(const char* lead, int base) {
  return each(kSide - 1, [&](int column, int row) {
    const int first = row * kSide + column + base;
    return fmt::format("{} {} {} {} {}\n", lead, first, first + 1, first + kSide + 1,
                       first + kSide);
  });
}

std::string obj(Place place) {
  return each(kSide, [&](int column, int row) { return "v " + place.vertex(column, row) + "\n"; }) +
         quads("f", 1);
}

std::string ply(Place place) {
  return fmt::format(
             "ply\nformat ascii 1.0\nelement vertex {}\nproperty double x\nproperty double "
             "y\nproperty double z\n"
             "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
             kSide * kSide, (kSide - 1) * (kSide - 1)) +
         each(kSide, [&](int column, int row) { return place.vertex(column, row) + "\n"; }) +
         quads("4", 0);
}

// Wound to face down.
std::string stl(Place place) {
  const auto facet = [](const std::string& a, const std::string& b, const std::string& c) {
    return fmt::format(
        "facet normal 0 0 0\nouter loop\nvertex {}\nvertex {}\nvertex {}\nendloop\nendfacet\n", a,
        b, c);
  };
  return "solid slope\n" +
         each(kSide - 1,
              [&](int c, int r) {
                return facet(place.vertex(c, r), place.vertex(c, r + 1), place.vertex(c + 1, r)) +
                       facet(place.vertex(c + 1, r), place.vertex(c, r + 1),
                             place.vertex(c + 1, r + 1));
              }) +
         "endsolid slope\n";
}

std::vector<double> after_first_bounces(Place place, const std::string& file,
                                        const std::string& contents) {
  const Trial trial(fmt::format(R"(
    run.duration = 2
    terrain = [{{ file = "{}" }}]
    ground.default.restitution = 0.4
    block = [{{ shape = "eota", size = [0.8, 0.7, 0.5], orientation = "random", position = [{:.6f}, {:.6f}, 11] }}])",
                                file, place.east + 2.3, place.north + 10.4));
  trial.folder().write(file, contents);
  const CsvTable end = trial.complete().blocks();
  return {end.column("x")[0] - place.east, end.column("y")[0] - place.north, end.column("z")[0]};
}

TEST(Geodata, FirstBouncesAgreeInEveryFormatAndFarFromTheOrigin) {
  const std::vector<double> reference = after_first_bounces({0, 0}, "slope.obj", obj({0, 0}));
  EXPECT_GT(reference[0], 3);
  const Place far{2'793'000.123, 5'180'000.456};
  for (const auto& [file, contents] : {std::pair{"slope.asc", raster(far)},
                                       {"slope.obj", obj(far)},
                                       {"slope.ply", ply(far)},
                                       {"slope.stl", stl(far)}}) {
    const std::vector<double> end = after_first_bounces(far, file, contents);
    for (int axis = 0; axis < 3; ++axis) EXPECT_NEAR(end[axis], reference[axis], 1e-3) << file;
  }
}

TEST(Geodata, BlocksThatMeetNodataAreAllAccountedFor) {
  std::string text =
      "run.duration = 6\nterrain = [{ file = 'slope.asc' }]\nground.default.friction = 1.5\n";
  const auto block = [&](const char* shape, double x, double y) {
    text += fmt::format("[[block]]\n{}\nposition = [{}, {}, {}]\n", shape, x, y,
                        height(static_cast<int>(x)) + 0.5);
  };
  block("shape = 'box'\nsize = [0.8, 0.8, 0.2]", 2.5, 3);  // stays
  block("shape = 'box'\nsize = [0.8, 0.8, 0.2]", 8, 10);   // over the hole
  block("shape = 'sphere'\nradius = 0.3", 12.5, 16);       // rolls off the ragged edge
  const Trial trial(text);
  for (const char* nodata : {"-9999", "nan", "3.4e38"}) {
    trial.folder().write("slope.asc", raster({0, 0}, nodata, [](int column, int row) {
                           return (std::abs(column - 8) < 3 && std::abs(row - 10) < 3) ||
                                  column > 16 + row % 3;
                         }));
    const Results results = trial.complete();
    EXPECT_EQ(results.blocks().texts("fate"),
              (std::vector<std::string>{"stopped", "exited", "exited"}))
        << nodata;
    EXPECT_EQ(results.summary("blocks.released"),
              results.summary("blocks.stopped") + results.summary("blocks.exited"));
  }
}

}  // namespace
}  // namespace scree::test
