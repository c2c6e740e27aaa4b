// What this machine, and the limits put on this process, allow. Linux only.
#pragma once

namespace scree::api {

// The cores that the affinity mask and the control group's quota allow.
int usable_cores();

// Bytes that the processes on this node can still take between them; infinite if unknown.
double free_node_memory();
// Bytes of address space that this process can still take; infinite without a limit.
double free_address_space();
// The most bytes that this process has had in memory.
double peak_memory();
// The bytes that it has in memory now.
double resident_memory();

}  // namespace scree::api
