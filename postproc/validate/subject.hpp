// A completed run, as one check looks at it.
#pragma once

#include "scree/postproc/report/falls.hpp"
#include "scree/postproc/report/site.hpp"
#include "scree/postproc/validate/quantities.hpp"

namespace scree::validate {

struct Subject {
  const report::Folder& folder;
  const report::Site& site;
  const report::Falls& falls;
  const io::Check& check;
  report::SectionLine axis;
};

// The height of sand or water along the axis, or else of the ground.
Curve surface_in(const Subject& subject, const report::Frame& frame);
// Of each block, from the three columns of blocks.csv that start with the prefix.
std::vector<Vec3> vectors_at_the_end(const Subject& subject, const std::string& prefix);

}  // namespace scree::validate
