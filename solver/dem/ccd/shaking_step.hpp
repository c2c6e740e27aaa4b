// Shortens the blocks' step where the record of the ground changes abruptly.
//
// A step takes the record's mean. If an edge of a pulse lies within it, that mean may be too weak
// to start a slip that should have started, and the error is of first order in the step.
#pragma once

#include "scree/solver/core/clock.hpp"
#include "scree/solver/dem/bodies/ground_motion.hpp"

namespace scree::dem {

// The request for the step that starts at this time. A step that the case has given stays.
SCREE_OUTLINED StepRequest request_under(const GroundMotionView& ground, StepRequest request,
                                         double time) {
  constexpr double kAbruptChange = 0.2;  // of the peak, within a step
  constexpr double kRefinement = 16;
  if (request.is_fixed || ground.count < 2) return request;
  const GroundSample* const record = ground.record;
  const double end = time + request.max_dt, most = kAbruptChange * ground.peak;
  // The record jumps from zero at its first row, and back at its last.
  const auto jumps_at = [&](const GroundSample& edge) {
    return time < edge.time && edge.time < end && norm(edge.acceleration) > 0.1 * most;
  };
  bool is_abrupt = jumps_at(record[0]) || jumps_at(record[ground.count - 1]);
  for (int n = first_sample_after(record, ground.count, time);
       n < ground.count && record[n - 1].time < end && time < record[n].time; ++n) {
    const double change = norm(record[n].acceleration - record[n - 1].acceleration);
    is_abrupt = is_abrupt || change * request.max_dt > most * (record[n].time - record[n - 1].time);
  }
  if (is_abrupt) request.max_dt /= kRefinement;
  return request;
}

}  // namespace scree::dem
