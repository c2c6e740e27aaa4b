// VTKHDF 1.0, the version that ParaView 5.11 reads: an unstructured grid in partitions.
#pragma once

#include <filesystem>

#include "scree/solver/core/fields.hpp"
#include "scree/solver/parallel/mpi_communicator.hpp"

namespace scree::io {

// Collective.
void write_vtkhdf(const std::filesystem::path& file, const FieldSet& part,
                  const MpiCommunicator& ranks);

}  // namespace scree::io
