// The local rank is a process's number among those that a cluster's launcher started on one
// machine.
#pragma once

#include <array>
#include <cstddef>
#include <string>

namespace anycl::discovery {

/// The innermost launcher comes first, as a process inherits the outer ones' values: under mpirun
/// in an allocation, all ranks have the SLURM_LOCALID of the script or daemon that started them.
inline constexpr std::array local_rank_variables{
    "LOCAL_RANK",                  // torchrun
    "OMPI_COMM_WORLD_LOCAL_RANK",  // Open MPI
    "MV2_COMM_WORLD_LOCAL_RANK",   // MVAPICH2
    "MVP_COMM_WORLD_LOCAL_RANK",   // MVAPICH 3
    "MPI_LOCALRANKID",             // Hydra, of MPICH and Intel MPI
    "PALS_LOCAL_RANKID",           // HPE's PALS
    "FLUX_TASK_LOCAL_ID",          // Flux, which often runs inside a Slurm allocation
    "SLURM_LOCALID"};

struct LocalRank {
    std::size_t number = 0;
    /// The variable that gave the rank, or empty if no launcher set one.
    std::string variable;
};

}  // namespace anycl::discovery
