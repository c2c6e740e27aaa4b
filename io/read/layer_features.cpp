#include "scree/io/read/layer_features.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ogrsf_frmts.h>

#include <cmath>
#include <limits>

#include "scree/io/read/columns.hpp"
#include "scree/io/read/field_names.hpp"
#include "scree/io/read/text.hpp"

namespace scree::io::reading {
namespace {

constexpr double kArcStep = 1;  // degrees
constexpr double kNull = std::numeric_limits<double>::quiet_NaN();

Fields field_names(OGRLayer& source) {
  Fields names;
  const OGRFeatureDefn& fields = *source.GetLayerDefn();
  names.reserve(fields.GetFieldCount());
  for (int k = 0; k < fields.GetFieldCount(); ++k)
    names.emplace_back(fields.GetFieldDefn(k)->GetNameRef());
  return names;
}

std::string listed(const Fields& names) {
  return names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "));
}

std::string fields_text(const Fields& names, const std::vector<FieldUse>& uses) {
  std::string text;
  Fields others;
  for (int k = 0; k < std::ssize(names); ++k) {
    const auto use = std::ranges::find(uses, k, &FieldUse::field);
    if (use == uses.end()) {
      const bool is_axis =
          !columns_of_axis({names[k]}, 0).empty() || !columns_of_axis({names[k]}, 1).empty();
      if (!is_axis) others.push_back(in_quotes(names[k]));
    } else {
      text += fmt::format("; {} from {}{}{}", use->quantity, in_quotes(names[k]),
                          use->unit.empty() ? "" : " in ", use->unit);
    }
  }
  return others.empty() ? text : text + "; other columns: " + listed(others);
}

double number_in(const OGRFeature& feature, int field) {
  if (!feature.IsFieldSetAndNotNull(field)) return kNull;
  const OGRFieldDefn& definition = *feature.GetFieldDefnRef(field);
  const std::string text(trimmed(feature.GetFieldAsString(field)));
  if (means_null(text)) return kNull;
  const auto number = definition.GetType() == OFTReal ? feature.GetFieldAsDouble(field)
                                                      : to_real(with_decimal_point(text));
  if (number && !std::isinf(*number)) return *number;
  throw bad_input(fmt::format("feature {}: its {} is {}; write a plain number, or leave it empty",
                              feature.GetFID(), definition.GetNameRef(), in_quotes(text)));
}

class Collector {
 public:
  explicit Collector(std::vector<FieldUse> fields) : fields_(std::move(fields)) {}

  // Whether the feature has a shape.
  bool add(const OGRFeature& feature) {
    feature_ = &feature;
    const std::size_t before = shapes(), points_before = found_.layer.points.size();
    if (const OGRGeometry* geometry = feature.GetGeometryRef()) add(*geometry);
    if (shapes() - before > found_.layer.points.size() - points_before)
      add_fields(found_.layer.shape_fields);
    return shapes() > before;
  }

  Features take() && { return std::move(found_); }

 private:
  std::size_t shapes() const {
    const Layer& layer = found_.layer;
    return layer.points.size() + layer.lines.size() + layer.area.polygons.size();
  }

  void add_fields(std::map<std::string, std::vector<double>>& values) const {
    constexpr double kRounding = 0.02;
    for (std::size_t k = 0; k < fields_.size(); ++k) {
      const FieldUse& use = fields_[k];
      std::vector<double>& list = values[use.quantity];
      // The fields of one quantity follow each other.
      if (k == 0 || fields_[k - 1].quantity != use.quantity) list.push_back(kNull);
      const double value = use.scale * number_in(*feature_, use.field);
      if (std::isnan(list.back())) list.back() = value;
      if (!(fabs(value - list.back()) > kRounding * fabs(value))) continue;
      throw bad_input(fmt::format(
          "feature {}: two columns give its {}, as {:g} and {:g} in SI units; rename or remove one",
          feature_->GetFID(), use.quantity, list.back(), value));
    }
  }

  void add(const OGRGeometry& geometry) {
    const OGRwkbGeometryType type = wkbFlatten(geometry.getGeometryType());
    if (geometry.hasCurveGeometry()) {
      add(*OGRGeometryUniquePtr(geometry.getLinearGeometry(kArcStep)));
    } else if (type == wkbPoint) {
      add_point(*geometry.toPoint());
    } else if (type == wkbLineString) {
      Polyline line = points_of(*geometry.toLineString());
      if (line.size() >= 2) found_.layer.lines.push_back(std::move(line));
    } else if (OGR_GT_IsSubClassOf(type, wkbPolygon)) {
      add_polygon(*geometry.toPolygon());
    } else if (OGR_GT_IsSubClassOf(type, wkbPolyhedralSurface)) {
      for (const OGRPolygon* face : *geometry.toPolyhedralSurface()) add_polygon(*face);
    } else if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection)) {
      for (const OGRGeometry* part : *geometry.toGeometryCollection()) add(*part);
    }
  }

  void add_point(const OGRPoint& point) {
    // GDAL also calls a point empty if only one of its numbers is NaN.
    if (point.IsEmpty() && std::isnan(point.getX()) == std::isnan(point.getY())) return;
    found_.layer.points.push_back(checked({point.getX(), point.getY()}));
    add_fields(found_.layer.point_fields);
  }

  void add_polygon(const OGRPolygon& source) {
    Polygon polygon;
    for (const OGRLinearRing* curve : source) {
      Polyline ring = points_of(*curve);
      if (!ring.empty() && ring.front() != ring.back()) ring.push_back(ring.front());
      if (ring.size() >= 4) polygon.rings.push_back(std::move(ring));
      if (polygon.rings.empty()) break;
    }
    if (!polygon.rings.empty()) found_.layer.area.polygons.push_back(std::move(polygon));
  }

  Polyline points_of(const OGRSimpleCurve& curve) {
    Polyline points(curve.getNumPoints());
    for (int k = 0; k < curve.getNumPoints(); ++k)
      points[k] = checked({curve.getX(k), curve.getY(k)});
    return points;
  }

  Vec2 checked(Vec2 point) {
    if (!std::isfinite(norm(point))) {
      throw bad_input(
          fmt::format("feature {} has the coordinates ({}, {}), which are not finite; mend or "
                      "remove it",
                      feature_->GetFID(), point.x, point.y));
    }
    found_.extent.include(at_height(point, 0));
    return point;
  }

  std::vector<FieldUse> fields_;
  const OGRFeature* feature_ = nullptr;
  Features found_;
};

}  // namespace

std::vector<OGRLayer*> spatial_layers(GDALDataset& file) {
  std::vector<OGRLayer*> layers;
  for (OGRLayer* layer : file.GetLayers()) {
    if (layer->GetGeomType() != wkbNone) layers.push_back(layer);
  }
  return layers;
}

OGRLayer& choose_layer(GDALDataset& file, const std::optional<std::string>& name) {
  const std::vector<OGRLayer*> layers = spatial_layers(file);
  if (layers.empty()) throw bad_input("the file holds no layer with geometry; export it again");
  if (!name && layers.size() == 1) return *layers.front();
  std::vector<std::string> names;
  for (OGRLayer* layer : layers) {
    if (name && EQUAL(name->c_str(), layer->GetName())) return *layer;
    names.push_back(fmt::format("\"{}\"", layer->GetName()));
  }
  throw bad_input(fmt::format("the file has {}; set the layer key to one of {}",
                              name ? fmt::format("no layer \"{}\"", *name) : "several layers",
                              fmt::join(names, ", ")));
}

Features read_features(OGRLayer& source, const std::optional<std::string>& where,
                       const std::vector<std::string>& wanted_fields, const Warn& warn) {
  GdalScope gdal;
  // A layer's own filter would speak another dialect in each format.
  OGRFeatureQuery query;
  if (where && query.Compile(&source, where->c_str()) != OGRERR_NONE) {
    throw unreadable(fmt::format("where = \"{}\" is not understood; write a test such as \"class = "
                                 "3\" or \"kind = 'rock'\" on the file's fields: {}",
                                 *where, listed(field_names(source))),
                     gdal.take_failure());
  }
  const Fields names = field_names(source);
  const std::vector<FieldUse> uses = match_fields(names, wanted_fields);
  Collector collector(uses);
  std::int64_t all = 0, chosen = 0, shapeless = 0;
  for (const auto& feature : source) {
    ++all;
    if (where && !query.Evaluate(feature.get())) continue;
    ++chosen;
    if (!collector.add(*feature)) ++shapeless;
  }
  if (const std::string failure = gdal.take_failure(); !failure.empty())
    throw unreadable("the file is cut off or damaged; copy or export it again", failure);
  if (all == 0) throw bad_input("the layer has no features; draw some, or export it again");
  if (chosen == 0) {
    throw bad_input(
        fmt::format("where = \"{}\" matches none of the {} features; check it against their values",
                    *where, all));
  }
  if (shapeless == chosen)
    throw bad_input("none of the features has a geometry; draw them, or export the file again");
  if (shapeless > 0)
    warn(fmt::format("features without a geometry are left out: {} of {}", shapeless, chosen));
  Features features = std::move(collector).take();
  const Layer& layer = features.layer;
  features.summary = fmt::format("{} of {} features, as {} points, {} lines and {} polygons{}",
                                 chosen - shapeless, all, layer.points.size(), layer.lines.size(),
                                 layer.area.polygons.size(), fields_text(names, uses));
  return features;
}

Layer placed(Features features, const Placement& placement) {
  Layer& layer = features.layer;
  placement.to_case(layer.points);
  for (Polyline& line : layer.lines) placement.line_to_case(line);
  for (Polygon& polygon : layer.area.polygons) {
    for (Polyline& ring : polygon.rings) {
      placement.line_to_case(ring);
      ring.pop_back();
    }
  }
  return std::move(layer);
}

}  // namespace scree::io::reading
