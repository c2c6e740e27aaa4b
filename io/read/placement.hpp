// The way from a layer's own numbers to the case's coordinates.
#pragma once

#include <memory>
#include <span>

#include "scree/io/read/layer_crs.hpp"
#include "scree/solver/geometry/area.hpp"

namespace scree::io::reading {

class Placement {
 public:
  // `key` replaces what the file states, and `extent` bounds the file's numbers. A CRS that cannot
  // be related to the terrain's is bad input.
  Placement(StatedCrs stated, const std::optional<std::string>& key, const Box& extent,
            const Georeference& terrain, const Warn& warn);

  // The metres in a unit of the file, if that is all that there is to do.
  std::optional<double> plain_scale() const;

  // Of the CRS that the numbers are taken to be in.
  std::string crs_text() const;

  void to_case(std::span<Vec2> points) const;
  void to_file(std::span<Vec2> points) const;
  // Adds points to long edges, which are straight only in the file's own CRS.
  void line_to_case(Polyline& line) const;

 private:
  void take_as_local(const StatedCrs& stated);
  void reproject(const StatedCrs& stated, const Box& extent, const Georeference& terrain);
  void apply(OGRCoordinateTransformation* way, double before, double after,
             std::span<Vec2> points) const;

  std::string name_;
  double before_ = 1, after_ = 1;  // scales on either side of the transformation
  double longest_edge_ = 0;        // in the file's numbers
  std::unique_ptr<OGRCoordinateTransformation> forward_, backward_;
};

}  // namespace scree::io::reading
