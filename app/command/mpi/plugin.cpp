#include "plugin.hpp"

#include <mpi.h>

// MPI's default handler ends the whole job on an error, so no result needs a check.
const sagitta::command::MpiPlugin sagitta_mpi_plugin{
    .start =
        [](int* rank, int* size) {
          int provided = 0;
          MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
          MPI_Comm_rank(MPI_COMM_WORLD, rank);
          MPI_Comm_size(MPI_COMM_WORLD, size);
          return provided >= MPI_THREAD_SERIALIZED;
        },
    .all_gather =
        [](void* all, const int* bytes, const int* offsets) {
          MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_BYTE, all, bytes, offsets, MPI_BYTE, MPI_COMM_WORLD);
        },
    .stop = [] { MPI_Finalize(); }};
