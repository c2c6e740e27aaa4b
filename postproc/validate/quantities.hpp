// What a check can read from the results of a run.
#pragma once

#include <functional>

#include "scree/io/case/validation.hpp"
#include "scree/postproc/report/statistics.hpp"

namespace scree::validate {

using report::Curve;

struct Subject;

struct Stop {
  Vec2 start, end;
};

// All come as pairs (x, value). A sample has no x, a cloud has many values at any x, and a curve
// has one.
enum class Form { kSample, kCloud, kCurve };

// It has one of the two functions.
struct Quantity {
  std::string name, label, unit;
  std::function<Curve(const Subject&)> read;
  Form form = Form::kSample;
  std::string along;    // what x is, with its unit
  std::string lacking;  // what the case must have for it, and does not
  // For simulated and observed stops alike.
  std::function<Curve(const Subject&, std::span<const Stop>)> of_stops;

  Quantity&& against(Form shape, std::string x) && {
    form = shape, along = std::move(x);
    return std::move(*this);
  }
  Quantity&& needs(bool is_there, const char* thing) && {
    if (!is_there && lacking.empty()) lacking = thing;
    return std::move(*this);
  }
};

void add_block_quantities(const io::Case& input, std::vector<Quantity>& known);
void add_point_quantities(const io::Case& input, std::vector<Quantity>& known);
void add_grain_quantities(const io::Case& input, std::vector<Quantity>& known);
void add_flow_quantities(const io::Case& input, std::vector<Quantity>& known);
// Of a case with stages, which has no others.
void add_land_quantities(std::vector<Quantity>& known);
// Of a survey and the case that it has made, which have no others either.
void add_survey_quantities(std::vector<Quantity>& known);
void add_impact_quantities(const io::Case& input, std::vector<Quantity>& known);
void add_scar_quantities(const io::Case& input, std::vector<Quantity>& known);

}  // namespace scree::validate
