// What a material point holds, and how points lie in memory.
//
// A bin holds 16 points of one material as an array of rows, with a lane for each point, so that a
// loop over the lanes vectorises. Every bin starts with the rows below. The rows of its material's
// state follow, so bins of different materials differ in size.
#pragma once

#include "scree/physics/tensor.hpp"
#include "scree/solver/mpm/points/tile.hpp"

namespace scree::mpm {

inline constexpr int kLanes = 16;

// The first row of each field.
enum Row : int {
  kVelocity = 0,
  kAffine = kVelocity + 3,  // APIC's velocity gradient, row by row
  kId = kAffine + 9,        // a whole number
  kPosition = kId + 1,
  kMass = kPosition + 3,
  kState = kMass + 1,
};
// Stands for the row of a variable that a material does not have.
inline constexpr int kNoRow = -1;

// A view of one point, whose rows are `Stride` numbers apart.
template <int Stride>
struct PointView {
  double* first;

  SCREE_INLINE double& operator[](int row) const { return first[row * Stride]; }
  SCREE_INLINE double or_zero(int row) const { return row == kNoRow ? 0 : (*this)[row]; }
  SCREE_INLINE Vec3 vector(int row) const {
    return {(*this)[row], (*this)[row + 1], (*this)[row + 2]};
  }
  SCREE_INLINE Mat3 matrix(int row) const {
    return {vector(row), vector(row + 3), vector(row + 6)};
  }

  SCREE_INLINE void set(int row, Vec3 value) const {
    (*this)[row] = value.x;
    (*this)[row + 1] = value.y;
    (*this)[row + 2] = value.z;
  }
  SCREE_INLINE void set(int row, const Mat3& value) const {
    set(row, value.x);
    set(row + 3, value.y);
    set(row + 6, value.z);
  }
  SCREE_INLINE void stop() const {
    set(kVelocity, Vec3{});
    set(kAffine, Mat3{});
  }

  // The variables of a law's State take consecutive rows, in the order in which it lists them.
  template <class Law>
  SCREE_INLINE auto state() const {
    typename Law::State loaded;
    loaded.each_variable(StateCopier<false>{&(*this)[kState]});
    return loaded;
  }
  SCREE_INLINE void set_state(auto stored) const {
    stored.each_variable(StateCopier<true>{&(*this)[kState]});
  }

 private:
  template <bool Stores>
  struct StateCopier {
    double* next;

    SCREE_INLINE void operator()(const char* /*name*/, double& variable) {
      if constexpr (Stores) {
        *next = variable;
      } else {
        variable = *next;
      }
      next += Stride;
    }
    SCREE_INLINE void operator()(const char* name, Sym3& tensor) {
      (*this)(name, tensor.xx), (*this)(name, tensor.yy), (*this)(name, tensor.zz);
      (*this)(name, tensor.xy), (*this)(name, tensor.xz), (*this)(name, tensor.yz);
    }
  };
};

using Point = PointView<kLanes>;

// A view of a bin's lanes: all of them on a CPU, and one for a GPU thread. A lane without a point
// is all zeros.
template <int Lanes>
struct Bin {
  double* first;

  SCREE_INLINE Point operator[](int lane) const { return {first + lane}; }
};

// A copy of a row that a material may lack, and that is then zero. It keeps that branch out of a
// loop that is to vectorise.
template <int Lanes>
struct RowValues {
  double of[Lanes] = {};

  SCREE_INLINE RowValues(Bin<Lanes> bin, int row) {
    if (row == kNoRow) return;
    for (int lane = 0; lane < Lanes; ++lane) of[lane] = bin[lane][row];
  }
};

SCREE_INLINE int bins_for(int points) { return (points + kLanes - 1) / kLanes; }

// A batch that has been quiet for so many steps is asleep.
inline constexpr int kAsleep = 128;

// The points of one material and one body in one tile. They fill consecutive bins.
struct Batch {
  Tile tile;
  int material = 0;
  int count = 0;
  int first_bin = 0;  // among all of this rank's bins
  int quiet_steps = 0;
  int body = 0;
  int rows = 0;            // in each bin
  double* bins = nullptr;  // on the device

  SCREE_INLINE bool is_asleep() const { return quiet_steps >= kAsleep; }
  SCREE_INLINE Point operator[](int point) const {
    return {bins + point / kLanes * kLanes * rows + point % kLanes};
  }
};

}  // namespace scree::mpm
