// Numbers in another unit than their key's. Only values that no real use has are refused, so light
// test bodies, other planets and a laboratory's scale pass.
#pragma once

namespace scree::io {

struct Case;
struct LoadedCase;

void check_units(const Case& input);
// Once the blocks have their shapes, and the terrain is read.
void check_block_sizes(const Case& input, const LoadedCase& loaded);

// Whether so many joules would be no strength for a stem so many metres thick, and so are kJ.
bool is_too_weak_for_a_stem(double capacity, double diameter);

}  // namespace scree::io
