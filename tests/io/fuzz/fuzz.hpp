// Holds a parser to one property: whatever it is given, it either returns finite and consistent
// data or refuses it as bad input, and it asks for no large block of memory.
#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <functional>

#include "mutator.hpp"
#include "scree/physics/vector.hpp"
#include "scree/tests/support/files.hpp"

namespace scree::test {

// `read` parses, and makes its expectations of the result. It must accept the samples as they are.
// SCREE_FUZZ_INPUTS and SCREE_FUZZ_SEED choose a longer run, or another.
void fuzz_text(const std::vector<std::string>& samples,
               const std::function<void(const std::string&)>& read, Damage damage = Damage::kAny);
// After a crash, the file is left in its temporary folder.
void fuzz_file(const std::string& name, const std::vector<std::string>& samples,
               const std::function<void(const std::filesystem::path&)>& read,
               Damage damage = Damage::kAny);

// Overwriting would make some file systems wait for the disk.
inline std::filesystem::path write_anew(const TempFolder& folder, const std::string& name,
                                        std::string_view bytes) {
  std::filesystem::remove(folder.path() / name);
  return folder.write(name, bytes);
}

inline void ignore_warning(const std::string& /*message*/) {}
// With room to be squared.
inline bool is_finite(Vec3 v) { return std::isfinite(norm(v)); }
inline bool is_finite(double value) { return std::isfinite(value * value); }

}  // namespace scree::test
