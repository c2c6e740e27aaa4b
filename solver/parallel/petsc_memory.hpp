// The memory in which kernels work, as PETSc names it.
#pragma once

#include <petscdevicetypes.h>
#include <petscsys.h>

#include <Kokkos_Macros.hpp>

namespace scree {

#ifdef KOKKOS_ENABLE_CUDA
inline constexpr PetscMemType kKernelMemory = PETSC_MEMTYPE_CUDA;
inline constexpr bool kPetscKnowsKernelMemory = PetscDefined(HAVE_CUDA);
#elif defined(KOKKOS_ENABLE_HIP)
inline constexpr PetscMemType kKernelMemory = PETSC_MEMTYPE_HIP;
inline constexpr bool kPetscKnowsKernelMemory = PetscDefined(HAVE_HIP);
#elif defined(KOKKOS_ENABLE_SYCL)
inline constexpr PetscMemType kKernelMemory = PETSC_MEMTYPE_SYCL;
inline constexpr bool kPetscKnowsKernelMemory = PetscDefined(HAVE_SYCL);
#else
inline constexpr PetscMemType kKernelMemory = PETSC_MEMTYPE_HOST;
inline constexpr bool kPetscKnowsKernelMemory = true;
#endif

}  // namespace scree
